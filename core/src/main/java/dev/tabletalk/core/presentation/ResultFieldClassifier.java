package dev.tabletalk.core.presentation;

import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.OutputColumn;
import dev.tabletalk.core.sql.analyzer.OutputColumn.OutputColumnRole;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.IdentifierSplitter;
import dev.tabletalk.core.text.MeasurementUnit;
import dev.tabletalk.core.text.TimeGrain;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Classifies each result column as a [ResultField], from its type, its name and the expression that computes it.
final class ResultFieldClassifier {
    /// Last words of a column name that mark an integer as an identifier or an ordinal.
    private static final Set<String> CODE_WORDS = Set.of(
            "id",
            "code",
            "key",
            "no",
            "nr",
            "number",
            "zip",
            "zipcode",
            "postcode",
            "phone",
            "sku",
            "rank",
            "ranking",
            "position",
            "version",
            "year",
            "yr",
            "decade",
            "quarter",
            "month",
            "week",
            "weekday",
            "day",
            "dow",
            "isodow",
            "hour");

    /// Words that mark such a column as a measure after all, as in `orders_per_day` and `total_number`.
    private static final Set<String> MEASURE_WORDS =
            Set.of("per", "total", "count", "sum", "avg", "average", "last", "this", "previous");

    private static final Set<String> YEAR_WORDS =
            Set.of("year", "yr", "founded", "born", "año", "ano", "année", "jahr", "год", "年", "年份");
    private static final Set<String> PERCENT_WORDS = Set.of("pct", "percent", "percentage");
    private static final Set<String> RATE_WORDS =
            Set.of("rate", "ratio", "share", "fraction", "proportion", "temperature", "latitude", "longitude");

    private static final Pattern MINOR_UNIT_SUFFIX =
            Pattern.compile("(?i),? \\(?(in )?(cents|pence|minor( units)?)\\)?$");
    private static final Pattern UNSIGNED_INTEGER = Pattern.compile("\\d+");
    private static final Pattern WEEKDAY = Pattern.compile("[0-7]");
    private static final Pattern YEAR = Pattern.compile("1[5-9]\\d\\d|2[01]\\d\\d");

    private final ResultTable result;
    private final ResultMetadata metadata;
    private final ColumnLabelResolver labelResolver;
    private final ZoneId zone;

    ResultFieldClassifier(ResultTable result, ResultMetadata metadata, ColumnLabelResolver labelResolver, ZoneId zone) {
        this.result = result;
        this.metadata = metadata;
        this.labelResolver = labelResolver;
        this.zone = zone;
    }

    List<ResultField> classifyFields() {
        return IntStream.range(0, result.columns().size())
                .mapToObj(this::classifyField)
                .toList();
    }

    private ResultField classifyField(int index) {
        ResultColumn column = result.columns().get(index);
        OutputColumn output = metadata.getOutputColumn(index);
        TypeFamily family = column.type().family();
        List<String> words = IdentifierSplitter.splitIdentifier(column.name());
        List<@Nullable String> rawValues = new ArrayList<>();
        result.rows().forEach(row -> rawValues.add(row.get(index)));
        String label = labelResolver.resolveLabel(column.name(), metadata.findDescription(index));
        DisplayLanguage language = labelResolver.getLanguage();
        Optional<TimeGrain> grain = output.grain()
                .or(() -> inferGrainFromName(words))
                .or(() -> inferGrainFromName(IdentifierSplitter.splitIdentifier(output.sourceColumnName())));

        if (output.weekday() && ResultField.matchesAllValues(rawValues, WEEKDAY)) {
            rawValues.replaceAll(number ->
                    number == null ? null : language.formatWeekday(DayOfWeek.SUNDAY.plus(Integer.parseInt(number))));
            return new CategoryField(label, rawValues, TypeFamily.TEXT, language);
        }
        if (family.isDateOrTimestamp()) {
            return TimeField.fromDateColumn(label, rawValues, grain, zone, language);
        }
        boolean noValueTruncated =
                rawValues.stream().noneMatch(text -> text != null && text.endsWith(ResultTable.TRUNCATION_MARKER));
        if (noValueTruncated
                && (family.isNumber() || family == TypeFamily.INTERVAL)
                && !isCodeColumn(words, output, family, rawValues)
                && !isCodeColumn(
                        IdentifierSplitter.splitIdentifier(output.sourceColumnName()), output, family, rawValues)) {
            return metadata.minorUnitColumns().contains(index)
                    ? createMinorUnitField(label, column, output, rawValues)
                    : createMeasureField(label, column, output, rawValues);
        }
        return TimeField.fromTextColumn(label, rawValues, grain, zone, language)
                .map(ResultField.class::cast)
                .orElseGet(() -> new CategoryField(label, rawValues, family, language));
    }

