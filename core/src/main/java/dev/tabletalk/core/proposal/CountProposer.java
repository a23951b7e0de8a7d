package dev.tabletalk.core.proposal;

import dev.tabletalk.core.proposal.TimeColumnSelector.RowTime;
import dev.tabletalk.core.query.facts.FlagCondition.ValueFlagCondition;
import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Proposes the counts of one table's rows.
final class CountProposer {
    private static final String ROW_COUNT_SQL = "count(*)";
    private static final int MAX_LOOKUP_COLUMNS = 4;
    private static final Pattern COUNTED_NOUN =
            Pattern.compile("(.* )?(order|invoice|quote|ticket|opportunity|deal|transaction|shipment|campaign)");

    private CountProposer() {}

    static List<MetricDefinition> proposeCounts(MetricRowScope scope) {
        ExaminedTable table = scope.table();
        if (!isCountable(table)) {
            return List.of();
        }
        String name = mayMeanAmount(table) ? table.noun() + " count" : EnglishInflector.pluralizeName(table.noun());
        List<MetricDefinition> counts = new ArrayList<>();
        if (table.role() == TableRole.EVENT) {
            counts.add(createCount(scope, name, ""));
        } else {
            // With a time column, "customers last month" would count only those who joined in that month.
            Map<Boolean, List<RowFlag>> inactiveFlags =
                    table.streamFlags(RowFlagKind.INACTIVE).collect(Collectors.partitioningBy(RowFlag::certain));
            counts.add(createCount(
                    scope.selectCurrentRows(inactiveFlags.getOrDefault(true, List.of())),
                    name,
                    inactiveFlags.getOrDefault(false, List.of()).isEmpty() ? "" : "Active or not."));
            if (scope.time().filter(RowTime::start).isPresent()) {
                boolean canEnd = table.streamFlags(RowFlagKind.CANCELLED, RowFlagKind.INACTIVE)
                        .findAny()
                        .isPresent();
                counts.add(createCount(
                        scope.includeCancelledRows(List.of()),
                        "new " + name,
                        canEnd ? "Including those that have ended since." : ""));
            }
        }
        proposeCancelledCount(scope, name).ifPresent(counts::add);
        return List.copyOf(counts);
    }

    /// Counts only the rows that say "cancelled": a flag of that kind also marks void and failed rows.
    private static Optional<MetricDefinition> proposeCancelledCount(MetricRowScope scope, String name) {
        Predicate<String> saysCancelled = Pattern.compile("(?i)cancel").asPredicate();
        return scope.table()
                .streamFlags(RowFlagKind.CANCELLED)
                .filter(flag -> flag.condition() instanceof ValueFlagCondition condition
                        ? condition.values().stream().allMatch(saysCancelled)
                        : saysCancelled.test(flag.column().name()))
                .min(Comparator.comparing(flag -> !flag.column().type().family().isDateOrTimestamp()))
                .map(flag -> {
                    String condition = flag.condition()
                            .formatFlaggedSql(
                                    SqlQuoter.quoteIdentifier(flag.column().name()));
                    Optional<RowTime> time = TimeColumnSelector.convertToTime(flag.column(), List.of())
                            .or(() -> scope.time().filter(_ -> scope.table().role() == TableRole.EVENT));
                    return createCount(
                            scope.includeCancelledRows(List.of(condition)).withTime(time), "cancelled " + name, "");
                });
    }

    /// Returns whether the table's name can mean money, as in "refunds last month".
    private static boolean mayMeanAmount(ExaminedTable table) {
        return !TableRole.hasEntityNoun(table.table())
                && !COUNTED_NOUN.matcher(table.noun()).matches()
                && (table.role() == TableRole.EVENT || !table.referenced())
                && table.table().columns().stream()
                        .anyMatch(column -> MeasureProposer.isAmount(table.table(), column)
                                || column.type().family() == TypeFamily.DECIMAL);
    }

    /// Returns false for lookup, junction and summary tables, whose row count means nothing to a
    /// business.
    private static boolean isCountable(ExaminedTable table) {
        List<Column> columns = table.table().getVisibleColumns();
        boolean hasRowId = table.findIdColumn()
                .filter(id -> !id.name().equalsIgnoreCase("year"))
                .filter(id ->
                        id.type().family() == TypeFamily.INTEGER || SchemaVocabulary.isKeyColumn(table.table(), id))
                .isPresent();
        return switch (table.role()) {
            case SNAPSHOT, LINE_ITEM -> false;
            case EVENT ->
                hasRowId
                        || (TableRole.hasEventNoun(table.table())
                                && columns.stream()
                                        .allMatch(column ->
                                                !column.type().family().isNumber()
                                                        || SchemaVocabulary.isKeyColumn(table.table(), column)));
            case ENTITY ->
                hasRowId
                        && (TableRole.hasEntityNoun(table.table())
                                || table.time().isPresent()
                                || (columns.size() > MAX_LOOKUP_COLUMNS
                                        && !table.noun().endsWith("address")));
        };
    }

    private static MetricDefinition createCount(MetricRowScope scope, String name, String remark) {
        return scope.createMetric(name, ROW_COUNT_SQL, TimeAggregation.ALL, "", remark);
    }
}
