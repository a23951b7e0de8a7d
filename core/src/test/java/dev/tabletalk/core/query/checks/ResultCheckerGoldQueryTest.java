package dev.tabletalk.core.query.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.dataset.EvaluationDataset;
import dev.tabletalk.core.dataset.EvaluationDataset.GoldQuestion;
import dev.tabletalk.core.dataset.PublicDatasetFixture;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.query.checks.runner.ResultChecker;
import dev.tabletalk.core.schema.DataAccessPolicy;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Measures the false positive rate of the result checks on the gold queries of public benchmarks.
@Tag("shared")
class ResultCheckerGoldQueryTest {
    private static final double MAX_REPAIR_RATE = 0.02;
    private static final double MAX_INTERPRETATION_CAVEAT_RATE = 0.15;

    /// The caveats that compare a query with its question, with the table facts or with a sound
    /// rewrite.
    private static final Set<CaveatCode> INTERPRETATION_CODES = Stream.concat(
                    EnumSet.range(CaveatCode.DEPRECATED_TABLE, CaveatCode.FLAGGED_ROWS_EXCLUDED).stream(),
                    EnumSet.range(CaveatCode.SEVERAL_VALUES_MATCHED, CaveatCode.NOT_THE_VERIFIED_ANSWER).stream())
            .collect(Collectors.toUnmodifiableSet());

    @Test
    void flagsFewGoldQueries() {
        Map<String, List<Caveat>> caveats = new TreeMap<>();
        for (String name : List.of("defog", "spider", "sparc", "bird")) {
            EvaluationDataset suite = PublicDatasetFixture.openDataset(name);
            suite.readQuestions().stream()
                    .filter(question -> question.executable()
                            && question.matchesSqlite()
                            && !question.goldSql().isEmpty())
                    .collect(Collectors.groupingBy(GoldQuestion::database))
                    .forEach((database, questions) -> {
                        EvaluationDataset databaseSuite =
                                name.equals("sparc") ? PublicDatasetFixture.openDataset("spider") : suite;
                        try (var fixture = new ResultCheckFixture(
                                PublicDatasetFixture.loadDatabase(databaseSuite, database), DataAccessPolicy.DEFAULT)) {
                            questions.forEach(question -> checkGoldQuery(fixture, question)
                                    .ifPresent(queryCaveats -> {
                                        caveats.put(question.id(), queryCaveats);
                                        printCaveats(question, queryCaveats);
                                    }));
                        }
                    });
        }
        List<String> flaggedIds = caveats.entrySet().stream()
                .filter(query -> query.getValue().stream()
                        .anyMatch(caveat -> caveat.repair().isPresent()))
                .map(Map.Entry::getKey)
                .toList();
        System.out.printf(
                "%d of %d gold queries sent for repair; caveats: %s%n",
                flaggedIds.size(),
                caveats.size(),
                caveats.values().stream()
                        .flatMap(queryCaveats ->
                                queryCaveats.stream().map(Caveat::code).distinct())
                        .collect(Collectors.groupingBy(code -> code, TreeMap::new, Collectors.counting())));
        long interpretationCaveatCount = caveats.values().stream()
                .filter(queryCaveats ->
                        queryCaveats.stream().map(Caveat::code).anyMatch(INTERPRETATION_CODES::contains))
                .count();
        System.out.printf("%d gold queries have an interpretation caveat%n", interpretationCaveatCount);
        assertThat(caveats).hasSizeGreaterThan(1000);
        assertThat(flaggedIds).hasSizeLessThanOrEqualTo((int) (MAX_REPAIR_RATE * caveats.size()));
        assertThat((double) interpretationCaveatCount / caveats.size()).isLessThan(MAX_INTERPRETATION_CAVEAT_RATE);
    }

    private static void printCaveats(GoldQuestion question, List<Caveat> caveats) {
        caveats.stream()
                .filter(caveat -> caveat.repair().isPresent() || INTERPRETATION_CODES.contains(caveat.code()))
                .forEach(caveat -> System.out.printf(
                        "%s %s %s: %s | %s | %s%n",
                        caveat.repair().isPresent() ? "REPAIR" : "CAVEAT",
                        caveat.code(),
                        question.id(),
                        question.question(),
                        question.goldSql().getFirst().replaceAll("\\s+", " "),
                        caveat.message()));
    }

    /// Returns the caveats, or empty if the query is rejected or fails, or if its tables have no rows
    /// to probe.
    private static Optional<List<Caveat>> checkGoldQuery(ResultCheckFixture database, GoldQuestion question) {
        // Some databases generate their dates relative to the load time.
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
        if (database.guard.validateSql(question.goldSql().getFirst()) instanceof ValidationSuccess(ValidatedQuery query)
                && query.getTables().stream()
                        .anyMatch(table -> table.estimatedRows().orElse(0) > 0)
                && database.executor.executeQuery(query, now, 1000)
                        instanceof QueryExecutionSuccess(ResultTable result)) {
            var askedQuestion = new AskedQuestion(
                    question.question(),
                    question.history(),
                    question.evidence().isEmpty() ? List.of() : List.of(question.evidence()),
                    Month.JANUARY);
            return Optional.of(new ResultChecker(
                            database.createQueryRunner(database.executor, now),
                            database.factCache,
                            Optional.of(askedQuestion))
                    .checkResult(query, result)
                    .caveats());
        }
        return Optional.empty();
    }
}
