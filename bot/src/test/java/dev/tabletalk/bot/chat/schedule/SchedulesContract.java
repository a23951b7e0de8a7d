package dev.tabletalk.bot.chat.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.bot.chat.conversation.ChatTurnStore;
import dev.tabletalk.bot.service.schedule.ScheduleService;
import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTextResponse;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Schedule behavior that every platform must support. Each test starts on Wednesday 3 March 2027, in week 9.
abstract class SchedulesContract<C extends LoopbackChatPlatform> {
    static final String LAST_WEEK_QUESTION = "Revenue last week";
    static final String WEEK_9_REVENUE = "693";
    static final String WEEK_10_REVENUE = "770";
    static final String WEEK_12_REVENUE = "924";

    /// A week's revenue is 77 times its number. The data ends with week 12.
    private final TemporaryDatabase shopDatabase = TestDatabaseFactory.createDatabase("""
            CREATE TABLE orders AS SELECT day::date AS placed_on, 11 * extract(week FROM day)::int AS amount, 'Acme' AS customer
            FROM generate_series(DATE '2027-02-01', DATE '2027-03-28', INTERVAL '1 day') AS day;
            """);

    final C chat;
    final WorkspaceFixture workspaceFixture;
    final String ana;
    final String channel;

    SchedulesContract(C chat) {
        this.chat = chat;
        workspaceFixture = new WorkspaceFixture(chat);
        ana = chat.addUser("Ana", ChatUserRole.MEMBER, ZoneId.of("America/New_York"));
        channel = chat.addChannel("sales", ana, workspaceFixture.secondMember);
    }

    @BeforeEach
    void startBot() {
        workspaceFixture.startBot(BotFixture.formatDatabaseSection("shop", shopDatabase));
        setClock("2027-03-03T15:00:00Z");
        workspaceFixture.getBot().getModel().stubReply(LAST_WEEK_QUESTION, """
                {"sql": "SELECT sum(amount) AS revenue FROM orders WHERE placed_on >= date_trunc('week', CURRENT_DATE)::date - 7 AND placed_on < date_trunc('week', CURRENT_DATE)::date",
                 "title": "Revenue in late February", "columns": [{"name": "revenue", "label": "February revenue", "unit": ""}]}
                """);
    }

    @AfterEach
    void stopBot() {
        workspaceFixture.close();
    }

    @Test
    void sendsWeeklyReportWithoutModelAtSameLocalTimeAcrossDst() {
        ChatThreadAddress thread = askInChannel(LAST_WEEK_QUESTION);
        assertThat(sendFollowUp(thread, "Mondays at 9").getText())
                .contains("every Monday at 09:00 (America/New_York)", "Monday 8 March 2027", "dates move");
        assertThat(readDueTimes()).containsExactly("2027-03-08 14:00");
        workspaceFixture.getBot().getModel().close();

        setClock("2027-03-08T14:00:00Z");
        RenderedChatContent firstReport = chat.awaitReply(thread);
        assertThat(firstReport.getText())
                .contains("Scheduled report: " + LAST_WEEK_QUESTION, WEEK_9_REVENUE, "Scheduled by Ana")
                .doesNotContain("is late", "out of date", "February");
        awaitDueTimes("2027-03-15 13:00");

        setClock("2027-03-15T13:00:00Z");
        assertThat(chat.awaitReply(thread).getText()).contains(WEEK_10_REVENUE).doesNotContain("is late", "same as");
        assertThat(workspaceFixture
                        .clickButton(workspaceFixture.secondMember, firstReport, "Show SQL and trace")
                        .getRawPayload())
                .contains("sum(amount)");
        assertThat(workspaceFixture.getBot().getModel().getCallCount()).isOne();
        assertThat(workspaceFixture
                        .getBot()
                        .getStateDatabase()
                        .queryRows("SELECT text FROM audit_log WHERE kind <> 'QUESTION' ORDER BY at"))
                .map(List::getFirst)
                .containsExactly(
                        "Created schedule 1: every Monday at 09:00 (America/New_York)",
                        "Scheduled report: " + LAST_WEEK_QUESTION,
                        "Scheduled report: " + LAST_WEEK_QUESTION);
    }

