package dev.tabletalk.evaluation.scoring;

import dev.tabletalk.core.execution.ResultTable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Checks whether an answer contains the gold rows. The answer may rename, reorder and add columns and round numbers,
/// but may not add, omit or duplicate a row.
public final class GoldResultMatcher {
    private final ResultTable gold;
    private final boolean ordered;
    /// For each gold column, the answer columns that contain the same values.
    private final List<List<MatchedColumnPair>> candidates;

    private GoldResultMatcher(ResultTable gold, ResultTable answer, boolean ordered) {
        this.gold = gold;
        this.ordered = ordered;
        this.candidates = streamColumnIndexes(gold)
                .map(goldColumnIndex -> streamColumnIndexes(answer)
                        .flatMap(answerColumnIndex ->
                                MatchedColumnPair.of(gold, goldColumnIndex, answer, answerColumnIndex).stream())
                        .toList())
                .toList();
    }

    public static boolean matchesInAnyOrder(ResultTable gold, ResultTable answer) {
        return matchesResult(gold, answer, false);
    }

    /// Returns whether `answer` has the rows of `gold` in the same order. Rows that tie on the gold sort keys may
    /// be in any order.
    public static boolean matchesInOrder(ResultTable gold, ResultTable answer) {
        return matchesResult(gold, answer, true);
    }

    private static boolean matchesResult(ResultTable gold, ResultTable answer, boolean ordered) {
        if (gold.rows().size() != answer.rows().size()) {
            return false;
        }
        return gold.rows().isEmpty()
                || new GoldResultMatcher(gold, answer, ordered).canCompleteColumnAssignment(List.of());
    }

    /// Returns whether `assignedPairs` can be extended so that each gold column has a distinct answer column and
    /// the rows match.
    private boolean canCompleteColumnAssignment(List<MatchedColumnPair> assignedPairs) {
        if (!countRowOccurrences(assignedPairs, MatchedColumnPair::goldRanks)
                .equals(countRowOccurrences(assignedPairs, MatchedColumnPair::answerRanks))) {
            return false;
        }
        if (assignedPairs.size() == candidates.size()) {
            return !ordered || preservesRowOrder(assignedPairs);
        }
        // Identical columns are interchangeable. Trying each one would take factorial time on a row of NULLs.
        Set<List<Integer>> triedRanks = new HashSet<>();
        return candidates.stream().noneMatch(List::isEmpty)
                && candidates.get(assignedPairs.size()).stream()
                        .filter(pair -> assignedPairs.stream()
                                .noneMatch(
                                        assignedPair -> assignedPair.answerColumnIndex() == pair.answerColumnIndex()))
                        .filter(pair -> triedRanks.add(pair.answerRanks()))
                        .anyMatch(pair ->
                                canCompleteColumnAssignment(Stream.concat(assignedPairs.stream(), Stream.of(pair))
                                        .toList()));
    }

    private boolean preservesRowOrder(List<MatchedColumnPair> pairs) {
        List<MatchedColumnPair> sortKeys = streamColumnIndexes(gold)
                .filter(columnIndex -> pairs.get(columnIndex).isGoldSorted(gold, columnIndex))
                .map(pairs::get)
                .filter(pair -> Set.copyOf(pair.goldRanks()).size() > 1)
                .toList();
        return (sortKeys.isEmpty() ? pairs : sortKeys).stream().allMatch(MatchedColumnPair::hasSameOrder);
    }

    private Map<List<Integer>, Long> countRowOccurrences(
            List<MatchedColumnPair> pairs, Function<MatchedColumnPair, List<Integer>> rankExtractor) {
        return IntStream.range(0, gold.rows().size())
                .mapToObj(rowIndex -> pairs.stream()
                        .map(pair -> rankExtractor.apply(pair).get(rowIndex))
                        .toList())
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }

    private static Stream<Integer> streamColumnIndexes(ResultTable table) {
        return IntStream.range(0, table.columns().size()).boxed();
    }
}
