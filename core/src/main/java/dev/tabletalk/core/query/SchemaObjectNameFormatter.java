package dev.tabletalk.core.query;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Formats table and column names as plain English.
public final class SchemaObjectNameFormatter {
    private static final int MAX_NAME_LENGTH = 63;
    private static final Pattern PAST_EVENT_PATTERN =
            Pattern.compile("((?:\\p{L}+ed|paid|sent|sold|seen|left|due|won|lost|born)(?: up| in| out)?) (?:at|on)");
    private static final Pattern GENERIC_EVENT_PATTERN = Pattern.compile("(.+?)((?<=start|end)s)? (?:at|on)");

    private SchemaObjectNameFormatter() {}

    public static String humanizeIdentifier(String name) {
        return TextTruncator.truncateToSingleLine(TextFormatter.humanizeIdentifier(name), MAX_NAME_LENGTH);
    }

    /// Returns the display name of `table`, prefixed with its schema if another of `queryTables` has the same
    /// name.
    public static String formatTableName(Table table, List<Table> queryTables) {
        boolean isAmbiguous = queryTables.stream()
                        .filter(other -> other.name().name().equals(table.name().name()))
                        .count()
                > 1;
        return (isAmbiguous ? humanizeIdentifier(table.name().schema()) + " " : "")
                + humanizeIdentifier(table.name().name());
    }

    public static String formatOwningTableName(TableField field) {
        return humanizeIdentifier(field.table().name().name());
    }

    /// Returns the display name of `column`, such as "date ordered" for `ordered_at` and "start date" for
    /// `starts_at`.
    public static String formatColumnName(Column column) {
        String name = humanizeIdentifier(column.name());
        Matcher pastEventMatcher = PAST_EVENT_PATTERN.matcher(name);
        Matcher genericEventMatcher = GENERIC_EVENT_PATTERN.matcher(name);
        if (pastEventMatcher.matches()) {
            return "date " + pastEventMatcher.group(1);
        }
        return genericEventMatcher.matches() && column.type().family().isDateOrTimestamp()
                ? genericEventMatcher.group(1) + " date"
                : name;
    }

    /// Returns the display name of `field` with its table, such as "status in orders".
    public static String formatColumnWithTable(TableField field) {
        return formatColumnName(field.column()) + " in " + formatOwningTableName(field);
    }
}