    @Test
    void sendsOneReportFromTwoReplicasAfterDowntimeAndTurnExpiry() {
        ChatThreadAddress thread = createMondaySchedule();
        workspaceFixture.getBot().stopReplicas();
        new ChatTurnStore(Jdbi.create(
                        () -> workspaceFixture.getBot().getStateDatabase().connectAsOwner()))
                .deleteExpiredTurns(Instant.parse("2027-03-04T00:00:00Z"));

        workspaceFixture.getBot().startBot().addReplica();
        setClock("2027-03-31T12:00:00Z");

        assertThat(chat.awaitReply(thread).getText()).contains(WEEK_12_REVENUE, "is late", "Monday 29 March 2027");
        awaitDueTimes("2027-04-05 13:00");
        assertThat(countChannelReports()).isOne();

        setClock("2027-04-05T13:00:00Z");
        assertThat(chat.awaitReply(thread).getText()).contains("may be out of date", "usually has newer rows");
        awaitDueTimes("2027-04-12 13:00");
        assertThat(countChannelReports()).isEqualTo(2);
    }

    @Test
    void sendsReportPrivatelyThenPausesAsChannelAndOwnerLoseAccess() {
        createMondaySchedule();
        workspaceFixture.setRestrictedAccess("shop", List.of(ana), List.of());
        setClock("2027-03-08T14:00:00Z");
        assertThat(chat.awaitPrivateReply(ana).getText()).contains(WEEK_9_REVENUE);
        awaitDueTimes("2027-03-15 13:00");

        workspaceFixture.setRestrictedAccess("shop", List.of(), List.of(channel));
        setClock("2027-03-15T13:00:00Z");
        RenderedChatContent notice = chat.awaitPrivateReply(ana);
        assertThat(notice.getText()).contains("no longer have access", "paused").doesNotContain(WEEK_10_REVENUE);
        awaitDueTimes("paused");
        assertThat(countChannelReports()).isZero();
        assertThat(workspaceFixture.clickButton(ana, notice, "Resume 1").getText())
                .contains("can't resume");
    }

    @Test
    void reportsFailuresAndPausesAfterThirdConsecutiveFailure() {
        ChatThreadAddress thread = createMondaySchedule();
        shopDatabase.executeSql("ALTER TABLE orders RENAME amount TO total");

        setClock("2027-03-08T14:00:00Z");
        assertThat(chat.awaitPrivateReply(ana).getText())
                .contains("couldn't send", "no longer works", "again on Monday 15 March");
        awaitDueTimes("2027-03-15 13:00");
        setClock("2027-03-15T13:00:00Z");
        assertThat(chat.awaitPrivateReply(ana).getText()).contains("again on Monday 22 March");
        awaitDueTimes("2027-03-22 13:00");
        setClock("2027-03-22T13:00:00Z");
        assertThat(chat.awaitPrivateReply(ana).getText()).contains("3 failed runs in a row", "paused");
        awaitDueTimes("paused");

        shopDatabase.executeSql("ALTER TABLE orders RENAME total TO amount");
        workspaceFixture.getBot().restartBot();
        assertThat(workspaceFixture.sendDirectMessage(ana, "resume schedule 1").getText())
                .contains("Monday 29 March 2027");
        setClock("2027-03-29T13:00:00Z");
        assertThat(chat.awaitReply(thread).getText()).contains(WEEK_12_REVENUE);
    }

