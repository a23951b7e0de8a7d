package dev.tabletalk.core.presentation;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.presentation.ResultShape.TrendResultShape;
import dev.tabletalk.core.presentation.receipt.QueryDescriptionBuilder;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.ResultCheckReport;
import dev.tabletalk.core.text.TextFormatter;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Builds the finding, receipt, table and chart for a query result.
public final class ResultPresenter {
    /// Caveats that do not trigger a repair but still change the meaning of a value, and so are drawn on the
    /// chart.
    private static final Set<CaveatCode> CHART_WARNING_CODES = Set.of(
            CaveatCode.JOIN_REPEATS_ROWS,
            CaveatCode.MIXED_CURRENCIES,
            CaveatCode.SNAPSHOTS_SUMMED,
            CaveatCode.HISTORY_ROWS_INCLUDED,
            CaveatCode.AVERAGE_OF_AVERAGES,
            CaveatCode.FLAGGED_ROWS_INCLUDED,
            CaveatCode.FLAGGED_ROWS_EXCLUDED,
            CaveatCode.VALUE_NOT_FOUND,
            CaveatCode.DATA_ENDS_EARLY);

    private static final Pattern NUMBER = Pattern.compile("\\d+(?:\\.\\d+)?");

    private ResultPresenter() {}

    public static ResultPresentation presentResult(
            ValidatedQuery query,
            ResultTable result,
            ResultCheckReport checkReport,
            ResultLabels labels,
            ZonedDateTime now) {
        return presentResult(query, result, checkReport, labels, Optional.empty(), now);
    }

    /// Presents a result whose `metricLayout` is present if it is that of a compiled metric query.
    public static ResultPresentation presentResult(
            ValidatedQuery query,
            ResultTable result,
            ResultCheckReport checkReport,
            ResultLabels labels,
            Optional<MetricResultLayout> metricLayout,
            ZonedDateTime now) {
        ResultMetadata metadata = ResultMetadata.of(query, result);
        ColumnLabelResolver labelResolver = new ColumnLabelResolver(
                labels,
                metricLayout.isPresent()
                        ? collectLabelNumbers(labels)
                        : collectKnownNumbers(metadata, checkReport, now));
        List<ResultField> fields =
                new ResultFieldClassifier(result, metadata, labelResolver, now.getZone()).classifyFields();
        ResultPeriodCoverage checkedCoverage = ResultPeriodCoverage.of(checkReport, now);
        ResultPeriodCoverage coverage = metricLayout
                .map(layout -> checkedCoverage.withFilterBoundaries(layout.periodBounds()))
                .orElse(checkedCoverage);
        Function<List<ResultField>, ResultShape> shapeClassifier =
                shapeFields -> new ResultShapeClassifier(shapeFields, result, metadata, coverage).classifyShape();
        Optional<MetricResultFields> metricFields = metricLayout.map(layout -> new MetricResultFields(layout, fields));
        ResultShape shape = shapeClassifier.apply(
                metricFields.map(MetricResultFields::getKeysAndMetrics).orElse(fields));
        ResultShape chartShape = metricFields
                .filter(metrics -> !metrics.layout().derivedColumns().isEmpty())
                .map(metrics -> shapeClassifier.apply(metrics.selectChartFields()))
                .orElse(shape);
        String finding = labelResolver.getLanguage().isEnglish()
                ? metricFields
                        .map(metrics -> new MetricFindingFormatter(metrics).formatFinding(shape))
                        .orElseGet(() -> FindingFormatter.formatFinding(shape))
                : NonEnglishFindingFormatter.formatFinding(shape);
        return new ResultPresentation(
                finding,
                QueryDescriptionBuilder.describeQuery(query, checkReport.dateRanges()),
                DisplayTable.of(fields, result),
                checkReport.hasCaveat(CaveatCode.AGGREGATE_OVER_NOTHING)
                        ? Optional.empty()
                        : new ChartSelector(labelResolver)
                                .selectChart(
                                        chartShape, finding, collectChartWarnings(chartShape, result, checkReport)));
    }

    /// Returns every number in `labels`, which code wrote and so need no check against the query.
    private static Set<String> collectLabelNumbers(ResultLabels labels) {
        return Stream.concat(
                        Stream.of(labels.title()), labels.columns().stream().map(ResultLabels.ColumnLabel::label))
                .flatMap(text -> NUMBER.matcher(text).results())
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }

    /// Returns the numbers that a label may contain: the query's numeric literals, and the years that its date
    /// filters resolve to.
    private static Set<String> collectKnownNumbers(
            ResultMetadata metadata, ResultCheckReport checkReport, ZonedDateTime now) {
        Stream<String> years = checkReport.dateRanges().stream()
                .flatMap(filterDateRange -> Stream.concat(
                        filterDateRange.from().stream(),
                        Stream.of(filterDateRange
                                .until()
                                .orElse(now.toLocalDateTime())
                                .minusNanos(1))))
                .map(dateTime -> String.valueOf(dateTime.getYear()));
        return Stream.concat(metadata.numericLiterals().stream(), years).collect(Collectors.toSet());
    }

    /// Returns the warnings to draw on the chart. A chart is often copied into slides without its message, so it
    /// must include every caveat that affects its values.
    private static List<String> collectChartWarnings(
            ResultShape shape, ResultTable result, ResultCheckReport checkReport) {
        // A trend chart marks its incomplete period itself.
        Predicate<Caveat> isUnmarkedIncompletePeriod =
                caveat -> caveat.code() == CaveatCode.UNFINISHED_PERIOD && !(shape instanceof TrendResultShape);
        Stream<String> caveatWarnings = checkReport.caveats().stream()
                .filter(caveat -> caveat.repair().isPresent()
                        || CHART_WARNING_CODES.contains(caveat.code())
                        || isUnmarkedIncompletePeriod.test(caveat))
                .map(Caveat::message);
        Stream<String> truncationWarning = result.truncated()
                ? Stream.of("Cut off: only the first "
                        + TextFormatter.formatCount(result.rows().size(), "row") + " came back.")
                : Stream.empty();
        return Stream.concat(caveatWarnings, truncationWarning).toList();
    }
}
