package dev.tabletalk.evaluation.scoring;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// A gold column and an answer column that contain the same values, in any order. Each value is replaced by its rank,
/// and matching values share a rank, so tolerance is applied once and rows can then be compared exactly.
///
/// @param goldRanks the rank of the value in each gold row
/// @param answerRanks the rank of the value in each answer row
record MatchedColumnPair(int answerColumnIndex, List<Integer> goldRanks, List<Integer> answerRanks) {
    /// Returns empty if the two columns contain different values. `gold` and `answer` must have the same row
    /// count.
    static Optional<MatchedColumnPair> of(
            ResultTable gold, int goldColumnIndex, ResultTable answer, int answerColumnIndex) {
        boolean numeric = getTypeFamily(gold, goldColumnIndex).isNumber()
                || getTypeFamily(answer, answerColumnIndex).isNumber();
        List<IndexedCell> expected = sortCells(gold, goldColumnIndex, numeric);
        List<IndexedCell> actual = sortCells(answer, answerColumnIndex, numeric);
        List<Integer> goldRanks = new ArrayList<>(Collections.nCopies(expected.size(), 0));
        List<Integer> answerRanks = new ArrayList<>(goldRanks);
        int rank = 0;
        for (int index = 0; index < expected.size(); index++) {
            if (!expected.get(index).cell().matchesCell(actual.get(index).cell())) {
                return Optional.empty();
            }
            if (isGreaterThanPrevious(index, expected) && isGreaterThanPrevious(index, actual)) {
                rank++;
            }
            goldRanks.set(expected.get(index).rowIndex(), rank);
            answerRanks.set(actual.get(index).rowIndex(), rank);
        }
        return Optional.of(new MatchedColumnPair(answerColumnIndex, goldRanks, answerRanks));
    }

    boolean hasSameOrder() {
        return goldRanks.equals(answerRanks);
    }

    /// Returns whether the non-NULL gold values are in ascending or descending order, as those of a sort key are.
    boolean isGoldSorted(ResultTable table, int columnIndex) {
        List<Integer> ranks = IntStream.range(0, goldRanks.size())
                .filter(rowIndex -> table.rows().get(rowIndex).get(columnIndex) != null)
                .mapToObj(goldRanks::get)
                .toList();
        List<Integer> ascendingRanks = ranks.stream().sorted().toList();
        return ranks.equals(ascendingRanks) || ranks.equals(ascendingRanks.reversed());
    }

    private record IndexedCell(NormalizedCell cell, int rowIndex) {}

    private static List<IndexedCell> sortCells(ResultTable table, int columnIndex, boolean numeric) {
        return IntStream.range(0, table.rows().size())
                .mapToObj(rowIndex -> new IndexedCell(
                        NormalizedCell.of(
                                table.rows().get(rowIndex).get(columnIndex),
                                getTypeFamily(table, columnIndex),
                                numeric),
                        rowIndex))
                .sorted(Comparator.comparing(IndexedCell::cell, NormalizedCell::compareCells))
                .toList();
    }

    private static boolean isGreaterThanPrevious(int index, List<IndexedCell> cells) {
        return index > 0
                && NormalizedCell.compareCells(
                                cells.get(index - 1).cell(), cells.get(index).cell())
                        < 0;
    }

    private static TypeFamily getTypeFamily(ResultTable table, int columnIndex) {
        return table.columns().get(columnIndex).type().family();
    }
}