    @Test
    void requiresConfirmationForFixedDatesAndFlagsUnchangedResult() {
        workspaceFixture
                .getBot()
                .getModel()
                .stubReply(
                        "Revenue in February",
                        ScriptedModelServer.createSqlReply(
                                "SELECT sum(amount) AS revenue FROM orders WHERE placed_on >= '2027-02-01' AND placed_on < '2027-03-01'"));
        ChatThreadAddress thread = askInChannel("Revenue in February");
        RenderedChatContent warning = sendFollowUp(thread, "daily at 17:00");
        assertThat(warning.getText()).contains("Not scheduled yet", "fixed (2027-02-01, 2027-03-01)");
        assertThat(readDueTimes()).isEmpty();

        assertThat(workspaceFixture.clickButton(ana, warning, "Schedule anyway").getText())
                .contains("Wednesday 3 March 2027 at 17:00", "fixed dates stay");
        assertThat(workspaceFixture.clickButton(ana, warning, "Schedule anyway").getText())
                .contains("already");

        setClock("2027-03-03T22:00:00Z");
        assertThat(chat.awaitReply(thread).getText()).doesNotContain("same as");
        awaitDueTimes("2027-03-04 22:00");
        setClock("2027-03-04T22:00:00Z");
        assertThat(chat.awaitReply(thread).getText()).contains("same as in the last report");
    }

    @Test
    void schedulesPrivateReportFromFormAndAcceptsFollowUp() {
        RenderedChatContent answer =
                chat.awaitReply(chat.mentionBot(workspaceFixture.secondMember, channel, LAST_WEEK_QUESTION));
        RenderedChatContent form = workspaceFixture.clickButton(ana, answer, "Schedule");
        assertThat(form.getRawPayload()).contains("America/New_York");
        assertThat(workspaceFixture
                        .submitForm(ana, form, Map.of("When", "every minute"))
                        .getText())
                .contains("can't keep to that interval");
        assertThat(workspaceFixture
                        .submitForm(ana, form, Map.of("When", "Monday at 9", "Time zone", "Atlantis"))
                        .getText())
                .contains("which time zone");
        assertThat(workspaceFixture
                        .submitForm(
                                ana,
                                form,
                                Map.of("When", "Monday at 9", "Time zone", "Asia/Tokyo", "Send to", "Only me"))
                        .getText())
                .contains("direct chat", "Asia/Tokyo");

        setClock("2027-03-08T00:00:00Z");
        assertThat(chat.awaitPrivateReply(ana).getText()).contains(WEEK_9_REVENUE);
        assertThat(countChannelReports()).isZero();

        setClock("2027-03-08T03:00:00Z");
        workspaceFixture
                .getBot()
                .getModel()
                .stubReply(
                        "and by day?",
                        ScriptedModelServer.createSqlReply("SELECT placed_on, amount FROM orders ORDER BY 1 LIMIT 7"));
        workspaceFixture.sendDirectMessage(ana, "and by day?");
        assertThat(workspaceFixture.getBot().getModel().getLastRequest().getPromptText())
                .contains(LAST_WEEK_QUESTION, "date_trunc('week'");
    }

    @Test
    void routesTimeQuestionsToModelAndRejectsUnsupportedRecurrence() {
        assertThat(workspaceFixture.sendDirectMessage(ana, "every Monday at 9").getText())
                .contains("no answer here");

        ChatThreadAddress thread = askInChannel(LAST_WEEK_QUESTION);
        assertThat(sendFollowUp(thread, "every other week").getText()).contains("Nothing was scheduled", "can't keep");
        workspaceFixture
                .getBot()
                .getModel()
                .setFallbackResponder(_ -> new ScriptedTextResponse(
                        ScriptedModelServer.createSqlReply("SELECT count(*) AS orders FROM orders")));
        assertThat(sendFollowUp(thread, "weekly").getText()).contains("56");
        assertThat(sendFollowUp(thread, "orders on Mondays").getText()).contains("56");
        assertThat(readDueTimes()).isEmpty();
    }

