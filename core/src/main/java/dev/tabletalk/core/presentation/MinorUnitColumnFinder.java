package dev.tabletalk.core.presentation;

import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.facts.MinorUnitAnalyzer;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.text.MeasurementUnit;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Finds the result columns whose rows are in minor currency units, such as cents, and that are
/// presented in the currency that the model gave as their unit.
public final class MinorUnitColumnFinder {
    private MinorUnitColumnFinder() {}

    public static Set<String> findConvertedColumns(ValidatedQuery query, ResultLabels labels) {
        var labelResolver = new ColumnLabelResolver(labels, Set.of());
        return query.findCompleteAnalysis().stream()
                .map(QueryAnalysis::getQuery)
                .flatMap(resolved ->
                        resolved.getOutputFields().stream().filter(new MinorUnitAnalyzer(resolved)::isInMinorUnits))
                .map(ResolvedField::name)
                .filter(name ->
                        labelResolver.resolveUnit(name).findMinorUnitDigits().orElse(0) > 0)
                .collect(Collectors.toSet());
    }

    /// Returns `labels` for the raw rows of `query`, in which no converted column has a major unit.
    public static ResultLabels labelRawRows(ValidatedQuery query, ResultLabels labels) {
        Set<String> convertedColumns = findConvertedColumns(query, labels);
        var labelResolver = new ColumnLabelResolver(labels, Set.of());
        return new ResultLabels(
                labels.title(),
                labels.language(),
                labels.columns().stream()
                        .map(column -> convertedColumns.contains(column.name())
                                ? new ResultLabels.ColumnLabel(
                                        column.name(),
                                        labelResolver.resolveLabel(column.name(), Optional.empty()),
                                        formatMinorUnit(labelResolver.resolveUnit(column.name())))
                                : column)
                        .toList());
    }

    private static String formatMinorUnit(MeasurementUnit currency) {
        return currency.symbol().matches("\\$|€|USD|EUR") ? "cents" : "minor units of " + currency.symbol();
    }
}
