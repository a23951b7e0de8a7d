package dev.tabletalk.evaluation.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/// Repeats the comparison with MetricFlow from its recorded rows, without Python.
class MetricFlowComparisonTest {
    private static final Path RECORDING = Path.of("dbt/recording");

    @Test
    void returnsMetricFlowRowsExceptForDeliberateDifferences() throws IOException {
        TemporaryDatabase database =
                TestDatabaseFactory.createDatabase(Files.readString(RECORDING.resolve("database.sql")));
        List<MetricFlowCase> cases = MetricFlowCase.readCases(RECORDING.resolve("cases.jsonl"));
        try (QueryEngine engine =
                MetricFlowComparison.createEngine(DatabaseLogin.parse(database.getReaderUrl()), RECORDING)) {
            MetricFlowComparison comparison = MetricFlowComparison.compareCases(cases, engine);

            assertThat(comparison.mismatches()).isEmpty();
            assertThat(cases).hasSize(300);
            assertThat(comparison.identicalCount()).isEqualTo(160);
        }
    }

    @Test
    void reportsChangedMissingAndExtraRows() throws IOException {
        MetricFlowCase expected = MetricFlowCase.readCases(RECORDING.resolve("cases.jsonl")).stream()
                .filter(candidate ->
                        !candidate.shiftsTime() && candidate.query().metrics().equals(List.of("order_count")))
                .filter(candidate ->
                        candidate.getKeyCount() == 1 && candidate.rows().size() > 1)
                .findFirst()
                .orElseThrow();
        List<List<@Nullable String>> rows = new ArrayList<>(expected.rows());
        assertThat(new MetricFlowRowComparer(expected, rows).getMismatches()).isEmpty();

        rows.set(0, Arrays.asList(rows.getFirst().getFirst(), "0"));
        rows.set(1, Arrays.asList("other", "5"));

        assertThat(new MetricFlowRowComparer(expected, rows).getMismatches())
                .anyMatch(text -> text.endsWith("got 0."))
                .anyMatch(text -> text.startsWith("Expected no row at [other]"))
                .anyMatch(text -> text.endsWith("got no row."));
    }
}
