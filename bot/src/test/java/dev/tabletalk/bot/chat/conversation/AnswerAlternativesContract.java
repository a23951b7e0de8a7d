package dev.tabletalk.bot.chat.conversation;

import static dev.tabletalk.testkit.ScriptedModelServer.createSqlReply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.MetricAnswerFixture;
import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Metric answers and the buttons for other readings and views, which every platform must support.
abstract class AnswerAlternativesContract {
    private final LoopbackChatPlatform chat;
    private final WorkspaceFixture fixture;
    private final String channel;
    private final String channelWithGuest;

    AnswerAlternativesContract(LoopbackChatPlatform chat) {
        this.chat = chat;
        fixture = new WorkspaceFixture(chat);
        channel = chat.addChannel("general", fixture.member);
        channelWithGuest = chat.addChannel("finance", fixture.member, fixture.guest);
    }

    @BeforeEach
    void startBot(@TempDir Path directory) {
        fixture.startBot(MetricAnswerFixture.createDatabaseSection(
                directory,
                "{name: revenue, table: orders, expression: sum(total - 1), channels: ['%s']}"
                        .formatted(channelWithGuest)));
    }

    @AfterEach
    void stopBot() {
        fixture.close();
    }

    @Test
    void refinesMetricAnswerByButtonAndFollowUpWithoutModel() {
        ChatThreadAddress thread = chat.mentionBot(fixture.member, channel, "revenue in December 2025");
        RenderedChatContent total = chat.awaitReply(thread);
        assertThat(total.getText()).contains("$275", "Defined metric", "Standard filter on customers");
        fixture.getBot().restartBot();

        assertThat(clickAlternative(thread, total, "Split by region").getTable())
                .containsExactly(List.of("Region", "Revenue"), List.of("APAC", "$244"), List.of("EMEA", "$31"));
        assertThat(fixture.clickButton(fixture.member, total, "Split by region").getText())
                .contains("already");
        assertThat(clickAlternative(thread, total, "Compare with the previous period")
                        .getText())
                .contains("down 61%", "$700");
        chat.sendFollowUp(fixture.member, thread, "only web");
        assertThat(chat.awaitReply(thread).getText()).contains("$244", "$700");
        assertThat(fixture.getBot().getModel().getCallCount()).isZero();
    }

    @Test
    void offersReadingWithoutCancelledRows() {
        fixture.getBot().getModel().enqueueReplies(createSqlReply("SELECT sum(fee) AS fees FROM bookings"));
        ChatThreadAddress thread = chat.mentionBot(fixture.member, channel, "How much have bookings brought in?");
        RenderedChatContent answer = chat.awaitReply(thread);
        assertThat(answer.getText()).contains("440", "includes cancelled bookings");

        assertThat(clickAlternative(thread, answer, "Without cancelled bookings")
                        .getText())
                .contains("396")
                .doesNotContain("440");
        assertThat(fixture.getBot().getModel().getCallCount()).isOne();
    }

    @Test
    void asksModelForReadingThatItNamed() {
        fixture.getBot()
                .getModel()
                .enqueueReplies(
                        """
                {"kind": "query", "sql": "SELECT max(total) AS amount FROM orders", "plan": {"assumptions": ["Best is largest"]},
                 "choices": ["Use the latest order", "Use the smallest order", "A third reading"]}""", createSqlReply("SELECT total AS amount FROM orders ORDER BY placed_on DESC LIMIT 1"));
        ChatThreadAddress thread = chat.mentionBot(fixture.member, channel, "What was the best order worth?");
        RenderedChatContent answer = chat.awaitReply(thread);
        assertThat(answer.getText()).contains("700", "Assumed: Best is largest.");
        assertThat(answer.getButtonLabels()).contains("Use the smallest order").doesNotContain("A third reading");

        assertThat(clickAlternative(thread, answer, "Use the latest order").getText())
                .contains("31");
        assertThat(fixture.getBot().getModel().getLastRequest().getPromptText()).contains("max(total)");
    }

    @Test
    void keepsFilterLiftedInFollowUpOnly() {
        fixture.getBot().getModel().enqueueReplies("""
                {"kind": "metrics", "metric_query": {"metrics": ["revenue"]}, "include_filtered": ["customers"]}""");
        ChatThreadAddress thread = chat.mentionBot(fixture.member, channel, "revenue with the test accounts too");
        RenderedChatContent answer = chat.awaitReply(thread);
        assertThat(answer.getText()).contains("$9,975", "usually left out");

        assertThat(clickAlternative(thread, answer, "Split by region").getText())
                .contains("$9,731", "usually left out");
        assertThat(chat.awaitReply(chat.mentionBot(fixture.member, channel, "revenue"))
                        .getText())
                .contains("$975");
    }

    @Test
    void keepsChannelMeaningAfterPrivateAnswer() {
        chat.mentionBot(fixture.member, channelWithGuest, "revenue");
        RenderedChatContent answer = awaitPrivateAnswer();
        assertThat(answer.getText()).contains("972");

        chat.clickButton(fixture.member, answer, "Split by region");

        assertThat(awaitPrivateAnswer().getTable()).contains(List.of("EMEA", "729"));
    }

    @Test
    void withholdsOperatorFilterOnHiddenColumnFromAdmin() {
        assertThat(fixture.sendDirectMessage(fixture.admin, "table filters").getText())
                .contains("is not shown")
                .doesNotContain("zork");
        assertThat(fixture.sendDirectMessage(fixture.admin, "metrics").getText())
                .contains("sum(total)");
    }

    /// Skips the notice that the answer was sent privately.
    private RenderedChatContent awaitPrivateAnswer() {
        RenderedChatContent reply = chat.awaitPrivateReply(fixture.member);
        return reply.getText().contains("Defined metric") ? reply : chat.awaitPrivateReply(fixture.member);
    }

    private RenderedChatContent clickAlternative(ChatThreadAddress thread, RenderedChatContent answer, String label) {
        assertThat(answer.getButtonLabels()).contains(label);
        chat.clickButton(fixture.member, answer, label);
        return chat.awaitReply(thread);
    }
}