    private static Optional<TimeGrain> inferGrainFromName(List<String> words) {
        // A "week ending" date is the end of its period, not the start.
        if (words.contains("end") || words.contains("ending")) {
            return Optional.empty();
        }
        if (words.stream().anyMatch(YEAR_WORDS::contains) && !words.contains("month") && !words.contains("quarter")) {
            return Optional.of(TimeGrain.YEAR);
        }
        return words.reversed().stream()
                .flatMap(word -> TimeGrain.findByName(word).stream())
                .findFirst();
    }

    private static boolean isCodeColumn(
            List<String> words, OutputColumn output, TypeFamily family, List<@Nullable String> rawValues) {
        boolean allIntegers = ResultField.matchesAllValues(rawValues, UNSIGNED_INTEGER);
        if (!allIntegers || family == TypeFamily.MONEY || output.role() == OutputColumnRole.COUNT || words.isEmpty()) {
            return false;
        }
        // A query may group by a population or a price only to select it, so only group keys of at most four digits
        // count as codes.
        boolean isSmallGroupKey = output.role() == OutputColumnRole.GROUP_KEY
                && rawValues.stream().allMatch(text -> text == null || text.length() <= 4);
        if (output.grain().isPresent() || output.role() == OutputColumnRole.IDENTIFIER || isSmallGroupKey) {
            return true;
        }
        boolean allYears = ResultField.matchesAllValues(rawValues, YEAR);
        boolean hasMeasureName = words.stream().anyMatch(MEASURE_WORDS::contains);
        if (allYears
                && words.stream().anyMatch(YEAR_WORDS::contains)
                && (!hasMeasureName || words.equals(List.of("last", "year")))) {
            return true;
        }
        return CODE_WORDS.contains(words.getLast())
                && !hasMeasureName
                && (output.role() != OutputColumnRole.AGGREGATE
                        || words.getLast().equals("id"));
    }

    /// Converts a column of minor units, such as cents, to the currency that the model gave as its unit.
    private MeasureField createMinorUnitField(
            String label, ResultColumn column, OutputColumn output, List<@Nullable String> rawValues) {
        OptionalInt digits = labelResolver.resolveUnit(column.name()).findMinorUnitDigits();
        if (digits.isEmpty()) {
            return createMeasureField(label, column, output, rawValues);
        }
        List<@Nullable String> majorValues = new ArrayList<>();
        for (String text : rawValues) {
            Optional<BigDecimal> value =
                    MeasureField.parseValue(text, column.type().family());
            majorValues.add(
                    value.isPresent()
                            ? value.get().movePointLeft(digits.getAsInt()).toPlainString()
                            : text);
        }
        String majorLabel = MINOR_UNIT_SUFFIX.matcher(label).replaceFirst("");
        return createMeasureField(
                majorLabel,
                new ResultColumn(column.name(), new ColumnType("numeric", TypeFamily.DECIMAL)),
                output,
                majorValues);
    }

    private MeasureField createMeasureField(
            String label, ResultColumn column, OutputColumn output, List<@Nullable String> rawValues) {
        List<String> words = IdentifierSplitter.splitIdentifier(column.name());
        MeasurementUnit unit = resolveUnit(column, output, rawValues);
        boolean isRate = unit.isPercent()
                || labelResolver.resolveUnit(column.name()).isPercent()
                || (!unit.isCurrency()
                        && words.stream().anyMatch(word -> RATE_WORDS.contains(word) || PERCENT_WORDS.contains(word)));
        String quantityKey =
                output.quantityKey().isEmpty() ? column.name().replaceAll("\\d", "") : output.quantityKey();
        return new MeasureField(
                label, rawValues, column.type().family(), unit, isRate, quantityKey, labelResolver.getLanguage());
    }

    /// Returns the unit that the model gave, unless the query or the values contradict it. An uncertain unit is
    /// dropped, because a wrong unit misleads.
    private MeasurementUnit resolveUnit(ResultColumn column, OutputColumn output, List<@Nullable String> rawValues) {
        TypeFamily family = column.type().family();
        if (family == TypeFamily.INTERVAL) {
            return MeasurementUnit.NONE;
        }
        MeasurementUnit unit = labelResolver.resolveUnit(column.name());
        if (!unit.isKnown()
                && IdentifierSplitter.splitIdentifier(column.name()).stream().anyMatch(PERCENT_WORDS::contains)) {
            unit = MeasurementUnit.PERCENT;
        }
        if (!unit.isKnown() && family == TypeFamily.MONEY) {
            unit = rawValues.stream()
                    .flatMap(Stream::ofNullable)
                    .findFirst()
                    .map(text -> MeasurementUnit.of(text.replaceAll("[\\d\\p{Z}.,()-]", "")))
                    .orElse(unit);
        }
        boolean mayBeFraction = unit.isPercent()
                && !output.inPercent()
                && (output.lineage().hasDivision()
                        || rawValues.stream()
                                .flatMap(text -> MeasureField.parseValue(text, family).stream())
                                .allMatch(value -> value.abs().compareTo(BigDecimal.ONE) <= 0));
        return mayBeFraction || (output.role() == OutputColumnRole.COUNT && unit.isInlineSymbol())
                ? MeasurementUnit.NONE
                : unit;
    }
}
