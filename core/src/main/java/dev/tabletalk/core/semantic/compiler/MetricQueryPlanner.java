package dev.tabletalk.core.semantic.compiler;

import static dev.tabletalk.core.semantic.compiler.CompilationAbortedException.forInvalidQuery;

import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.GroupColumn;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.MetricColumn;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.PlannedFilter;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.PlannedSortKey;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery.DimensionFilter;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricSortKey;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodLength;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/// Resolves and validates one metric query.
final class MetricQueryPlanner {
    private static final int MAX_METRICS = 25;
    private static final Set<String> PERIOD_SORT_NAMES = Set.of("period", "time", "date");

    private final MetricCatalog catalog;
    private final PeriodCalendar calendar;
    private final MetricQuery query;
    private final List<ResolvedMetric> metrics;
    private final Optional<ColumnLabel> periodColumn;
    private final List<GroupColumn> groupColumns;
    private final List<MetricColumn> metricColumns;
    private final List<PlannedFilter> filters;
    private final Optional<PeriodLength> comparisonOffset;

    MetricQueryPlanner(MetricCatalog catalog, PeriodCalendar calendar, MetricQuery query) {
        this.catalog = catalog;
        this.calendar = calendar;
        this.query = query;
        metrics = resolveMetrics(catalog, query);
        var timeValidator = new MetricTimeValidator(query, calendar);
        timeValidator.validatePeriod();
        comparisonOffset = timeValidator.findComparisonOffset();
        var columnNames = new SqlNameAllocator();
        periodColumn = query.grain().map(grain -> createKeyLabel(calendar.getUnitName(grain), columnNames));
        metricColumns = new MetricColumnPlanner(query, columnNames, calendar).planColumns(metrics, comparisonOffset);
        metricColumns.forEach(column -> column.expression()
                .streamTerms()
                .forEach(term -> timeValidator.validateRows(column.label().label(), term.rows())));
        var router = new DimensionRouter(catalog, query, metrics);
        groupColumns = query.groupBy().stream()
                .map(router::routeDimension)
                .distinct()
                .map(dimension -> new GroupColumn(createKeyLabel(dimension.label(), columnNames), dimension))
                .toList();
        filters = query.filters().stream()
                .map(filter -> planFilter(filter, router))
                .toList();
    }

    MetricQueryPlan buildPlan() {
        if (query.limit().orElse(1) < 1) {
            throw forInvalidQuery(
                    "Invalid limit: expected at least 1, got " + query.limit().getAsInt() + ".");
        }
        List<PlannedSortKey> sortKeys =
                new ArrayList<>(query.orderBy().stream().map(this::planSortKey).toList());
        boolean ranksGroups = query.limit().isPresent() && periodColumn.isPresent() && !groupColumns.isEmpty();
        Optional<MetricQueryPlan> ranking = ranksGroups ? Optional.of(planRanking(sortKeys)) : Optional.empty();
        if (ranksGroups) {
            sortKeys.removeIf(key -> !isPeriodKey(key));
        } else if (sortKeys.isEmpty()
                && (periodColumn.isPresent() ? query.limit().isPresent() : !groupColumns.isEmpty())) {
            sortKeys.add(new PlannedSortKey(metricColumns.getFirst().label(), true));
        }
        return new MetricQueryPlan(
                query,
                metrics,
                periodColumn,
                groupColumns,
                metricColumns,
                filters,
                comparisonOffset,
                List.copyOf(sortKeys),
                ranksGroups || (periodColumn.isEmpty() && groupColumns.isEmpty()) ? OptionalInt.empty() : query.limit(),
                ranking);
    }

    /// Plans the query for the top groups over the whole period.
    private MetricQueryPlan planRanking(List<PlannedSortKey> sortKeys) {
        List<MetricSortKey> orderBy = new ArrayList<>();
        for (int index = 0; index < sortKeys.size(); index++) {
            if (!isPeriodKey(sortKeys.get(index))) {
                orderBy.add(query.orderBy().get(index));
            }
        }
        var rankingQuery = new MetricQuery(
                query.metrics(),
                query.groupBy(),
                Optional.empty(),
                query.filters(),
                query.period(),
                Optional.empty(),
                Optional.empty(),
                orderBy,
                query.limit());
        return new MetricQueryPlanner(catalog, calendar, rankingQuery).buildPlan();
    }

    private boolean isPeriodKey(PlannedSortKey key) {
        return periodColumn.equals(Optional.of(key.column()));
    }

    private PlannedSortKey planSortKey(MetricSortKey key) {
        String name = MetricCatalog.normalizeName(key.name());
        ColumnLabel column = catalog.findMetric(key.name())
                .filter(metrics::contains)
                .map(metric -> metricColumns.get(metrics.indexOf(metric)).label())
                .or(() -> catalog.findDimension(key.name())
                        .flatMap(dimension -> groupColumns.stream()
                                .filter(group -> group.dimension().dimension().equals(dimension))
                                .map(GroupColumn::label)
                                .findFirst()))
                .or(() -> periodColumn.filter(period ->
                        PERIOD_SORT_NAMES.contains(name) || name.equals(MetricCatalog.normalizeName(period.name()))))
                .orElseThrow(() -> forInvalidQuery("Cannot sort by " + TextFormatter.quoteText(key.name())
                        + ": it is not a metric, dimension or grain of the query."));
        return new PlannedSortKey(column, key.descending());
    }

    private static List<ResolvedMetric> resolveMetrics(MetricCatalog catalog, MetricQuery query) {
        if (query.metrics().isEmpty() || query.metrics().size() > MAX_METRICS) {
            throw forInvalidQuery("Expected 1 to " + MAX_METRICS + " metrics, got "
                    + query.metrics().size() + ".");
        }
        return query.metrics().stream()
                .map(name -> catalog.findMetric(name)
                        .orElseThrow(
                                () -> forInvalidQuery("There is no metric " + TextFormatter.quoteText(name) + ".")))
                .distinct()
                .toList();
    }

    private static PlannedFilter planFilter(DimensionFilter filter, DimensionRouter router) {
        var plannedFilter =
                new PlannedFilter(router.routeDimension(filter.dimension()), filter.values(), filter.negated());
        String label = plannedFilter.dimension().label();
        if (filter.values().isEmpty()) {
            throw forInvalidQuery("The filter on " + label + " has no values.");
        }
        String pattern = switch (plannedFilter.dimension().dimension().getTypeFamily()) {
            case INTEGER -> "[-+]?\\d+";
            case DECIMAL, FLOAT -> "[-+]?\\d*\\.?\\d+";
            case BOOLEAN -> "(?i)t|f|true|false|yes|no|0|1";
            default -> "[^\\x00]*";
        };
        for (String value : filter.values()) {
            if (!value.matches(pattern)) {
                throw forInvalidQuery(TextFormatter.quoteText(value) + " is not a possible value of " + label + ".");
            }
        }
        return plannedFilter;
    }

    private static ColumnLabel createKeyLabel(String name, SqlNameAllocator columnNames) {
        return new ColumnLabel(columnNames.allocateName(name), TextFormatter.capitalizeFirstLetter(name), "");
    }
}
