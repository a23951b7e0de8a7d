package dev.tabletalk.core.semantic.matcher;

import dev.tabletalk.core.schema.ColumnValueProfile.ValueRangeProfile;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.catalog.SqlFragment;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// Writes questions that a [MetricQuestionMatcher] matches. They contain no stored values.
public final class MetricQuestionSuggester {
    private static final int MAX_BREAKDOWNS = 2;

    private final MetricQuestionMatcher matcher;
    private final MetricCatalog catalog;

    public MetricQuestionSuggester(MetricQuestionMatcher matcher) {
        this.matcher = matcher;
        this.catalog = matcher.getCatalog();
    }

    /// Returns at most four follow-ups to `context.previous()`: breakdowns, another grain and a
    /// comparison.
    public List<String> suggestFollowUps(MetricMatchContext context) {
        MetricQuery query = context.previous().orElse(null);
        if (query == null) {
            return List.of();
        }
        // A second key is added to the first. Beyond two keys, a chart is unreadable.
        boolean hasRoom = query.groupBy().size() + (query.grain().isPresent() ? 1 : 0) < 2;
        Stream<String> breakdowns = catalog.getDimensions().stream()
                .filter(dimension -> query.groupBy().stream()
                        .noneMatch(name -> catalog.findDimension(name).equals(Optional.of(dimension))))
                .map(dimension -> (hasRoom ? "Split by " : "By ") + formatName(dimension.getName()));
        Stream<String> grains = selectGrains(query, context.calendar()).stream()
                .filter(unit -> query.grain().map(grain -> grain != unit).orElse(hasRoom))
                .map(unit -> "By " + context.calendar().getUnitName(unit));
        Stream<String> comparisons = query.comparison().isPresent()
                ? Stream.empty()
                : Stream.of(
                        query.grain().isPresent()
                                ? "Compare with the year before"
                                : "Compare with the previous period");
        String rankingChange = query.limit().orElse(0) == 10 ? "Top 20" : "Top 10";
        return Stream.of(
                        selectMatching(breakdowns, context, MAX_BREAKDOWNS),
                        selectMatching(grains, context, 1),
                        selectMatching(
                                query.limit().isPresent() ? Stream.of(rankingChange) : Stream.empty(), context, 1),
                        selectMatching(comparisons, context, 1))
                .flatMap(List::stream)
                .toList();
    }

    /// Returns at most `limit` example questions, one per metric in the catalog's order, of varying
    /// form.
    public List<String> suggestQuestions(MetricMatchContext context, int limit) {
        var standalone = new MetricMatchContext(context.calendar(), context.knowledge(), Optional.empty());
        List<String> questions = new ArrayList<>();
        for (ResolvedMetric metric : catalog.getMetrics()) {
            if (questions.size() >= limit) {
                break;
            }
            List<String> candidates = new ArrayList<>(listExamples(metric, questions.size()));
            Collections.rotate(candidates, -questions.size());
            questions.addAll(selectMatching(candidates.stream(), standalone, 1));
        }
        return List.copyOf(questions);
    }

    private List<String> listExamples(ResolvedMetric metric, int exampleIndex) {
        String name = formatName(metric.getName());
        String title = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
        List<ResolvedDimension> dimensions = catalog.getReachableDimensions(metric);
        if (MetricTraits.isYearly(metric)) {
            if (dimensions.isEmpty()) {
                return List.of(title + " by year");
            }
            // A ranking needs a year, and a yearly data set may end long before last year.
            String dimensionName = formatName(dimensions.getFirst().getName());
            String baseName = name.startsWith(dimensionName + " ") ? name.substring(dimensionName.length() + 1) : name;
            return findLatestYear(metric).stream()
                    .map(year -> "Which %s had the highest %s in %s?".formatted(dimensionName, baseName, year))
                    .toList();
        }
        if (dimensions.isEmpty()) {
            return List.of(title + (metric.hasTime() ? " by month" : ""));
        }
        String byDimension = title + " by "
                + formatName(dimensions
                        .get(exampleIndex % Math.min(3, dimensions.size()))
                        .getName());
        return List.of(
                byDimension + " last quarter",
                title + " by month",
                byDimension,
                title + " last month vs the month before");
    }

    private static Optional<String> findLatestYear(ResolvedMetric metric) {
        return metric.expression()
                .streamTerms()
                .findFirst()
                .flatMap(term -> term.rows().time())
                .flatMap(SqlFragment::findPlainColumn)
                .map(column -> column.values() instanceof ValueRangeProfile range ? range.maximum() : null);
    }

    /// Returns the grains that give a readable number of rows for the period of `query`, best first.
    private static List<PeriodUnit> selectGrains(MetricQuery query, PeriodCalendar calendar) {
        long dayCount = query.period()
                .map(calendar::resolveBounds)
                .flatMap(bounds -> bounds.from()
                        .map(from ->
                                ChronoUnit.DAYS.between(from, bounds.until().orElse(calendar.now()))))
                .orElse(Long.MAX_VALUE);
        if (dayCount <= 31) {
            return dayCount <= 1
                    ? List.of(PeriodUnit.HOUR)
                    : dayCount <= 7 ? List.of(PeriodUnit.DAY) : List.of(PeriodUnit.DAY, PeriodUnit.WEEK);
        }
        return dayCount <= 92
                ? List.of(PeriodUnit.MONTH, PeriodUnit.WEEK)
                : dayCount <= 366
                        ? List.of(PeriodUnit.MONTH, calendar.getQuarterUnit())
                        : List.of(PeriodUnit.MONTH, calendar.getQuarterUnit(), PeriodUnit.YEAR);
    }

    private List<String> selectMatching(Stream<String> questions, MetricMatchContext context, int limit) {
        return questions
                .filter(question ->
                        matcher.matchText(question, context, Optional.empty()).isPresent())
                .limit(limit)
                .toList();
    }

    private static String formatName(String name) {
        return name.replace('_', ' ').strip();
    }
}
