package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.Caveat.AlternativeReading;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.query.checks.QuestionWords;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.retrieval.SearchTermAnalyzer;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.SelectItem;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects a count of rows where the question counts entities that repeat in those rows, as with
/// `count(customer_id)` over orders for "How many customers ordered?".
final class EntityCountCheck {
    private static final Pattern COUNTED_PHRASE = Pattern.compile(
            "(?i)\\b(?:how many|number of|no\\. of|count of|count the|unique|distinct)((?: (?!of |per |by |in )[\\p{L}-]+){1,4})");

    /// The last word of a column that identifies an entity, as in `visitor_id`.
    private static final Set<String> KEY_SUFFIXES =
            WordSetParser.parseWords("id key code cd uuid name nm email sk no nr num nbr number ref");

    /// Nouns that askers use for whoever a key such as `customer_id` identifies.
    private static final Set<String> PERSON_NOUNS =
            Set.of("person", "buyer", "shopper", "client", "customer", "user", "visitor", "member", "company");

    private static final Pattern DISTINCT_PEOPLE = Pattern.compile(
            "(?i)\\b((different|unique|distinct) (people|buyers|shoppers|clients|customers|users|visitors)"
                    + "|people ((have|has) )?(\\w+ed|came|bought|paid))\\b");

    private EntityCountCheck() {}

    static Stream<Caveat> findCaveats(CheckContext checkContext, AskedQuestion question) {
        List<MatchResult> phrases =
                COUNTED_PHRASE.matcher(question.text()).results().toList();
        List<FunctionCall> counts = checkContext.getQuery().getOutputFields().stream()
                .flatMap(field -> checkContext.analysis().getLineage(field).aggregates().stream())
                .filter(call -> call.getFunctionName().equals("count"))
                .distinct()
                .toList();
        // With several counts, which of them answers the phrase is unknown.
        if (phrases.size() > 1 || counts.size() != 1 || counts.getFirst().distinct()) {
            return Stream.empty();
        }
        FunctionCall count = counts.getFirst();
        Optional<String> phrase = phrases.isEmpty()
                ? findAliasInQuestion(checkContext.getQuery(), count, question)
                : Optional.of(phrases.getFirst().group(1));
        return phrase
                .flatMap(EntityCountCheck::findHeadNoun)
                .flatMap(noun -> checkContext
                        .analysis()
                        .findEnclosingBlock(count)
                        .flatMap(block -> findEntityKey(block, count, EnglishInflector.singularizeName(noun))
                                .map(key -> checkCount(checkContext, count, key, noun, /* certain= */ true))
                                .orElseGet(() -> findCountedKey(block, count, EnglishInflector.singularizeName(noun))
                                        .or(() -> findPersonKey(block, question))
                                        .flatMap(key ->
                                                checkCount(checkContext, count, key, noun, /* certain= */ false)))))
                .stream();
    }

    /// Returns the words of the alias of `count` if the question contains them, as for "Visitors by
    /// page".
    private static Optional<String> findAliasInQuestion(
            ResolvedQuery query, FunctionCall count, AskedQuestion question) {
        List<String> questionTerms = new QuestionWords(question.text()).getTerms();
        return query.findNodes(SelectItem.class)
                .filter(item -> item.expression().equals(count))
                .flatMap(item -> item.alias().stream())
                .map(alias -> IdentifierSplitter.separateWords(alias.value()))
                .filter(alias -> questionTerms.containsAll(QuestionWords.extractTerms(alias)))
                .findFirst();
    }

    /// Returns the last word of the first run of plurals: "reps" in "active sales reps closed deals".
    private static Optional<String> findHeadNoun(String phrase) {
        return Stream.of(phrase.strip().toLowerCase(Locale.ROOT).split(" "))
                .takeWhile(word -> !SearchTermAnalyzer.extractTerms(word).isEmpty())
                .dropWhile(word -> !EnglishInflector.isPlural(word))
                .takeWhile(EnglishInflector::isPlural)
                .reduce((_, last) -> last);
    }

    /// Returns the column that identifies `entity`, unless the keys or the table's name show that the
    /// rows of `block` are that entity.
    private static Optional<TableField> findEntityKey(QueryBlock block, FunctionCall count, String entity) {
        ResolvedQuery query = block.getQuery();
        List<TableField> fields = block.getSources().stream()
                .flatMap(source -> query.getVisibleFields(source).stream())
                .filter(TableField.class::isInstance)
                .map(TableField.class::cast)
                .toList();
        List<TableField> entityTableFields = fields.stream()
                .filter(field -> isNamedFor(field.table().name().name(), entity))
                .toList();
        Stream<TableField> keys = entityTableFields.isEmpty()
                ? fields.stream().filter(field -> refersToEntity(field, entity))
                : entityTableFields.stream().filter(TableField::isPrimaryKey);
        List<TableField> candidates = keys.toList();
        return candidates.stream()
                .findFirst()
                .filter(key -> candidates.stream()
                                .filter(other -> other.from().equals(key.from()))
                                .count()
                        == 1)
                .or(() -> count.arguments().stream()
                        .flatMap(argument -> query.findTableField(argument).stream())
                        .filter(argument -> PERSON_NOUNS.contains(entity)
                                && entityTableFields.isEmpty()
                                && fields.contains(argument)
                                && !argument.isPrimaryKey()
                                && endsWithTerm(argument.column().name(), "id"))
                        .findFirst())
                .filter(key ->
                        !key.table().uniqueKeys().contains(List.of(key.column().name()))
                                || !block.findFanOutSources(List.of(key.from()), block.getGroupingKeys())
                                        .isEmpty())
                .filter(key -> !block.isGroupedBySourceRow(key.from())
                        && block.getGroupingKeys().stream()
                                .flatMap(group -> query.findTableField(group).stream())
                                .noneMatch(group -> group.equals(key) || refersToEntity(group, entity)));
    }

