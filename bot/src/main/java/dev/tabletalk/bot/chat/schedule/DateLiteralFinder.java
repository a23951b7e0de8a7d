package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.core.sql.analyzer.DateLiteral;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import java.util.List;
import java.util.regex.Pattern;

/// Finds the date literals in a query, which stay fixed from one scheduled run to the next.
final class DateLiteralFinder {

    private static final Pattern YEAR_MENTION = Pattern.compile("(?<!\\d)20[2-9]\\d(?!\\d)");

    private static final Pattern DATE_MENTION = Pattern.compile(
            "\\b(?:(?:fy)?" + DateLiteral.YEAR_REGEX + "|q[1-4]|" + DateLiteral.MONTH_REGEX + ")\\b",
            Pattern.CASE_INSENSITIVE);

    private DateLiteralFinder() {}

    /// Returns the distinct date literals of the analyzed query in source order. If there are none, returns the names
    /// of its
    /// computed columns that contain a year.
    static List<String> findFixedDates(QueryAnalysis analysis) {
        List<String> dateLiterals = analysis.getDateLiterals().stream()
                .map(DateLiteral::text)
                .distinct()
                .toList();
        // A column named revenue_2026 would keep that name in reports on later years.
        return dateLiterals.isEmpty()
                ? analysis.getQuery().getOutputFields().stream()
                        .filter(output -> output.findExpression().isPresent())
                        .map(ResolvedField::name)
                        .filter(YEAR_MENTION.asPredicate())
                        .toList()
                : dateLiterals;
    }

    /// Returns whether `text`, a title or column heading, mentions a year, quarter or month.
    static boolean mentionsDate(String text) {
        return DATE_MENTION.matcher(text).find();
    }
}
