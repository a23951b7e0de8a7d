package dev.tabletalk.core.guard;

import java.util.Locale;
import java.util.Optional;

/// PostgreSQL replacements for the functions, types and operators of other SQL dialects that models generate.
final class PostgresReplacementHints {
    private PostgresReplacementHints() {}

    /// Returns a sentence, with a leading space, that gives the replacement for `name`, or empty if none is known.
    static Optional<String> findReplacementHint(String name) {
        String replacement = switch (name) {
            case "strftime", "date_format", "format_date", "monthname", "dayname", "datename" ->
                "to_char(value, 'YYYY-MM')";
            case "year", "month", "day", "quarter", "week", "hour", "minute", "second" ->
                "EXTRACT(" + name.toUpperCase(Locale.ROOT) + " FROM value)";
            case "datepart", "dayofweek", "weekday", "dayofmonth", "unix_timestamp" -> "EXTRACT(unit FROM value)";
            case "datediff", "date_diff", "timestampdiff", "julianday" ->
                "later::date - earlier::date for days, or age(later, earlier)";
            case "dateadd", "date_sub", "adddate", "subdate", "add_months" -> "value + INTERVAL '1 month'";
            case "curdate", "today" -> "CURRENT_DATE";
            case "getdate", "sysdate" -> "now()";
            case "str_to_date", "parse_date" -> "to_date(text, 'YYYY-MM-DD')";
            case "ifnull", "isnull", "nvl" -> "coalesce(value, fallback)";
            case "if", "iif" -> "CASE WHEN … THEN … ELSE … END";
            case "group_concat", "listagg" -> "string_agg(value, ', ')";
            case "instr", "charindex", "locate" -> "strpos(text, part)";
            case "substring_index" -> "split_part(text, separator, n)";
            case "median" -> "percentile_cont(0.5) WITHIN GROUP (ORDER BY value)";
            case "countif", "count_if" -> "count(*) FILTER (WHERE condition)";
            case "safe_divide", "divide" -> "a::numeric / nullif(b, 0)";
            case "json_extract" -> "value ->> 'key'";
            case "len" -> "length(text)";
            case "rand" -> "random()";
            case "datetime" -> "timestamp";
            case "double", "number" -> "numeric";
            case "signed", "unsigned" -> "bigint";
            case "string", "nvarchar" -> "text";
            case "==" -> "=";
            default -> "";
        };
        return replacement.isEmpty() ? Optional.empty() : Optional.of(" Use " + replacement + ".");
    }
}
