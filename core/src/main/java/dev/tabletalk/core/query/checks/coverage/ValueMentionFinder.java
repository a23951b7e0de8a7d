package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.QuestionWords;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Finds the stored values that a question names, in the profile or, for a word that is used like a
/// name and that the query does not contain, with one probe.
final class ValueMentionFinder {
    private static final int MAX_VALUE_WORDS = 5;
    private static final int MAX_PROBED_COLUMNS = 24;
    private static final int MAX_PROBED_NAMES = 12;
    private static final int ROWS_PER_COLUMN = 5_000;
    private static final int MAX_FETCHED_VALUES = 500;
    private static final int MIN_ADJECTIVE_STEM_LENGTH = 4;

    /// A word after one of these is likely to be a value, even in lower case.
    private static final Set<String> VALUE_PREPOSITIONS =
            WordSetParser.parseWords("in from for at on via through with to and or excluding except did");

    private static final Set<String> DETERMINERS = Set.of("the", "a", "an", "our");

    /// A word before one of these, or before a table name, is likely to be a value too.
    private static final Set<String> MEASURE_WORDS = Set.of("revenue", "sale", "spend", "cost", "profit");

    private static final Pattern ADJECTIVE_SUFFIX = Pattern.compile("(ian|an|ese|ish)$");
    private static final Map<String, String> COUNTRY_BY_IRREGULAR_ADJECTIVE = Map.of(
            "french", "france",
            "spanish", "spain",
            "british", "united kingdom",
            "dutch", "netherland",
            "swiss", "switzerland",
            "danish", "denmark",
            "polish", "poland",
            "irish", "ireland");

    /// The words from `start`, inclusive, to `end`, exclusive, name `value` of `column`.
    record ValueMention(int start, int end, ReachableTable table, Column column, String value) {}

    private record ReachableColumn(ReachableTable table, Column column) {}

    private final CheckContext checkContext;
    private final QuestionWords words;
    private final List<ReachableTable> tables;
    private final List<ReachableColumn> columns;
    private final Set<String> qualifiedNouns = new HashSet<>(MEASURE_WORDS);
    private final List<String> adjectives;

    ValueMentionFinder(CheckContext checkContext, QuestionWords words, List<ReachableTable> tables) {
        this.checkContext = checkContext;
        this.words = words;
        this.tables = tables;
        this.adjectives = words.getTerms().stream()
                .filter(ADJECTIVE_SUFFIX.asPredicate().or(COUNTRY_BY_IRREGULAR_ADJECTIVE::containsKey))
                .toList();
        tables.forEach(table -> qualifiedNouns.addAll(
                QuestionWords.extractTerms(table.table().name().name())));
        this.columns = tables.stream()
                .flatMap(table -> table.table().getVisibleColumns().stream()
                        .filter(column -> column.type().family() == TypeFamily.TEXT
                                || column.type().family() == TypeFamily.ENUM)
                        .map(column -> new ReachableColumn(table, column)))
                .toList();
    }

    /// Returns the mentions, without those inside a longer one. For each phrase, the nearest table is
    /// first.
    ///
    /// @param isExplained whether the word at an index is known not to be a value that the query omits
    List<ValueMention> findMentions(IntPredicate isExplained) {
        List<ValueMention> profiledMentions = Stream.concat(
                        columns.stream()
                                .flatMap(column ->
                                        column.column().values() instanceof CategoricalValueProfile(List<String> values)
                                                ? values.stream().flatMap(value -> matchValue(column, value))
                                                : Stream.empty()),
                        matchDefinedCodes())
                .toList();
        List<String> names = IntStream.range(0, words.getTerms().size())
                .filter(index -> !isExplained.test(index) && isUsedAsName(index))
                .filter(index ->
                        profiledMentions.stream().noneMatch(mention -> mention.start <= index && index < mention.end))
                .mapToObj(index -> words.getText(index, index + 1))
                .distinct()
                .limit(MAX_PROBED_NAMES)
                .toList();
        List<ValueMention> mentions = Stream.concat(profiledMentions.stream(), probeForMentions(names))
                .toList();
        return mentions.stream()
                .filter(mention -> mentions.stream()
                        .noneMatch(other -> other.start <= mention.start
                                && mention.end <= other.end
                                && other.end - other.start > mention.end - mention.start))
                .toList();
    }

    /// Matches the meanings that column comments give to codes.
    private Stream<ValueMention> matchDefinedCodes() {
        return tables.stream()
                .flatMap(table -> table.table().getVisibleColumns().stream()
                        .flatMap(column -> CodeNameResolver.parseCodeDefinitions(column).entrySet().stream()
                                .flatMap(code -> matchTerms(
                                        new ReachableColumn(table, column),
                                        code.getKey(),
                                        QuestionWords.extractTerms(code.getValue())))));
    }

    private boolean isUsedAsName(int index) {
        int previousIndex = DETERMINERS.contains(words.getTerm(index - 1)) ? index - 2 : index - 1;
        return words.getText(index, index + 1).matches("\\p{L}.+")
                && (words.isProperName(index)
                        || qualifiedNouns.contains(words.getTerm(index + 1))
                        || VALUE_PREPOSITIONS.contains(words.getTerm(previousIndex)));
    }

