package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.text.IdentifierSplitter;
import dev.tabletalk.core.text.TimeGrain;
import java.util.Optional;

/// Determines which calendar period a sort key identifies.
public final class PeriodKeyAnalyzer {
    private PeriodKeyAnalyzer() {}

    /// Returns the grain of a date, of a truncated or formatted date, or of a number that is extracted
    /// from a date or named after a period, such as `fiscal_year`.
    public static Optional<TimeGrain> findGrain(Expression key, ResolvedQuery query) {
        Expression definition = query.resolveDefiningExpression(key).stripCasts();
        if (!query.inferTypeFamily(key).isNumber()) {
            return DateColumn.of(key, query).map(DateColumn::unit);
        }
        return DateFunctionCall.of(definition)
                .flatMap(DateFunctionCall::findGrain)
                .or(() -> query.findTableField(key)
                        .map(field -> IdentifierSplitter.splitIdentifier(
                                field.column().name()))
                        .filter(words -> !words.isEmpty())
                        .flatMap(words -> TimeGrain.findByName(words.getLast())));
    }
}
