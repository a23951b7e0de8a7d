package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// An AST node that evaluates to a value. Operators and keywords are in lower case, and `!=` is normalized to `<>`.
public sealed interface Expression extends AstNode {
    /// Returns the operands of a possibly nested `AND`, or else this expression.
    default Stream<Expression> splitConjuncts() {
        return this instanceof AndExpression conjunction
                ? conjunction.operands().stream().flatMap(Expression::splitConjuncts)
                : Stream.of(this);
    }

    /// Returns whether this expression calls an aggregate function outside its subqueries.
    default boolean hasAggregate() {
        return findNodesOutsideSubqueries(FunctionCall.class).anyMatch(FunctionCall::isAggregate);
    }

    default Expression stripCasts() {
        return this instanceof TypeCast cast ? cast.operand().stripCasts() : this;
    }

    /// Returns this expression as a string literal, ignoring casts, or empty if it is not one.
    default Optional<Literal> findStringLiteral() {
        return stripCasts() instanceof Literal literal && literal.kind() == Literal.LiteralKind.STRING
                ? Optional.of(literal)
                : Optional.empty();
    }

    /// A constant. `value` has no quotes or escapes. A negative number is a [UnaryOperation] with the operator
    /// `-`.
    record Literal(SourceSpan span, LiteralKind kind, String value) implements Expression {
        public enum LiteralKind {
            STRING,
            INTEGER,
            DECIMAL,
            BOOLEAN,
            BITS,
            NULL
        }
    }

    /// A reference to a column or to a table's whole row.
    record ColumnReference(SourceSpan span, List<Identifier> qualifier, Identifier name) implements Expression {}

    /// `*` or `orders.*`. The asterisk of `count(*)` is not a wildcard node.
    record ColumnWildcard(SourceSpan span, List<Identifier> qualifier) implements Expression {}

    /// A value that the session supplies, such as `current_date`, `localtimestamp(0)` or `user`.
    record SessionValueFunction(SourceSpan span, String keyword, Optional<String> precision) implements Expression {}

    /// `x::date`, `CAST(x AS date)` or `DATE '2024-01-31'`.
    record TypeCast(SourceSpan span, Expression operand, TypeName type) implements Expression {}

    /// A sign, `not` or another prefix operator.
    record UnaryOperation(SourceSpan span, String operator, Expression operand) implements Expression {}

    /// An infix operation. `operator` is a symbol, `is distinct from`, `is not distinct from`, `at time zone` or
    /// `overlaps`.
    record BinaryOperation(SourceSpan span, Expression left, String operator, Expression right) implements Expression {}

    record AndExpression(SourceSpan span, List<Expression> operands) implements Expression {}

    record OrExpression(SourceSpan span, List<Expression> operands) implements Expression {}

    /// An `IS` test. `test` is `null`, `true`, `false`, `unknown`, `json` or `normalized`.
    record IsPredicate(SourceSpan span, Expression operand, boolean negated, String test) implements Expression {}

    /// A pattern match. `operator` is `like`, `ilike` or `similar to`.
    record LikePredicate(
            SourceSpan span,
            Expression operand,
            boolean negated,
            String operator,
            Expression pattern,
            Optional<Expression> escape)
            implements Expression {}

    record BetweenPredicate(
            SourceSpan span, Expression operand, boolean negated, boolean symmetric, Expression low, Expression high)
            implements Expression {}

    record InListPredicate(SourceSpan span, Expression operand, boolean negated, List<Expression> values)
            implements Expression {}

    record InSubqueryPredicate(SourceSpan span, Expression operand, boolean negated, SelectQuery query)
            implements Expression {}

    /// `x = ANY (…)` or `x > ALL (…)`.
    ///
    /// @param operator a symbol, or keywords such as `not like`
    /// @param candidates an array or a [SubqueryExpression]
    record QuantifiedComparison(
            SourceSpan span, Expression operand, String operator, boolean all, Expression candidates)
            implements Expression {}

    record ExistsPredicate(SourceSpan span, SelectQuery query) implements Expression {}

    record SubqueryExpression(SourceSpan span, SelectQuery query) implements Expression {}

    record ArraySubquery(SourceSpan span, SelectQuery query) implements Expression {}

    record ArrayConstructor(SourceSpan span, List<Expression> elements) implements Expression {}

    record RowConstructor(SourceSpan span, List<Expression> elements) implements Expression {}

    record CaseExpression(
            SourceSpan span, Optional<Expression> operand, List<WhenClause> branches, Optional<Expression> elseResult)
            implements Expression {}

    record WhenClause(Expression condition, Expression result) {}

    /// A call of a function or of a special form with call syntax, such as `coalesce`. Keyword syntax is
    /// normalized to positional arguments: `EXTRACT(YEAR FROM x)` is `extract('year', x)`, and `count(*)` has no
    /// arguments.
    ///
    /// @param orderBy the sort keys inside the parentheses or in `WITHIN GROUP`
    record FunctionCall(
            SourceSpan span,
            Optional<Identifier> schema,
            Identifier function,
            boolean distinct,
            List<Expression> arguments,
            List<SortKey> orderBy,
            Optional<Expression> filter,
            Optional<WindowSpecification> window)
            implements Expression {
        public String getFunctionName() {
            return function.value();
        }

        /// Returns whether this call aggregates a group of rows into one row. Returns false for an aggregate
        /// with `OVER`.
        public boolean isAggregate() {
            return window.isEmpty()
                    && (BuiltInFunctionCatalog.isAggregateFunction(getFunctionName())
                            || !orderBy.isEmpty()
                            || filter.isPresent());
        }

        /// Returns whether this is `sum` or `avg` of one value, with or without `OVER`. Duplicated or dropped
        /// rows change the result of both.
        public boolean isSumOrAverage() {
            return (getFunctionName().equals("sum") || getFunctionName().equals("avg")) && arguments.size() == 1;
        }

        /// Returns whether this call numbers rows by their position in a window.
        public boolean isRanking() {
            return BuiltInFunctionCatalog.isRankingFunction(getFunctionName());
        }
    }

    /// `days => 3`.
    record NamedArgument(SourceSpan span, Identifier name, Expression value) implements Expression {}

    /// `tags[1]` or `tags[2:3]`.
    record ArraySubscript(SourceSpan span, Expression container, boolean slice, List<Expression> bounds)
            implements Expression {}

    /// `(address).city`, or `(address).*` if `field` is empty.
    record FieldAccess(SourceSpan span, Expression row, Optional<Identifier> field) implements Expression {}

    record CollateExpression(SourceSpan span, Expression operand, List<Identifier> collation) implements Expression {}

    /// A `GROUP BY` element that defines several grouping sets. The empty set is an empty [RowConstructor].
    ///
    /// @param kind `rollup`, `cube` or `sets`
    record GroupingSet(SourceSpan span, String kind, List<Expression> elements) implements Expression {}
}
