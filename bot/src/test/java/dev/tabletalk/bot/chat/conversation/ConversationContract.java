package dev.tabletalk.bot.chat.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/// Conversation tests that must pass on every platform. Each platform's test extends this class and supplies its fake
/// platform.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConversationContract<C extends LoopbackChatPlatform> {
    static final String SQL_BUTTON = "Show SQL and trace";
    static final String EXPORT_BUTTON = "Export CSV";

    final ConversationFixture<C> fixture;
    final C chat;
    final ScriptedModelServer model;
    String ana;
    String ben;
    String channel;

    ConversationContract(C chat) {
        this.chat = chat;
        this.fixture = new ConversationFixture<>(chat);
        this.model = fixture.model;
    }

    @BeforeEach
    void createUsersAndChannel() {
        ana = fixture.createMember();
        ben = fixture.createMember();
        channel = fixture.createChannel(ana, ben);
    }

    @AfterAll
    void closeFixture() {
        fixture.close();
    }

    RenderedChatContent askInChannel(String question) {
        return chat.awaitReply(chat.mentionBot(ana, channel, question));
    }

    RenderedChatContent askInDirectChat(String userId, String question) {
        return chat.awaitReply(chat.sendDirectMessage(userId, question));
    }

    RenderedChatContent askFollowUp(String userId, ChatThreadAddress thread, String question) {
        chat.sendFollowUp(userId, thread, question);
        return chat.awaitReply(thread);
    }

    ChatThreadAddress createAnsweredThread(String userId, String channelId, String question) {
        ChatThreadAddress thread = chat.mentionBot(userId, channelId, question);
        chat.awaitReply(thread);
        return thread;
    }

    String dumpChannelMessages(String channelId) {
        fixture.awaitEmptyInbox();
        return chat.getChannelMessages(channelId).stream()
                .map(RenderedChatContent::getRawPayload)
                .collect(joining("\n"));
    }

    @Nested
    class AnswerReplyTests {
        @Test
        void answersMentionWithFindingTableChartAndButtons() {
            RenderedChatContent reply = askInChannel("sales by region");

            assertThat(reply.getText()).contains("North", "400", "orders");
            assertThat(reply.getTable()).extracting(List::getFirst).containsExactly("Region", "North", "South", "West");
            assertThat(reply.awaitChart()).startsWith(0x89, 'P', 'N', 'G');
            assertThat(reply.getButtonLabels()).startsWith(SQL_BUTTON, EXPORT_BUTTON);
            assertThat(chat.clickButton(ben, reply, SQL_BUTTON).orElseThrow().getText())
                    .contains("GROUP BY c.region", "Attempt 1", "guard", " ms", "1 model call");
        }

        @Test
        void omitsTableForSingleValue() {
            RenderedChatContent reply = askInChannel("total sales");

            assertThat(reply.getText()).contains("630.25");
            assertThat(reply.getTable()).isEmpty();
        }

        @Test
        void answersRedeliveredMessageOnce() {
            int initialCallCount = model.getCallCount();
            ChatThreadAddress thread = chat.mentionBot(ana, channel, "total sales");
            chat.redeliverLastMessage();
            chat.awaitReply(thread);
            chat.redeliverLastMessage();
            fixture.awaitEmptyInbox();

            assertThat(chat.getChannelMessages(channel)).hasSize(1);
            assertThat(model.getCallCount()).isEqualTo(initialCallCount + 1);
        }

        @Test
        void reportsFullSizeOfTruncatedPreview() {
            String columns = IntStream.range(0, 22)
                    .mapToObj(n -> "id + " + n + " AS c" + n)
                    .collect(joining(", "));
            model.enqueueReplies(
                    ScriptedModelServer.createSqlReply("SELECT id, CAST(NULL AS text) AS nothing, '' AS blank, "
                            + columns + " FROM readings WHERE id <= 300 ORDER BY id"));

            RenderedChatContent reply = askInChannel("every reading");

            assertThat(reply.getTable()).isNotEmpty();
            assertThat(reply.getText()).contains("300 rows", "25 columns");
        }

        @Test
        void runsAndShowsVeryLongSql() {
            String ids = IntStream.range(1, 1100).mapToObj(String::valueOf).collect(joining(", "));
            model.enqueueReplies(
                    ScriptedModelServer.createSqlReply(ConversationFixture.TOTAL_SQL + " WHERE id IN (" + ids + ")"));

            RenderedChatContent reply = askInChannel("sales of those orders");

            assertThat(reply.getText()).contains("630.25");
            assertThat(chat.clickButton(ana, reply, SQL_BUTTON).orElseThrow().getText())
                    .contains("sum(amount)", "1099");
        }

        @Test
        void explainsRefusalsAndFailuresInPlainEnglish() {
            model.enqueueReplies(
                    ScriptedModelServer.createSqlReply("DELETE FROM orders"),
                    ScriptedModelServer.createSqlReply(ConversationFixture.PAYROLL_SQL),
                    ScriptedModelServer.createMissingDataReply("There is no survey table."));

            assertThat(askInChannel("tidy up").getText()).contains("only read");
            assertThat(askInChannel("what do teams cost").getText())
                    .contains("not allowed to show")
                    .doesNotContain("payroll");
            assertThat(askInChannel("What is our NPS?").getText()).contains("can't answer that", "no survey table");
        }

        @Test
        void showsFailedDraftsAndRetriesQuestion() {
            String invalidDraft = ScriptedModelServer.createSqlReply("SELECT turnover FROM orders");
            model.enqueueReplies(invalidDraft, invalidDraft, invalidDraft);
            ChatThreadAddress thread = chat.mentionBot(ana, channel, "total sales");
            RenderedChatContent reply = chat.awaitReply(thread);

            assertThat(reply.getText()).contains("couldn't write a working query");
            assertThat(chat.clickButton(ana, reply, SQL_BUTTON).orElseThrow().getText())
                    .contains("Attempt 1", "SELECT turnover");
            assertThat(askFollowUp(ana, thread, "Try again").getText()).contains("630.25");
        }

        @Test
        void answersGreetingsAndThanksWithoutModelCall() {
            int initialCallCount = model.getCallCount();

            assertThat(askInDirectChat(ana, "Hi!").getText()).contains("shop");
            assertThat(askInDirectChat(ana, "thanks a lot").getText()).isEqualTo("You're welcome.");
            assertThat(model.getCallCount()).isEqualTo(initialCallCount);
        }
    }

    @Nested
    class FollowUpTests {
        @Test
        void answersMemberFollowUpAndDeniesGuestPrivately() {
            ChatThreadAddress thread = createAnsweredThread(ana, channel, "total sales");

            assertThat(askFollowUp(ben, thread, "and by region?").getText()).contains("North");
            assertThat(fixture.getLastPrompt()).contains("total sales", ConversationFixture.TOTAL_SQL);

            int initialCallCount = model.getCallCount();
            String guest = fixture.createUser(ChatUserRole.GUEST, ZoneOffset.UTC);
            chat.sendFollowUp(guest, thread, "and by region?");
            assertThat(chat.awaitPrivateReply(guest).getText()).contains("do not have access");
            assertThat(model.getCallCount()).isEqualTo(initialCallCount);
        }

        @Test
        void queuesFollowUpUntilPreviousAnswerIsPosted() {
            CountDownLatch responseLatch = model.blockResponses();
            int initialCallCount = model.getCallCount();
            ChatThreadAddress thread = chat.mentionBot(ana, channel, "total sales");
            await("the model has received the question").until(() -> model.getCallCount() > initialCallCount);
            chat.sendFollowUp(ana, thread, "and by region?");
            await("the follow-up is queued")
                    .until(() -> !fixture.state
                            .queryRows("SELECT 1 FROM inbox WHERE job::text LIKE '%and by region?%'")
                            .isEmpty());
            responseLatch.countDown();

            assertThat(chat.awaitReply(thread).getText()).contains("630.25");
            assertThat(chat.awaitReply(thread).getText()).contains("North");
            assertThat(fixture.getLastPrompt()).contains(ConversationFixture.TOTAL_SQL);
        }

        @Test
        void startsNewThreadWithEmptyHistory() {
            askInChannel("total sales");
            askInChannel("sales by region");

            assertThat(fixture.getLastPrompt()).doesNotContain(ConversationFixture.TOTAL_SQL);
        }

        @Test
        void keepsFlatChatHistoryUntilReset() {
            askInDirectChat(ana, "total sales");
            askInDirectChat(ana, "and by region?");
            assertThat(fixture.getLastPrompt()).contains(ConversationFixture.TOTAL_SQL);

            assertThat(askInDirectChat(ana, "Start over.").getText()).contains("Starting over");
            askInDirectChat(ana, "sales by region");
            assertThat(fixture.getLastPrompt()).doesNotContain(ConversationFixture.TOTAL_SQL);
        }

        @Test
        void startsNewTopicOnVerifiedQuestionInFlatChat() {
            askInDirectChat(ana, "sales by region");
            int initialCallCount = model.getCallCount();

            assertThat(askInDirectChat(ana, "all-time takings?").getText()).contains("630.25", "Verified by Vera");
            assertThat(model.getCallCount()).isEqualTo(initialCallCount);
        }

        @Test
        void excludesSelectedStoredValueFromPrompt() {
            model.enqueueReplies(ScriptedModelServer.createSqlReply(
                    "SELECT count(*) AS suppliers FROM suppliers WHERE name = 'Initech'"));
            ChatThreadAddress thread = chat.mentionBot(ana, channel, "is Initech a supplier?");
            RenderedChatContent clarification = chat.awaitReply(thread);
            int initialCallCount = model.getCallCount();

            chat.clickButton(ana, clarification, "Initech Nordic");

            assertThat(chat.awaitReply(thread).getText()).contains("Initech Nordic");
            assertThat(model.getCallCount()).isEqualTo(initialCallCount);
            askFollowUp(ana, thread, "and total sales?");
            assertThat(fixture.getLastPrompt()).contains("name = 'Initech'").doesNotContain("Nordic");
        }

        @Test
        void answersClarificationOnceDespiteRepeatedClicks() {
            model.enqueueReplies(ScriptedModelServer.createClarificationReply(
                    "In all, or split?", "As total sales", "Split by region"));
            ChatThreadAddress thread = chat.mentionBot(ana, channel, "how are we doing?");
            RenderedChatContent clarification = chat.awaitReply(thread);
            assertThat(clarification.getButtonLabels()).containsExactly("As total sales", "Split by region");

            chat.clickButton(ana, clarification, "Split by region");
            chat.clickButton(ana, clarification, "Split by region");
            chat.clickButton(ben, clarification, "As total sales");

            assertThat(chat.awaitReply(thread).getText()).contains("North", "chose “Split by region”");
            assertThat(fixture.getLastPrompt()).contains("how are we doing?", "In all, or split?");
            fixture.awaitEmptyInbox();
            assertThat(chat.getChannelMessages(channel)).hasSize(2);
        }
    }

    @Nested
    class DatabaseRoutingTests {
        @Test
        void promptsForDatabaseAndKeepsItInThread() {
            String accountant = fixture.takeUnusedAccountant();
            ChatThreadAddress thread = chat.mentionBot(accountant, fixture.financeChannel, "payroll");
            RenderedChatContent clarification = chat.awaitReply(thread);
            assertThat(clarification.getButtonLabels()).containsExactlyInAnyOrder("shop", "finance");

            chat.clickButton(accountant, clarification, "finance");

            assertThat(chat.awaitReply(thread).getText()).contains("731", "Database: finance");
            assertThat(askFollowUp(accountant, thread, "and total sales?").getText())
                    .contains("Database: finance");
        }

        @Test
        void acceptsTypedDatabaseNameAndIsolatesHistory() {
            String accountant = fixture.takeUnusedAccountant();
            askInDirectChat(accountant, "payroll");

            assertThat(askInDirectChat(accountant, "Finance").getText()).contains("731");
            assertThat(askInDirectChat(accountant, "shop: total sales").getText())
                    .contains("630.25", "Database: shop");
            assertThat(fixture.getLastPrompt()).doesNotContain("payroll");
        }

        @Test
        void hidesRestrictedDatabaseNameInUnlistedChannel() {
            String accountant = fixture.takeUnusedAccountant();
            String general = fixture.createChannel(accountant, ben);
            ChatThreadAddress thread = createAnsweredThread(accountant, general, "total sales");

            chat.clickButton(accountant, chat.awaitPrivateReply(accountant), "shop");

            assertThat(chat.awaitReply(thread).getText()).contains("630.25");
            assertThat(dumpChannelMessages(general)).doesNotContain("finance");
        }
    }

    @Nested
    class AnswerPrivacyTests {
        @Test
        void keepsPrivateAnswerOutOfChannelAndOtherUsersHistory() {
            String accountant = fixture.takeUnusedAccountant();
            String general = fixture.createChannel(accountant, ben);
            ChatThreadAddress thread = chat.mentionBot(accountant, general, "finance: payroll");
            assertThat(chat.awaitPrivateReply(accountant).getText()).contains("731", "You asked: “payroll”");
            assertThat(chat.awaitReply(thread).getText()).isEqualTo("I've replied in our direct chat.");

            askFollowUp(accountant, thread, "and that payroll again?");
            assertThat(chat.awaitPrivateReply(accountant).getText()).contains("731");
            assertThat(fixture.getLastPrompt()).contains(ConversationFixture.PAYROLL_SQL);

            assertThat(askInDirectChat(accountant, "and total sales?").getText())
                    .contains("Database: finance");
            assertThat(fixture.getLastPrompt()).contains(ConversationFixture.PAYROLL_SQL);

            assertThat(askFollowUp(ben, thread, "and by region?").getText()).contains("North");
            assertThat(fixture.getLastPrompt()).doesNotContain("payroll");
            assertThat(dumpChannelMessages(general)).doesNotContain("Design", "payroll", "finance");
        }

        @Test
        void deniesFollowUpsAndClicksFromUnauthorizedReader() {
            ChatThreadAddress thread =
                    chat.mentionBot(fixture.takeUnusedAccountant(), fixture.financeChannel, "finance: payroll");
            RenderedChatContent reply = chat.awaitReply(thread);
            int initialCallCount = model.getCallCount();

            chat.sendFollowUp(fixture.unauthorizedMember, thread, "and by region?");

            assertThat(chat.awaitPrivateReply(fixture.unauthorizedMember).getText())
                    .contains("do not have access");
            assertThat(model.getCallCount()).isEqualTo(initialCallCount);
            for (String button : List.of(SQL_BUTTON, EXPORT_BUTTON)) {
                assertThat(clickAndReadResponse(fixture.unauthorizedMember, reply, button))
                        .contains("do not have access");
            }
            assertThat(chat.getChannelMessages(fixture.financeChannel))
                    .allMatch(renderedChatContent ->
                            renderedChatContent.getFileContent().isEmpty());
        }
    }

    @Nested
    class CsvExportTests {
        @Test
        void exportsInAskerZoneWithExactNumbersAndEscapedFormulas() {
            String bangkokUser = fixture.createUser(ChatUserRole.MEMBER, ZoneId.of("Asia/Bangkok"));
            model.enqueueReplies(
                    ScriptedModelServer.createSqlReply(
                            "SELECT date_trunc('month', placed_at) AS month, name, amount FROM orders JOIN customers ON customers.id = customer_id ORDER BY 1"));
            ChatThreadAddress directChat = chat.sendDirectMessage(bangkokUser, "sales by month");

            chat.clickButton(bangkokUser, chat.awaitReply(directChat), EXPORT_BUTTON);

            assertThat(new String(chat.awaitReply(directChat).getFileContent().orElseThrow(), UTF_8).lines())
                    .containsExactly(
                            "\uFEFFmonth,name,amount",
                            "2026-11-01 00:00:00,Acme,400.00",
                            "2026-12-01 00:00:00,Globex,250.50",
                            "2027-01-01 00:00:00,\"'=HYPERLINK(\"\"x\"\")\",-20.25");
            assertThat(chat.awaitReply(directChat).getText()).contains("3 rows", "Asia/Bangkok");
            assertThat(fixture.state.queryRows(
                            "SELECT row_count FROM audit_log WHERE kind = 'USE' AND person = '" + bangkokUser + "'"))
                    .containsExactly(List.of("3"));
        }

        @Test
        void reportsFractionalSecondsOmittedFromExport() {
            model.enqueueReplies(ScriptedModelServer.createSqlReply(
                    "SELECT placed_at + interval '0.25 seconds' AS seen FROM orders"));
            ChatThreadAddress directChat = chat.sendDirectMessage(ana, "when was each order seen");

            chat.clickButton(ana, chat.awaitReply(directChat), EXPORT_BUTTON);

            assertThat(new String(chat.awaitReply(directChat).getFileContent().orElseThrow(), UTF_8))
                    .doesNotContain(".25");
            assertThat(chat.awaitReply(directChat).getText()).contains("Fractions of a second are left out");
        }

        @Test
        void exportsUpToRowLimitAndReportsTruncation() {
            model.enqueueReplies(ScriptedModelServer.createSqlReply("SELECT id FROM readings ORDER BY id"));
            ChatThreadAddress directChat = chat.sendDirectMessage(ana, "every reading");

            chat.clickButton(ana, chat.awaitReply(directChat), EXPORT_BUTTON);

            assertThat(new String(chat.awaitReply(directChat).getFileContent().orElseThrow(), UTF_8))
                    .hasLineCount(250_001)
                    .endsWith("\r\n250000\r\n");
            assertThat(chat.awaitReply(directChat).getText()).contains("only the first 250,000 rows");
        }
    }

    @Test
    void keepsThreadsAcrossRestartAndResetsIdleFlatChat() {
        ChatThreadAddress thread = chat.mentionBot(ana, channel, "total sales");
        RenderedChatContent reply = chat.awaitReply(thread);
        askInDirectChat(ana, "total sales");

        fixture.restartBotAtTime(ConversationFixture.NOW.plus(Duration.ofHours(1)));

        assertThat(chat.clickButton(ana, reply, SQL_BUTTON).orElseThrow().getText())
                .contains(ConversationFixture.TOTAL_SQL);
        askFollowUp(ana, thread, "and by region?");
        assertThat(fixture.getLastPrompt()).contains(ConversationFixture.TOTAL_SQL);
        askInDirectChat(ana, "sales by region");
        assertThat(fixture.getLastPrompt()).doesNotContain(ConversationFixture.TOTAL_SQL);
    }

    @Test
    void deletesQuestionsAfterRetentionPeriod() {
        RenderedChatContent reply = askInChannel("total sales");
        fixture.awaitEmptyInbox();

        fixture.restartBotAtTime(ConversationFixture.NOW.plus(Duration.ofDays(91)));
        fixture.state.executeSql("UPDATE scheduled_tasks SET execution_time = now()");

        await("the turns and inbox tables are empty")
                .until(() -> fixture.state
                        .queryRows("SELECT 1 FROM turns UNION SELECT 1 FROM inbox")
                        .isEmpty());
        assertThat(clickAndReadResponse(ana, reply, SQL_BUTTON)).contains("no longer have that answer");
        fixture.restartBotAtTime(ConversationFixture.NOW);
    }

    /// Clicks `button` on `message` and returns the response text, whether the platform opens it as a view or
    /// sends it as a private message.
    String clickAndReadResponse(String userId, RenderedChatContent message, String button) {
        return chat.clickButton(userId, message, button)
                .orElseGet(() -> chat.awaitPrivateReply(userId))
                .getText();
    }
}
