package dev.tabletalk.core.semantic.compiler;

import static dev.tabletalk.core.sql.lexer.SqlQuoter.quoteIdentifier;
import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.catalog.MetricExpression;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateKind;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregatedRows;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.ColumnDerivation;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.GroupColumn;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.MetricColumn;
import dev.tabletalk.core.text.period.PeriodCalendar;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Writes the statement for one plan.
///
/// If all aggregates read the same rows and there is no grain, it is a single `SELECT`. Otherwise each
/// set of rows is aggregated in its own CTE, so none multiplies another. `UNION ALL` stacks those and
/// one empty row for each period, and an outer `GROUP BY` merges them, NULL groups included.
final class MetricSqlBuilder {
    private final MetricQueryPlan plan;
    private final SqlBuildContext context;
    private final SqlNameAllocator cteNames;
    private final List<String> ctes;
    private final List<String> keyNames;
    private final List<String> groupNames;
    private final Map<AggregatedRows, List<AggregateTerm>> termsByRows = new LinkedHashMap<>();
    private final Map<AggregateTerm, String> columnNamesByTerm = new LinkedHashMap<>();

    private MetricSqlBuilder(SqlBuildContext context, SqlNameAllocator cteNames, List<String> ctes) {
        this.context = context;
        this.cteNames = cteNames;
        this.ctes = ctes;
        plan = context.plan();
        keyNames = plan.getKeyLabels().stream()
                .map(label -> quoteIdentifier(label.name()))
                .toList();
        groupNames = keyNames.subList(plan.periodColumn().isPresent() ? 1 : 0, keyNames.size());
        var columnNames = new SqlNameAllocator(name -> keyNames.contains(quoteIdentifier(name)));
        plan.metricColumns().stream()
                .flatMap(column -> column.expression().streamTerms())
                .distinct()
                .forEach(term -> {
                    termsByRows
                            .computeIfAbsent(term.rows(), _ -> new ArrayList<>())
                            .add(term);
                    columnNamesByTerm.put(term, columnNames.allocateName(describeTerm(term)));
                });
    }

    static String buildStatement(Schema schema, MetricQueryPlan plan, PeriodCalendar calendar) {
        var dates = new DateSqlFormatter(calendar.fiscalYearStart());
        QueryTimeRange range = plan.query()
                .period()
                .map(period -> QueryTimeRange.of(period, calendar, dates))
                .orElse(QueryTimeRange.ALL_TIME);
        // A CTE would hide a table of the same name.
        var cteNames =
                new SqlNameAllocator(name -> !schema.findTablesByName(name).isEmpty());
        var context = new SqlBuildContext(schema, plan, range, dates, cteNames.allocateName("calendar"));
        List<String> ctes = new ArrayList<>();
        String select = new MetricSqlBuilder(context, cteNames, ctes).buildQuery();
        return (ctes.isEmpty() ? "" : "WITH " + String.join(",\n", ctes) + "\n") + select;
    }

    private String buildQuery() {
        if (plan.ranking().isEmpty()) {
            return buildSelect(Optional.empty()) + formatOrderAndLimit();
        }
        MetricQueryPlan ranking = plan.ranking().get();
        var rankingContext = new SqlBuildContext(
                context.schema(), ranking, context.range(), context.dates(), context.calendarName());
        var rankingBuilder = new MetricSqlBuilder(rankingContext, cteNames, ctes);
        String ranked = addCte("ranking", rankingBuilder.buildQuery());
        List<String> groupItems = new ArrayList<>();
        for (int index = 0; index < groupNames.size(); index++) {
            groupItems.add(SelectSqlFormatter.formatItem(
                    rankingBuilder.groupNames.get(index),
                    plan.groupColumns().get(index).label().name()));
        }
        String topGroups = groupItems.equals(groupNames)
                ? ranked
                : addCte("top_groups", "SELECT " + String.join(", ", groupItems) + " FROM " + ranked);
        // The groups are limited last, so that a share is of all groups.
        String series = addCte("series", buildSelect(Optional.of(topGroups)));
        String isTopGroup = groupNames.stream()
                .map(name -> "%s.%s IS NOT DISTINCT FROM %s.%s".formatted(topGroups, name, series, name))
                .collect(Collectors.joining(" AND ", "EXISTS (SELECT 1 FROM " + topGroups + " WHERE ", ")"));
        List<String> items = plan.getColumnLabels().stream()
                .map(label -> quoteIdentifier(label.name()))
                .toList();
        return SelectSqlFormatter.formatSelect(items, "FROM " + series, List.of(isTopGroup), 0) + formatOrderAndLimit();
    }

