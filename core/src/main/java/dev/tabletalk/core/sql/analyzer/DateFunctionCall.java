package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.text.TimeGrain;
import java.util.Locale;
import java.util.Optional;

/// A call that truncates a date, extracts a part of it or formats it, independent of the function's name and
/// argument order.
///
/// @param specifier the unit, part or format in upper case; an empty string if it is not a literal
record DateFunctionCall(DateOperation operation, Expression operand, String specifier) {
    enum DateOperation {
        TRUNCATION,
        ZONED_TRUNCATION,
        EXTRACTION,
        FORMATTING
    }

    static Optional<DateFunctionCall> of(Expression expression) {
        if (!(expression instanceof FunctionCall call) || call.arguments().size() < 2) {
            return Optional.empty();
        }
        Expression first = call.arguments().get(0);
        Expression second = call.arguments().get(1);
        return switch (call.getFunctionName()) {
            case "date_trunc" ->
                createCall(
                        call.arguments().size() == 2 ? DateOperation.TRUNCATION : DateOperation.ZONED_TRUNCATION,
                        second,
                        first);
            case "extract", "date_part" -> createCall(DateOperation.EXTRACTION, second, first);
            case "to_char" -> createCall(DateOperation.FORMATTING, first, second);
            default -> Optional.empty();
        };
    }

    /// Returns the unit that the specifier names. Of the formats, it recognizes only those of weeks and those
    /// whose output is parsable as the start of a period.
    Optional<TimeGrain> findGrain() {
        if (operation != DateOperation.FORMATTING) {
            return TimeGrain.findByName(specifier);
        }
        return Optional.ofNullable(
                switch (specifier.replace("FM", "")) {
                    case "YYYY" -> TimeGrain.YEAR;
                    case "YYYY-\"Q\"Q", "YYYY \"Q\"Q" -> TimeGrain.QUARTER;
                    case "YYYY-MM", "YYYY-MM-01", "MON YYYY", "MONTH YYYY" -> TimeGrain.MONTH;
                    case "YYYY-MM-DD" -> TimeGrain.DAY;
                    default -> specifier.matches(".*[IW]W.*") ? TimeGrain.WEEK : null;
                });
    }

    boolean isWeekdayExtraction() {
        return operation == DateOperation.EXTRACTION && specifier.matches("(ISO)?DOW");
    }

    private static Optional<DateFunctionCall> createCall(
            DateOperation operation, Expression operand, Expression specifier) {
        String text = specifier.findStringLiteral().map(Literal::value).orElse("");
        return Optional.of(new DateFunctionCall(operation, operand, text.toUpperCase(Locale.ROOT)));
    }
}
