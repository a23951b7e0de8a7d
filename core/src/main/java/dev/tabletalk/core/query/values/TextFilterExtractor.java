package dev.tabletalk.core.query.values;

import dev.tabletalk.core.query.values.spelling.NormalizedMatchText;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ArrayConstructor;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.LikePredicate;
import dev.tabletalk.core.sql.ast.Expression.QuantifiedComparison;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Extracts every string literal that a query compares with a stored column, in any clause.
final class TextFilterExtractor {
    private static final Set<String> EQUALITY_OPERATORS = Set.of("=", "is not distinct from");
    private static final Set<String> INEQUALITY_OPERATORS = Set.of("<>", "is distinct from");
    private static final Set<String> ARRAY_OPERATORS = Set.of("@>", "&&");
    private static final Set<String> PATTERN_OPERATORS = Set.of("like", "ilike");

    private final ResolvedQuery query;

    private TextFilterExtractor(ResolvedQuery query) {
        this.query = query;
    }

    static List<TextFilter> extractFilters(QueryAnalysis analysis) {
        var extractor = new TextFilterExtractor(analysis.getQuery());
        Stream<TextFilter> scalarFilters = analysis.getComparisons().stream()
                .filter(comparisonPredicate -> !(comparisonPredicate.predicate() instanceof LikePredicate like
                        && like.escape().isPresent()))
                .flatMap(comparisonPredicate -> createFilters(
                        comparisonPredicate.predicate(),
                        TextColumnOperand.of(comparisonPredicate.operand(), analysis.getQuery()),
                        comparisonPredicate.operator(),
                        comparisonPredicate.values()));
        Stream<TextFilter> arrayFilters =
                analysis.getQuery().findNodes(Expression.class).flatMap(extractor::extractArrayElementFilters);
        return Stream.concat(scalarFilters, arrayFilters)
                .sorted(Comparator.comparingInt(
                        filter -> filter.comparison().span().start()))
                .toList();
    }

    /// Returns the SQL with `= ANY ('{a,b}')` rewritten as `IN ('a', 'b')` and `&& '{a,b}'` rewritten with
    /// `ARRAY`, so that each element has its own syntax node.
    static String expandArrayLiterals(ResolvedQuery query) {
        var queryTextRewriter = new QueryTextRewriter(query);
        query.findNodes(QuantifiedComparison.class)
                .filter(comparison -> comparison.operator().equals(comparison.all() ? "<>" : "=")
                        && TextColumnOperand.of(comparison.operand(), query).isPresent())
                .forEach(comparison -> comparison
                        .candidates()
                        .findStringLiteral()
                        .flatMap(array -> convertArrayToLiteralList(array.value()))
                        .ifPresent(list -> queryTextRewriter.replaceNode(
                                comparison,
                                "(%s) %s (%s)"
                                        .formatted(
                                                query.getSourceText(comparison.operand()),
                                                comparison.all() ? "NOT IN" : "IN",
                                                list))));
        query.findNodes(BinaryOperation.class)
                .filter(comparison -> ARRAY_OPERATORS.contains(comparison.operator())
                        && TextColumnOperand.fromArrayElements(comparison.left(), query)
                                .isPresent())
                .forEach(comparison -> comparison
                        .right()
                        .findStringLiteral()
                        .flatMap(array -> convertArrayToLiteralList(array.value()))
                        .ifPresent(list -> queryTextRewriter.replaceNode(
                                comparison,
                                "(%s)::text[] %s ARRAY[%s]"
                                        .formatted(
                                                query.getSourceText(comparison.left()), comparison.operator(), list))));
        return queryTextRewriter.renderQuery();
    }

    /// Returns the elements of `array` as comma-separated SQL literals, or empty if it contains escapes, nested
    /// arrays or NULLs.
    private static Optional<String> convertArrayToLiteralList(String array) {
        List<String> elements = List.of(array.replaceAll("^\\{|}$", "").split(",", -1));
        return elements.stream()
                        .allMatch(element -> element.strip().matches("(?i)\"[^\"\\\\]*\"|(?!null$)[^\"\\\\{}]+"))
                ? Optional.of(elements.stream()
                        .map(element -> SqlQuoter.quoteLiteral(element.strip().replace("\"", "")))
                        .collect(Collectors.joining(", ")))
                : Optional.empty();
    }

    /// Returns the filters on the elements of a stored array: `tags && ARRAY['a']` and `'a' = ANY (tags)`.
    private Stream<TextFilter> extractArrayElementFilters(Expression predicate) {
        return switch (predicate) {
            case BinaryOperation overlap
            when ARRAY_OPERATORS.contains(overlap.operator())
                    && overlap.right().stripCasts() instanceof ArrayConstructor array ->
                createFilters(
                        predicate, TextColumnOperand.fromArrayElements(overlap.left(), query), "=", array.elements());
            case QuantifiedComparison any
            when any.operator().equals(any.all() ? "<>" : "=") ->
                createFilters(
                        predicate,
                        TextColumnOperand.fromArrayElements(any.candidates(), query),
                        any.operator(),
                        List.of(any.operand()));
            default -> Stream.empty();
        };
    }

    private static Stream<TextFilter> createFilters(
            Expression comparison,
            Optional<TextColumnOperand> columnOperand,
            String sqlOperator,
            List<Expression> values) {
        String operator = EQUALITY_OPERATORS.contains(sqlOperator) || INEQUALITY_OPERATORS.contains(sqlOperator)
                ? "="
                : sqlOperator.replaceFirst("^not ", "");
        if (!operator.equals("=") && !PATTERN_OPERATORS.contains(operator)) {
            return Stream.empty();
        }
        boolean negated = INEQUALITY_OPERATORS.contains(sqlOperator) || sqlOperator.startsWith("not ");
        return columnOperand.stream()
                .flatMap(source -> values.stream().flatMap(value -> {
                    Expression node = value.stripCasts();
                    Expression inner = node instanceof FunctionCall call
                                    && TextColumnOperand.CASE_CONVERSION_FUNCTIONS.contains(call.getFunctionName())
                                    && call.arguments().size() == 1
                            ? call.arguments().getFirst()
                            : node;
                    return inner
                            .findStringLiteral()
                            .map(text -> new TextFilter(source, operator, negated, text.value(), node, comparison))
                            .stream();
                }))
                .filter(filter -> !NormalizedMatchText.of(filter.getTextWithoutWildcards())
                        .words()
                        .isEmpty());
    }
}
