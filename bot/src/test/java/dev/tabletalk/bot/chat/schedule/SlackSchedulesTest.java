package dev.tabletalk.bot.chat.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.BotProcess;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Adds the cases that need features of the fake Slack server, such as simulated outages.
class SlackSchedulesTest extends SchedulesContract<LoopbackSlack> {
    SlackSchedulesTest() {
        super(new LoopbackSlack());
    }

    @Test
    void retriesReportAfterPlatformOutage() {
        ChatThreadAddress thread = createMondaySchedule();
        chat.getFaultInjector().injectApiError("chat.postMessage", 100, "service_unavailable");
        setClock("2027-03-08T14:00:55Z");
        awaitDueTimes("2027-03-08 14:01");

        chat.getFaultInjector().clearFaults();
        setClock("2027-03-08T16:00:00Z");
        assertThat(chat.awaitReply(thread).getText()).contains(WEEK_9_REVENUE, "is late");
        awaitDueTimes("2027-03-15 13:00");
        assertThat(countChannelReports()).isOne();
    }

    @Test
    void sendsReportFromAnotherReplicaAfterCrash(@TempDir Path directory) throws IOException {
        ChatThreadAddress thread = createMondaySchedule();
        BotFixture standbyReplica = workspaceFixture.getBot();
        standbyReplica.stopReplicas();
        standbyReplica
                .getStateDatabase()
                .executeSql("UPDATE schedules SET due_at = '2020-01-01'"); // The child process uses the system clock.
        chat.getFaultInjector().blockCalls("conversations.info");
        try (var crashingReplica = new BotProcess(standbyReplica.formatSettings(), directory)) {
            await("the query has run")
                    .until(() -> !standbyReplica
                            .getStateDatabase()
                            .queryRows("SELECT 1 FROM audit_log WHERE kind = 'USE'")
                            .isEmpty());
            crashingReplica.killProcess();
        }
        chat.getFaultInjector().unblockCalls("conversations.info");
        assertThat(countChannelReports()).isZero();

        standbyReplica
                .getStateDatabase()
                .executeSql(
                        "UPDATE scheduled_tasks SET last_heartbeat = now() - interval '1 hour' WHERE picked"); // Expires the heartbeat.
        setClock("2027-03-08T14:00:00Z");
        standbyReplica.startBot();
        assertThat(chat.awaitReply(thread).getText()).contains(WEEK_9_REVENUE);
        awaitDueTimes("2027-03-15 13:00");
        assertThat(countChannelReports()).isOne();
    }

    @Test
    void sendsConcurrentReportsOnceAcrossThreeReplicas() {
        ChatThreadAddress thread = askInChannel(LAST_WEEK_QUESTION);
        List<String> times =
                IntStream.range(10, 19).mapToObj(minute -> "08:" + minute).toList();
        times.forEach(time -> sendFollowUp(thread, "Mondays at " + time));
        workspaceFixture.getBot().addReplica();
        workspaceFixture.getBot().addReplica();

        setClock("2027-03-08T13:20:00Z");
        awaitDueTimes(
                times.stream().map(time -> "2027-03-15 12" + time.substring(2)).toArray(String[]::new));
        assertThat(countChannelReports()).isEqualTo(times.size());
    }

    @Test
    void notifiesOnceAndRetriesWhenOwnerLookupFails() {
        ChatThreadAddress thread = createMondaySchedule();
        workspaceFixture.setRestrictedAccess("shop", List.of(ana), List.of(channel));
        chat.getFaultInjector().injectApiError("users.info", 100, "user_not_found");
        setClock("2027-03-08T15:00:00Z");
        assertThat(chat.awaitPrivateReply(ana).getText()).contains("couldn't confirm", "keep trying");
        awaitDueTimes("2027-03-08 15:10");
        setClock("2027-03-08T15:20:00Z");
        awaitDueTimes("2027-03-08 15:30");
        assertThat(countChannelReports()).isZero();
        assertThat(chat.getChannelMessages(chat.getDirectChatAddress(ana).channel()))
                .hasSize(1);

        chat.getFaultInjector().clearFaults();
        setClock("2027-03-08T15:31:00Z");
        assertThat(chat.awaitReply(thread).getText()).contains(WEEK_9_REVENUE);
    }

    @Test
    void warnsOnlyWhenDifferentQueryIsVerified() {
        ChatThreadAddress thread = createMondaySchedule();
        String scheduledSql = workspaceFixture
                .getBot()
                .getStateDatabase()
                .queryRows("SELECT sql FROM turns")
                .getFirst()
                .getFirst();

        restartWithVerifiedSql(
                String.valueOf(scheduledSql).toLowerCase(Locale.ROOT).replaceAll("\\s+", " "));
        setClock("2027-03-08T14:00:00Z");
        assertThat(chat.awaitReply(thread).getText()).contains(WEEK_9_REVENUE).doesNotContain("may be wrong");

        restartWithVerifiedSql(scheduledSql + " AND customer = 'Acme'");
        setClock("2027-03-15T13:00:00Z");
        assertThat(chat.awaitReply(thread).getText()).contains(WEEK_10_REVENUE, "verified a different query");
    }

    @Test
    void rejectsSubstitutedLiteralInScheduledQuery() {
        workspaceFixture
                .getBot()
                .getModel()
                .stubReply(
                        "Acme's revenue",
                        ScriptedModelServer.createSqlReply(
                                "SELECT sum(amount) AS revenue FROM orders WHERE customer = 'Acme'"));
        sendFollowUp(askInChannel("Acme's revenue"), "every Monday");
        getShopDatabase().executeSql("UPDATE orders SET customer = 'ACME'; ANALYZE");
        workspaceFixture.getBot().restartBot();

        setClock("2027-03-08T14:00:00Z");
        assertThat(chat.awaitPrivateReply(ana).getText()).contains("no longer in the data");
    }

    @Test
    void createsScheduleFromThreadReplyDeniesNonOwnerAndDeletesItOnUninstall() {
        ChatThreadAddress thread = askInChannel(LAST_WEEK_QUESTION);
        chat.sendMessage(ana, thread, "send me this every weekday at 8:30am");
        assertThat(chat.awaitReply(thread).getText()).contains("every weekday at 08:30");

        RenderedChatContent scheduleList = workspaceFixture.sendDirectMessage(ana, "schedules");
        assertThat(workspaceFixture
                        .clickButton(workspaceFixture.admin, scheduleList, "Delete 1")
                        .getText())
                .contains("not yours")
                .doesNotContain(LAST_WEEK_QUESTION);
        assertThat(readDueTimes()).hasSize(1);

        workspaceFixture.getBot().restartBot();
        chat.uninstallApp();
        await("the schedule is erased").until(() -> readDueTimes().isEmpty());
    }

    private void restartWithVerifiedSql(String sql) {
        var verified = new VerifiedQuestion(LAST_WEEK_QUESTION, sql, ResultLabels.NONE, "Admin");
        workspaceFixture
                .getBot()
                .withBuiltInKnowledge("shop", new KnowledgeBase(List.of(), List.of(verified)))
                .restartBot();
    }
}
