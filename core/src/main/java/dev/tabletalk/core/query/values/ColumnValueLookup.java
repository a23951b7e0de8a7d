package dev.tabletalk.core.query.values;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.values.spelling.CandidatePatterns;
import dev.tabletalk.core.query.values.spelling.NormalizedMatchText;
import dev.tabletalk.core.query.values.spelling.TextSimilarityLevel;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/// Probes the database for whether literals exist in a column and for stored values similar to them.
final class ColumnValueLookup {
    private static final int LITERALS_PER_PROBE = 100;
    private static final int MAX_SCANNED_ROWS = 200_000;
    private static final int MAX_FETCHED_VALUES = 500;
    private static final int MAX_VALUE_LENGTH = 300;

    /// A value as stored, and as the query's comparison transforms it.
    record StoredTextValue(String displayValue, String comparisonValue) {}

    /// The stored values most similar to a literal, ordered by edit distance. All have the same `similarity`.
    record NearestValueMatches(TextSimilarityLevel similarity, List<StoredTextValue> values) {
        static final NearestValueMatches NONE = new NearestValueMatches(TextSimilarityLevel.UNRELATED, List.of());
    }

    private final ProbeQueryRunner probeQueryRunner;

    ColumnValueLookup(ProbeQueryRunner probeQueryRunner) {
        this.probeQueryRunner = probeQueryRunner;
    }

    /// Returns whether any row matches, by filter key. Omits a filter whose probe failed or timed out.
    Map<String, Boolean> probeValueExistence(List<TextFilter> filters) {
        Map<String, Boolean> existenceByKey = new HashMap<>();
        for (int start = 0; start < filters.size(); start += LITERALS_PER_PROBE) {
            List<String> keys = filters.stream()
                    .skip(start)
                    .limit(LITERALS_PER_PROBE)
                    .map(TextFilter::getEquivalenceKey)
                    .toList();
            String probe = keys.stream()
                    .map(key -> "EXISTS (SELECT 1 FROM " + key + ")")
                    .collect(Collectors.joining(", ", "SELECT ", ""));
            probeQueryRunner.runProbe(probe, 1).ifPresent(result -> {
                for (int column = 0; column < keys.size(); column++) {
                    existenceByKey.put(
                            keys.get(column),
                            "t".equals(result.rows().getFirst().get(column)));
                }
            });
        }
        return existenceByKey;
    }

    /// Returns whether `filter` matches one of the first `MAX_SCANNED_ROWS` rows. Used when a full scan times out.
    boolean hasMatchInFirstRows(TextFilter filter) {
        String probe = "SELECT 1 FROM %s WHERE %s LIMIT 1"
                .formatted(buildFirstRowsSubquery(filter.source()), filter.buildMatchCondition());
        return probeQueryRunner.probeRowExistence(probe) == ProbeQueryResult.CONFIRMED;
    }

    /// Searches the first `MAX_SCANNED_ROWS` rows for similar values. In a larger table, also searches all rows
    /// for a whole-word match, subject to the probe timeout.
    NearestValueMatches findNearestMatches(TextFilter filter) {
        TextColumnOperand source = filter.source();
        List<String> patterns =
                CandidatePatterns.buildPatterns(NormalizedMatchText.of(filter.getTextWithoutWildcards()));
        Set<StoredTextValue> candidates =
                new LinkedHashSet<>(fetchCandidateValues(source, buildFirstRowsSubquery(source), patterns));
        if (source.field().table().estimatedRows().orElse(Long.MAX_VALUE) > MAX_SCANNED_ROWS) {
            candidates.addAll(fetchCandidateValues(source, source.buildProbeRelation(), patterns.subList(0, 1)));
        }
        return candidates.stream()
                .sorted(Comparator.comparingInt(
                                (StoredTextValue value) -> TextSimilarityLevel.computeNormalizedEditDistance(
                                        filter.getTextWithoutWildcards(), value.displayValue()))
                        .thenComparing(StoredTextValue::displayValue))
                .collect(Collectors.groupingBy(value -> filter.classifySimilarity(value.displayValue())))
                .entrySet()
                .stream()
                .filter(group -> group.getKey() != TextSimilarityLevel.UNRELATED)
                .min(Map.Entry.comparingByKey())
                .map(group -> new NearestValueMatches(group.getKey(), group.getValue()))
                .orElse(NearestValueMatches.NONE);
    }

    private static String buildFirstRowsSubquery(TextColumnOperand source) {
        return "(SELECT %s FROM %s LIMIT %d) AS first_rows"
                .formatted(
                        SqlQuoter.quoteIdentifier(source.field().column().name()),
                        source.buildProbeRelation(),
                        MAX_SCANNED_ROWS);
    }

    /// Returns the distinct values in `relation` that match any of `patterns`. `OFFSET 0` makes PostgreSQL
    /// evaluate the patterns once per distinct value instead of once per row.
    private List<StoredTextValue> fetchCandidateValues(
            TextColumnOperand source, String relation, List<String> patterns) {
        List<String> conditions = patterns.stream()
                .map(pattern -> "shown ~ " + SqlQuoter.quoteLiteral(pattern))
                .toList();
        String probe = """
                SELECT shown, compared
                FROM (SELECT min((%s)::text) AS shown, (%s)::text AS compared FROM %s GROUP BY 2 OFFSET 0) AS stored
                WHERE length(shown) <= %d AND (%s)
                ORDER BY %s DESC, length(shown), shown LIMIT %d""".formatted(
                        source.displaySql(),
                        source.comparisonSql(),
                        relation,
                        MAX_VALUE_LENGTH,
                        String.join(" OR ", conditions),
                        String.join(" DESC, ", conditions),
                        MAX_FETCHED_VALUES);
        return probeQueryRunner.runProbe(probe, MAX_FETCHED_VALUES).stream()
                .flatMap(result -> result.rows().stream())
                // A masked value matches no row, so it must not replace a literal.
                .filter(row -> row.stream().noneMatch(ResultTable::isMaskedCell))
                .map(row ->
                        new StoredTextValue(Objects.toString(row.getFirst(), ""), Objects.toString(row.getLast(), "")))
                .toList();
    }
}
