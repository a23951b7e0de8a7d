package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.List;
import java.util.regex.Pattern;

/// Classifies a column by its name, type and keys.
final class ColumnTraits {
    private static final Pattern IDENTIFIER_NAME =
            Pattern.compile("(.* )?(id|key|sk|fk|pk|no|nr|code|cd|ref|sku|uuid|number)|id .*");
    private static final Pattern PERIOD_NAME =
            Pattern.compile("((fiscal|calendar|report|reporting|snapshot) )?(year|yr|fy|quarter|month|week|period)");
    private static final Pattern NON_ADDITIVE_WORD =
            compileWords("avg|average|mean|median|rate|ratio|pct|percent|percentage|share|per|rank|score|min|max");

    private ColumnTraits() {}

    /// Returns a case-insensitive pattern that finds one of `alternatives` as a whole word.
    static Pattern compileWords(String alternatives) {
        return Pattern.compile("(?i)\\b(?:" + alternatives + ")\\b");
    }

    /// Returns the lower-case words of `identifier`, separated by spaces.
    static String formatWords(String identifier) {
        return String.join(" ", IdentifierSplitter.splitIdentifier(identifier));
    }

    static boolean hasNameWord(Column column, Pattern words) {
        return words.matcher(formatWords(column.name())).find();
    }

    static boolean matchesName(Column column, Pattern pattern) {
        return pattern.matcher(formatWords(column.name())).matches();
    }

    static boolean hasNameOrCommentWord(Column column, Pattern words) {
        return hasNameWord(column, words)
                || words.matcher(column.comment().orElse("")).find();
    }

    static boolean hasNameOrCommentWord(Table table, Pattern words) {
        return words.matcher(formatWords(table.name().name()) + ". "
                        + table.comment().orElse(""))
                .find();
    }

    static boolean isText(Column column) {
        return column.type().family() == TypeFamily.TEXT || column.type().family() == TypeFamily.ENUM;
    }

    static boolean isUnique(Table table, Column column) {
        return table.uniqueKeys().contains(List.of(column.name()));
    }

    static boolean isIdentifier(Table table, Column column) {
        return matchesName(column, IDENTIFIER_NAME)
                || table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.name()));
    }

    static boolean isPeriodName(Column column) {
        return matchesName(column, PERIOD_NAME);
    }

    /// Returns whether `column` is a number that is not a key or a period.
    static boolean isMeasure(Table table, Column column) {
        return column.type().family().isNumber()
                && !isIdentifier(table, column)
                && !isPeriodName(column)
                && !table.primaryKey().contains(column.name());
    }

    static boolean isAdditiveMeasure(Table table, Column column) {
        return isMeasure(table, column) && !hasNameWord(column, NON_ADDITIVE_WORD);
    }

    static List<String> listProfiledValues(Column column) {
        return column.values() instanceof CategoricalValueProfile(List<String> values) ? values : List.of();
    }
}
