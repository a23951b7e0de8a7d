package dev.tabletalk.bot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Starts the current bot on the state database of release 0.1.0, which `released/0.1.0/README.md` describes.
///
/// The tests use only the loopback Slack and the scripted model, so they do not depend on the bot's internals.
class ReleasedStateUpgradeTest {
    /// The bot's clock when the dump was taken. Every test starts at this instant, so no stored row has expired.
    private static final Instant DUMP_TIME = Instant.parse("2027-03-03T17:00:01Z");

    private static final Instant NEXT_WEEKLY_REPORT_TIME = Instant.parse("2027-03-08T14:00:00Z");
    private static final TemporaryDatabase SHOP =
            TestDatabaseFactory.createDatabase(ReleasedStateFixture.readResource("shop.sql"));
    private static final TemporaryDatabase PAYROLL =
            TestDatabaseFactory.createDatabase(ReleasedStateFixture.readResource("payroll.sql"));

    private final LoopbackSlack slack = new LoopbackSlack();
    private final ReleasedStateFixture fixture = new ReleasedStateFixture(slack);
    private final BotFixture bot = new BotFixture(
            BotFixture.formatDatabaseSection("shop", SHOP)
                    + "[workspaces]\ndatabase_hosts = [\"%s:%d\"]\n"
                            .formatted(
                                    PAYROLL.getServer().host(),
                                    PAYROLL.getServer().port()),
            slack);
    private final ScriptedModelServer model = bot.getModel();

    @BeforeEach
    void startBotOnReleasedState() throws GeneralSecurityException {
        fixture.restoreState(bot.getStateDatabase(), PAYROLL);
        model.stubReply(
                "average order", ScriptedModelServer.createSqlReply("SELECT avg(amount) AS average FROM orders"));
        model.stubReply("total amount", ScriptedModelServer.createSqlReply("SELECT sum(amount) AS total FROM orders"));
        bot.setClock(DUMP_TIME);
        bot.startBot();
    }

    @AfterEach
    void stopServers() {
        bot.close();
        slack.close();
    }

    @Test
    void keepsNamedAdminsAndRateLimits() {
        assertThat(slack.openHomeView(fixture.member).getButtonLabels()).doesNotContain("Rate limits");
        assertThat(clickHomeViewButton(fixture.namedAdmin, "Rate limits")
                        .getText()
                        .lines())
                .containsSubsequence("Each person, per minute", "3", "Whole workspace, per day", "500");
    }

    @Test
    void enforcesExhaustedRateBucket() {
        // Startup time must not count toward the bucket's one-minute period.
        bot.setClock(DUMP_TIME);

        slack.mentionBot(fixture.rateLimitedMember, fixture.generalChannel, "What is the total amount?");

        assertThat(slack.awaitPrivateReply(fixture.rateLimitedMember).getText()).contains("Try again in");
    }

    @Test
    void keepsAdminRestrictionsOnOperatorDatabase() {
        model.stubReply("total margin", ScriptedModelServer.createSqlReply("SELECT sum(margin) AS total FROM orders"));

        assertThat(askInGeneralChannel("What is the total amount?").getText()).contains("5,236");
        assertThat(findPrompt("total amount")).contains("February").doesNotContain("suppliers", "margin");
        assertThat(askInGeneralChannel("What is the total margin?").getText())
                .contains("not allowed to show")
                .doesNotContain("168");
    }

    @Test
    void queriesAdminAddedDatabaseOnlyForGrantedUsers() {
        model.stubReply("payroll cost", ScriptedModelServer.createSqlReply("SELECT sum(cost) AS total FROM salaries"));

        ChatThreadAddress thread = slack.mentionBot(fixture.admin, fixture.financeChannel, "What is the payroll cost?");
        assertThat(slack.awaitReply(thread).getText()).contains("864", "Payroll");

        slack.mentionBot(fixture.member, fixture.financeChannel, "What is the payroll cost?");
        assertThat(slack.awaitPrivateReply(fixture.member).getText()).contains("do not have access");
    }

    @Test
    void sendsStoredTurnToModelWithFollowUp() {
        model.stubReply(
                "week before",
                ScriptedModelServer.createSqlReply("SELECT sum(amount) AS revenue FROM orders WHERE amount = 77"));

        slack.sendFollowUp(fixture.scheduleOwner, fixture.weeklyReportThread, "And the week before?");

        assertThat(slack.awaitReply(fixture.weeklyReportThread).getText()).contains("539");
        assertThat(findPrompt("week before")).contains("Revenue last week", "date_trunc('week'");
    }

    @Test
    void sendsStoredDefinitionToModel() {
        model.stubReply("takings", ScriptedModelServer.createSqlReply("SELECT sum(amount) AS takings FROM orders"));

        assertThat(askInGeneralChannel("What were our takings?").getText()).contains("5,236");
        assertThat(findPrompt("takings")).contains("the amount of all paid orders");
    }

    @Test
    void answersVerifiedQuestionWithoutModelCall() {
        slack.awaitReply(fixture.queuedQuestionThread);
        int modelCallCount = model.getCallCount();

        assertThat(askInGeneralChannel("How many orders are there?").getText()).contains("56", "Verified by Admin");
        assertThat(model.getCallCount()).isEqualTo(modelCallCount);
    }

    @Test
    void listsStoredFeedbackForReview() {
        assertThat(clickHomeViewButton(fixture.admin, "Review").getText())
                .contains("What was the largest order?", "Member says it is wrong: Refunds are included");
    }

