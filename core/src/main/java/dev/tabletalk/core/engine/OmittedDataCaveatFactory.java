package dev.tabletalk.core.engine;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.TableFilterUsage;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Creates the caveats that tell a reader which data was withheld from a result, or usually is but was
/// not.
final class OmittedDataCaveatFactory {
    private OmittedDataCaveatFactory() {}

    /// @param missingFilteredTables the tables that have a filter but do not exist. Any query may read
    ///     the rows of such a table under its new name.
    static List<Caveat> findCaveats(ValidatedQuery query, ResultTable result, List<String> missingFilteredTables) {
        List<Caveat> caveats = new ArrayList<>();
        describeMaskedValues(query, result).ifPresent(caveats::add);
        query.getResolvedQuery().stream()
                .flatMap(OmittedDataCaveatFactory::findPartiallySelectedTables)
                .map(OmittedDataCaveatFactory::describeOmittedColumns)
                .forEach(caveats::add);
        caveats.addAll(describeTableFilters(query.getTableFilterUsage()));
        for (String table : missingFilteredTables) {
            caveats.add(Caveat.createInformationalCaveat(
                    CaveatCode.TABLE_FILTER_NOT_APPLIED,
                    "This may include rows that are usually left out, because the table %s, which has a filter, was renamed or removed."
                            .formatted(table)));
        }
        return caveats;
    }

    private static Optional<Caveat> describeMaskedValues(ValidatedQuery query, ResultTable result) {
        List<String> columns = query.findPartiallyReadColumns().stream()
                .map(column -> column.table().name() + "." + column.column())
                .toList();
        if (columns.isEmpty()) {
            return Optional.of(Caveat.createInformationalCaveat(CaveatCode.VALUES_MASKED, ResultTable.MASKING_NOTE))
                    .filter(_ -> result.hasMaskedCells());
        }
        String message =
                "Entries of %s that may hold secrets or personal data are withheld, so no figure or filter here uses their values."
                        .formatted(TextFormatter.formatList(columns));
        return Optional.of(Caveat.createInformationalCaveat(
                CaveatCode.VALUES_MASKED,
                result.hasMaskedCells() ? ResultTable.MASKING_NOTE + " " + message : message));
    }

    private static List<Caveat> describeTableFilters(TableFilterUsage usage) {
        Stream<Caveat> lifted = usage.lifted().stream()
                .map(filter -> Caveat.createInformationalCaveat(
                        CaveatCode.TABLE_FILTER_LIFTED,
                        "This includes rows of %s that are usually left out. The usual filter is: %s."
                                .formatted(filter.table().name(), filter.maskedCondition())));
        Stream<Caveat> unapplied = usage.unapplied().stream()
                .map(missed -> Caveat.createInformationalCaveat(
                        CaveatCode.TABLE_FILTER_NOT_APPLIED,
                        "This may include rows of %s that are usually left out, because their filter (%s) could not be applied to %s."
                                .formatted(
                                        missed.filter().table().name(),
                                        missed.filter().maskedCondition(),
                                        missed.source().name())));
        return Stream.concat(lifted, unapplied).toList();
    }

    /// Returns the tables that have hidden columns and whose other columns a wildcard puts in the result.
    private static Stream<Table> findPartiallySelectedTables(ResolvedQuery query) {
        Set<SourceColumn> outputOrigins = query.getOutputFields().stream()
                .flatMap(field -> field.origins().stream())
                .collect(Collectors.toSet());
        return query.getSyntaxTree()
                .findNodes(TableReference.class)
                .filter(query::isSelectedByWildcard)
                .flatMap(reference -> query.findTable(reference).stream())
                .distinct()
                .filter(table -> table.columns().stream().anyMatch(Column::isHidden)
                        && table.getVisibleColumns().stream()
                                .allMatch(column ->
                                        outputOrigins.contains(new SourceColumn(table.name(), column.name()))));
    }

    private static Caveat describeOmittedColumns(Table table) {
        int hiddenCount = table.columns().size() - table.getVisibleColumns().size();
        return Caveat.createInformationalCaveat(
                CaveatCode.COLUMNS_LEFT_OUT,
                (hiddenCount == 1 ? "%s hidden column of %s was left out." : "%s hidden columns of %s were left out.")
                        .formatted(hiddenCount, table.name().name()));
    }
}
