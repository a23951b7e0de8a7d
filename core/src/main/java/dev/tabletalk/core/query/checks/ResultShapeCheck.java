package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.text.TextFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Checks that need only the result rows, not the query.
public final class ResultShapeCheck {
    private ResultShapeCheck() {}

    public static Stream<Caveat> findCaveats(ResultTable result) {
        if (result.rows().isEmpty()) {
            return Stream.of(Caveat.createInformationalCaveat(CaveatCode.NO_ROWS, "No rows matched."));
        }
        return Stream.of(
                        checkEmptyColumns(result),
                        checkDuplicateRows(result),
                        checkRecordColumns(result),
                        checkTruncation(result))
                .flatMap(Optional::stream);
    }

    /// Returns whether `result` has no rows, or one row of only NULLs and zeros, as aggregates return for empty
    /// input.
    public static boolean isBlankResult(ResultTable result) {
        return result.rows().size() <= 1
                && result.rows().stream()
                        .flatMap(List::stream)
                        .allMatch(cell -> cell == null || cell.matches("\\p{Sc}?0(\\.0*)?"));
    }

    private static Optional<Caveat> checkEmptyColumns(ResultTable result) {
        List<String> emptyColumnNames = IntStream.range(0, result.columns().size())
                .filter(column -> result.rows().stream().allMatch(row -> row.get(column) == null))
                .mapToObj(column -> SchemaObjectNameFormatter.humanizeIdentifier(
                        result.columns().get(column).name()))
                .toList();
        return emptyColumnNames.isEmpty()
                ? Optional.empty()
                : Optional.of(Caveat.createInformationalCaveat(
                        CaveatCode.EMPTY_COLUMN,
                        "There is no value for %s%s."
                                .formatted(
                                        TextFormatter.formatList(emptyColumnNames),
                                        result.rows().size() > 1 ? " in any of these rows" : "")));
    }

    private static Optional<Caveat> checkDuplicateRows(ResultTable result) {
        int duplicateCount = result.rows().size() - new HashSet<>(result.rows()).size();
        return duplicateCount == 0 || result.hasTruncatedCells() || result.hasMaskedCells()
                ? Optional.empty()
                : Optional.of(Caveat.createInformationalCaveat(
                        CaveatCode.DUPLICATE_ROWS,
                        "%s of the %s rows %s the same as an earlier one."
                                .formatted(
                                        TextFormatter.formatCount(duplicateCount),
                                        TextFormatter.formatCount(result.rows().size()),
                                        duplicateCount == 1 ? "is" : "are")));
    }

    private static Optional<Caveat> checkRecordColumns(ResultTable result) {
        return result.columns().stream()
                .filter(column -> column.type().name().equals("record"))
                .findFirst()
                .map(_ -> createConcatenatedColumnsCaveat());
    }

    public static Caveat createConcatenatedColumnsCaveat() {
        return Caveat.createInformationalCaveat(
                CaveatCode.COLUMNS_GLUED,
                "Several values were put together in one column, so they cannot be charted or sorted separately.");
    }

    private static Optional<Caveat> checkTruncation(ResultTable result) {
        return result.truncated()
                ? Optional.of(Caveat.createInformationalCaveat(
                        CaveatCode.CUT_OFF,
                        "Only the first %s rows were fetched; there are more."
                                .formatted(
                                        TextFormatter.formatCount(result.rows().size()))))
                : Optional.empty();
    }
}