    @Test
    void restrictsScheduleManagementToOwner() {
        ChatThreadAddress thread = createMondaySchedule();
        sendFollowUp(thread, "last day of each month");
        RenderedChatContent scheduleList = workspaceFixture.sendDirectMessage(ana, "my schedules");
        assertThat(scheduleList.getText())
                .contains("Schedule 1: “Revenue last week”", "Schedule 2", "Next: Wednesday 31 March 2027 at 09:00");

        assertThat(workspaceFixture
                        .sendDirectMessage(workspaceFixture.admin, "schedules")
                        .getText())
                .contains("no schedules");
        assertThat(workspaceFixture
                        .sendDirectMessage(workspaceFixture.admin, "delete schedule 1")
                        .getText())
                .contains("no schedule 1");
        assertThat(readDueTimes()).containsExactly("2027-03-08 14:00", "2027-03-31 13:00");

        assertThat(workspaceFixture.openScreen(ana, "Pause 1").getText()).contains("Paused schedule 1");
        assertThat(workspaceFixture.sendDirectMessage(ana, "delete schedule 2").getText())
                .contains("Deleted schedule 2");
        assertThat(workspaceFixture.clickButton(ana, scheduleList, "Pause 2").getText())
                .contains("has been deleted");
        assertThat(readDueTimes()).containsExactly("paused");

        setClock("2027-03-10T12:00:00Z");
        assertThat(workspaceFixture.openScreen(ana, "Resume 1").getText()).contains("Monday 15 March 2027");
        chat.sendFollowUp(ana, thread, "stop sending this");
        assertThat(chat.awaitPrivateReply(ana).getText()).contains("Paused schedule 1");
        assertThat(countChannelReports()).isZero();
    }

    @Test
    void limitsUserToTwentySchedulesAndListsAll() {
        workspaceFixture.sendDirectMessage(ana, LAST_WEEK_QUESTION);
        for (int day = 1; day <= ScheduleService.MAX_SCHEDULES_PER_USER; day++) {
            assertThat(workspaceFixture
                            .sendDirectMessage(ana, "monthly on day " + day)
                            .getText())
                    .startsWith("Scheduled.");
        }
        assertThat(workspaceFixture.sendDirectMessage(ana, "every Monday").getText())
                .contains("you have 20 schedules");
        assertThat(workspaceFixture.sendDirectMessage(ana, "schedules").getButtonLabels())
                .contains("Delete 1", "Delete 20");
        assertThat(workspaceFixture.openScreen(ana, "Show all 20").getButtonLabels())
                .contains("Delete 1", "Delete 20");
    }

    final TemporaryDatabase getShopDatabase() {
        return shopDatabase;
    }

    final ChatThreadAddress createMondaySchedule() {
        ChatThreadAddress thread = askInChannel(LAST_WEEK_QUESTION);
        assertThat(sendFollowUp(thread, "every Monday at 9").getText()).startsWith("Scheduled.");
        return thread;
    }

    final ChatThreadAddress askInChannel(String question) {
        ChatThreadAddress thread = chat.mentionBot(ana, channel, question);
        assertThat(chat.awaitReply(thread).getButtonLabels()).contains("Schedule");
        return thread;
    }

    final RenderedChatContent sendFollowUp(ChatThreadAddress thread, String text) {
        chat.sendFollowUp(ana, thread, text);
        return chat.awaitReply(thread);
    }

    final void setClock(String timestamp) {
        workspaceFixture.getBot().setClock(Instant.parse(timestamp));
    }

    final long countChannelReports() {
        return chat.getChannelMessages(channel).stream()
                .filter(message -> message.getText().contains("Scheduled report"))
                .count();
    }

    /// Waits until the due times equal `expectedDueTimes` and no report task remains, so that the run has finished
    /// on every replica.
    final void awaitDueTimes(String... expectedDueTimes) {
        await("schedules are due at " + List.of(expectedDueTimes))
                .until(() -> readDueTimes().equals(List.of(expectedDueTimes))
                        && workspaceFixture
                                .getBot()
                                .getStateDatabase()
                                .queryRows("SELECT 1 FROM scheduled_tasks WHERE task_name = 'report'")
                                .isEmpty());
    }

    /// Returns each schedule's due time in UTC, or "paused", ordered by schedule number.
    final List<String> readDueTimes() {
        return workspaceFixture
                .getBot()
                .getStateDatabase()
                .queryRows(
                        "SELECT to_char(due_at AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI') FROM schedules ORDER BY number")
                .stream()
                .map(row -> Objects.requireNonNullElse(row.getFirst(), "paused"))
                .toList();
    }
}
