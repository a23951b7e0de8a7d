package dev.tabletalk.evaluation.suite;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/// Evaluation cases and their prepared databases.
///
/// @param databases keyed by the name that the cases use
/// @param skippedCount the number of questions in the file that cannot be scored
/// @param cleanup releases the resources that were started for this suite
public record EvaluationSuite(
        List<EvaluationCase> cases, Map<String, DatabaseUnderTest> databases, int skippedCount, Runnable cleanup)
        implements AutoCloseable {
    public DatabaseUnderTest getDatabase(EvaluationCase evaluationCase) {
        return Objects.requireNonNull(databases.get(evaluationCase.database()));
    }

    /// Returns `size` cases selected by a hash of `seed` and the case id, so that a sample is reproducible and is
    /// a subset of every larger sample.
    public List<EvaluationCase> sampleCases(int size, long seed) {
        Set<EvaluationCase> selectedCases = Set.copyOf(cases.stream()
                .sorted(Comparator.comparing(evaluationCase ->
                        UUID.nameUUIDFromBytes((seed + ":" + evaluationCase.id()).getBytes(StandardCharsets.UTF_8))))
                .limit(size)
                .toList());
        return cases.stream().filter(selectedCases::contains).toList();
    }

    @Override
    public void close() {
        cleanup.run();
    }
}
