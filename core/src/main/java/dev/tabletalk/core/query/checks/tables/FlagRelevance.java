package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.checks.QuestionWording;
import dev.tabletalk.core.query.checks.tables.QueryTableFacts.BlockTableSource;
import dev.tabletalk.core.query.facts.FlagCondition.ValueFlagCondition;
import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.text.IdentifierSplitter;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Decides from the question and the syntax tree, without a probe, whether a [RowFlag] can matter to a
/// query.
final class FlagRelevance {
    private static final Pattern HISTORY_REQUEST = Pattern.compile(
            "(?i)\\b(history|historic\\w*|ever|versions?|changes?"
                    + "|changed|previous(ly)?|former(ly)?|moved|used to|over time|at any (time|point)|records|rows)\\b");
    private static final Pattern ALL_TIME_REQUEST = Pattern.compile("(?i)\\b(ever|all.time)\\b");

    /// What a question says about the rows of a flag.
    enum FlagStance {
        INCLUDES,
        EXCLUDES,
        UNSTATED
    }

    private FlagRelevance() {}

    static FlagStance findStance(QueryTableFacts facts, RowFlagKind kind) {
        if (kind == RowFlagKind.SUBTOTAL) {
            return FlagStance.UNSTATED;
        }
        if (kind == RowFlagKind.SUPERSEDED) {
            return facts.getWording().containsPattern(HISTORY_REQUEST) ? FlagStance.INCLUDES : FlagStance.UNSTATED;
        }
        String word = "\\b(" + kind.getWordRegex() + ")s?\\b";
        // The latest question that mentions the rows decides.
        Optional<String> mention = facts.getWording()
                .threadText()
                .lines()
                .filter(kind::isMentionedIn)
                .reduce((_, later) -> later);
        if (mention.isPresent()) {
            boolean negated = mention.get()
                    .matches("(?i).*(?<!or )" + QuestionWording.NEGATION_REGEX + "\\W+(\\w+\\W+){0,3}" + word + ".*");
            return negated ? FlagStance.EXCLUDES : FlagStance.INCLUDES;
        }
        Pattern inclusion = Pattern.compile("(?i)(?<!not |n't )\\binclud\\w*\\W+(\\w+\\W+){0,3}" + word);
        return facts.getDefinitions().stream().anyMatch(inclusion.asPredicate())
                ? FlagStance.INCLUDES
                : FlagStance.UNSTATED;
    }

    static boolean asksForAllTime(QueryTableFacts facts) {
        return facts.getWording().containsPattern(ALL_TIME_REQUEST);
    }

    /// Returns whether the query shows that its author knew of the flag.
    static boolean isHandledByQuery(QueryTableFacts facts, Table table, RowFlag flag) {
        if (flag.kind() == RowFlagKind.SUBTOTAL && flag.condition() instanceof ValueFlagCondition labels) {
            return facts.getQuery()
                    .findNodes(Literal.class)
                    .map(literal -> literal.value().replace("%", "").toLowerCase(Locale.ROOT))
                    .anyMatch(text -> text.length() > 2
                            && labels.values().stream()
                                    .anyMatch(label ->
                                            label.toLowerCase(Locale.ROOT).contains(text)));
        }
        return Stream.concat(Stream.of(flag.column().name()), flag.relatedColumns().stream())
                .anyMatch(column -> facts.usesColumn(table, column));
    }

    static boolean affectsSource(QueryTableFacts facts, BlockTableSource source, RowFlag flag) {
        boolean hasTotals = facts.getCheckContext().getBlocks().stream().anyMatch(FlagRelevance::hasAdditiveAggregate);
        return switch (flag.kind()) {
            case DELETED, TEST -> true;
            case EXCLUDED -> hasTotals;
            case CANCELLED -> hasTotals;
            case INACTIVE -> hasTotals && !isLookup(source);
            // A join on the key of a version selects that version on purpose.
            case SUPERSEDED -> !isJoinedOnUniqueKey(source);
            case SUBTOTAL ->
                combinesRowsAcrossLabels(facts, source, flag.column().name());
        };
    }

    static boolean hasAdditiveAggregate(QueryBlock block) {
        return block.findNodes(FunctionCall.class)
                .anyMatch(
                        call -> call.isSumOrAverage() || call.getFunctionName().equals("count"));
    }

    /// Returns whether `source` only describes the rows of another table, and no aggregate reads it.
    static boolean isLookup(BlockTableSource source) {
        QueryBlock block = source.block();
        return isJoinedOnUniqueKey(source)
                && block.findNodes(FunctionCall.class)
                        .filter(FunctionCall::isAggregate)
                        .flatMap(block.getQuery()::findReferencedSources)
                        .noneMatch(source.from()::equals);
    }

    /// Returns a phrase such as "deleted leads" or "cancelled and refunded orders".
    static String describeRows(RowFlag flag, Table table) {
        List<String> adjectives = flag.condition() instanceof ValueFlagCondition condition
                ? condition.values().stream()
                        .map(value -> value.toLowerCase(Locale.ROOT).replace('_', ' '))
                        .filter(flag.kind()::isMentionedIn)
                        .distinct()
                        .toList()
                : IdentifierSplitter.splitIdentifier(flag.column().name()).stream()
                        .filter(word -> word.endsWith("ed") || word.equals("internal"))
                        .filter(flag.kind()::isMentionedIn)
                        .toList();
        return (adjectives.isEmpty() ? flag.kind().getAdjective() : TextFormatter.formatList(adjectives, 3)) + " "
                + QueryTableFacts.formatTableName(table);
    }

    private static boolean isJoinedOnUniqueKey(BlockTableSource source) {
        Set<String> joinColumns = source.block().getColumnEqualities().stream()
                .flatMap(equality -> Stream.of(equality.left(), equality.right()))
                .filter(field -> field.from().equals(source.from()))
                .map(field -> field.column().name())
                .collect(Collectors.toSet());
        return source.table().uniqueKeys().stream().anyMatch(joinColumns::containsAll);
    }

    /// Returns false for a query that lists a total row under its own label, beside the other rows.
    private static boolean combinesRowsAcrossLabels(QueryTableFacts facts, BlockTableSource source, String column) {
        ResolvedQuery query = facts.getQuery();
        var label = new SourceColumn(source.table().name(), column);
        Predicate<List<Expression>> lacksLabel = keys ->
                keys.stream().noneMatch(key -> query.collectSourceColumns(key).contains(label));
        boolean ranked = query.findNodes(SelectQuery.class)
                .filter(select -> select.limit().isPresent())
                .flatMap(select -> select.orderBy().stream().limit(1))
                .anyMatch(key -> key.descending()
                        && query.inferTypeFamily(query.resolveKeyExpression(key.expression()))
                                .isNumber());
        return ranked
                || query.findNodes(FunctionCall.class)
                        .flatMap(call -> call.window().stream())
                        .anyMatch(window -> lacksLabel.test(window.partitionBy()))
                || facts.getCheckContext().getBlocks().stream()
                        .filter(block -> block == source.block() || !facts.returnsColumn(source.table(), column))
                        .anyMatch(block -> block.isAggregated() && lacksLabel.test(block.getGroupingKeys()));
    }
}
