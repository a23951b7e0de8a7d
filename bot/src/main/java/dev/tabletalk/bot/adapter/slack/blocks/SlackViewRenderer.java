package dev.tabletalk.bot.adapter.slack.blocks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ReplyTextStyle;
import dev.tabletalk.bot.chat.reply.ReplyPart.TextPart;
import dev.tabletalk.bot.chat.reply.View;
import java.util.List;
import java.util.stream.Stream;

/// Renders modals and the Home tab. Each view has `private_metadata`, which Slack includes in every interaction with
/// it.
public final class SlackViewRenderer {
    private static final int MAX_BLOCKS = 100;
    private static final int MAX_TITLE_LENGTH = 24;

    /// Keeps a view below Slack's limit of 250 kB, even at three bytes per character.
    private static final int MAX_CHARACTERS = 50_000;

    private SlackViewRenderer() {}

    /// Renders the Home tab. Slack shows the app's name above it, so the title of `view` is added only if `view`
    /// does not start with a heading.
    public static ObjectNode renderHomeTab(View view, String metadata) {
        boolean hasHeading = !view.parts().isEmpty()
                && view.parts().getFirst() instanceof TextPart firstPart
                && firstPart.style() == ReplyTextStyle.HEADING;
        return SlackBlockFactory.createNodeWithType("home")
                .put("private_metadata", metadata)
                .set(
                        "blocks",
                        SlackBlockFactory.createArrayNode(
                                renderBlocks(hasHeading ? view.parts() : prependTitleHeading(view), MAX_BLOCKS)));
    }

    public static ObjectNode renderModal(View view, String metadata) {
        return buildModal(view, List.of(), "Close", metadata);
    }

    /// Renders `form` as a modal. The submit action's name becomes the `callback_id`; the caller must put its
    /// argument in `metadata`.
    public static ObjectNode renderForm(InputForm form, String metadata) {
        List<ObjectNode> inputs = form.fields().stream()
                .flatMap(field -> SlackFormFieldCodec.encodeField(field).stream())
                .toList();
        return buildModal(form.view(), inputs, "Cancel", metadata)
                .put("callback_id", form.submit().action().name())
                .set("submit", SlackBlockFactory.createPlainText(form.submit().label(), MAX_TITLE_LENGTH));
    }

    /// Renders a placeholder modal that is later updated by its `externalId`.
    public static ObjectNode renderProgressModal(String text, String externalId) {
        return buildModal(
                        new View("Tabletalk", List.of()),
                        List.of(SlackBlockFactory.createProgressBlock(text)),
                        "Close",
                        "")
                .put("external_id", externalId);
    }

    /// Returns the content of `view` as plain paragraphs, the fallback when Slack rejects the original.
    public static View toPlainTextView(View view) {
        return new View(
                view.title(),
                List.of(ReplyPart.createParagraph(
                        new SlackReplyRenderer(view.parts(), MAX_CHARACTERS / 5).renderPlainText())));
    }

    private static ObjectNode buildModal(
            View view, List<ObjectNode> trailingBlocks, String closeLabel, String metadata) {
        boolean titleFits = view.title().length() <= MAX_TITLE_LENGTH;
        ObjectNode modal = SlackBlockFactory.createNodeWithType("modal").put("private_metadata", metadata);
        modal.set("title", SlackBlockFactory.createPlainText(titleFits ? view.title() : "Tabletalk", MAX_TITLE_LENGTH));
        modal.set("close", SlackBlockFactory.createPlainText(closeLabel, MAX_TITLE_LENGTH));
        List<ObjectNode> blocks =
                renderBlocks(titleFits ? view.parts() : prependTitleHeading(view), MAX_BLOCKS - trailingBlocks.size());
        return modal.set("blocks", SlackBlockFactory.createArrayNode(blocks).addAll(trailingBlocks));
    }

    private static List<ReplyPart> prependTitleHeading(View view) {
        return Stream.concat(Stream.of(ReplyPart.createHeading(view.title())), view.parts().stream())
                .toList();
    }

    private static List<ObjectNode> renderBlocks(List<ReplyPart> parts, int maxBlocks) {
        return new SlackReplyRenderer(parts, MAX_CHARACTERS)
                .renderBlocks(
                        maxBlocks,
                        false,
                        chartPart -> SlackBlockFactory.createTextBlocks(ReplyTextStyle.NOTE, chartPart.altText()));
    }
}
