package dev.tabletalk.core.presentation.receipt;

import dev.tabletalk.core.presentation.receipt.QueryNodeDescriber.UndescribableNodeException;
import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.FilterDateRange;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.AndExpression;
import dev.tabletalk.core.sql.ast.Expression.ArrayConstructor;
import dev.tabletalk.core.sql.ast.Expression.BetweenPredicate;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ExistsPredicate;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.InSubqueryPredicate;
import dev.tabletalk.core.sql.ast.Expression.IsPredicate;
import dev.tabletalk.core.sql.ast.Expression.LikePredicate;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Expression.OrExpression;
import dev.tabletalk.core.sql.ast.Expression.QuantifiedComparison;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.text.TextFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Describes SQL conditions as English clauses, such as "status is “paid” or “shipped”".
record ConditionDescriber(
        ResolvedQuery query,
        QueryAnalysis analysis,
        QueryNodeDescriber nodeDescriber,
        List<FilterDateRange> dateRanges) {
    private static final int MAX_LISTED_VALUES = 5;
    private static final Map<String, String> PHRASE_BY_OPERATOR = Map.of(
            "=",
            "is",
            "<>",
            "is not",
            "<",
            "is under",
            "<=",
            "is at most",
            ">",
            "is over",
            ">=",
            "is at least",
            "is distinct from",
            "is not",
            "is not distinct from",
            "is",
            "?",
            "has",
            "@>",
            "contains");
    private static final Map<String, String> DATE_PHRASE_BY_OPERATOR =
            Map.of("<", "is before", "<=", "is no later than", ">", "is after", ">=", "is no earlier than");
    private static final Pattern SIMPLE_LIKE_PATTERN = Pattern.compile("(%?)([^%_\\\\]+)(%?)");

    String describeCondition(Expression condition) {
        return findDateRange(condition)
                .map(dateRange -> describeDateRange(dateRange, condition))
                .orElseGet(() -> switch (condition) {
                    case AndExpression andExpression ->
                        TextFormatter.formatList(andExpression.operands().stream()
                                .map(nodeDescriber::describeCondition)
                                .distinct()
                                .toList());
                    case OrExpression orExpression ->
                        orExpression.operands().stream()
                                .map(this::describeDisjunct)
                                .collect(Collectors.joining(" or ", "(", ")"));
                    case UnaryOperation not when not.operator().equals("not") -> describeNegation(not.operand());
                    case BinaryOperation binaryOperation -> describeComparison(binaryOperation);
                    case IsPredicate isPredicate ->
                        describeSubject(isPredicate.operand())
                                + (isPredicate.negated() ? " is not " : " is ")
                                + (isPredicate.test().equals("null") ? "missing" : isPredicate.test());
                    case BetweenPredicate betweenPredicate ->
                        nodeDescriber.describeExpression(betweenPredicate.operand())
                                + formatLinkingVerb(betweenPredicate.negated()) + "from "
                                + nodeDescriber.describeExpression(betweenPredicate.low()) + " to "
                                + nodeDescriber.describeExpression(betweenPredicate.high());
                    case InListPredicate in ->
                        nodeDescriber.describeExpression(in.operand())
                                + formatLinkingVerb(in.negated())
                                + describeValueList(in.values());
                    case LikePredicate likePredicate -> describeLikeCondition(likePredicate);
                    case QuantifiedComparison any
                    when any.operator().equals(any.all() ? "<>" : "=") -> describeMembership(any);
                    case InSubqueryPredicate in ->
                        nodeDescriber.describeExpression(in.operand()) + formatLinkingVerb(in.negated()) + "found in "
                                + describeSubqueryRows(in.query());
                    case ExistsPredicate existsPredicate ->
                        "there is a match in " + describeSubqueryRows(existsPredicate.query());
                    case ColumnReference flag -> describeBooleanColumn(flag, true);
                    default -> throw new UndescribableNodeException();
                });
    }

    /// Returns the date range that `condition` is part of. Two ranges can share a bound, as a month and the year
    /// to date do, so the sibling conjuncts select between them.
    Optional<FilterDateRange> findDateRange(Expression condition) {
        List<FilterDateRange> candidates = dateRanges.stream()
                .filter(dateRange -> dateRange.conditions().contains(query.getSourceText(condition)))
                .toList();
        if (candidates.size() < 2) {
            return candidates.stream().findFirst();
        }
        List<String> siblingConditions = query
                .findNodes(AndExpression.class)
                .map(andExpression -> andExpression.splitConjuncts().toList())
                .filter(conjuncts -> conjuncts.contains(condition))
                .findFirst()
                .orElse(List.of(condition))
                .stream()
                .map(query::getSourceText)
                .toList();
        return candidates.stream()
                .filter(dateRange -> siblingConditions.containsAll(dateRange.conditions()))
                .max(Comparator.comparingInt(dateRange -> dateRange.conditions().size()));
    }

    private String describeDateRange(FilterDateRange dateRange, Expression condition) {
        String column = condition
                .findNodes(ColumnReference.class)
                .flatMap(reference -> query.findField(reference).flatMap(ResolvedField::findTableField).stream())
                .filter(tableField -> tableField.column().name().equals(dateRange.column()))
                .findFirst()
                .map(nodeDescriber::describeColumn)
                .orElse(SchemaObjectNameFormatter.humanizeIdentifier(dateRange.column()));
        String zone = condition
                .findNodesOutsideSubqueries(BinaryOperation.class)
                .filter(zoneConversion -> zoneConversion.operator().equals("at time zone")
                        && !query.collectSourceColumns(zoneConversion.left()).isEmpty())
                .findFirst()
                .map(zoneConversion -> " in " + nodeDescriber.describeExpression(zoneConversion.right()))
                .orElse("");
        return column + zone + " is " + DateRangeFormatter.formatDateRange(dateRange);
    }

    private String describeDisjunct(Expression condition) {
        return condition instanceof AndExpression
                ? "(" + nodeDescriber.describeCondition(condition) + ")"
                : nodeDescriber.describeCondition(condition);
    }

    private String describeNegation(Expression condition) {
        return switch (condition) {
            case ExistsPredicate existsPredicate ->
                "there is no match in " + describeSubqueryRows(existsPredicate.query());
            case ColumnReference flag -> describeBooleanColumn(flag, false);
            default -> "it is not so that (" + nodeDescriber.describeCondition(condition) + ")";
        };
    }

    private String describeBooleanColumn(ColumnReference flag, boolean value) {
        return describeSubject(flag) + " is " + value;
    }

    /// Describes `operand` as the subject of a clause. A name such as "is active" is quoted, or it would read as
    /// the verb.
    private String describeSubject(Expression operand) {
        String name = nodeDescriber.describeExpression(operand);
        return name.startsWith("is ") || name.startsWith("has ") ? TextFormatter.quoteText(name) : name;
    }

    private String describeComparison(BinaryOperation binaryOperation) {
        if (binaryOperation.left() instanceof ColumnReference flag
                && binaryOperation.operator().equals("=")
                && binaryOperation.right() instanceof Literal literal
                && literal.kind() == LiteralKind.BOOLEAN) {
            return describeBooleanColumn(flag, Boolean.parseBoolean(literal.value()));
        }
        if (binaryOperation.right().stripCasts() instanceof ArrayConstructor array
                && Set.of("@>", "&&").contains(binaryOperation.operator())) {
            return nodeDescriber.describeExpression(binaryOperation.left()) + " has "
                    + (binaryOperation.operator().equals("&&")
                            ? describeValueList(array.elements())
                            : TextFormatter.formatList(array.elements().stream()
                                    .map(nodeDescriber::describeExpression)
                                    .toList()));
        }
        String verb = Optional.ofNullable(PHRASE_BY_OPERATOR.get(binaryOperation.operator()))
                .orElseThrow(UndescribableNodeException::new);
        boolean isDateComparison = query.inferTypeFamily(binaryOperation.left()).isDateOrTimestamp()
                || query.inferTypeFamily(binaryOperation.right()).isDateOrTimestamp();
        return describeSubject(binaryOperation.left()) + " "
                + (isDateComparison ? DATE_PHRASE_BY_OPERATOR.getOrDefault(binaryOperation.operator(), verb) : verb)
                + " " + nodeDescriber.describeExpression(binaryOperation.right());
    }

    private String describeMembership(QuantifiedComparison quantified) {
        return quantified.candidates().stripCasts() instanceof ArrayConstructor array
                ? nodeDescriber.describeExpression(quantified.operand())
                        + formatLinkingVerb(quantified.all())
                        + describeValueList(array.elements())
                : nodeDescriber.describeExpression(quantified.operand()) + formatLinkingVerb(quantified.all())
                        + "among " + nodeDescriber.describeExpression(quantified.candidates());
    }

    private String describeValueList(List<Expression> values) {
        if (values.isEmpty() || values.size() > MAX_LISTED_VALUES) {
            return "one of " + TextFormatter.formatCount(values.size(), "listed value");
        }
        List<String> descriptions =
                values.stream().map(nodeDescriber::describeExpression).toList();
        return descriptions.size() == 1
                ? descriptions.getFirst()
                : String.join(", ", descriptions.subList(0, descriptions.size() - 1)) + " or " + descriptions.getLast();
    }

    private String describeLikeCondition(LikePredicate likePredicate) {
        if (!(likePredicate.pattern() instanceof Literal pattern)
                || likePredicate.escape().isPresent()) {
            throw new UndescribableNodeException();
        }
        String subject = nodeDescriber.describeExpression(likePredicate.operand());
        Matcher matcher = SIMPLE_LIKE_PATTERN.matcher(pattern.value());
        if (!matcher.matches() || likePredicate.operator().equals("similar to")) {
            return subject + (likePredicate.negated() ? " does not match" : " matches") + " the pattern "
                    + TextFormatter.quoteText(pattern.value());
        }
        boolean leadingWildcard = !matcher.group(1).isEmpty();
        boolean trailingWildcard = !matcher.group(3).isEmpty();
        String text = TextFormatter.quoteText(matcher.group(2));
        if (!leadingWildcard && !trailingWildcard) {
            return subject + formatLinkingVerb(likePredicate.negated()) + text;
        }
        String verb = leadingWildcard && trailingWildcard ? "contain" : leadingWildcard ? "end" : "start";
        return subject
                + (likePredicate.negated() ? " does not " + verb : " " + verb + "s")
                + (leadingWildcard && trailingWildcard ? " " : " with ")
                + text;
    }

    /// Describes the rows that `subquery` reads, such as "orders (where status is “paid”)".
    private String describeSubqueryRows(SelectQuery subquery) {
        String where = nodeDescriber.describeSubqueryFilters(subquery);
        List<FromItem> items =
                analysis.findBlock(subquery).map(QueryBlock::getSources).orElseThrow(UndescribableNodeException::new);
        List<String> tables = items.stream()
                .filter(TableReference.class::isInstance)
                .map(item -> QuerySourceNameFormatter.formatSourceName(item, query))
                .distinct()
                .toList();
        if (tables.isEmpty()) {
            throw new UndescribableNodeException();
        }
        return TextFormatter.formatList(tables) + where;
    }

    private static String formatLinkingVerb(boolean negated) {
        return negated ? " is not " : " is ";
    }
}