    private String buildSelect(Optional<String> topGroups) {
        if (termsByRows.size() == 1 && plan.periodColumn().isEmpty()) {
            List<AggregateTerm> terms = List.copyOf(columnNamesByTerm.keySet());
            AggregateSelectBuilder select = createSelectBuilder(terms, plan.groupColumns());
            var formatter = new MetricExpressionFormatter(
                    term -> select.formatAggregate(term.sql()),
                    term -> term.kind() == AggregateKind.SUM
                            && (keyNames.isEmpty() || term.sql().nullable()));
            return select.buildSelect(formatMetricItems(formatter, ""));
        }
        String unionName = cteNames.allocateName("combined");
        ctes.add(unionName + " AS (\n" + buildUnion(addAggregateCtes(), topGroups) + "\n)");
        var formatter = new MetricExpressionFormatter(
                term -> (term.kind() == AggregateKind.SUM ? "sum(" : "max(") + getColumnName(term) + ")", _ -> true);
        return SelectSqlFormatter.formatSelect(
                Stream.concat(keyNames.stream(), formatMetricItems(formatter, unionName).stream())
                        .toList(),
                "FROM " + unionName,
                List.of(),
                keyNames.size());
    }

    /// Adds the calendar and one CTE for each set of rows, and returns the names of the latter.
    private Map<AggregatedRows, String> addAggregateCtes() {
        Map<AggregatedRows, String> namesByRows = new LinkedHashMap<>();
        termsByRows.forEach((rows, terms) -> {
            if (!context.joinsCalendar(rows)) {
                namesByRows.put(rows, addAggregateCte(terms, plan.groupColumns(), "totals"));
            }
        });
        if (plan.periodColumn().isPresent()) {
            ctes.add(context.calendarName() + " AS (\n"
                    + new CalendarSelectBuilder(context, termsByRows.keySet(), namesByRows).buildSelect() + "\n)");
        }
        termsByRows.forEach((rows, terms) ->
                namesByRows.computeIfAbsent(rows, _ -> addAggregateCte(terms, plan.groupColumns(), "totals")));
        return namesByRows;
    }

    private String addAggregateCte(List<AggregateTerm> terms, List<GroupColumn> groupColumns, String suffix) {
        AggregateSelectBuilder select = createSelectBuilder(terms, groupColumns);
        List<String> items = terms.stream()
                .map(term -> select.formatAggregate(term.sql()) + " AS " + getColumnName(term))
                .toList();
        return addCte(describeTerm(terms.getFirst()) + " " + suffix, select.buildSelect(items));
    }

    private String buildUnion(Map<AggregatedRows, String> cteNamesByRows, Optional<String> topGroups) {
        List<AggregatedRows> rowSets = List.copyOf(cteNamesByRows.keySet());
        List<String> selects = new ArrayList<>();
        cteNamesByRows.forEach((rows, cteName) -> {
            List<String> items = new ArrayList<>(keyNames);
            columnNamesByTerm.forEach((term, name) -> {
                // PostgreSQL types a union pairwise, and two untyped NULLs become text.
                boolean needsType = selects.isEmpty() && rowSets.indexOf(term.rows()) > 1;
                items.add(
                        term.rows().equals(rows)
                                ? getColumnName(term)
                                : SelectSqlFormatter.formatItem(needsType ? formatTypedNull(term) : "NULL", name));
            });
            selects.add("SELECT " + String.join(", ", items) + " FROM " + cteName);
        });
        if (plan.periodColumn().isPresent()) {
            List<String> items = new ArrayList<>(keyNames);
            items.addAll(Collections.nCopies(columnNamesByTerm.size(), "NULL"));
            selects.add("SELECT " + String.join(", ", items) + " FROM " + context.calendarName()
                    + formatGroupJoin(topGroups.map(List::of).orElseGet(() -> List.copyOf(cteNamesByRows.values()))));
        }
        return String.join("\nUNION ALL\n", selects);
    }

    /// Returns the join that repeats each period for every group in the CTEs `sources`.
    private String formatGroupJoin(List<String> sources) {
        return groupNames.isEmpty()
                ? ""
                : sources.stream()
                        .map(source -> (sources.size() == 1 ? "SELECT DISTINCT " : "SELECT ")
                                + String.join(", ", groupNames) + " FROM " + source)
                        .collect(Collectors.joining(" UNION ", " CROSS JOIN (", ") AS all_groups"));
    }

