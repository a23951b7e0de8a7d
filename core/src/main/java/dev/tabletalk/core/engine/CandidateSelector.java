package dev.tabletalk.core.engine;

import dev.tabletalk.core.engine.DraftAttemptResult.ExecutedDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.FailedDraftAttempt;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.ResultTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Generates candidates concurrently and selects the majority result. The earliest candidate breaks a tie.
final class CandidateSelector {
    private CandidateSelector() {}

    static DraftAttemptResult selectCandidate(int candidateCount, IntFunction<DraftAttemptResult> generator) {
        if (candidateCount == 1) {
            return generator.apply(0);
        }
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            List<CompletableFuture<DraftAttemptResult>> futures = IntStream.range(0, candidateCount)
                    .mapToObj(index -> CompletableFuture.supplyAsync(
                            () -> convertOutageToFailure(() -> generator.apply(index)), executor))
                    .toList();
            return selectMajorityResult(
                    futures.stream().map(CompletableFuture::join).toList());
        }
    }

    private static DraftAttemptResult convertOutageToFailure(Supplier<DraftAttemptResult> attempt) {
        try {
            return attempt.get();
        } catch (OutageException outage) {
            return new FailedDraftAttempt(outage.toProblem());
        }
    }

    private static DraftAttemptResult selectMajorityResult(List<DraftAttemptResult> attempts) {
        Map<Object, List<DraftAttemptResult>> groupsByResult = new LinkedHashMap<>();
        for (DraftAttemptResult attemptResult : attempts) {
            if (attemptResult instanceof FailedDraftAttempt(Problem problem) && problem.hasUnsafeCode()) {
                return attemptResult;
            }
            if (!(attemptResult instanceof FailedDraftAttempt)) {
                groupsByResult
                        .computeIfAbsent(
                                attemptResult instanceof ExecutedDraftAttempt executed
                                        ? normalizeRows(executed.result())
                                        : attemptResult.getClass(),
                                _ -> new ArrayList<>())
                        .add(attemptResult);
            }
        }

        return groupsByResult.values().stream()
                .min(Comparator.comparingInt(group -> -group.size()))
                .flatMap(group -> group.stream()
                        .min(Comparator.comparingLong(member ->
                                member instanceof ExecutedDraftAttempt executed ? executed.countRepairHints() : 0)))
                .orElse(attempts.getFirst());
    }

    /// Returns the rows in a form that ignores row order, column order, column names and trailing zeros.
    private static List<String> normalizeRows(ResultTable result) {
        return result.rows().stream()
                .map(row -> row.stream()
                        .map(cell -> String.valueOf(cell).replaceFirst("^(-?\\d+)(?:\\.0+|(\\.\\d*[1-9])0+)$", "$1$2"))
                        .sorted()
                        .toList()
                        .toString())
                .sorted()
                .toList();
    }
}
