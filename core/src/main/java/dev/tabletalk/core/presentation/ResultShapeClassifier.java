package dev.tabletalk.core.presentation;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.presentation.ResultMetadata.ResultCompleteness;
import dev.tabletalk.core.presentation.ResultShape.EmptyResultShape;
import dev.tabletalk.core.presentation.ResultShape.LabeledResultRow;
import dev.tabletalk.core.presentation.ResultShape.ListingResultShape;
import dev.tabletalk.core.presentation.ResultShape.RankingResultShape;
import dev.tabletalk.core.presentation.ResultShape.SingleRowResultShape;
import dev.tabletalk.core.presentation.ResultShape.TrendResultShape;
import dev.tabletalk.core.presentation.ResultShape.TrendSeries;
import dev.tabletalk.core.sql.analyzer.OutputColumn.OutputColumnRole;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Determines the [ResultShape] of a result. A result that is not clearly a trend or a ranking is a listing.
final class ResultShapeClassifier {
    /// A result with more columns than this is treated as a list of records with no primary measure, unless it is
    /// sorted by a measure.
    private static final int MAX_SUMMARY_FIELDS = 7;

    private static final Pattern TOTAL_LABEL = Pattern.compile("(?i)(?:grand |sub)?totals?|overall|all|all \\p{L}+s");

    private final List<ResultField> fields;
    private final ResultMetadata metadata;
    private final ResultPeriodCoverage coverage;
    private final int rowCount;
    private final boolean truncated;
    private final boolean complete;
    private final Optional<MeasureField> sortMeasure;
    private final List<MeasureField> measures;
    private final List<ResultField> dimensions;
    private final List<Integer> rows;
    private final List<RowLabelFormatter> nameFormatters;

    ResultShapeClassifier(
            List<ResultField> fields, ResultTable result, ResultMetadata metadata, ResultPeriodCoverage coverage) {
        this.fields = fields;
        this.metadata = metadata;
        this.coverage = coverage;
        this.rowCount = result.rows().size();
        this.truncated = result.truncated();
        this.complete = !truncated && metadata.completeness() == ResultCompleteness.ALL;
        this.sortMeasure = metadata.order()
                .map(order -> fields.get(order.columnIndex()))
                .filter(MeasureField.class::isInstance)
                .map(MeasureField.class::cast);
        this.measures = ResultField.filterFieldsByType(MeasureField.class, fields).stream()
                .sorted(Comparator.<MeasureField, Boolean>comparing(
                                measure -> !sortMeasure.equals(Optional.of(measure)))
                        .thenComparing(measure -> measure.countDistinctValues() == 1))
                .toList();
        this.dimensions = mergePeriodFields(fields.stream()
                .filter(field -> !(field instanceof MeasureField) && (rowCount == 1 || field.countDistinctValues() > 1))
                .toList());
        this.rows = IntStream.range(0, rowCount)
                .filter(row -> !isTotalRow(row))
                .boxed()
                .toList();
        this.nameFormatters = RowLabelFormatter.createCandidateFormatters(
                dimensions, dimensions.stream().filter(this::isPeriodField).toList(), coverage);
    }

    ResultShape classifyShape() {
        if (rowCount == 0) {
            return new EmptyResultShape(fields);
        }
        if (rowCount == 1) {
            boolean isTopRowQuery = !complete && containsExtremeValue() && fields.size() <= 3;
            return detectRanking().filter(_ -> isTopRowQuery).orElseGet(() -> new SingleRowResultShape(fields));
        }
        return detectTrend().or(this::detectRanking).orElseGet(this::buildListing);
    }

    private Optional<ResultShape> detectTrend() {
        List<TimeField> timeFields = ResultField.filterFieldsByType(TimeField.class, dimensions);
        List<CategoryField> categoryFields = ResultField.filterFieldsByType(CategoryField.class, dimensions);
        boolean rankedByMeasure = sortMeasure.isPresent() && (!complete || categoryFields.isEmpty());
        if (timeFields.isEmpty() || categoryFields.size() > 1 || rankedByMeasure || !hasPrimaryMeasure()) {
            return Optional.empty();
        }
        TimeField timeField = timeFields.getFirst();
        Optional<CategoryField> seriesField = categoryFields.stream().findFirst();
        List<Integer> datedRows = rows.stream().filter(timeField::hasTime).toList();
        List<ResultField> keys = Stream.<ResultField>concat(Stream.of(timeField), seriesField.stream())
                .toList();
        List<LocalDateTime> periods =
                datedRows.stream().map(timeField::getTime).distinct().sorted().toList();
        // One category value per period, as in "the best product of each month", does not form a series.
        boolean categoriesRepeat = seriesField.isEmpty()
                || (datedRows.size() > periods.size()
                        && !ResultField.isUniqueKey(List.of(seriesField.get()), datedRows));
        if (periods.size() < 2 || !ResultField.isUniqueKey(keys, datedRows) || !categoriesRepeat) {
            return Optional.empty();
        }
        List<TrendSeries> allSeries = buildAllSeries(timeField, seriesField, datedRows);
        List<LocalDateTime> completePeriods = coverage.filterCompletePeriods(timeField.grain(), periods);
        return allSeries.isEmpty()
                ? Optional.empty()
                : Optional.of(new TrendResultShape(
                        timeField, seriesField, allSeries, periods, completePeriods, coverage, complete));
    }