    /// Searches the first `ROWS_PER_COLUMN` rows of the nearest columns. Those with profiled values
    /// come last, because only their rare values are unknown.
    private Stream<ValueMention> probeForMentions(List<String> names) {
        List<ReachableColumn> probedColumns = columns.stream()
                .filter(column -> column.column().masking().keyMasks().isEmpty())
                .filter(column -> column.table().path().isEmpty()
                        || column.table().table().kind() == TableKind.TABLE)
                .sorted(Comparator.comparing(
                        column -> column.column().values() instanceof CategoricalValueProfile(List<String> values)
                                && !values.isEmpty()))
                .limit(MAX_PROBED_COLUMNS)
                .toList();
        if (names.isEmpty() || probedColumns.isEmpty()) {
            return Stream.empty();
        }
        String cells = probedColumns.stream()
                .map(column -> column.table().table().name())
                .distinct()
                .map(table -> buildCellQuery(table, probedColumns))
                .collect(Collectors.joining(" UNION ALL "));
        Stream<String> similarValues = names.stream()
                .map(name -> COUNTRY_BY_IRREGULAR_ADJECTIVE.getOrDefault(name.toLowerCase(Locale.ROOT), name))
                .map(name -> EnglishInflector.singularizeName(name).replaceFirst("(?<=.{4})(y|ian|an|ese|ish)$", ""))
                .map(stem -> "stored ILIKE " + SqlQuoter.quoteLiteral("%" + stem + "%"));
        Stream<String> geographicCodes = IntStream.range(0, probedColumns.size())
                .filter(index -> CodeNameResolver.isGeographicColumn(
                        probedColumns.get(index).column()))
                .mapToObj("(column_index = %d AND length(stored) <= 3)"::formatted);
        String condition = Stream.concat(similarValues, geographicCodes).collect(Collectors.joining(" OR "));
        String probe = """
                SELECT column_index, stored FROM (SELECT DISTINCT column_index, stored FROM (%s) AS cells) AS found
                WHERE %s ORDER BY length(stored), column_index, stored""".formatted(cells, condition);
        return checkContext.probeRunner().runProbe(probe, MAX_FETCHED_VALUES).stream()
                .flatMap(result -> result.rows().stream())
                .filter(row -> !ResultTable.isMaskedCell(row.getLast()))
                .flatMap(row -> matchValue(
                        probedColumns.get(Integer.parseInt(Objects.toString(row.getFirst()))),
                        Objects.toString(row.getLast())));
    }

    /// Returns a query for the cells of the `probedColumns` of `table`, each with its column's index.
    private static String buildCellQuery(TableName table, List<ReachableColumn> probedColumns) {
        List<Integer> indexes = IntStream.range(0, probedColumns.size())
                .filter(index -> probedColumns.get(index).table().table().name().equals(table))
                .boxed()
                .toList();
        String cells = indexes.stream()
                .map(index -> SqlQuoter.quoteIdentifier(
                                probedColumns.get(index).column().name()) + "::text")
                .collect(Collectors.joining(", "));
        return "(SELECT unnest(ARRAY%s) AS column_index, unnest(ARRAY[%s]) AS stored FROM %s LIMIT %d)"
                .formatted(indexes, cells, SqlQuoter.quoteTableName(table), ROWS_PER_COLUMN * indexes.size());
    }

    private Stream<ValueMention> matchValue(ReachableColumn column, String value) {
        return listSpellings(column.column(), value).distinct().flatMap(terms -> matchTerms(column, value, terms));
    }

    private Stream<ValueMention> matchTerms(ReachableColumn column, String value, List<String> terms) {
        if (terms.isEmpty() || terms.size() > MAX_VALUE_WORDS) {
            return Stream.empty();
        }
        // A short code, such as "IN" or "US", is a common word in any other case.
        boolean isCode = String.join("", terms).length() <= 2;
        return words.findPhrase(terms)
                .mapToObj(
                        start -> new ValueMention(start, start + terms.size(), column.table(), column.column(), value))
                .filter(mention -> !isCode
                        || words.getText(mention.start, mention.end).equals(value.strip())
                        || words.getText(mention.start, mention.end).matches("\\p{Lu}{2}"));
    }

    /// Returns the term sequences that name `value`: itself, the country or state that it stands for, and
    /// the adjectives of either that occur in the question.
    private Stream<List<String>> listSpellings(Column column, String value) {
        return Stream.concat(Stream.of(value), CodeNameResolver.listGeographicNames(column, value))
                .flatMap(name -> {
                    List<String> terms = new QuestionWords(name).getTerms();
                    Stream<List<String>> adjectiveForms = adjectives.stream()
                            .filter(term -> Character.isUpperCase(name.isEmpty() ? ' ' : name.charAt(0))
                                    && isAdjectiveOf(term, String.join(" ", terms)))
                            .map(List::of);
                    return Stream.concat(Stream.of(terms, QuestionWords.extractTerms(name)), adjectiveForms);
                });
    }

    /// Returns whether `term` relates to `name` as "canadian" does to "canada".
    private static boolean isAdjectiveOf(String term, String name) {
        String stem = ADJECTIVE_SUFFIX.matcher(term).replaceFirst("");
        return name.equals(COUNTRY_BY_IRREGULAR_ADJECTIVE.get(term))
                || (!stem.equals(term)
                        && stem.length() >= MIN_ADJECTIVE_STEM_LENGTH
                        && name.matches(Pattern.quote(stem) + "(|a|ia|o|y|en|any)"));
    }
}
