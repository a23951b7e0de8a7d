package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.presentation.MetricResultLayout;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.PlannedFilter;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.PlannedSortKey;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricTransform;
import dev.tabletalk.core.semantic.query.MetricQuery.PeriodComparison;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodLength;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.time.Month;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Writes the title and the receipt of a metric query.
record MetricQueryDescriber(MetricCatalog catalog, MetricQueryPlan plan, PeriodCalendar calendar) {
    /// Returns the name of a metric or dimension for use inside a sentence.
    static String formatName(String name) {
        return name.replace('_', ' ').strip();
    }

    static String formatLabel(String name) {
        return TextFormatter.capitalizeFirstLetter(formatName(name));
    }

    /// Returns the name of the period that is `offset` earlier, such as "previous month".
    static String describeComparedPeriod(MetricQuery query, PeriodLength offset, PeriodCalendar calendar) {
        if (query.comparison().equals(Optional.of(PeriodComparison.PREVIOUS_YEAR))) {
            return "previous year";
        }
        String unit = calendar.getUnitName(offset.unit());
        return "previous " + (offset.count() == 1 ? unit : TextFormatter.formatCount(offset.count(), unit));
    }

    /// Returns a title such as "Revenue by region, web, last quarter". It stays true when the query
    /// runs again.
    String buildTitle() {
        String scope = describeScope();
        return formatLabel(TextFormatter.formatList(
                        plan.metrics().stream().map(ResolvedMetric::getName).toList()))
                + describeKeys().map(keys -> " by " + keys).orElse("")
                + (scope.isEmpty() ? "" : ", " + scope);
    }

    MetricResultLayout buildLayout() {
        return new MetricResultLayout(
                plan.getKeyLabels().size(),
                plan.metrics().size(),
                plan.metricColumns().stream()
                        .flatMap(column -> column.role().stream())
                        .toList(),
                describeScope(),
                plan.comparisonOffset()
                        .map(offset -> describeComparedPeriod(plan.query(), offset, calendar))
                        .orElse(""),
                isUnfinished(),
                plan.query().period().map(calendar::resolveBounds).stream()
                        .flatMap(bounds -> Stream.concat(bounds.from().stream(), bounds.until().stream()))
                        .toList());
    }

    String buildReceipt() {
        MetricQuery query = plan.query();
        List<String> sentences = new ArrayList<>();
        var definitions = new MetricDefinitionDescriber(catalog, calendar);
        Stream<ResolvedMetric> inputMetrics = plan.metrics().stream()
                .flatMap(metric -> metric.expression().streamTerms())
                .flatMap(term -> catalog.findMetric(term.name()).stream());
        Stream.concat(plan.metrics().stream(), inputMetrics)
                .distinct()
                .forEach(metric -> sentences.add(definitions.describeMetric(
                        metric, query.period().isPresent() || query.grain().isPresent())));
        describeKeys().ifPresent(keys -> sentences.add("By " + keys + describeLimit() + "."));
        if (query.grain().equals(Optional.of(PeriodUnit.FISCAL_QUARTER))
                && calendar.fiscalYearStart() != Month.JANUARY
                && calendar.fiscalYearStart().firstMonthOfQuarter() == calendar.fiscalYearStart()) {
            sentences.add("A label such as Q1 names the calendar quarter, January to March, and not the fiscal one.");
        }
        if (!plan.filters().isEmpty()) {
            sentences.add("Only where "
                    + TextFormatter.formatList(plan.filters().stream()
                            .map(MetricQueryDescriber::describeFilter)
                            .toList())
                    + ".");
        }
        query.period().ifPresent(period -> sentences.add("Period: " + calendar.describeDates(period) + "."));
        plan.comparisonOffset()
                .ifPresent(
                        offset -> sentences.add("Compared with the " + describeComparedPeriod(query, offset, calendar)
                                + (isUnfinished() ? ", up to the same point where a period is not over." : ".")));
        if (query.transform().equals(Optional.of(MetricTransform.SHARE_OF_TOTAL))
                && !plan.groupColumns().isEmpty()) {
            sentences.add("Shares are of all groups" + (query.grain().isPresent() ? " in each period." : "."));
        }
        return String.join(" ", sentences);
    }

    private String describeScope() {
        return Stream.concat(
                        // An exclusion comes last, so that it does not seem to cover the other values.
                        plan.filters().stream()
                                .sorted(Comparator.comparing(PlannedFilter::negated))
                                .map(MetricQueryDescriber::describeFilterBriefly),
                        plan.query().period().map(calendar::describePeriod).stream())
                .collect(Collectors.joining(", "));
    }

    private boolean isUnfinished() {
        return !plan.hasIntegerYears()
                && plan.query()
                        .period()
                        .flatMap(period -> calendar.resolveBounds(period).until())
                        .map(until -> until.isAfter(calendar.now()))
                        .orElse(true);
    }

    private Optional<String> describeKeys() {
        return Optional.of(TextFormatter.formatList(Stream.concat(
                                plan.query().grain().map(calendar::getUnitName).stream(),
                                plan.groupColumns().stream()
                                        .map(column -> column.dimension().label()))
                        .toList()))
                .filter(keys -> !keys.isEmpty());
    }

    private String describeLimit() {
        MetricQueryPlan limitedPlan = plan.ranking().orElse(plan);
        if (limitedPlan.limit().isEmpty()) {
            return "";
        }
        PlannedSortKey key = limitedPlan.sortKeys().getFirst();
        String order = limitedPlan.getKeyLabels().contains(key.column())
                ? (key.descending() ? " last by " : " first by ")
                : (key.descending() ? " with the highest " : " with the lowest ");
        return ", limited to the " + limitedPlan.limit().getAsInt() + order
                + TextFormatter.toMidSentenceCase(key.column().label())
                + (plan.ranking().isPresent() ? " over the whole period" : "");
    }

    private static String describeFilter(PlannedFilter filter) {
        return filter.dimension().label()
                + (filter.negated() ? " is not " : " is ")
                + filter.values().stream().map(TextFormatter::quoteText).collect(Collectors.joining(" or "));
    }

    private static String describeFilterBriefly(PlannedFilter filter) {
        TypeFamily family = filter.dimension().dimension().getTypeFamily();
        return (filter.negated() ? "excluding " : "")
                + (family == TypeFamily.TEXT || family == TypeFamily.ENUM
                        ? ""
                        : filter.dimension().label() + " ")
                + TextFormatter.formatList(
                        filter.values().stream()
                                .map(value -> TextTruncator.truncateToSingleLine(value, 40))
                                .toList(),
                        3);
    }
}
