package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.QuestionWords;
import dev.tabletalk.core.query.checks.coverage.ValueMentionFinder.ValueMention;
import dev.tabletalk.core.retrieval.SearchTermAnalyzer;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Finds the boolean columns that a question names, as "escalated tickets" names `is_escalated`, and
/// that the query does not read.
record FlagMentionFinder(CheckContext checkContext, QuestionWords words, List<ReachableTable> tables) {
    private static final Set<String> FLAG_AFFIXES = Set.of("is", "ha", "has", "wa", "was", "flag", "flg", "ind", "yn");

    List<ValueMention> findMentions() {
        ResolvedQuery query = checkContext.getQuery();
        // The query may express the flag by another column, as by `escalated_at`.
        List<String> queryTerms = Stream.concat(
                        query.collectSourceColumns(query.getSyntaxTree()).stream()
                                .map(SourceColumn::column),
                        query.getReferencedTables().stream()
                                .map(table -> table.name().name()))
                .flatMap(name -> SearchTermAnalyzer.extractTerms(name).stream())
                .toList();
        return tables.stream()
                .filter(table -> !table.hasOneToManyJoin())
                .flatMap(table -> table.table().getVisibleColumns().stream().flatMap(column -> {
                    List<String> terms = QuestionWords.extractTerms(column.name()).stream()
                            .filter(term -> !FLAG_AFFIXES.contains(term))
                            .toList();
                    return findTrueValue(column).stream()
                            .filter(_ ->
                                    !queryTerms.containsAll(SearchTermAnalyzer.extractTerms(String.join(" ", terms))))
                            .flatMap(value -> words.findPhrase(terms)
                                    .mapToObj(start ->
                                            new ValueMention(start, start + terms.size(), table, column, value)));
                }))
                .filter(this::describesOwnTable)
                .toList();
    }

    /// Returns the text of the true value if `column` is a boolean, Y/N or 0/1 flag.
    private static Optional<String> findTrueValue(Column column) {
        if (column.values() instanceof CategoricalValueProfile(List<String> values)
                && values.size() == 2
                && values.stream().allMatch(value -> value.matches("(?i)y|n|yes|no"))) {
            return values.stream().filter(value -> value.matches("(?i)y.*")).findFirst();
        }
        return switch (column.type().family()) {
            case BOOLEAN -> Optional.of("true");
            case INTEGER ->
                Optional.of("1")
                        .filter(_ -> QuestionWords.extractTerms(column.name()).stream()
                                .anyMatch(FLAG_AFFIXES::contains));
            default -> Optional.empty();
        };
    }

    /// Returns false if the next word names another table, or if the flag's table is neither read nor
    /// named.
    private boolean describesOwnTable(ValueMention mention) {
        Predicate<ReachableTable> isNamedNext =
                table -> QuestionWords.extractTerms(table.table().name().name()).stream()
                        .anyMatch(term -> QuestionWords.abbreviatesWord(term, words.getTerm(mention.end())));
        // "Active users" may be those with activity in another table or in a period.
        boolean mayMeanActivity = words.getTerm(mention.start()).equals("active")
                && (checkContext.getQuery().getReferencedTables().size() > 1
                        || !mention.table().path().isEmpty()
                        || !checkContext.analysis().getComparisons().isEmpty());
        return !mayMeanActivity
                && (isNamedNext.test(mention.table())
                        || (mention.table().path().isEmpty() && tables.stream().noneMatch(isNamedNext)));
    }
}
