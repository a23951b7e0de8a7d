package dev.tabletalk.bot.adapter.slack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests the complete service over each transport.
class SlackEndToEndTest {
    private static final TemporaryDatabase SHOP = TestDatabaseFactory.createDatabase("""
            CREATE TABLE orders (region text, amount numeric);
            INSERT INTO orders VALUES ('North', 100), ('North', 200), ('<!channel> & co', 400), ('South', 50);
            """);

    @ParameterizedTest(name = "Socket Mode: {0}")
    @ValueSource(booleans = {false, true})
    void handlesMentionFollowUpTraceAndSlashCommand(boolean socketMode) {
        try (var slack = socketMode ? LoopbackSlack.createWithSocketMode() : new LoopbackSlack();
                var bot = new BotFixture(BotFixture.formatDatabaseSection("shop", SHOP), slack).startBot()) {
            String userId = slack.addUser("Ada", ChatUserRole.MEMBER, ZoneOffset.UTC);
            String channelId = slack.addChannel("sales", userId);
            String countReply = ScriptedModelServer.createSqlReply("SELECT count(*) AS orders FROM orders");
            bot.getModel()
                    .enqueueReplies(
                            ScriptedModelServer.createSqlReply(
                                    "SELECT region, sum(amount) AS revenue FROM orders GROUP BY region ORDER BY revenue DESC"),
                            countReply,
                            countReply);

            ChatThreadAddress thread = slack.mentionBot(userId, channelId, "revenue by region");
            RenderedChatContent answer = slack.awaitReply(thread);
            assertThat(answer.getTable()).extracting(List::getFirst).endsWith("<!channel> & co", "North", "South");
            assertThat(answer.awaitChart()).startsWith((byte) 0x89, (byte) 'P', (byte) 'N', (byte) 'G');
            assertThat(slack.clickButton(userId, answer, "Show SQL and trace")
                            .orElseThrow()
                            .getText())
                    .contains("sum(amount)");

            slack.redeliverLastMessage();
            slack.editLastMessage("<@" + slack.getBotUserId() + "> revenue by region, please");
            slack.sendMessage(userId, thread, "and how many orders?");
            assertThat(slack.awaitReply(thread).getText()).contains("4");
            assertThat(slack.getChannelMessages(channelId)).hasSize(2);
            assertThat(bot.getModel().getCallCount()).isEqualTo(2);

            slack.sendSlashCommand(userId, channelId, "/ask", "how many orders?");
            assertThat(slack.awaitReply(slack.awaitNewThread(channelId)).getText())
                    .contains("4");
            assertThat(slack.openHomeView(userId).getText()).contains("shop");
        }
    }
}
