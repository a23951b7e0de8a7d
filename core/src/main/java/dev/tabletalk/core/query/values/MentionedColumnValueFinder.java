package dev.tabletalk.core.query.values;

import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.values.spelling.CandidatePatterns;
import dev.tabletalk.core.query.values.spelling.NormalizedMatchText;
import dev.tabletalk.core.retrieval.SearchTermAnalyzer;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Finds the stored values that a question mentions, with one probe over the first `ROWS_PER_COLUMN` rows of the most
/// relevant text columns.
final class MentionedColumnValueFinder {
    private static final int MAX_COLUMNS = 60;
    private static final int ROWS_PER_COLUMN = 20_000;
    private static final int MAX_WORDS = 15;
    private static final int MIN_WORD_LENGTH = 3;
    private static final int MAX_FETCHED_VALUES = 500;
    private static final int MAX_RESULTS = 15;

    private record TextColumn(Table table, Column column) {}

    private MentionedColumnValueFinder() {}

    static List<String> findMentionedValues(String question, List<Table> tables, ProbeQueryRunner probeQueryRunner) {
        List<TextColumn> columns = tables.stream()
                .filter(table -> !table.isHidden()
                        && (table.kind() == TableKind.TABLE || table.kind() == TableKind.MATERIALIZED_VIEW))
                .flatMap(table -> table.getVisibleColumns().stream()
                        .filter(column -> column.type().family() == TypeFamily.TEXT)
                        .map(column -> new TextColumn(table, column)))
                .limit(MAX_COLUMNS)
                .toList();
        List<String> words = extractDistinctiveWords(question, tables);
        if (columns.isEmpty() || words.isEmpty()) {
            return List.of();
        }
        return probeQueryRunner.runProbe(buildValueProbe(question, words, columns), MAX_FETCHED_VALUES).stream()
                .flatMap(result -> result.rows().stream())
                .map(row -> Map.entry(
                        columns.get(Integer.parseInt(Objects.toString(row.getFirst()))),
                        Objects.toString(row.getLast())))
                .filter(match -> computeMentionedFraction(match.getValue(), question, words) > 0)
                .sorted(Comparator.comparingDouble(
                        match -> -computeMentionedFraction(match.getValue(), question, words)))
                .limit(MAX_RESULTS)
                .map(match -> "%s.%s: %s"
                        .formatted(
                                match.getKey().table().name().name(),
                                match.getKey().column().name(),
                                SqlQuoter.quoteLiteral(match.getValue().replaceAll("\\R", " "))))
                .toList();
    }

    /// Returns the words of `question` that are neither stop words nor part of a table or column name.
    private static List<String> extractDistinctiveWords(String question, List<Table> tables) {
        Set<String> schemaTerms = tables.stream()
                .flatMap(table -> Stream.concat(
                        Stream.of(table.name().name()),
                        table.getVisibleColumns().stream().map(Column::name)))
                .distinct()
                .flatMap(name -> SearchTermAnalyzer.extractTerms(name).stream())
                .collect(Collectors.toSet());
        return NormalizedMatchText.of(question).words().stream()
                .filter(word -> word.length() >= MIN_WORD_LENGTH
                        && !schemaTerms.containsAll(SearchTermAnalyzer.extractTerms(word)))
                .distinct()
                .limit(MAX_WORDS)
                .toList();
    }

    private static String buildValueProbe(String question, List<String> words, List<TextColumn> columns) {
        String values = IntStream.range(0, columns.size())
                .mapToObj(columnIndex -> "(SELECT %d AS place, %s::text AS stored FROM %s LIMIT %d)"
                        .formatted(
                                columnIndex,
                                SqlQuoter.quoteIdentifier(
                                        columns.get(columnIndex).column().name()),
                                SqlQuoter.quoteTableName(
                                        columns.get(columnIndex).table().name()),
                                ROWS_PER_COLUMN))
                .collect(Collectors.joining(" UNION ALL "));
        return """
                SELECT place, stored FROM (SELECT DISTINCT place, stored FROM (%s) AS cells WHERE length(stored) BETWEEN 2 AND 80 OFFSET 0) AS found
                WHERE stored ~ %s OR strpos(%s, stored) > 0 ORDER BY length(stored), place, stored LIMIT %d""".formatted(
                        values,
                        SqlQuoter.quoteLiteral(CandidatePatterns.buildWholeWordPattern(words)),
                        SqlQuoter.quoteLiteral(question),
                        MAX_FETCHED_VALUES);
    }

    /// Returns the fraction of the words of `value` that occur in `question`. A partial match scores 0 unless it
    /// includes a distinctive word and covers the first word or at least half of the words.
    private static double computeMentionedFraction(String value, String question, List<String> distinctiveWords) {
        if (value.codePoints().anyMatch(Character::isIdeographic) && question.contains(value)) {
            return 1;
        }
        List<String> questionWords = NormalizedMatchText.of(question).words();
        List<String> words = NormalizedMatchText.of(value).words();
        double fraction = words.stream().filter(questionWords::contains).count() / (double) Math.max(1, words.size());
        boolean isMentioned = fraction == 1
                || (words.stream().anyMatch(distinctiveWords::contains)
                        && (fraction >= 0.5 || distinctiveWords.contains(words.getFirst())));
        return isMentioned ? fraction : 0;
    }
}
