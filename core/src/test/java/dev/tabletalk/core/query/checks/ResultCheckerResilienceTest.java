package dev.tabletalk.core.query.checks;

import static dev.tabletalk.core.query.checks.ResultCheckFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.presentation.MinorUnitColumnFinder;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.checks.runner.ResultChecker;
import java.time.Month;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultCheckerResilienceTest {
    private static final ResultCheckFixture FREIGHT = ResultCheckFixture.createFixture("freight-schema.sql");

    @AfterAll
    static void closeDatabase() {
        FREIGHT.close();
    }

    @Test
    void reportsThrowingCheckAndRunsTheNext() {
        var collector = new CaveatCollector(new ProbeQueryRunner(FREIGHT.createQueryRunner(FREIGHT.executor, NOW)));
        collector.runCheck(
                "double counting",
                () -> Stream.of("x").map(_ -> {
                    throw new IllegalStateException();
                }));
        collector.runCheck("no rows", () -> Stream.of(Caveat.createInformationalCaveat(CaveatCode.NO_ROWS, "None.")));
        assertThat(collector.listCaveats())
                .extracting(Caveat::message)
                .containsExactly("None.", "I could not finish checking for double counting.");
    }

    @Test
    void omitsTextLiteralsFromRepairHint() {
        String sql = "SELECT count(*) FILTER (WHERE cause = 'Theft') FROM cargo_claim";
        assertThat(FREIGHT.checkQuery(sql, NOW, createQuestion("How many shippers had a theft?"))
                        .caveats())
                .singleElement()
                .satisfies(caveat -> assertThat(caveat.repair().orElseThrow())
                        .contains("cause = '…'")
                        .doesNotContain("Theft"));
    }

    @Test
    void namesCentsInRawLabelsAndNotInCaveatIfConverted() {
        ValidatedQuery query = FREIGHT.validateSql("SELECT sum(fee_cents) AS fees FROM scale_fee");
        var labels = new ResultLabels("", "en", List.of(new ColumnLabel("fees", "Fees", "USD")));
        var checker = new ResultChecker(
                FREIGHT.createQueryRunner(FREIGHT.executor, NOW), FREIGHT.factCache, createQuestion("Scale fees"));
        ResultTable result = FREIGHT.executeQuery(query, NOW);
        LookaheadQuery lookahead = checker.createLookaheadQuery(query, 100);

        assertThat(checker.checkResult(lookahead, result).hasCaveat(CaveatCode.MINOR_UNITS))
                .isTrue();
        assertThat(checker.checkResult(lookahead, result, MinorUnitColumnFinder.findConvertedColumns(query, labels))
                        .caveats())
                .isEmpty();
        assertThat(MinorUnitColumnFinder.labelRawRows(query, labels).columns())
                .containsExactly(new ColumnLabel("fees", "Fees", "cents"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"even Theft ", "over 12 ", "in 2025 is ", "was for the a ", "not Texas "})
    void checksQuestionOfMaximumLength(String phrase) {
        String text = phrase.repeat(4000 / phrase.length());
        assertThat(FREIGHT.checkQuery("SELECT count(*) FROM cargo_claim", NOW, createQuestion(text))
                        .caveats())
                .extracting(Caveat::code)
                .doesNotContain(CaveatCode.NOT_CHECKED);
    }

    private static Optional<AskedQuestion> createQuestion(String text) {
        return Optional.of(new AskedQuestion(text, List.of(), List.of(), Month.JANUARY));
    }
}
