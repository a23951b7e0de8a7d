package dev.tabletalk.bot.adapter.teams.cards;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.adapter.teams.MicrosoftJsonSchemaValidator;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.ChannelSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.MultilineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.PasswordInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleLineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.UserSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ChartPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.DividerPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.KeyValueListPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.LabeledValue;
import dev.tabletalk.bot.chat.reply.ReplyPart.ReplyTextStyle;
import dev.tabletalk.bot.chat.reply.ReplyPart.TablePart;
import dev.tabletalk.bot.chat.reply.ReplyPart.TextPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.charts.PngImage;
import dev.tabletalk.core.presentation.DisplayTable;
import dev.tabletalk.core.presentation.DisplayTable.ColumnHeader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AdaptiveCardMessageTest {
    private static final String MARKUP_TEXT =
            "[a](https://x.invalid) **b** <at>c</at> &amp; {{DATE(2017-02-14T06:08:39Z)}}";
    private static final ActionButton BUTTON = new ActionButton("Export CSV", new ButtonAction("answer.export", "1"));
    private static final List<SelectOption> OPTIONS =
            List.of(new SelectOption("a", "First"), new SelectOption("b", MARKUP_TEXT));

    private static final InputForm FORM = new InputForm(
            new View(
                    "Connection",
                    List.of(ReplyPart.createParagraph("Fill this in."), ReplyPart.createButtonGroup(BUTTON))),
            List.of(
                    new FormField("host", "Host", "A hint.", true, new SingleLineInput("db")),
                    new FormField("notes", "Notes", "", false, new MultilineInput("")),
                    new FormField("password", "Password", "", false, new PasswordInput()),
                    new FormField("mode", "Mode", "", true, new SingleSelectInput(OPTIONS, Optional.of("a"))),
                    new FormField("people", "People", "", false, new UserSelectInput(List.of("a"))),
                    new FormField("channels", "Channels", "", false, new ChannelSelectInput(List.of()))),
            new ActionButton("Save", new ButtonAction("save", "7")));

    private static final TeamsPickerOptionSource OPTION_SOURCE = new TeamsPickerOptionSource() {
        @Override
        public List<SelectOption> listPeople(List<String> selectedIds) {
            return OPTIONS;
        }

        @Override
        public List<SelectOption> listChannels(List<String> selectedIds) {
            return List.of();
        }
    };

    @Test
    void rendersDataOnlyInTextRunsWithoutDateFunctions() {
        JsonNode card = getCardContent(renderLargestVariant(AdaptiveCardMessage.of(createReplyWithAllPartTypes())));

        List<JsonNode> textElements = card.findParents("text");
        assertThat(textElements).allSatisfy(element -> {
            assertThat(element.path("type").asText()).isEqualTo("TextRun");
            assertThat(element.path("text").asText()).isNotEmpty().doesNotContain("{{");
        });
        assertThat(extractText(card.findValue("cells").path(0))).isEqualTo(MARKUP_TEXT);
    }

    @Test
    void keepsSizeVariantsWithinLimitsAndReportsOmittedRows() {
        var random = new Random(6);
        for (int iteration = 0; iteration < 30; iteration++) {
            String cell = "\"é😀 {".repeat(random.nextInt(1, 60));
            DisplayTable table = createTable(random.nextInt(26, 100), random.nextInt(1, 30), cell);
            var reply = new Reply(List.of(
                    ReplyPart.createParagraph("The finding."),
                    new TablePart(table),
                    ReplyPart.createNote("The receipt."),
                    ReplyPart.createButtonGroup(BUTTON)));
            List<Supplier<ObjectNode>> variants = AdaptiveCardMessage.of(reply).listSizeVariants();

            for (int variantIndex = 0; variantIndex < 2; variantIndex++) {
                ObjectNode message = variants.get(variantIndex).get();
                assertThat(message.toString())
                        .hasSizeLessThanOrEqualTo(List.of(40_000, 18_000).get(variantIndex))
                        .contains("Export CSV");
                assertThat(extractText(message))
                        .contains(
                                "The finding.",
                                "The receipt.",
                                "Showing " + (message.findValue("rows").size() - 1) + " of " + table.totalRowCount()
                                        + " rows");
            }
        }
    }

    @Test
    void shrinksTableForChartUnlessChartExceedsLimit() {
        ObjectNode smallChartMessage = renderLargestVariant(AdaptiveCardMessage.of(createReplyWithChart(20_000)));
        assertThat(smallChartMessage.toString())
                .hasSizeLessThanOrEqualTo(40_000)
                .contains("data:image/png");
        assertThat(smallChartMessage.findValue("rows").size()).isBetween(4, 25);

        AdaptiveCardMessage largeChartCard = AdaptiveCardMessage.of(createReplyWithChart(60_000));
        assertThat(renderLargestVariant(largeChartCard).toString()).contains("data:image/png");
        assertThat(renderLargestVariant(largeChartCard).findValue("rows")).hasSize(26);
        assertThat(largeChartCard.listSizeVariants().get(1).get().toString())
                .hasSizeLessThanOrEqualTo(40_000)
                .contains("chart did not fit");
    }

    @Test
    void truncatesOversizedContentWithNoticeAndKeepsButtons() {
        ObjectNode longText = renderLargestVariant(AdaptiveCardMessage.of(
                new View(
                        "SQL", List.of(ReplyPart.createCodeBlock("😀".repeat(100_000)), ReplyPart.createNote("Last."))),
                ""));
        assertThat(longText.toString()).hasSizeBetween(39_000, 40_000).contains("😀… (cut to fit)", "Last.");

        List<ReplyPart> parts = new ArrayList<>(Collections.nCopies(2_000, ReplyPart.createParagraph("A definition.")));
        parts.add(ReplyPart.createButtonGroup(BUTTON));
        assertThat(renderLargestVariant(AdaptiveCardMessage.of(new View("All", parts), ""))
                        .toString())
                .hasSizeLessThanOrEqualTo(40_000)
                .contains("more than Teams can show", "Export CSV");
    }

    @Test
    void restoresSubmittedValuesExceptPassword() {
        ObjectNode rerenderedForm = renderLargestVariant(createRejectedFormCard());

        Map<String, String> values = new HashMap<>();
        rerenderedForm
                .findParents("id")
                .forEach(input -> values.put(
                        input.path("id").asText(), input.path("value").asText()));
        assertThat(values)
                .containsAllEntriesOf(Map.of(
                        "text:host",
                        "typed",
                        "text:mode",
                        "b",
                        "picked:people",
                        "a,b",
                        "more_people:people",
                        "x@example.com",
                        "text:password",
                        ""));
        assertThat(rerenderedForm.toString()).doesNotContain("hunter2");
        assertThat(extractText(rerenderedForm)).contains("Fill this in.", "No such host.", "type this once more");
        assertThat(findSubmitData(rerenderedForm))
                .isEqualTo(findSubmitData(renderLargestVariant(AdaptiveCardMessage.of(FORM, OPTION_SOURCE, "origin"))));
    }

    @Test
    @Tag("shared")
    void rendersCardsThatMatchMicrosoftSchema() throws IOException {
        var schema = new MicrosoftJsonSchemaValidator("adaptive-card-1.5.0.schema.json");
        Stream<ObjectNode> messages = Stream.of(
                        AdaptiveCardMessage.of(createReplyWithAllPartTypes()),
                        AdaptiveCardMessage.of(
                                new View("Title", createReplyWithAllPartTypes().parts()), "origin"),
                        AdaptiveCardMessage.of(FORM, OPTION_SOURCE, ""),
                        createRejectedFormCard())
                .flatMap(adaptiveCardMessage -> Stream.of(
                        adaptiveCardMessage.listSizeVariants().getFirst().get(),
                        adaptiveCardMessage.listSizeVariants().getLast().get()));

        // The schema does not define the `msteams` property, which makes a card full width.
        assertThat(Stream.concat(messages, Stream.of(AdaptiveCardMessage.createPlaceholder("Summary"))))
                .allSatisfy(message -> assertThat(
                                schema.listViolations(getCardContent(message).without("msteams")))
                        .isEmpty());
        assertThat(schema.listViolations(getCardContent(AdaptiveCardMessage.createPlaceholder("Summary"))
                        .put("body", "text")))
                .isNotEmpty();
    }

    private static AdaptiveCardMessage createRejectedFormCard() {
        ObjectNode data = findSubmitData(renderLargestVariant(AdaptiveCardMessage.of(FORM, OPTION_SOURCE, "origin")))
                .put("text:host", "typed")
                .put("text:password", "hunter2")
                .put("text:mode", "b")
                .put("picked:people", "a,b")
                .put("more_people:people", "x@example.com");
        return AdaptiveCardMessage.fromRejectedForm(
                new CardActionPayload("save", data), Map.of("host", "No such host."), OPTION_SOURCE);
    }

    private static ObjectNode findSubmitData(JsonNode message) {
        return (ObjectNode) message.findParent(CardActionPayload.FORM_DEFINITION_KEY);
    }

    private static Reply createReplyWithAllPartTypes() {
        List<ReplyPart> parts = new ArrayList<>();
        Stream.of(ReplyTextStyle.values()).forEach(style -> parts.add(new TextPart(style, MARKUP_TEXT)));
        parts.addAll(List.of(
                new TablePart(createTable(1, 2, MARKUP_TEXT)),
                new TablePart(createTable(1, 1, "")),
                new KeyValueListPart(List.of(new LabeledValue(MARKUP_TEXT, ""))),
                createChart(10),
                new DividerPart(),
                new ButtonGroupPart(Collections.nCopies(7, BUTTON))));
        return new Reply(parts);
    }

    private static Reply createReplyWithChart(int sizeBytes) {
        return new Reply(List.of(
                ReplyPart.createParagraph("The finding."),
                new TablePart(createTable(25, 6, "12,345.00")),
                createChart(sizeBytes)));
    }

    private static ReplyPart createChart(int sizeBytes) {
        return new ChartPart(new PngImage(new byte[sizeBytes]), "Title", "What it shows");
    }

    private static DisplayTable createTable(int rowCount, int columnCount, String cell) {
        return new DisplayTable(
                IntStream.range(0, columnCount)
                        .mapToObj(column -> new ColumnHeader(cell, column > 0))
                        .toList(),
                Collections.nCopies(rowCount, Collections.nCopies(columnCount, cell)),
                rowCount,
                false);
    }

    private static ObjectNode renderLargestVariant(AdaptiveCardMessage adaptiveCardMessage) {
        return adaptiveCardMessage.listSizeVariants().getFirst().get();
    }

    private static ObjectNode getCardContent(JsonNode message) {
        return (ObjectNode) message.at("/attachments/0/content");
    }

    private static String extractText(JsonNode element) {
        return String.join("", element.findValuesAsText("text"));
    }
}
