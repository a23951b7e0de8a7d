package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Optional;

/// Describes rows that an aggregate reads more than once, and builds the caveat for them.
///
/// @param columns the columns that the aggregated value is computed from
/// @param multipliers the sources that duplicate the rows of `columns`
/// @param hasFinerAmount whether any of `multipliers` has its own amount columns
/// @param maxRepeatCount the maximum number of times one row is read; empty if the probe was inconclusive
record JoinFanOut(
        ResolvedQuery query,
        FunctionCall aggregate,
        List<ResolvedField> columns,
        List<FromItem> multipliers,
        boolean hasFinerAmount,
        Optional<String> maxRepeatCount) {
    private static final String REPAIR_HINT = """
            Use an amount from the finer table, leave the join out, turn it into EXISTS, or aggregate each side in its own \
            subquery before joining. DISTINCT is no repair, as it drops equal values of different rows. If the repetition is \
            meant, as with a unit price, send the same SQL again.""";

    /// Creates the caveat for rows that are counted several times in one aggregate value.
    Caveat createWithinGroupCaveat() {
        String messageTemplate =
                aggregate.getFunctionName().equals("sum") ? "The total%s %s too high: " : "The average%s %s skewed: ";
        String duplicatedTable = SchemaObjectNameFormatter.humanizeIdentifier(getDuplicatedTableName());
        String multiplyingTables = SchemaObjectNameFormatter.humanizeIdentifier(formatMultiplyingTables());
        String cause = maxRepeatCount.isPresent()
                ? "some rows of " + duplicatedTable + " were counted up to " + maxRepeatCount.get()
                        + " times, once for each match in " + multiplyingTables + "."
                : "rows of " + duplicatedTable + " are counted once for each match in " + multiplyingTables
                        + ", and I could not check whether any has several.";
        return createRepairableCaveat(
                messageTemplate.formatted(formatAmountSuffix(), maxRepeatCount.isPresent() ? "is probably" : "may be")
                        + cause);
    }

    /// Creates the caveat for rows that are counted once in each of several groups, such as an order's total under
    /// each of its products.
    Caveat createCrossGroupCaveat(boolean isReaggregated) {
        if (!hasFinerAmount && !isReaggregated) {
            // The overlap is unavoidable here, as in revenue by actor, so there is nothing to repair.
            return Caveat.createInformationalCaveat(
                    CaveatCode.JOIN_REPEATS_ROWS,
                    "These totals %s, so do not add them up: a row of %s counts in full under each of its matches in %s."
                            .formatted(
                                    maxRepeatCount.isPresent() ? "overlap" : "may overlap",
                                    SchemaObjectNameFormatter.humanizeIdentifier(getDuplicatedTableName()),
                                    SchemaObjectNameFormatter.humanizeIdentifier(formatMultiplyingTables())));
        }

        String message = maxRepeatCount.isPresent()
                ? "These totals overlap, and add up to too much: a row of %s counts in full under each of its matches in %s."
                : "These totals may overlap: a row of %s counts in full under each of its matches in %s.";
        return createRepairableCaveat(message.formatted(
                SchemaObjectNameFormatter.humanizeIdentifier(getDuplicatedTableName()),
                SchemaObjectNameFormatter.humanizeIdentifier(formatMultiplyingTables())));
    }

    private Caveat createRepairableCaveat(String message) {
        String cause = "%s takes each row of %s once for every matching row of %s. "
                .formatted(query.getSourceText(aggregate), getDuplicatedTableName(), formatMultiplyingTables());
        return Caveat.createRepairableCaveat(CaveatCode.JOIN_REPEATS_ROWS, message, cause + REPAIR_HINT);
    }

    private String formatAmountSuffix() {
        ResolvedField column = columns.getFirst();
        String amount = SchemaObjectNameFormatter.humanizeIdentifier(column.findTableField()
                .map(tableField -> tableField.column().name())
                .orElse(column.name()));
        return columns.size() > 1 || amount.contains("total") ? "" : " of " + amount;
    }

    private String getDuplicatedTableName() {
        return findFirstSourceTable(columns).orElse("the data");
    }

    private String formatMultiplyingTables() {
        return TextFormatter.formatList(multipliers.stream()
                .map(source ->
                        findFirstSourceTable(query.getVisibleFields(source)).orElse("a generated list"))
                .distinct()
                .toList());
    }

    private static Optional<String> findFirstSourceTable(List<ResolvedField> fields) {
        return fields.stream()
                .flatMap(field -> field.origins().stream())
                .map(origin -> origin.table().name())
                .findFirst();
    }
}