    /// Returns the argument of `count` if it is a key of other rows and no table is named for `entity`,
    /// as with `count(unit_no)` over fuel purchases for "trucks".
    private static Optional<TableField> findCountedKey(QueryBlock block, FunctionCall count, String entity) {
        ResolvedQuery query = block.getQuery();
        boolean namesTable = query.getReferencedTables().stream()
                .flatMap(table -> QuestionWords.extractTerms(table.name().name()).stream())
                .anyMatch(term -> QuestionWords.abbreviatesWord(term, entity));
        return count.arguments().stream()
                .flatMap(argument -> query.findTableField(argument).stream())
                .filter(key -> !namesTable
                        && block.getSources().contains(key.from())
                        && !block.isOnNullableSide(key.from())
                        && KEY_SUFFIXES.stream()
                                .anyMatch(suffix -> endsWithTerm(key.column().name(), suffix))
                        && !key.table()
                                .uniqueKeys()
                                .contains(List.of(key.column().name()))
                        && block.getGroupingKeys().stream()
                                .flatMap(group -> query.findTableField(group).stream())
                                .noneMatch(group -> group.column()
                                        .name()
                                        .equals(key.column().name()))
                        && block.getColumnEqualities().stream()
                                .noneMatch(equality -> equality.left().equals(key)
                                        || equality.right().equals(key)))
                .findFirst();
    }

    /// Returns the only repeating key of a person, if the question asks for different people.
    private static Optional<TableField> findPersonKey(QueryBlock block, AskedQuestion question) {
        List<TableField> keys = block.findSingleSource().stream()
                .filter(_ -> DISTINCT_PEOPLE.matcher(question.text()).find())
                .flatMap(source -> block.getQuery().getVisibleFields(source).stream())
                .flatMap(field -> field instanceof TableField stored ? Stream.of(stored) : Stream.empty())
                .filter(field ->
                        PERSON_NOUNS.stream().anyMatch(noun -> !noun.equals("company") && refersToEntity(field, noun))
                                && !field.table()
                                        .uniqueKeys()
                                        .contains(List.of(field.column().name())))
                .toList();
        return keys.stream().findFirst().filter(_ -> keys.size() == 1);
    }

    private static boolean refersToEntity(TableField field, String entity) {
        List<String> terms = QuestionWords.extractTerms(field.column().name());
        boolean isNamedKey = terms.size() > 1
                && KEY_SUFFIXES.contains(terms.getLast())
                && QuestionWords.abbreviatesWord(terms.get(terms.size() - 2), entity);
        boolean isCategory = (field.family() == TypeFamily.TEXT || field.family() == TypeFamily.ENUM)
                && terms.equals(List.of(entity))
                && !isNamedFor(field.table().name().name(), entity);
        return isNamedKey
                || isCategory
                || field.table().foreignKeys().stream()
                        .anyMatch(key ->
                                key.columns().equals(List.of(field.column().name()))
                                        && isNamedFor(key.target().name(), entity));
    }

    private static boolean isNamedFor(String table, String entity) {
        List<String> terms = QuestionWords.extractTerms(table);
        return !terms.isEmpty() && QuestionWords.abbreviatesWord(terms.getLast(), entity);
    }

    private static boolean endsWithTerm(String name, String term) {
        List<String> terms = QuestionWords.extractTerms(name);
        return !terms.isEmpty() && terms.getLast().equals(term);
    }

    private static Optional<Caveat> checkCount(
            CheckContext checkContext, FunctionCall count, TableField key, String noun, boolean certain) {
        ResolvedQuery query = checkContext.getQuery();
        String column =
                ProbeSqlBuilder.formatQualifiedColumn(key.from(), key.column().name());
        String rowCondition = Stream.concat(
                        count.arguments().stream()
                                .map(argument -> "(" + query.getSourceText(argument) + ") IS NOT NULL"),
                        count.filter().map(filter -> "(" + query.getSourceText(filter) + ")").stream())
                .collect(Collectors.joining(" AND "));
        String distinctCount = "count(DISTINCT " + column + ")"
                + (rowCondition.isEmpty() ? "" : " FILTER (WHERE " + rowCondition + ")");
        String soundSql =
                checkContext.createRewriter().replaceNode(count, distinctCount).renderQuery();
        if (!SoundRewrite.changesResult(checkContext, soundSql)) {
            return Optional.empty();
        }
        String repair = "The question counts %s, but %s counts rows in which they repeat. Use count(DISTINCT %s)."
                .formatted(noun, query.getSourceText(count), column);
        return Optional.of(new Caveat(
                CaveatCode.ROWS_COUNTED_FOR_ENTITIES,
                certain
                        ? "The number of %s is probably too high: the same one is counted again each time it appears."
                                .formatted(noun)
                        : "This counts the same %s again each time it appears."
                                .formatted(SchemaObjectNameFormatter.humanizeIdentifier(
                                        key.column().name())),
                Optional.of(repair).filter(_ -> certain),
                Optional.of(new AlternativeReading("Count each once", soundSql)).filter(_ -> !certain)));
    }
}
