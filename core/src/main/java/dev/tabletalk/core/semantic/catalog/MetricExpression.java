package dev.tabletalk.core.semantic.catalog;

import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCutoff;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.text.period.PeriodLength;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// A metric's calculation with every reference to another metric expanded.
public sealed interface MetricExpression {
    /// Returns the aggregates, from left to right.
    default Stream<AggregateTerm> streamTerms() {
        return switch (this) {
            case AggregateTerm term -> Stream.of(term);
            case ConstantTerm _ -> Stream.empty();
            case ArithmeticTerm term ->
                Stream.concat(term.left().streamTerms(), term.right().streamTerms());
            case TemplateTerm term -> term.arguments().stream().flatMap(MetricExpression::streamTerms);
        };
    }

    /// Returns this expression with the rows of each aggregate replaced by the result of `mapper`.
    default MetricExpression mapRows(UnaryOperator<AggregatedRows> mapper) {
        return mapTerms(term ->
                new AggregateTerm(term.name(), term.sql(), term.kind(), mapper.apply(term.rows()), term.keepsNull()));
    }

    /// Returns this expression with NULL instead of 0 for each sum or count of no rows.
    default MetricExpression withNullsKept() {
        return mapTerms(term -> new AggregateTerm(term.name(), term.sql(), term.kind(), term.rows(), true));
    }

    private MetricExpression mapTerms(UnaryOperator<AggregateTerm> mapper) {
        return switch (this) {
            case AggregateTerm term -> mapper.apply(term);
            case ConstantTerm _ -> this;
            case ArithmeticTerm term ->
                new ArithmeticTerm(
                        term.left().mapTerms(mapper),
                        term.operator(),
                        term.right().mapTerms(mapper));
            case TemplateTerm term ->
                new TemplateTerm(
                        term.template(),
                        term.arguments().stream()
                                .map(argument -> argument.mapTerms(mapper))
                                .toList());
        };
    }

    /// Returns whether the values of disjoint sets of rows add up to the value of their union.
    default boolean isAdditive() {
        return switch (this) {
            case AggregateTerm term -> term.kind() == AggregateKind.SUM || term.kind() == AggregateKind.COUNT;
            case ConstantTerm constant -> constant.sql().equals("0");
            case ArithmeticTerm(var left, var operator, var right) ->
                switch (operator) {
                    case "*" ->
                        (left.isAdditive() && right instanceof ConstantTerm)
                                || (left instanceof ConstantTerm && right.isAdditive());
                    case "/" -> left.isAdditive() && right instanceof ConstantTerm;
                    // One NULL operand would discard the other operand's rows.
                    default ->
                        left.isAdditive()
                                && right.isAdditive()
                                && !left.isNullWithoutRows()
                                && !right.isNullWithoutRows();
                };
            case TemplateTerm term ->
                term.template().matches("coalesce\\(.*|\\(-%s\\)|%s::numeric")
                        && term.arguments().stream().allMatch(MetricExpression::isAdditive);
        };
    }

    private boolean isNullWithoutRows() {
        return !(this instanceof TemplateTerm term && term.template().startsWith("coalesce("))
                && streamTerms().anyMatch(AggregateTerm::keepsNull);
    }

    /// The aggregate `sql` over `rows`. `name` is the metric that defines it.
    ///
    /// @param keepsNull whether a sum or count of no rows is NULL instead of 0
    record AggregateTerm(String name, SqlFragment sql, AggregateKind kind, AggregatedRows rows, boolean keepsNull)
            implements MetricExpression {}

    /// A number or NULL.
    record ConstantTerm(String sql) implements MetricExpression {}

    /// An addition, subtraction, multiplication or division.
    record ArithmeticTerm(MetricExpression left, String operator, MetricExpression right) implements MetricExpression {}

    /// SQL that needs no parentheses, with one `%s` for each of `arguments`.
    record TemplateTerm(String template, List<MetricExpression> arguments) implements MetricExpression {}

    /// How an aggregate combines rows.
    enum AggregateKind {
        SUM,
        COUNT,
        DISTINCT_COUNT,
        OTHER
    }

    /// The rows that an aggregate reads for one period.
    ///
    /// @param time a date, a timestamp or an integer year
    /// @param snapshotKeys the keys for which a balance selects its date among the filtered rows
    /// @param offsets how much earlier than the period the rows are, in total
    record AggregatedRows(
            TableName table,
            List<SqlFragment> filters,
            Optional<SqlFragment> time,
            TimeAggregation overTime,
            Optional<List<SqlFragment>> snapshotKeys,
            List<PeriodLength> offsets,
            Optional<CumulativeWindow> window) {
        public AggregatedRows withFilter(SqlFragment filter) {
            return new AggregatedRows(
                    table,
                    Stream.concat(filters.stream(), Stream.of(filter)).toList(),
                    time,
                    overTime,
                    snapshotKeys,
                    offsets,
                    window);
        }

        public AggregatedRows withOffset(PeriodLength offset) {
            return new AggregatedRows(
                    table,
                    filters,
                    time,
                    overTime,
                    snapshotKeys,
                    Stream.concat(offsets.stream(), Stream.of(offset)).toList(),
                    window);
        }

        public AggregatedRows withWindow(CumulativeWindow newWindow) {
            return new AggregatedRows(table, filters, time, overTime, snapshotKeys, offsets, Optional.of(newWindow));
        }

        public boolean isBalance() {
            return overTime != TimeAggregation.ALL;
        }

        public boolean hasIntegerYear() {
            return time.filter(fragment -> fragment.family() == TypeFamily.INTEGER)
                    .isPresent();
        }
    }

    /// The rows up to the end of a period: all of them, the trailing `length`, those since the start of
    /// `resetUnit`, or those since the start of the query's period.
    record CumulativeWindow(
            Optional<PeriodLength> length,
            Optional<PeriodUnit> resetUnit,
            boolean sinceQueryStart,
            CumulativeCutoff cutoff) {}
}
