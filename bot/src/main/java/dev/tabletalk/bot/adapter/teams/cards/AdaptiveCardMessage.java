package dev.tabletalk.bot.adapter.teams.cards;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ChartPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ReplyTextStyle;
import dev.tabletalk.bot.chat.reply.ReplyPart.TablePart;
import dev.tabletalk.bot.chat.reply.ReplyPart.TextPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.core.text.TextTruncator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// A Teams message that consists of one Adaptive Card. It has no `text` field, because Teams would split the text and
/// the card into two messages.
public final class AdaptiveCardMessage {
    /// In characters. Teams accepts about 100 KB, measured as UTF-16, and recommends at most 80 KB.
    private static final int MAX_MESSAGE_LENGTH = 40_000;

    /// The limits, in characters, to try after Teams rejects a message as too large: its older limit of 40 KB,
    /// then a minimal size.
    private static final List<Integer> FALLBACK_MESSAGE_LENGTHS = List.of(18_000, 6_000);

    private static final int MAX_SUMMARY_LENGTH = 200;

    private final String summary;
    private final List<ObjectNode> heading;
    private final List<ReplyPart> parts;
    private final List<ObjectNode> fields;
    private final ObjectNode buttonData;

    private AdaptiveCardMessage(
            String summary,
            List<ObjectNode> heading,
            List<ReplyPart> parts,
            List<ObjectNode> fields,
            ObjectNode buttonData) {
        this.summary = AdaptiveCardElements.escapeMarkup(TextTruncator.truncateText(summary, MAX_SUMMARY_LENGTH));
        this.heading = heading;
        this.parts = parts;
        this.fields = fields;
        this.buttonData = buttonData;
    }

    public static AdaptiveCardMessage of(Reply reply) {
        return new AdaptiveCardMessage(
                reply.getFallbackText(), List.of(), reply.parts(), List.of(), AdaptiveCardElements.createObjectNode());
    }

    /// Creates the card for `view`. Each of its buttons sends `origin` back, as [CardActionPayload#getOrigin].
    public static AdaptiveCardMessage of(View view, String origin) {
        return new AdaptiveCardMessage(
                view.title(),
                List.of(AdaptiveCardElements.createTitle(view.title())),
                view.parts(),
                List.of(),
                CardActionPayload.createDataWithOrigin(origin));
    }

    public static AdaptiveCardMessage of(InputForm form, TeamsPickerOptionSource optionSource, String origin) {
        return createFormCard(form, form.view().parts(), new CardFormRenderer(optionSource), origin);
    }

    /// Creates the card for the form that `payload` submitted, with the submitted values and each message in
    /// `errors` below its field. Passwords are omitted.
    public static AdaptiveCardMessage fromRejectedForm(
            CardActionPayload payload, Map<String, String> errors, TeamsPickerOptionSource optionSource) {
        InputForm form = TeamsFormDefinitionCodec.decodeSubmittedForm(payload);
        List<ReplyPart> parts = new ArrayList<>(form.view().parts());
        parts.add(ReplyPart.createWarning("Please correct what is marked below."));
        return createFormCard(form, parts, new CardFormRenderer(optionSource, payload, errors), payload.getOrigin());
    }

    private static AdaptiveCardMessage createFormCard(
            InputForm form, List<ReplyPart> parts, CardFormRenderer formRenderer, String origin) {
        String title = form.view().title();
        ObjectNode data = CardActionPayload.createDataWithOrigin(origin);
        return new AdaptiveCardMessage(
                title,
                List.of(AdaptiveCardElements.createTitle(title)),
                parts,
                formRenderer.renderForm(form, data),
                data);
    }

    /// Returns a progress message that is shown until it is replaced. Teams sends notifications only for new
    /// messages, so `summary` is the notification text.
    public static ObjectNode createPlaceholder(String summary) {
        return new AdaptiveCardMessage(
                        summary,
                        List.of(),
                        List.of(ReplyPart.createNote("Working on it…")),
                        List.of(),
                        AdaptiveCardElements.createObjectNode())
                .renderWithinMaxLength(MAX_MESSAGE_LENGTH, false);
    }

    /// Returns lazily rendered variants of the message, largest first. The caller tries the next variant whenever
    /// Teams rejects one as too large.
    public List<Supplier<ObjectNode>> listSizeVariants() {
        List<Supplier<ObjectNode>> variants = new ArrayList<>();
        if (parts.stream().anyMatch(ChartPart.class::isInstance)) {
            variants.add(this::renderWithCharts);
        }
        variants.add(() -> renderWithinMaxLength(MAX_MESSAGE_LENGTH, false));
        FALLBACK_MESSAGE_LENGTHS.forEach(maxLength -> variants.add(() -> renderWithinMaxLength(maxLength, false)));
        return variants;
    }

    /// Renders the message with its chart images. Microsoft's documentation is inconsistent on whether images
    /// count toward the size limit. They are counted if a minimal table still fits; otherwise they are excluded
    /// from the count and sent anyway.
    private ObjectNode renderWithCharts() {
        int minLengthWithCharts = computeJsonLength(CardContentLimits.forMinimalTable(parts.size(), true));
        return minLengthWithCharts <= MAX_MESSAGE_LENGTH
                ? renderWithinMaxLength(MAX_MESSAGE_LENGTH, true)
                : renderWithinMaxLength(
                        MAX_MESSAGE_LENGTH
                                + minLengthWithCharts
                                - computeJsonLength(CardContentLimits.forMinimalTable(parts.size(), false)),
                        true);
    }

    private ObjectNode renderWithinMaxLength(int maxLength, boolean includesCharts) {
        return renderMessage(CardContentLimits.findLargestFittingLimits(
                parts.size(), maxLength, includesCharts, limits -> computeJsonLength(limits) <= maxLength));
    }

    private int computeJsonLength(CardContentLimits limits) {
        return renderMessage(limits).toString().length();
    }

    private ObjectNode renderMessage(CardContentLimits limits) {
        List<ObjectNode> contentElements = Stream.concat(
                        heading.stream(), CardBodyRenderer.renderBody(parts, limits, buttonData).stream())
                .toList();
        // The content goes into one container, so that the form's fields keep their indexes however many elements
        // precede them.
        List<ObjectNode> body = fields.isEmpty()
                ? contentElements
                : Stream.concat(Stream.of(AdaptiveCardElements.createContainer(contentElements)), fields.stream())
                        .toList();
        ObjectNode card = AdaptiveCardElements.createParentElement("AdaptiveCard", "body", body)
                .put("version", "1.5");
        if (parts.stream().anyMatch(AdaptiveCardMessage::needsFullWidth)) {
            card.putObject("msteams").put("width", "Full");
        }
        ObjectNode message = AdaptiveCardElements.createElement("message").put("summary", summary);
        message.putArray("attachments")
                .addObject()
                .put("contentType", "application/vnd.microsoft.card.adaptive")
                .set("content", card);
        return message;
    }

    private static boolean needsFullWidth(ReplyPart part) {
        return part instanceof TablePart
                || (part instanceof TextPart textPart && textPart.style() == ReplyTextStyle.CODE);
    }
}
