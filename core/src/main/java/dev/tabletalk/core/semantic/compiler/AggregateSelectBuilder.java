package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.catalog.DimensionRoute;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregatedRows;
import dev.tabletalk.core.semantic.catalog.SqlFragment;
import dev.tabletalk.core.semantic.catalog.SqlFragment.FragmentPrecedence;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.GroupColumn;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.PlannedFilter;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Writes the `SELECT` that aggregates one set of rows by the period and the dimensions of a query.
final class AggregateSelectBuilder {
    private final SqlBuildContext context;
    private final AggregatedRows rows;
    private final List<GroupColumn> groupColumns;
    private final FromClauseBuilder from;

    AggregateSelectBuilder(
            SqlBuildContext context,
            AggregatedRows rows,
            List<SqlFragment> aggregates,
            List<GroupColumn> groupColumns) {
        this.context = context;
        this.rows = rows;
        this.groupColumns = groupColumns;
        MetricQuery query = context.plan().query();
        boolean usesTime = query.grain().isPresent()
                || query.period().isPresent()
                || rows.isBalance()
                || rows.window().isPresent();
        from = new FromClauseBuilder(
                context.schema(),
                rows.table(),
                Stream.of(
                                aggregates,
                                rows.filters(),
                                rows.snapshotKeys().orElse(List.of()),
                                rows.time().filter(_ -> usesTime).stream().toList())
                        .flatMap(List::stream)
                        .toList(),
                Stream.concat(
                                groupColumns.stream().map(GroupColumn::dimension),
                                context.plan().filters().stream().map(PlannedFilter::dimension))
                        .map(dimension -> dimension.getRoute(rows.table()))
                        .toList(),
                context.joinsCalendar(rows));
    }

    String formatAggregate(SqlFragment aggregate) {
        return from.formatFragment(aggregate, FragmentPrecedence.OPERAND);
    }

    /// Returns the `SELECT` of the period, the dimensions and `valueItems`.
    String buildSelect(List<String> valueItems) {
        List<String> items = new ArrayList<>();
        context.plan()
                .periodColumn()
                .ifPresent(column -> items.add(SelectSqlFormatter.formatItem(
                        context.joinsCalendar(rows)
                                ? context.formatCalendarPeriod()
                                : createTimeConditions(from).formatPeriod(),
                        column.name())));
        groupColumns.forEach(column -> items.add(SelectSqlFormatter.formatItem(
                formatGroup(column), column.label().name())));
        int keyCount = items.size();
        items.addAll(valueItems);
        String calendarJoin = context.joinsCalendar(rows)
                ? "\nJOIN " + context.calendarName() + " ON "
                        + String.join(
                                " AND ",
                                createTimeConditions(from).formatCalendarConditions(context.formatCalendarPeriod()))
                : "";
        return SelectSqlFormatter.formatSelect(items, from.formatClause() + calendarJoin, formatConditions(), keyCount);
    }

    /// Returns a subquery for the `min` or `max` period in which the table has rows within the query's
    /// period.
    static String buildPeriodBoundSubquery(SqlBuildContext context, AggregatedRows rows, String function) {
        FromClauseBuilder timeSource = createTimeSource(context, rows);
        TimeConditionBuilder time = createTimeConditions(context, rows, timeSource);
        return SelectSqlFormatter.formatSubquery(SelectSqlFormatter.formatSelect(
                List.of(function + "(" + time.formatPeriod() + ")"),
                timeSource.formatClause(),
                time.formatRangeConditions(),
                0));
    }

    private String formatGroup(GroupColumn column) {
        DimensionRoute route = column.dimension().getRoute(rows.table());
        long typeCount = column.dimension().routes().values().stream()
                .map(other -> other.sql().family() == TypeFamily.ENUM
                        ? other.sql()
                        : other.sql().family())
                .distinct()
                .count();
        return typeCount > 1
                ? from.formatRoute(route, FragmentPrecedence.OPERAND) + "::text"
                : from.formatRoute(route, FragmentPrecedence.CONJUNCT);
    }

    private List<String> formatConditions() {
        List<String> conditions = new ArrayList<>();
        rows.filters().forEach(filter -> conditions.add(from.formatFragment(filter, FragmentPrecedence.CONJUNCT)));
        context.plan().filters().forEach(filter -> conditions.add(formatFilter(filter)));
        if (rows.isBalance()) {
            conditions.add(formatSnapshotCondition(conditions));
        } else if (context.plan().query().period().isPresent()
                || context.plan().query().grain().isPresent()
                || rows.window().isPresent()) {
            conditions.addAll(createTimeConditions(from).formatRangeConditions());
        }
        return conditions;
    }

    private String formatFilter(PlannedFilter filter) {
        DimensionRoute route = filter.dimension().getRoute(rows.table());
        String value = from.formatRoute(route, FragmentPrecedence.OPERAND);
        String literals = filter.values().stream().map(SqlQuoter::quoteLiteral).collect(Collectors.joining(", "));
        if (filter.values().size() == 1) {
            return value + (filter.negated() ? " IS DISTINCT FROM " : " = ") + literals;
        }
        return filter.negated()
                ? "(%s NOT IN (%s) OR %s IS NULL)".formatted(value, literals, value)
                : value + " IN (" + literals + ")";
    }

    /// Selects the snapshot dates from the whole table, so that no filter or group can fall back to a
    /// stale one. With snapshot keys, selects them for each key from the rows that meet `filters`.
    private String formatSnapshotCondition(List<String> filters) {
        boolean isFiltered = rows.snapshotKeys().isPresent();
        FromClauseBuilder timeSource = isFiltered ? from : createTimeSource(context, rows);
        TimeConditionBuilder time = createTimeConditions(timeSource);
        List<String> keys = rows.snapshotKeys().orElse(List.of()).stream()
                .map(key -> from.formatFragment(key, FragmentPrecedence.OPERAND))
                .toList();
        List<String> groups = Stream.concat(
                        keys.stream(), context.plan().query().grain().map(_ -> time.formatPeriod()).stream())
                .toList();
        String function = rows.overTime() == TimeAggregation.FIRST ? "min(" : "max(";
        String snapshots = SelectSqlFormatter.formatSelect(
                Stream.concat(keys.stream(), Stream.of(function + time.formatSnapshot() + ")"))
                        .toList(),
                timeSource.formatClause(),
                Stream.concat(filters.stream().filter(_ -> isFiltered), time.formatRangeConditions().stream())
                        .toList(),
                0);
        String snapshot = createTimeConditions(from).formatSnapshot();
        return (keys.isEmpty() ? snapshot : "(" + String.join(", ", keys) + ", " + snapshot + ")")
                + (groups.isEmpty()
                        ? " = " + SelectSqlFormatter.formatSubquery(snapshots)
                        : " IN "
                                + SelectSqlFormatter.formatSubquery(
                                        snapshots + "\nGROUP BY " + String.join(", ", groups)));
    }

    private TimeConditionBuilder createTimeConditions(FromClauseBuilder source) {
        return createTimeConditions(context, rows, source);
    }

    private static TimeConditionBuilder createTimeConditions(
            SqlBuildContext context, AggregatedRows rows, FromClauseBuilder source) {
        String time = source.formatFragment(rows.time().orElseThrow(), FragmentPrecedence.OPERAND);
        return new TimeConditionBuilder(context.plan(), context.range(), context.dates(), rows, time);
    }

    private static FromClauseBuilder createTimeSource(SqlBuildContext context, AggregatedRows rows) {
        return new FromClauseBuilder(
                context.schema(), rows.table(), List.of(rows.time().orElseThrow()), List.of(), false);
    }
}