    @Test
    void exportsStoredAuditEntries() {
        slack.submitForm(fixture.admin, clickHomeViewButton(fixture.admin, "Audit log"), Map.of());

        assertThat(new String(
                        slack.awaitPrivateReply(fixture.admin).getFileContent().orElseThrow(), UTF_8))
                .contains("What is the payroll cost?", "sum(cost)", "Defined “takings”", "Created schedule 1");
    }

    @Test
    void listsAndRunsStoredSchedule() {
        assertThat(listSchedules())
                .contains(
                        "Schedule 1: “Revenue last week”", "every Monday at 09:00 (America/New_York)", "8 March 2027");

        bot.setClock(NEXT_WEEKLY_REPORT_TIME);

        assertThat(slack.awaitReply(fixture.weeklyReportThread).getText())
                .contains("Scheduled report: Revenue last week", "693");
    }

    @Test
    void sendsQueuedReport() {
        assertThat(slack.awaitReply(fixture.dailyReportThread).getText())
                .contains("Scheduled report: What was the smallest order?", "55");
    }

    @Test
    void answersQueuedQuestion() {
        assertThat(slack.awaitReply(fixture.queuedQuestionThread).getText()).contains("93.5");
    }

    @Test
    void handlesStoredTraceAndExportButtons() throws Exception {
        RenderedChatContent answer = fixture.postRecordedMessage("answer");

        assertThat(clickButton(fixture.member, answer, "Show SQL and trace").getText())
                .contains("sum(amount) AS revenue");

        slack.clickButton(fixture.member, answer, "Export CSV");
        assertThat(new String(
                        slack.awaitReply(fixture.weeklyReportThread)
                                .getFileContent()
                                .orElseThrow(),
                        UTF_8))
                .contains("616");
    }

    @Test
    void handlesStoredFeedbackButtons() throws Exception {
        RenderedChatContent answer = fixture.postRecordedMessage("answer");

        clickButton(fixture.member, answer, "Right");
        RenderedChatContent form = clickButton(fixture.scheduleOwner, answer, "Wrong");
        slack.submitForm(fixture.scheduleOwner, form, Map.of("Comment", List.of("Tax is included")));

        assertThat(clickHomeViewButton(fixture.admin, "Review").getText())
                .contains("Revenue last week", "Member says it is right", "Ana says it is wrong: Tax is included");
    }

    @Test
    void handlesStoredScheduleButton() throws Exception {
        RenderedChatContent form =
                clickButton(fixture.scheduleOwner, fixture.postRecordedMessage("answer"), "Schedule");

        slack.submitForm(fixture.scheduleOwner, form, Map.of("When", List.of("Tuesday at 10")));

        assertThat(listSchedules()).contains("Schedule 3: “Revenue last week”, every Tuesday at 10:00");
    }

    @Test
    void handlesStoredScheduleAnywayButton() throws Exception {
        clickButton(fixture.scheduleOwner, fixture.postRecordedMessage("fixed-dates-warning"), "Schedule anyway");

        assertThat(listSchedules())
                .contains("Schedule 3: “Revenue in February”, every Friday at 17:00 (America/New_York)");
    }

    @Test
    void handlesStoredPauseAndDeleteButtons() throws Exception {
        RenderedChatContent scheduleList = fixture.postRecordedMessage("schedule-list");

        for (int number = 1; number <= 2; number++) {
            assertThat(clickButton(fixture.scheduleOwner, scheduleList, "Pause " + number)
                            .getText())
                    .contains("Paused schedule " + number);
            assertThat(clickButton(fixture.scheduleOwner, scheduleList, "Delete " + number)
                            .getText())
                    .contains("Deleted schedule " + number);
        }
        assertThat(listSchedules()).contains("no schedules");
    }

    @ParameterizedTest
    @CsvSource({"By amount, sum(amount), '5,236'", "By number, count(*), 56"})
    void handlesStoredClarificationButton(String label, String aggregate, String expectedValue) throws Exception {
        model.stubReply(label, ScriptedModelServer.createSqlReply("SELECT " + aggregate + " AS total FROM orders"));

        slack.clickButton(fixture.member, fixture.postRecordedMessage("clarification"), label);

        assertThat(slack.awaitReply(fixture.getRecordedAddress("clarification")).getText())
                .contains(expectedValue);
        assertThat(findPrompt(label)).contains("How are we doing?", "By amount, or by number of orders?");
    }

    private RenderedChatContent askInGeneralChannel(String question) {
        return slack.awaitReply(slack.mentionBot(fixture.member, fixture.generalChannel, question));
    }

    private RenderedChatContent clickButton(String userId, RenderedChatContent message, String label) {
        return slack.clickButton(userId, message, label).orElseThrow();
    }

    private RenderedChatContent clickHomeViewButton(String userId, String label) {
        return clickButton(userId, slack.openHomeView(userId), label);
    }

    private String listSchedules() {
        return slack.awaitReply(slack.sendDirectMessage(fixture.scheduleOwner, "my schedules"))
                .getText();
    }

    /// Returns the first prompt whose question contains `questionText`. The last prompt may be the queued question's.
    private String findPrompt(String questionText) {
        return model.getRequests().stream()
                .filter(request -> request.getQuestion().contains(questionText))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No model request has a question with: " + questionText))
                .getPromptText();
    }
}
