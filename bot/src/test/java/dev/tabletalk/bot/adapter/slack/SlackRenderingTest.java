package dev.tabletalk.bot.adapter.slack;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.DividerPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.KeyValueListPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.LabeledValue;
import dev.tabletalk.bot.chat.reply.ReplyPart.ReplyTextStyle;
import dev.tabletalk.bot.chat.reply.ReplyPart.TablePart;
import dev.tabletalk.bot.chat.reply.ReplyPart.TextPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.core.presentation.DisplayTable;
import dev.tabletalk.core.presentation.DisplayTable.ColumnHeader;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/// The fake server rejects what Slack would reject, so a single API call per message proves that the first rendering
/// was within the limits.
class SlackRenderingTest {
    private static final SlackAdapterFixture FIXTURE = new SlackAdapterFixture();
    private static final String MARKUP_INJECTION =
            "<!channel> @here <@U0123456789> <https://evil.example|click> *bold* :smile: &amp;";

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @Test
    void reportsOmittedRowsAndColumns() {
        RenderedChatContent message = postAndAssertSingleCall(
                createTablePart(100, 25, 300, (row, column) -> column % 5 == 0 ? "" : "v" + row));

        assertThat(message.getTable())
                .hasSize(100)
                .allSatisfy(row -> assertThat(row).hasSize(20).doesNotContain(""));
        assertThat(message.getText()).isEqualTo("Showing 99 of 300 rows and 20 of 25 columns.");
    }

    @Test
    void dropsRowsForLongCellsAndReportsRowCount() {
        RenderedChatContent message = postAndAssertSingleCall(createTablePart(100, 2, 100, (_, _) -> "合".repeat(1000)));

        assertThat(message.getText()).isEqualTo("Showing " + (message.getTable().size() - 1) + " of 100 rows.");
        assertThat(message.getTable().getLast().getFirst()).endsWith("合…");
    }

    @Test
    void splitsLongSqlWithoutLoss() {
        String sql =
                IntStream.range(0, 400).mapToObj(i -> "  column_" + i + ",").collect(joining("\n"));

        assertThat(postAndAssertSingleCall(ReplyPart.createCodeBlock(sql)).getText())
                .isEqualTo(sql);
    }

    @Test
    void rendersMarkupLiterallyInAllParts() throws JsonProcessingException {
        List<ReplyPart> parts = new ArrayList<>();
        Stream.of(ReplyTextStyle.values()).forEach(style -> parts.add(new TextPart(style, MARKUP_INJECTION)));
        parts.add(new KeyValueListPart(List.of(new LabeledValue(MARKUP_INJECTION, MARKUP_INJECTION))));
        parts.add(createTablePart(1, 1, 1, (_, _) -> MARKUP_INJECTION));
        RenderedChatContent message = postAndAssertSingleCall(parts.toArray(ReplyPart[]::new));
        JsonNode payload = new ObjectMapper().readTree(message.getRawPayload());

        assertThat(message.getText().lines()).hasSize(6).allMatch(line -> line.contains(MARKUP_INJECTION));
        assertThat(payload.findValuesAsText("type")).doesNotContain("mrkdwn", "markdown", "link", "broadcast");
        assertThat(payload.path("text").asText()).startsWith("&lt;!channel&gt;").endsWith("&amp;amp;");
        assertThat(Stream.of("parse", "mrkdwn", "link_names")
                        .map(flag -> payload.path(flag).asText()))
                .containsExactly("none", "0", "0");
    }

    @Test
    void rendersRandomRepliesWithinMessageAndHomeTabLimits() {
        var random = new Random(1);
        for (int iteration = 0; iteration < 60; iteration++) {
            List<ReplyPart> parts = Stream.generate(() -> generateRandomPart(random))
                    .limit(1 + random.nextInt(iteration % 10 == 0 ? 120 : 8))
                    .toList();
            postAndAssertSingleCall(parts.toArray(ReplyPart[]::new));

            int publishCount = FIXTURE.getCallCount("views.publish");
            FIXTURE.chat.homeView = new View(
                    "Home",
                    Stream.concat(Stream.of(ReplyPart.createHeading("Round " + iteration)), parts.stream())
                            .toList());
            assertThat(FIXTURE.slack.openHomeView(FIXTURE.userId).getText()).startsWith("Round " + iteration);
            assertThat(FIXTURE.getCallCount("views.publish")).isEqualTo(publishCount + 1);
        }
    }

    private static RenderedChatContent postAndAssertSingleCall(ReplyPart... parts) {
        int initialCallCount = FIXTURE.getCallCount("chat.postMessage");
        RenderedChatContent message = FIXTURE.postReply(parts);
        assertThat(FIXTURE.getCallCount("chat.postMessage")).isEqualTo(initialCallCount + 1);
        return message;
    }

    private static ReplyPart generateRandomPart(Random random) {
        return switch (random.nextInt(6)) {
            case 0 -> {
                String cell = generateRandomText(random);
                yield createTablePart(random.nextInt(101), 1 + random.nextInt(30), 100, (_, _) -> cell);
            }
            case 1 ->
                new KeyValueListPart(Stream.generate(() -> new LabeledValue("Label", generateRandomText(random)))
                        .limit(random.nextInt(30))
                        .toList());
            case 2 ->
                new ButtonGroupPart(IntStream.range(0, random.nextInt(30))
                        .mapToObj(i -> new ActionButton("Choice " + i, new ButtonAction("choose", "")))
                        .toList());
            case 3 -> new DividerPart();
            default ->
                new TextPart(List.of(ReplyTextStyle.values()).get(random.nextInt(5)), generateRandomText(random));
        };
    }

    private static String generateRandomText(Random random) {
        return List.of("", " ", "a", "word ", "line\n", "😀", "合", "<&>")
                .get(random.nextInt(8))
                .repeat(List.of(1, 10, 200, 4000).get(random.nextInt(4)));
    }

    private static ReplyPart createTablePart(
            int rowCount, int columnCount, int totalRowCount, BiFunction<Integer, Integer, String> cellGenerator) {
        return new TablePart(new DisplayTable(
                IntStream.range(0, columnCount)
                        .mapToObj(column -> new ColumnHeader(column == 0 ? "" : "c" + column, false))
                        .toList(),
                IntStream.range(0, rowCount)
                        .mapToObj(row -> IntStream.range(0, columnCount)
                                .mapToObj(column -> cellGenerator.apply(row, column))
                                .toList())
                        .toList(),
                totalRowCount,
                false));
    }
}
