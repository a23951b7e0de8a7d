package dev.tabletalk.core.semantic.matcher;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension.DimensionSource;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds the stored values of dimensions in a question. Values come from the profile and from a bounded
/// query whose result is cached per asker, because row filters may differ. They never leave the
/// process.
final class StoredValueIndex {
    private static final int MAX_SCANNED_ROWS = 200_000;
    private static final int MAX_VALUES_PER_SOURCE = 5_000;
    private static final int MAX_CACHED_VALUES = 200_000;
    private static final int MAX_VALUE_TOKENS = 8;
    private static final Duration CACHE_DURATION = Duration.ofMinutes(10);
    private static final Map<String, String> ABBREVIATIONS = Map.of(
            "us", "united state",
            "u s", "united state",
            "usa", "united state",
            "uk", "united kingdom",
            "uae", "united arab emirate",
            "apac", "asia pacific",
            "latam", "latin america");

    private record ValueCacheKey(DimensionDefinition definition, Asker asker) {}

    private final MetricCatalog catalog;
    private final Cache<ValueCacheKey, Map<String, List<StoredDimensionValue>>> cache = Caffeine.newBuilder()
            .maximumWeight(MAX_CACHED_VALUES)
            .weigher((ValueCacheKey _, Map<String, List<StoredDimensionValue>> values) -> values.size() + 1)
            .expireAfterWrite(CACHE_DURATION)
            .build();

    StoredValueIndex(MetricCatalog catalog) {
        this.catalog = catalog;
    }

    /// Replaces each longest run of `tokens` that is a value of a dimension of `metrics` with a
    /// `VALUE`.
    List<QuestionToken> tagValues(List<QuestionToken> tokens, List<ResolvedMetric> metrics, QueryRunner runner) {
        if (tokens.stream().noneMatch(QuestionToken::mayBeValue)) {
            return tokens;
        }
        List<Map<String, List<StoredDimensionValue>>> indexes = loadIndexes(metrics, runner);
        List<QuestionToken> tagged = new ArrayList<>(tokens);
        for (int start = 0; start < tagged.size(); start++) {
            for (int end = Math.min(tagged.size(), start + MAX_VALUE_TOKENS); end > start; end--) {
                List<QuestionToken> run = tagged.subList(start, end);
                String text = QuestionToken.joinTexts(run);
                List<StoredDimensionValue> values =
                        run.stream().anyMatch(QuestionToken::mayBeValue) ? findValues(indexes, text) : List.of();
                if (!values.isEmpty()) {
                    // "Annual subscriptions" may ask for a plan of that name, or for a series.
                    UnmatchedQuestionException.declineIf(
                            run.size() == 1 && run.getFirst().hasType(QuestionTokenType.NOW, QuestionTokenType.GRAIN),
                            "a keyword that is also a stored value");
                    run.clear();
                    tagged.add(start, QuestionToken.ofValue(text, values));
                    break;
                }
            }
        }
        return tagged;
    }

    /// Returns whether the rows of `table` take `dimension` from `source`.
    static boolean isSourceOf(
            MetricCatalog catalog, TableName table, ResolvedDimension dimension, DimensionSource source) {
        return catalog.findRoutes(table, dimension).stream()
                .anyMatch(route -> route.sql().equals(source.sql()));
    }

    private static List<StoredDimensionValue> findValues(
            List<Map<String, List<StoredDimensionValue>>> indexes, String text) {
        String key = PhraseNormalizer.toSingular(text);
        List<StoredDimensionValue> values = Stream.concat(Stream.of(key), Stream.ofNullable(ABBREVIATIONS.get(text)))
                .flatMap(candidate ->
                        indexes.stream().flatMap(index -> index.getOrDefault(candidate, List.of()).stream()))
                .toList();
        List<StoredDimensionValue> exactValues = values.stream()
                .filter(value -> PhraseNormalizer.normalizePhrase(value.value()).equals(text))
                .toList();
        return exactValues.isEmpty() ? values : exactValues;
    }

    private List<Map<String, List<StoredDimensionValue>>> loadIndexes(
            List<ResolvedMetric> metrics, QueryRunner runner) {
        List<TableName> tables = metrics.stream()
                .flatMap(metric -> metric.getTables().stream())
                .distinct()
                .toList();
        var probeRunner = new ProbeQueryRunner(runner);
        List<Map<String, List<StoredDimensionValue>>> indexes = new ArrayList<>();
        for (ResolvedDimension dimension : catalog.getDimensions()) {
            for (DimensionSource source : dimension.sources()) {
                if (hasTextValues(source)
                        && tables.stream().anyMatch(table -> isSourceOf(catalog, table, dimension, source))) {
                    indexes.add(cache.get(
                            new ValueCacheKey(
                                    source.definition(), runner.getContext().asker()),
                            _ -> indexValues(dimension, source, listValues(source, probeRunner))));
                }
            }
        }
        return indexes;
    }

    /// Excludes an expression that reads other tables, which the look-up does not join.
    private static boolean hasTextValues(DimensionSource source) {
        TypeFamily family = source.sql().family();
        return (family == TypeFamily.TEXT || family == TypeFamily.ENUM || family == TypeFamily.OTHER)
                && source.sql().columns().stream()
                        .allMatch(column -> column.path().keys().isEmpty());
    }

    /// The profile has all labels of an enum, but only the repeated values of a text column.
    private static List<String> listValues(DimensionSource source, ProbeQueryRunner probeRunner) {
        List<String> profiled = new ResolvedDimension(List.of(source)).getStoredValues();
        return source.sql().family() == TypeFamily.ENUM && !profiled.isEmpty()
                ? profiled
                : Stream.concat(profiled.stream(), fetchValues(source, probeRunner).stream())
                        .distinct()
                        .toList();
    }

    /// Returns no values if the query fails. The failure is cached too, so that it delays one question
    /// only.
    private static List<String> fetchValues(DimensionSource source, ProbeQueryRunner probeRunner) {
        String sql =
                "SELECT DISTINCT stored FROM (SELECT (%s)::text AS stored FROM %s AS source_rows LIMIT %d) AS first_rows LIMIT %d"
                        .formatted(
                                source.sql()
                                        .formatSql(column -> "source_rows."
                                                + SqlQuoter.quoteIdentifier(
                                                        column.column().name())),
                                SqlQuoter.quoteTableName(source.table()),
                                MAX_SCANNED_ROWS,
                                MAX_VALUES_PER_SOURCE);
        return probeRunner.runProbe(sql, MAX_VALUES_PER_SOURCE).stream()
                .flatMap(result -> result.rows().stream())
                .flatMap(row -> Stream.ofNullable(row.getFirst()))
                .filter(value -> !ResultTable.isMaskedCell(value))
                .sorted()
                .toList();
    }

    private static Map<String, List<StoredDimensionValue>> indexValues(
            ResolvedDimension dimension, DimensionSource source, List<String> values) {
        return values.stream()
                .filter(value -> value.codePoints().anyMatch(Character::isLetter))
                .map(value -> new StoredDimensionValue(dimension, source, value))
                .collect(Collectors.groupingBy(
                        value -> PhraseNormalizer.toSingular(PhraseNormalizer.normalizePhrase(value.value()))));
    }
}
