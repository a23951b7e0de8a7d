package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// How one output column derives from stored dates.
///
/// @param dateColumn the date that it returns unchanged or truncated
/// @param shiftedColumn the date that it shifts and then truncates, as for fiscal periods
/// @param joinedColumn the date that is joined to its generated periods
/// @param partOfYear the date whose month or quarter number it returns
/// @param fiscalYear whether its name denotes a year that need not align with the calendar
public record TimePeriodLineage(
        int columnIndex,
        Optional<DateColumn> dateColumn,
        Optional<DateColumn> shiftedColumn,
        Optional<DateColumn> joinedColumn,
        Optional<DateColumn> partOfYear,
        boolean fiscalYear) {
    private static final Pattern FISCAL_YEAR =
            Pattern.compile(".*\\b(fy|(fiscal|financial|tax|academic|school) (year|yr))");

    static List<TimePeriodLineage> traceOutputPeriods(QueryAnalysis analysis) {
        List<ResolvedField> outputs = analysis.getQuery().getOutputFields();
        return IntStream.range(0, outputs.size())
                .filter(index -> outputs.get(index)
                        .findExpression()
                        .filter(Expression::hasAggregate)
                        .isEmpty())
                .mapToObj(index -> traceOutputPeriod(index, outputs.get(index), analysis))
                .toList();
    }

    private static TimePeriodLineage traceOutputPeriod(int columnIndex, ResolvedField output, QueryAnalysis analysis) {
        ResolvedQuery query = analysis.getQuery();
        Optional<DateColumn> dateColumn = DateColumn.of(output, query);
        Optional<Expression> expression = output.findExpression();
        return new TimePeriodLineage(
                columnIndex,
                dateColumn,
                dateColumn.isEmpty() ? findShiftedColumn(output, query) : Optional.empty(),
                dateColumn.isEmpty() ? findJoinedDateColumn(output, analysis) : Optional.empty(),
                expression.flatMap(value -> DateColumn.ofPartOfYear(value, query)),
                isFiscalYear(output));
    }

    private static Optional<DateColumn> findShiftedColumn(ResolvedField field, ResolvedQuery query) {
        return field.getDefiningField() instanceof ResolvedField.MergedField merged
                ? merged.parts().stream()
                        .flatMap(part -> findShiftedColumn(part, query).stream())
                        .findFirst()
                : field.findExpression().flatMap(value -> DateColumn.ofShiftedDate(value, query));
    }

    private static boolean isFiscalYear(ResolvedField output) {
        return Stream.of(output.name(), output.getDefiningField().name())
                .anyMatch(name -> FISCAL_YEAR
                        .matcher(String.join(" ", IdentifierSplitter.splitIdentifier(name)))
                        .matches());
    }

    /// Returns the date column that is joined to the `generated` periods, as in
    /// `ON date_trunc('month', placed_at) = month`.
    private static Optional<DateColumn> findJoinedDateColumn(ResolvedField generated, QueryAnalysis analysis) {
        ResolvedQuery query = analysis.getQuery();
        List<ResolvedField> periodFields = collectDefiningFields(generated, query);
        return analysis.getAllBlocks()
                .flatMap(QueryBlock::getJoinConjuncts)
                .filter(condition -> condition instanceof BinaryOperation infix
                        && Set.of("=", ">=").contains(infix.operator()))
                .flatMap(ComparisonPredicate::normalizePredicate)
                .filter(comparisonPredicate -> !comparisonPredicate.operator().equals("<="))
                .flatMap(comparisonPredicate -> DateColumn.of(comparisonPredicate.operand(), query)
                        .filter(_ -> query
                                .collectReferencedFields(
                                        comparisonPredicate.values().getFirst())
                                .stream()
                                .anyMatch(field ->
                                        !Collections.disjoint(collectDefiningFields(field, query), periodFields)))
                        .stream())
                .findFirst();
    }

    /// Returns the definition of `field` and the definitions of the fields that it casts or formats.
    private static List<ResolvedField> collectDefiningFields(ResolvedField field, ResolvedQuery query) {
        Stream<ResolvedField> inputFields = field.getDefiningField() instanceof ComputedField computedField
                ? query.collectReferencedFields(computedField.expression()).stream()
                : Stream.empty();
        return Stream.concat(Stream.of(field), inputFields)
                .map(ResolvedField::getDefiningField)
                .toList();
    }
}
