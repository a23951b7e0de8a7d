package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A call that extracts or formats calendar parts of one stored date.
///
/// @param operand the date argument of `call`
public record DatePartUse(FunctionCall call, Expression operand, TableField field, Set<DatePart> parts) {
    public enum DatePart {
        YEAR("YEAR", "(?<![IY])YY"),
        ISO_YEAR("ISOYEAR", "IY"),
        QUARTER("QUARTER", "Q"),
        MONTH("MONTH", "MM|MON"),
        ISO_WEEK("WEEK", "IW"),
        DAY("DAY|DOY", "DD");

        private final Pattern fieldName;
        private final Pattern template;

        DatePart(String fieldName, String template) {
            this.fieldName = Pattern.compile(fieldName);
            this.template = Pattern.compile(template);
        }
    }

    /// Returns the calls of `extract`, `date_part` and `to_char` on a stored date, in pre-order.
    public static List<DatePartUse> findUses(ResolvedQuery query) {
        return query.findNodes(FunctionCall.class)
                .flatMap(call -> DateFunctionCall.of(call).stream()
                        .flatMap(dateCall -> DateColumn.of(dateCall.operand(), query).stream()
                                .filter(column -> column.field().family().isDateOrTimestamp())
                                .map(column -> new DatePartUse(
                                        call, dateCall.operand(), column.field(), findParts(dateCall)))))
                .filter(use -> !use.parts.isEmpty())
                .toList();
    }

    /// Returns the SQL of this call with the ISO year in place of the calendar year.
    public String formatWithIsoYear(ResolvedQuery query) {
        String date = query.getSourceText(operand);
        return switch (call.getFunctionName()) {
            case "to_char" ->
                "to_char(%s, %s)"
                        .formatted(
                                date,
                                query.getSourceText(call.arguments().getLast())
                                        .replaceAll("(?i)(?<![IY])Y(Y+)", "I$1"));
            case "date_part" -> "date_part('isoyear', " + date + ")";
            default -> "extract(isoyear FROM (" + date + "))";
        };
    }

    private static Set<DatePart> findParts(DateFunctionCall call) {
        // Text in double quotes is not part of a to_char template.
        String specifier = call.specifier().replaceAll("\"[^\"]*\"", " ");
        return Stream.of(DatePart.values())
                .filter(part -> switch (call.operation()) {
                    case EXTRACTION -> part.fieldName.matcher(specifier).matches();
                    case FORMATTING -> part.template.matcher(specifier).find();
                    case TRUNCATION, ZONED_TRUNCATION -> false;
                })
                .collect(Collectors.toUnmodifiableSet());
    }
}
