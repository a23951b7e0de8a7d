package dev.tabletalk.core.proposal;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Converts table and column names to the words from which entries are named.
final class SchemaVocabulary {
    private static final Pattern LAYER_AFFIX = Pattern.compile("^(fct|fact|dim|tbl|vw|mv) | (fact|dim)$");

    private SchemaVocabulary() {}

    /// Returns a pattern that finds one of `alternatives` as a whole word.
    static Pattern compileWords(String alternatives) {
        return Pattern.compile("(?i)\\b(?:" + alternatives + ")\\b");
    }

    /// Returns the lower-case letters and digits of `identifier`, with a space between words.
    static String formatWords(String identifier) {
        return String.join(" ", IdentifierSplitter.splitIdentifier(identifier.replaceAll("[^\\p{L}\\p{N}]", " ")));
    }

    static boolean hasWord(String identifier, Pattern words) {
        return words.matcher(formatWords(identifier)).find();
    }

    /// Returns what one row is, such as "order item" for `fct_order_items`.
    static String formatRowNoun(TableName table) {
        return EnglishInflector.singularizeName(
                LAYER_AFFIX.matcher(formatWords(table.name())).replaceAll(""));
    }

    /// Returns the shortest name by which a knowledge file identifies `table`.
    static String formatDeclaredName(TableName table, Schema schema) {
        return schema.findTablesByName(table.name()).size() == 1 ? table.name() : table.toString();
    }

    /// Returns the columns whose values a query may read.
    static List<Column> listReadableColumns(Table table) {
        return table.getVisibleColumns().stream()
                .filter(column -> !column.masking().isPseudonymized())
                .toList();
    }

    static Stream<Column> streamTextColumns(Table table) {
        return listReadableColumns(table).stream()
                .filter(column -> column.type().family() == TypeFamily.TEXT
                        || column.type().family() == TypeFamily.ENUM);
    }

    /// Returns a pattern for a row noun that ends in one of `nouns` or has its plural, as "payments
    /// received" does.
    static Pattern compileNouns(String nouns) {
        return Pattern.compile("(.* )?(%s)(s .*)?".formatted(nouns));
    }

    static boolean isKeyColumn(Table table, Column column) {
        return formatWords(column.name()).matches("(.* )?(id|key|sk|fk|pk|no|nr|ref|sku|uuid|number)|id .*")
                || table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.name()));
    }
}
