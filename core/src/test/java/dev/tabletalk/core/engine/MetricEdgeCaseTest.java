package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Month;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Asks metric questions with no model, on data whose units and values invite a wrong reading.
class MetricEdgeCaseTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-08-15T12:00Z");
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase("""
            CREATE TABLE sales (id int PRIMARY KEY, buyer text, plan text, sold_on date, amount_cents int, discount_pct int, year_month int);
            CREATE TABLE returns (id int PRIMARY KEY, returned_on date, amount_cents int);
            INSERT INTO sales VALUES (1, 'Robert', 'annual', '2026-07-05', 30000, 8, 202607), (2, 'Roberts', 'trial', '2026-06-05', 10000, 8, 202606),
              (3, 'Robert', 'trial', '2024-05-05', 5000, 8, 202405), (4, 'Robert', 'trial', '2025-05-05', 5000, 8, 202505);
            INSERT INTO returns VALUES (1, '2026-07-09', 1500), (2, '2026-06-09', 2500);
            """);
    private static final KnowledgeBase KNOWLEDGE = KnowledgeBase.NONE.withSemanticModel(new SemanticModel(
            List.of(),
            List.of(),
            List.of(),
            List.of(
                    createMetric("revenue", createSum("sales", "amount_cents", "sold_on"), "USD"),
                    createMetric("refunds", createSum("returns", "amount_cents", "returned_on"), "USD"),
                    createMetric("rebates", createSum("sales", "discount_pct / 100.0 * amount_cents", "sold_on"), ""),
                    createMetric("bookings", createSum("sales", "amount_cents", "year_month"), ""),
                    createMetric("rebate rate", new FormulaCalculation("rebates / revenue", List.of()), "%"),
                    createMetric(
                            "refund rate", new FormulaCalculation("refunds * 100::numeric / revenue", List.of()), "%")),
            List.of(createDimension("buyer"), createDimension("plan"))));
    private static final QueryEngine ENGINE = new QueryEngine(
            DatabaseLogin.parse(DATABASE.getReaderUrl()),
            DataAccessPolicy.DEFAULT,
            QueryLimits.DEFAULT,
            Optional.empty());

    @AfterAll
    static void closeEngine() {
        ENGINE.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rebate rate         | 8%
            refund rate         | 8%
            revenue for Roberts | $100
            """)
    void showsFigureInItsUnit(String question, String expectedFigure) {
        assertThat(askAndAssertAnswered(question).presentation().finding())
                .containsPattern("(:| is) " + expectedFigure.replace("$", "\\$").replace("%", "(\\.00)?%"));
    }

    @Test
    void convertsCentsInEveryComparedColumn() {
        assertThat(askAndAssertAnswered("revenue and refunds last month vs the month before")
                        .presentation()
                        .finding())
                .contains("$300", "$100", "$15", "$25")
                .doesNotContain("10,000", "2,500");
    }

    @Test
    void warnsThatLowestRankingOmitsGroupsWithoutRows() {
        assertThat(askAndAssertAnswered("which buyer had the lowest revenue last month")
                        .caveats())
                .extracting(Caveat::code)
                .contains(CaveatCode.JOIN_DROPS_ROWS);
    }

    @Test
    void marksUnfinishedFiscalYear() {
        assertThat(askAndAssertAnswered("revenue by fiscal year").caveats())
                .extracting(Caveat::code)
                .contains(CaveatCode.UNFINISHED_PERIOD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"annual revenue", "revenue in 2025-26", "bookings in 2026"})
    void declinesAmbiguousQuestionOrInvalidMetric(String question) {
        assertThat(askQuestion(question).getFirstPart().findProblem().map(Problem::code))
                .contains(ProblemCode.NO_MODEL);
    }

    private static Outcome.Answered askAndAssertAnswered(String question) {
        Outcome outcome = askQuestion(question);
        assertThat(outcome).isInstanceOf(Outcome.Answered.class);
        return (Outcome.Answered) outcome;
    }

    private static Outcome askQuestion(String question) {
        return ENGINE.answerQuestion(new Question(question, NOW, Month.APRIL, List.of(), KNOWLEDGE), Asker.ANONYMOUS);
    }

    private static MetricCalculation createSum(String table, String amount, String time) {
        return new AggregateCalculation(
                table, "sum(" + amount + ")", Optional.empty(), Optional.of(time), TimeAggregation.ALL);
    }

    private static MetricDefinition createMetric(String name, MetricCalculation calculation, String unit) {
        return new MetricDefinition(name, calculation, unit, List.of(), "", List.of());
    }

    private static DimensionDefinition createDimension(String column) {
        return new DimensionDefinition(column, "sales", column, List.of(), "", List.of());
    }
}