    private List<String> formatMetricItems(MetricExpressionFormatter formatter, String unionName) {
        return plan.metricColumns().stream()
                .map(column -> formatMetricColumn(column, formatter, unionName) + " AS "
                        + quoteIdentifier(column.label().name()))
                .toList();
    }

    private String formatMetricColumn(MetricColumn column, MetricExpressionFormatter formatter, String unionName) {
        MetricExpression expression = column.expression();
        return switch (column.derivation()) {
            // The total of no rows stays NULL, which the reply reports as missing data.
            case NONE ->
                keyNames.isEmpty() && expression instanceof AggregateTerm term
                        ? formatter.aggregateFormatter().apply(term)
                        : formatter.formatExpression(expression);
            case RUNNING_SUM ->
                "sum(%s) OVER (%sORDER BY %s)"
                        .formatted(
                                formatter.formatExpression(expression),
                                groupNames.isEmpty() ? "" : "PARTITION BY " + String.join(", ", groupNames) + " ",
                                context.formatPeriodName());
            case SHARE_OF_SUM, SHARE_OF_UNGROUPED -> {
                String value = formatter.formatOperand(expression);
                yield "100.0 * " + value + " / NULLIF(" + formatShareTotal(column, value, unionName) + ", 0)";
            }
        };
    }

    private String formatShareTotal(MetricColumn column, String value, String unionName) {
        boolean isPerPeriod = plan.periodColumn().isPresent() && !groupNames.isEmpty();
        if (column.derivation() == ColumnDerivation.SHARE_OF_SUM) {
            return "sum(" + value + ") OVER (" + (isPerPeriod ? "PARTITION BY " + context.formatPeriodName() : "")
                    + ")";
        }
        var term = (AggregateTerm) column.expression();
        String cteName = addAggregateCte(List.of(term), List.of(), "overall");
        return "(SELECT " + getColumnName(term) + " FROM " + cteName
                + (isPerPeriod
                        ? " WHERE %s.%s IS NOT DISTINCT FROM %s.%s"
                                .formatted(cteName, context.formatPeriodName(), unionName, context.formatPeriodName())
                        : "")
                + ")";
    }

    /// Sorts by the plan's keys, and then by the period and the dimensions so that ties have a fixed
    /// order.
    private String formatOrderAndLimit() {
        if (keyNames.isEmpty()) {
            return "";
        }
        Map<String, String> directionsByName = new LinkedHashMap<>();
        plan.sortKeys()
                .forEach(key -> directionsByName.putIfAbsent(
                        quoteIdentifier(key.column().name()), key.descending() ? " DESC NULLS LAST" : ""));
        keyNames.forEach(name -> directionsByName.putIfAbsent(name, ""));
        return directionsByName.entrySet().stream()
                        .map(entry -> entry.getKey() + entry.getValue())
                        .collect(Collectors.joining(", ", "\nORDER BY ", ""))
                + (plan.limit().isPresent() ? "\nLIMIT " + plan.limit().getAsInt() : "");
    }

    private AggregateSelectBuilder createSelectBuilder(List<AggregateTerm> terms, List<GroupColumn> groupColumns) {
        return new AggregateSelectBuilder(
                context,
                terms.getFirst().rows(),
                terms.stream().map(AggregateTerm::sql).toList(),
                groupColumns);
    }

    private String addCte(String description, String select) {
        String name = quoteIdentifier(cteNames.allocateName(description));
        ctes.add(name + " AS (\n" + select + "\n)");
        return name;
    }

    private String getColumnName(AggregateTerm term) {
        return quoteIdentifier(requireNonNull(columnNamesByTerm.get(term)));
    }

    private static String describeTerm(AggregateTerm term) {
        return (term.rows().offsets().isEmpty() ? "" : "earlier ")
                + (term.rows().window().isEmpty() ? "" : "cumulative ")
                + term.name();
    }

    private static String formatTypedNull(AggregateTerm term) {
        return "NULL::"
                + switch (term.sql().family()) {
                    case MONEY -> "money";
                    case INTERVAL -> "interval";
                    case DATE -> "date";
                    case TIMESTAMP, TIMESTAMP_WITH_ZONE -> "timestamp";
                    case TEXT -> "text";
                    default -> "integer";
                };
    }
}
