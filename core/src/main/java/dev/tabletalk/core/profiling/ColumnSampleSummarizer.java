package dev.tabletalk.core.profiling;

import dev.tabletalk.core.profiling.SensitiveContentSqlBuilder.ContentInspectedColumn;
import dev.tabletalk.core.profiling.SensitiveContentSqlBuilder.SensitiveContentCategory;
import dev.tabletalk.core.profiling.SensitiveContentSqlBuilder.SensitiveContentPredicate;
import dev.tabletalk.core.schema.AttributeKeyLocation.JsonDocumentKeyLocation;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.JsonKeyProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.ValueRangeProfile;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Builds the SQL that summarizes each column of the sampled rows, and reads its result.
final class ColumnSampleSummarizer {
    static final int MAX_CATEGORIES = 25;
    private static final int MAX_VALUE_LENGTH = 80;
    private static final int MAX_JSON_KEYS = 25;

    private static final int PAGE_BYTES = 8192;
    private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}_$][\\p{L}\\p{N}_$.-]{0,39}");

    /// A column with its sampling goal and its alias in the sampled rows.
    private record SampledColumn(Column column, ColumnSamplingMode goal, String alias) {}

    private final List<SampledColumn> sampledColumns = new ArrayList<>();

    private final Map<Column, SensitiveContentPredicate> contentTests;

    private final List<KeySamplingSqlBuilder> keySamples = new ArrayList<>();

    ColumnSampleSummarizer(
            Map<Column, ColumnSamplingMode> goals,
            Map<Column, SensitiveContentPredicate> contentTests,
            List<KeyValueColumn> keyedColumns) {
        keyedColumns.forEach(
                column -> keySamples.add(new KeySamplingSqlBuilder(column, "k" + (keySamples.size() + 1))));
        this.contentTests = contentTests;
        goals.forEach((column, goal) ->
                sampledColumns.add(new SampledColumn(column, goal, "c" + (sampledColumns.size() + 1))));
    }

    /// Returns the select list that reads the values to summarize from the table.
    String buildSelectList() {
        return Stream.concat(
                        sampledColumns.stream()
                                .filter(sampledColumn -> sampledColumn.goal() != ColumnSamplingMode.JSON_KEYS
                                        || contentTests.containsKey(sampledColumn.column()))
                                .map(sampledColumn ->
                                        buildInputExpression(sampledColumn) + " AS " + sampledColumn.alias()),
                        keySamples.stream().map(KeySamplingSqlBuilder::buildSelectItems))
                .collect(Collectors.joining(", "));
    }

    /// Returns a query that summarizes `rowsSql`, which must select [#buildSelectList]. The `count(*)` aggregate
    /// guarantees exactly one result row.
    String buildSummarySql(String rowsSql, int pageCount) {
        String summaries = Stream.concat(
                        sampledColumns.stream().map(ColumnSampleSummarizer::buildSummaryExpression),
                        keySamples.stream().map(keySample -> keySample.buildSummaryItem((long) pageCount * PAGE_BYTES)))
                .collect(Collectors.joining(", "));
        return "WITH sampled AS (" + rowsSql + ") SELECT " + summaries + ", " + buildContentClassArray()
                + " AS sensitive, count(*) FROM sampled";
    }

    TableSample readSample(ResultSet row) throws SQLException {
        Map<String, ColumnValueProfile> values = new HashMap<>();
        Map<String, SensitiveContentCategory> classesByColumn = new HashMap<>();
        Iterator<String> contentClasses =
                CatalogReader.readStringArray(row, "sensitive").iterator();
        for (int i = 0; i < sampledColumns.size(); i++) {
            String column = sampledColumns.get(i).column().name();
            var summary = (String[]) row.getArray(i + 1).getArray();
            if (contentTests.containsKey(sampledColumns.get(i).column())) {
                classesByColumn.put(column, SensitiveContentCategory.valueOf(contentClasses.next()));
            }
            parseStoredValues(sampledColumns.get(i).goal(), summary)
                    .ifPresent(storedValues -> values.put(column, storedValues));
        }
        Map<KeyValueColumn, List<SampledKey>> keysByColumn = new HashMap<>();
        for (KeySamplingSqlBuilder keySample : keySamples) {
            List<SampledKey> keys = keySample.readKeys(row);
            keysByColumn.put(keySample.column(), keys);
            if (keySample.column().location() instanceof JsonDocumentKeyLocation && !keys.isEmpty()) {
                values.put(keySample.column().name(), selectCommonKeys(keys));
            }
        }
        return new TableSample(values, classesByColumn, keysByColumn);
    }

    private static String buildInputExpression(SampledColumn sampledColumn) {
        String name = SqlQuoter.quoteIdentifier(sampledColumn.column().name());
        String text = name + (ColumnSamplingMode.isTextArrayColumn(sampledColumn.column()) ? "[1]" : "") + "::text";
        return sampledColumn.goal().readsText()
                ? "substr(" + text + ", 1, " + (MAX_VALUE_LENGTH + 1) + ") COLLATE \"C\""
                : name;
    }

    private static String buildSummaryExpression(SampledColumn sampledColumn) {
        return switch (sampledColumn.goal()) {
            case RANGE ->
                buildRangeExpression(
                        sampledColumn.alias(), sampledColumn.column().type().family());
            case SENSITIVITY, JSON_KEYS -> "'{}'::text[]";
            case CATEGORIES -> buildRepeatedValuesExpression(sampledColumn.alias());
        };
    }

    /// Returns an array expression with the [SensitiveContentCategory] of each column in `contentTests`.
    private String buildContentClassArray() {
        List<ContentInspectedColumn> testedColumns = new ArrayList<>();
        for (SampledColumn sampledColumn : sampledColumns) {
            SensitiveContentPredicate test = contentTests.get(sampledColumn.column());
            if (test != null) {
                testedColumns.add(new ContentInspectedColumn(sampledColumn.alias() + "::text COLLATE \"C\"", test));
            }
        }
        return SensitiveContentSqlBuilder.buildContentClassArray(testedColumns, "sampled");
    }

    /// Returns the minimum and maximum of `column` as an array expression. Timestamps are truncated to dates, so
    /// that the prompt does not change every minute.
    private static String buildRangeExpression(String column, TypeFamily family) {
        String cast =
                (family.isDateOrTimestamp() ? "::date" : family == TypeFamily.MONEY ? "::numeric" : "") + "::text";
        return "ARRAY[min(" + column + ")" + cast + ", max(" + column + ")" + cast + "]";
    }

    /// Returns an array expression with one element per distinct value, up to `MAX_CATEGORIES + 1`. An element is
    /// NULL unless its value occurs more than once.
    private static String buildRepeatedValuesExpression(String column) {
        return """
                ARRAY(SELECT CASE WHEN count(*) > 1 THEN %1$s END FROM sampled WHERE %1$s IS NOT NULL GROUP BY %1$s LIMIT %2$s)""".formatted(column, MAX_CATEGORIES + 1);
    }

    private static Optional<ColumnValueProfile> parseStoredValues(ColumnSamplingMode goal, String[] elements) {
        List<String> nonNullValues =
                Arrays.stream(elements).filter(Objects::nonNull).toList();
        if (goal == ColumnSamplingMode.CATEGORIES && elements.length <= MAX_CATEGORIES) {
            return Optional.of(new CategoricalValueProfile(nonNullValues));
        }
        return goal == ColumnSamplingMode.RANGE && nonNullValues.size() == 2 && areWithinLengthLimit(nonNullValues)
                ? Optional.of(new ValueRangeProfile(nonNullValues.getFirst(), nonNullValues.getLast()))
                : Optional.empty();
    }

    static boolean areWithinLengthLimit(List<String> values) {
        return values.stream().allMatch(value -> value.length() <= MAX_VALUE_LENGTH);
    }

    /// Returns the common top-level keys that look like field names. Other keys can be data, as in a map from
    /// people to scores.
    private static ColumnValueProfile selectCommonKeys(List<SampledKey> keys) {
        List<String> commonKeys = keys.stream()
                .filter(SampledKey::common)
                .map(SampledKey::name)
                .filter(name -> PLAIN_KEY.matcher(name).matches() && !PersonalNameDetector.isPersonalIdentifier(name))
                .distinct()
                .limit(MAX_JSON_KEYS)
                .sorted()
                .toList();
        return commonKeys.isEmpty() ? new UnknownValueProfile() : new JsonKeyProfile(commonKeys);
    }
}
