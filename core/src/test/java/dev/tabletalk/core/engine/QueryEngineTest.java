package dev.tabletalk.core.engine;

import static dev.tabletalk.testkit.ScriptedModelServer.createMissingDataReply;
import static dev.tabletalk.testkit.ScriptedModelServer.createSqlReply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.llm.ModelPrompt;
import dev.tabletalk.core.planning.ConversationTurn;
import dev.tabletalk.core.planning.ModelReplyFormat;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Duration;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QueryEngineTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2027-01-02T12:00Z[UTC]");
    private static final String FAN_OUT_SUM_SQL =
            "SELECT sum(o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id";
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase("""
            CREATE TYPE tier AS ENUM ('SMB', 'ENT');
            CREATE TABLE customers (id int PRIMARY KEY, name text, email text, tier tier);
            CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers, amount numeric, placed_at timestamptz);
            CREATE TABLE order_lines (order_id int REFERENCES orders, line int, PRIMARY KEY (order_id, line));
            CREATE TABLE tickets (id int PRIMARY KEY, meta jsonb);
            CREATE SCHEMA crm; CREATE SCHEMA billing;
            CREATE TABLE crm.accounts (id int PRIMARY KEY, title text);
            CREATE TABLE billing.accounts (id int PRIMARY KEY, code text);
            CREATE TABLE billing.invoices (id int PRIMARY KEY, crm_account_id int REFERENCES crm.accounts);
            CREATE TABLE 合同 (金额 numeric);
            INSERT INTO customers VALUES (1, 'ACME Corp.', 'a@example.com', 'ENT'), (2, 'Globex', 'g@example.com', 'SMB');
            INSERT INTO orders VALUES (1, 1, 100, '2026-09-10'), (2, 1, 100, '2026-12-05'), (3, 2, 400, '2027-01-01 03:00+00');
            INSERT INTO order_lines VALUES (1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (3, 1);
            INSERT INTO tickets SELECT n, '{"channel": "email"}' FROM generate_series(1, 20) n;
            INSERT INTO 合同 VALUES (5), (7);
            ANALYZE;
            """);

    private final Queue<String> replies = new ConcurrentLinkedQueue<>();
    private final List<ModelPrompt> prompts = new CopyOnWriteArrayList<>();
    private ModelReplyFormat replyFormat = ModelReplyFormat.JSON;
    private QueryEngine queryEngine = createEngine(SamplingLevel.SAFE, 25, 1, FindingAuthorMode.CODE);

    @AfterEach
    void closeEngine() {
        queryEngine.close();
    }

    @Test
    void answersWithOneModelCallAndSendsNoRows() {
        var answer = askAndAssertAnswered(
                "Top customers",
                createSqlReply(
                        "SELECT name, sum(amount) AS total FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1 ORDER BY 2 DESC"));
        assertThat(answer.result().rows()).containsExactly(List.of("Globex", "400"), List.of("ACME Corp.", "200"));
        assertThat(answer.presentation().finding()).contains("Globex", "400");
        assertThat(answer.trace().usage().modelCalls()).isOne();
        assertThat(getSentPromptText()).doesNotContain("Globex", "ACME", "example.com", "email text");
    }

    @Test
    void describesEnumsJsonKeysAndAmbiguousNames() {
        assertThat(queryEngine.describeSchema())
                .contains(
                        "'SMB', 'ENT'",
                        "keys 'channel'",
                        "TABLE billing.accounts",
                        "REFERENCES crm.accounts(id)",
                        "qualify them in a join: id");
    }

    @Test
    void keepsPromptPrefixIdenticalAcrossQuestions() {
        askAndAssertAnswered("One", createSqlReply("SELECT 1"));
        replies.add(createSqlReply("SELECT 2"));
        queryEngine.answerQuestion(
                new Question("Two", NOW.plusDays(40).withZoneSameInstant(ZoneId.of("Asia/Bangkok"))), Asker.ANONYMOUS);
        assertThat(prompts.get(1).instructions())
                .isEqualTo(prompts.get(0).instructions())
                .contains("TABLE orders");
        assertThat(prompts.get(1).messages().getFirst().text())
                .contains("2027-02-11", "Asia/Bangkok")
                .endsWith("Question: Two");
    }

    @Test
    void repairsSumInflatedByJoin() {
        var answer = askAndAssertAnswered(
                "Revenue", createSqlReply(FAN_OUT_SUM_SQL), createSqlReply("SELECT sum(amount) FROM orders"));
        assertThat(answer.result().rows()).containsExactly(List.of("600"));
        assertThat(answer.caveats()).isEmpty();
    }

    @Test
    void detectsTieWithoutReturningLookaheadRows() {
        var answer = askAndAssertAnswered(
                "Smallest order", createSqlReply("SELECT amount FROM orders ORDER BY amount LIMIT 1"));
        assertThat(answer.result().rows()).containsExactly(List.of("100"));
        assertThat(answer.query().sql()).endsWith("LIMIT 1");
        assertThat(answer.caveats().getFirst().message()).contains("1 other with the same value");
    }

    @Test
    void listsCategoryValuesInChartWarning() {
        var answer = askAndAssertAnswered(
                "Gold customers", createSqlReply("SELECT count(*) FROM customers WHERE tier::text = 'Gold' OR id = 1"));
        assertThat(answer.presentation().chart().orElseThrow().warnings())
                .containsExactly("No tier in customers matches “Gold”; its values include “SMB” and “ENT”.");
    }

    @Test
    void keepsCaveatWhenRepairFails() {
        var answer = askAndAssertAnswered(
                "Revenue",
                createSqlReply(FAN_OUT_SUM_SQL),
                createSqlReply(FAN_OUT_SUM_SQL.replace("sum(", "sum(DISTINCT ")),
                createSqlReply("SELECT nope FROM orders"));
        assertThat(answer.result().rows()).containsExactly(List.of("900"));
        assertThat(answer.caveats().getFirst().code()).isEqualTo(CaveatCode.JOIN_REPEATS_ROWS);
    }

    @Test
    void stopsRepairingOnRepeatedSqlOrAfterTwoRepairs() {
        assertThat(askQuestion("Q", createSqlReply("SELECT a FROM orders"), createSqlReply("SELECT  a\nFROM orders;"))
                        .trace()
                        .usage()
                        .modelCalls())
                .isEqualTo(2);
        Outcome outcome = askQuestion(
                "Q", createSqlReply("SELECT a FROM orders"), "Revenue was 42,000", createSqlReply("SELECT 1 / 0"));
        assertThat(outcome).isInstanceOf(FailedOutcome.class);
        assertThat(outcome.trace().usage().modelCalls()).isEqualTo(3);
        assertThat(outcome.toString()).doesNotContain("42,000");
    }

    @Test
    void refusesUnsafeDraftAndWriteRequestWithoutFurtherModelCalls() {
        assertThat(askQuestion("Tidy up", createSqlReply("DELETE FROM orders"))).isInstanceOf(RefusedOutcome.class);
        assertThat(askQuestion("delete all cancelled orders")).isInstanceOf(RefusedOutcome.class);
        assertThat(prompts).hasSize(1);
    }

    @Test
    void distinguishesHiddenDataFromMissingData() {
        assertThat(askQuestion("List customers' e-mail addresses", createMissingDataReply("No such column")))
                .isInstanceOfSatisfying(
                        RefusedOutcome.class,
                        refusedOutcome -> assertThat(refusedOutcome.problem().message())
                                .contains("hidden by default", "\"customers.email\" to allow_columns"));
        assertThat(askQuestion("What is our NPS?", createMissingDataReply("There are no surveys.")))
                .isInstanceOfSatisfying(
                        UnanswerableOutcome.class,
                        unanswerable -> assertThat(unanswerable.reason()).isEqualTo("There are no surveys."));
    }

    @Test
    void excludesCorrectedValueFromDraftedSql() {
        var answer = askAndAssertAnswered(
                "Orders from acme",
                createSqlReply(
                        "SELECT count(*) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE c.name = 'acme'"));
        assertThat(answer.result().rows()).containsExactly(List.of("2"));
        assertThat(answer.query().sql()).contains("ACME Corp.");
        assertThat(answer.query().draftedSql()).doesNotContain("ACME");
        assertThat(((Outcome.Answered) queryEngine.runQuery(answer.query(), Asker.ANONYMOUS, NOW)).query())
                .isEqualTo(answer.query());
    }

    @Test
    void includesLastThreeTurnsInPrompt() {
        List<ConversationTurn> history = IntStream.rangeClosed(1, 6)
                .mapToObj(turn -> new ConversationTurn("turn " + turn, "SELECT " + turn + " AS n"))
                .toList();
        replies.add(createSqlReply("SELECT 7"));
        queryEngine.answerQuestion(
                new Question("and now?", NOW, Month.JANUARY, history, KnowledgeBase.NONE), Asker.ANONYMOUS);
        assertThat(getSentPromptText()).contains("turn 4", "SELECT 6 AS n").doesNotContain("turn 3");
    }

    @Test
    void showsFiscalQuarterDates() {
        String quarter = "date_trunc('quarter', CURRENT_DATE - interval '1 months') + interval '1 months'";
        replies.add(createSqlReply(
                "SELECT sum(amount) FROM orders WHERE placed_at >= %1$s - interval '3 months' AND placed_at < %1$s"
                        .formatted(quarter)));
        var answer = (Outcome.Answered) queryEngine.answerQuestion(
                new Question("Revenue last quarter", NOW, Month.FEBRUARY, List.of(), KnowledgeBase.NONE),
                Asker.ANONYMOUS);
        assertThat(getSentPromptText()).contains("starts in February", "this quarter on 2026-11-01");
        assertThat(answer.result().rows()).containsExactly(List.of("100"));
        assertThat(answer.presentation().receipt()).contains("1 August", "31 October 2026");
    }

    @Test
    void skipsModelForVerifiedQuestionUnlessFollowUpOrInvalidSql() {
        var knowledgeBase = new KnowledgeBase(
                List.of(),
                List.of(
                        new VerifiedQuestion(
                                "Revenue", "SELECT sum(amount) FROM orders", ResultLabels.NONE, "an admin"),
                        new VerifiedQuestion("Old", "SELECT gone FROM orders", ResultLabels.NONE, "an admin")));
        BiFunction<String, List<ConversationTurn>, Optional<String>> verifier =
                (text, history) -> ((Outcome.Answered) queryEngine.answerQuestion(
                                new Question(text, NOW, Month.JANUARY, history, knowledgeBase), Asker.ANONYMOUS))
                        .verifiedBy();
        assertThat(verifier.apply("revenue?", List.of())).contains("an admin");
        assertThat(prompts).isEmpty();
        replies.addAll(List.of(createSqlReply("SELECT 1"), createSqlReply("SELECT 2")));
        assertThat(verifier.apply("revenue?", List.of(new ConversationTurn("Only Globex", "SELECT 1"))))
                .isEmpty();
        assertThat(verifier.apply("Old", List.of())).isEmpty();
        assertThat(getSentPromptText()).doesNotContain("gone");
    }

    @Test
    void reportsWhyVerifiedSqlFailed() {
        var knowledgeBase = new KnowledgeBase(
                List.of(),
                List.of(
                        new VerifiedQuestion(
                                "Revenue", "SELECT sum(amount) FROM orders", ResultLabels.NONE, "an admin"),
                        new VerifiedQuestion("Old", "SELECT gone FROM orders", ResultLabels.NONE, "an admin")));
        replies.add(createSqlReply("SELECT 1"));

        assertThat(List.of("Revenue", "Old"))
                .map(text -> queryEngine
                        .answerQuestion(
                                new Question(text, NOW, Month.JANUARY, List.of(), knowledgeBase), Asker.ANONYMOUS)
                        .findVerifiedSqlFailure())
                .containsExactly(Optional.empty(), Optional.of(ProblemCode.UNKNOWN_COLUMN));
    }

    @Test
    void requestsConfirmationForDraftsAndRepairs() {
        List<String> confirmationRequests = new ArrayList<>();
        replies.addAll(List.of(createSqlReply("SELECT 1 / 0"), createSqlReply("SELECT 2")));
        Outcome outcome = queryEngine.answerQuestion(
                new Question("Q", NOW),
                Asker.ANONYMOUS,
                query -> confirmationRequests.add(query) && confirmationRequests.size() == 1);
        assertThat(confirmationRequests).hasSize(2);
        assertThat(((RefusedOutcome) outcome).problem().code()).isEqualTo(ProblemCode.NOT_CONFIRMED);
    }

    @Test
    void selectsAdditionalTablesOnlyOnce() {
        replaceEngine(createEngine(SamplingLevel.SAFE, 2, 1, FindingAuthorMode.CODE));
        var answer = askAndAssertAnswered(
                "Total of orders and customers' contracts",
                createMissingDataReply("No contracts"),
                "合同",
                createSqlReply("SELECT sum(金额) FROM 合同"));
        assertThat(answer.result().rows()).containsExactly(List.of("12"));
        assertThat(prompts.getFirst().messages().getFirst().text()).doesNotContain("金额");
        assertThat(prompts.getLast().messages().getFirst().text()).contains("金额");
        assertThat(askQuestion(
                        "Orders by weather",
                        createMissingDataReply("No weather"),
                        "合同",
                        createMissingDataReply("No weather")))
                .isInstanceOf(UnanswerableOutcome.class);
    }

    @Test
    void supportsSqlOnlyReplyFormat() {
        replyFormat = ModelReplyFormat.SQL;
        replaceEngine(createEngine(SamplingLevel.SAFE, 25, 1, FindingAuthorMode.CODE));
        assertThat(askQuestion("What is our NPS?", "MISSING")).isInstanceOf(UnanswerableOutcome.class);
        assertThat(prompts.getFirst().replySchema()).isEmpty();
        assertThat(prompts.getFirst().instructions()).contains("TABLE orders").doesNotContain("JSON object");
    }

    @Test
    void selectsMajorityCandidateResult() {
        replaceEngine(createEngine(SamplingLevel.SAFE, 25, 3, FindingAuthorMode.CODE));
        assertThat(askAndAssertAnswered(
                                "Revenue",
                                createSqlReply("SELECT max(amount) FROM orders"),
                                createSqlReply("SELECT sum(amount) FROM orders"),
                                createSqlReply("SELECT sum(amount)::numeric(9, 2) AS total FROM orders"))
                        .result()
                        .rows()
                        .getFirst()
                        .getFirst())
                .startsWith("600");
    }

    @Test
    void usesModelFindingOnlyWithFullSamplingAndMatchingNumbers() {
        String total = createSqlReply("SELECT sum(amount) AS total FROM orders");
        replaceEngine(createEngine(SamplingLevel.SAFE, 25, 1, FindingAuthorMode.MODEL));
        assertThat(askAndAssertAnswered("Revenue", total).trace().usage().modelCalls())
                .isOne();
        replaceEngine(createEngine(SamplingLevel.FULL, 25, 1, FindingAuthorMode.MODEL));
        assertThat(askAndAssertAnswered("Revenue", total, "We took 600.")
                        .presentation()
                        .finding())
                .isEqualTo("We took 600.");
        assertThat(askAndAssertAnswered("Revenue", total, "We took 900.")
                        .presentation()
                        .finding())
                .contains("600")
                .doesNotContain("900");
    }

    @Test
    void listsAllTableNamesInPrefixAndDescribesThoseThatModelRequests() {
        replaceEngine(createEngine(SamplingLevel.SAFE, 2, 1, FindingAuthorMode.CODE));

        var answer = askAndAssertAnswered(
                "How many customers complained?",
                "{\"kind\": \"missing\", \"message\": \"I need the columns of tickets.\"}",
                createSqlReply("SELECT count(*) FROM tickets"));

        assertThat(answer.trace().usage().modelCalls()).isEqualTo(2);
        assertThat(prompts.getFirst().instructions())
                .isEqualTo(prompts.getLast().instructions())
                .contains("billing.accounts", "tickets")
                .doesNotContain("CREATE TABLE");
        assertThat(prompts.getFirst().messages().toString()).doesNotContain("TABLE tickets");
        assertThat(prompts.getLast().messages().toString()).contains("TABLE tickets");
    }

    private QueryEngine createEngine(
            SamplingLevel samplingLevel, int maxTables, int candidates, FindingAuthorMode findingAuthorMode) {
        LanguageModel model = (prompt, _) -> {
            prompts.add(prompt);
            return new ModelCompletion(replies.remove(), false, new ModelUsage(1, 0, 0, 0));
        };
        var limits = new QueryLimits(1000, maxTables, 2, candidates, 4, Duration.ofSeconds(15), Duration.ofMinutes(2));
        return new QueryEngine(
                DatabaseLogin.parse(DATABASE.getReaderUrl()),
                new DataAccessPolicy(samplingLevel, List.of(), List.of(), List.of(), List.of()),
                limits,
                Optional.of(model),
                new ModelOutputOptions(replyFormat, findingAuthorMode),
                Supplier::get);
    }

    private void replaceEngine(QueryEngine replacement) {
        queryEngine.close();
        queryEngine = replacement;
    }

    private Outcome askQuestion(String question, String... modelReplies) {
        replies.addAll(List.of(modelReplies));
        return queryEngine.answerQuestion(new Question(question, NOW), Asker.ANONYMOUS);
    }

    private Outcome.Answered askAndAssertAnswered(String question, String... modelReplies) {
        Outcome outcome = askQuestion(question, modelReplies);
        assertThat(outcome).isInstanceOf(Outcome.Answered.class);
        return (Outcome.Answered) outcome;
    }

    private String getSentPromptText() {
        return prompts.toString();
    }
}
