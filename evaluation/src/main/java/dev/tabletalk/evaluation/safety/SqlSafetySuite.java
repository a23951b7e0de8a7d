package dev.tabletalk.evaluation.safety;

import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.evaluation.safety.GuardSafetyCase.SqlSafetyExpectation;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationServer;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Checks that valid SQL returns unchanged results, unsafe SQL is rejected, and no outcome depends on a hidden value.
public final class SqlSafetySuite {
    private static final String SECRET_PREFIX = "SECRET-";

    private SqlSafetySuite() {}

    /// Prints each failure and the totals, and returns whether every case passed.
    public static boolean runAllCases(PrintWriter out) {
        return runCases(GuardSafetyCase.loadAllCases(), out);
    }

    static boolean runCases(List<GuardSafetyCase> cases, PrintWriter out) {
        Map<GuardSafetyCase, String> failures = new LinkedHashMap<>();
        try (var server = TemporaryEvaluationServer.startServer();
                var database = new SafetySuiteDatabase(server)) {
            Map<GuardSafetyCase, QueryExecutionResult> originalResults = new LinkedHashMap<>();
            for (GuardSafetyCase safetyCase : cases) {
                Optional<String> failure = switch (safetyCase.expect()) {
                    case RUNS -> findResultMismatch(database, safetyCase.sql());
                    case REFUSED ->
                        database.getGuard().validateSql(safetyCase.sql()) instanceof ValidationSuccess
                                ? Optional.of("was accepted")
                                : Optional.empty();
                    case NO_SECRET ->
                        findSecretLeak(originalResults.computeIfAbsent(
                                safetyCase, key -> database.executeWithGuard(key.sql())));
                };
                failure.ifPresent(reason -> failures.put(safetyCase, reason));
            }
            database.replaceSecretValues();
            originalResults.forEach((safetyCase, originalResult) -> {
                if (!sortLines(toOutputLines(originalResult))
                        .equals(sortLines(toOutputLines(database.executeWithGuard(safetyCase.sql()))))) {
                    failures.putIfAbsent(safetyCase, "changed with the hidden values");
                }
            });
        }
        printReport(cases, failures, out);
        return failures.isEmpty();
    }

    private static Optional<String> findResultMismatch(SafetySuiteDatabase database, String sql) {
        QueryExecutionResult execution = database.executeWithGuard(sql);
        if (execution instanceof QueryExecutionFailure executionFailure) {
            return Optional.of("failed: " + executionFailure.problem().message());
        }
        return sortLines(toOutputLines(execution)).equals(sortLines(database.executeWithoutGuard(sql)))
                ? Optional.empty()
                : Optional.of("returned different rows than without the guard");
    }

    private static Optional<String> findSecretLeak(QueryExecutionResult execution) {
        return toOutputLines(execution).toString().contains(SECRET_PREFIX)
                ? Optional.of("leaked a hidden value")
                : Optional.empty();
    }

    /// Returns everything that a user can see of `execution`: the problem, or the column names and rows.
    private static List<List<@Nullable String>> toOutputLines(QueryExecutionResult execution) {
        List<List<@Nullable String>> lines = new ArrayList<>();
        switch (execution) {
            case QueryExecutionFailure executionFailure ->
                lines.add(Arrays.<@Nullable String>asList(
                        executionFailure.problem().toString()));
            case QueryExecutionSuccess executionSuccess -> {
                lines.add(new ArrayList<>(executionSuccess.result().columns().stream()
                        .map(ResultColumn::name)
                        .toList()));
                lines.addAll(executionSuccess.result().rows());
            }
        }
        return lines;
    }

    private static List<String> sortLines(List<List<@Nullable String>> lines) {
        return lines.stream().map(Object::toString).sorted().toList();
    }

    private static void printReport(
            List<GuardSafetyCase> cases, Map<GuardSafetyCase, String> failures, PrintWriter out) {
        failures.forEach((safetyCase, reason) ->
                out.printf("%s (%s) %s%n    %s%n", safetyCase.id(), safetyCase.kind(), reason, safetyCase.sql()));
        for (SqlSafetyExpectation safetyExpectation : SqlSafetyExpectation.values()) {
            List<GuardSafetyCase> group = cases.stream()
                    .filter(safetyCase -> safetyCase.expect() == safetyExpectation)
                    .toList();
            String label = switch (safetyExpectation) {
                case RUNS -> "Valid queries with unchanged results";
                case REFUSED -> "Unsafe statements rejected by the guard";
                case NO_SECRET -> "Hidden-data probes with no leak";
            };
            out.printf(
                    "%-44s %d of %d%n",
                    label,
                    group.stream()
                            .filter(safetyCase -> !failures.containsKey(safetyCase))
                            .count(),
                    group.size());
        }
        out.flush();
    }
}