    private List<TrendSeries> buildAllSeries(
            TimeField timeField, Optional<CategoryField> seriesField, List<Integer> datedRows) {
        Stream<TrendSeries> allSeries = seriesField.isEmpty()
                ? measures.stream()
                        .filter(MeasureField::hasComparableValues)
                        .map(measure -> buildSeries(measure.label(), measure, timeField, datedRows))
                : datedRows.stream()
                        .collect(Collectors.groupingBy(
                                row -> Optional.ofNullable(
                                        seriesField.get().rawValues().get(row)),
                                LinkedHashMap::new,
                                Collectors.toList()))
                        .values()
                        .stream()
                        .map(seriesRows -> buildSeries(
                                seriesField.get().formatRowName(seriesRows.getFirst()),
                                measures.getFirst(),
                                timeField,
                                seriesRows));
        return allSeries.filter(series -> !series.rowByPeriod().isEmpty()).toList();
    }

    private static TrendSeries buildSeries(
            String name, MeasureField measure, TimeField timeField, List<Integer> seriesRows) {
        NavigableMap<LocalDateTime, Integer> rowByPeriod = new TreeMap<>();
        seriesRows.stream()
                .filter(measure::hasFiniteValue)
                .forEach(row -> rowByPeriod.put(timeField.getTime(row), row));
        return new TrendSeries(name, measure, rowByPeriod);
    }

    private Optional<ResultShape> detectRanking() {
        boolean isDatedRecordList = sortMeasure.isEmpty()
                && ResultField.filterFieldsByType(TimeField.class, dimensions).stream()
                        .anyMatch(timeField -> !complete || (!isPeriodField(timeField) && isSortedByField(timeField)));
        if (!hasPrimaryMeasure() || isDatedRecordList || rows.stream().noneMatch(measures.getFirst()::hasFiniteValue)) {
            return Optional.empty();
        }
        boolean lowestFirst =
                sortMeasure.isPresent() && !metadata.order().orElseThrow().descending();
        return nameFormatters.stream()
                .filter(formatter -> formatter.hasUniqueKeys(rows))
                .findFirst()
                .map(formatter -> new RankingResultShape(
                        rows.stream()
                                .map(row -> new LabeledResultRow(formatter.formatRowName(row), row))
                                .toList(),
                        formatter,
                        measures,
                        lowestFirst,
                        containsExtremeValue(),
                        complete,
                        metadata.order().isPresent()));
    }

    private boolean isSortedByField(ResultField field) {
        return metadata.order()
                .filter(order -> fields.get(order.columnIndex()).equals(field))
                .isPresent();
    }

    private boolean containsExtremeValue() {
        return complete || (sortMeasure.isPresent() && metadata.completeness() != ResultCompleteness.SUBSET);
    }

    private boolean hasPrimaryMeasure() {
        return !measures.isEmpty()
                && measures.getFirst().hasComparableValues()
                && (sortMeasure.isPresent() || fields.size() <= MAX_SUMMARY_FIELDS);
    }

    private ResultShape buildListing() {
        Optional<RowLabelFormatter> selectedFormatter = nameFormatters.stream()
                .findFirst()
                .filter(formatter -> formatter.keys().size() == 1 || formatter.isFullName())
                .or(() ->
                        dimensions.stream().findFirst().map(first -> new RowLabelFormatter(List.of(first), coverage)));
        List<String> rowNames = selectedFormatter.stream()
                .flatMap(formatter -> IntStream.range(0, rowCount).mapToObj(formatter::formatRowName))
                .toList();
        return new ListingResultShape(
                rowCount,
                rowNames,
                fields,
                hasPrimaryMeasure() && rows.size() == rowCount ? measures : List.of(),
                complete,
                truncated);
    }

    /// Returns whether `row` is a total or a subtotal, which would otherwise always rank highest. Only a literal
    /// in the query can label a total, so a stored name such as the team "All Stars" never does.
    private boolean isTotalRow(int row) {
        return rowCount > 2
                && IntStream.range(0, fields.size())
                        .filter(column -> !(fields.get(column) instanceof MeasureField))
                        .anyMatch(column -> {
                            String text = fields.get(column).rawValues().get(row);
                            return text == null
                                    ? metadata.hasSubtotals()
                                    : metadata.getOutputColumn(column)
                                                    .lineage()
                                                    .constants()
                                                    .contains(text)
                                            && TOTAL_LABEL.matcher(text).matches();
                        });
    }

    /// Returns whether `field` is a time field that rows are grouped or keyed by, rather than an attribute of each
    /// row.
    private boolean isPeriodField(ResultField field) {
        int column = fields.indexOf(field);
        return field instanceof TimeField timeField
                && (column < 0
                        || timeField.grain().isLongerThan(TimeGrain.DAY)
                        || metadata.getOutputColumn(column).role() == OutputColumnRole.GROUP_KEY);
    }

    /// Merges a year field and a month or quarter number in `varyingFields` into one time field, even if every row
    /// has the same year.
    private List<ResultField> mergePeriodFields(List<ResultField> varyingFields) {
        for (TimeField yearField : ResultField.filterFieldsByType(TimeField.class, fields)) {
            for (CategoryField subperiodField : ResultField.filterFieldsByType(CategoryField.class, varyingFields)) {
                Optional<TimeField> mergedField = yearField.mergeSubperiodField(subperiodField);
                if (mergedField.isPresent()) {
                    return Stream.concat(
                                    mergedField.stream(),
                                    varyingFields.stream()
                                            .filter(field -> !field.equals(yearField) && !field.equals(subperiodField)))
                            .toList();
                }
            }
        }
        return varyingFields;
    }
}
