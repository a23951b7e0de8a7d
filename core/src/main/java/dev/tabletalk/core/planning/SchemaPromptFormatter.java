package dev.tabletalk.core.planning;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.query.facts.TableNotes;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.JsonKeyProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.ValueRangeProfile;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.TextTruncator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Formats tables as commented `CREATE TABLE` statements, the format that models handle best. Omits hidden tables and
/// columns.
public final class SchemaPromptFormatter {
    private static final int MAX_COMMENT_LENGTH = 300;
    private static final int MAX_LISTED_COMMENT_LENGTH = 80;

    private final Schema schema;

    public SchemaPromptFormatter(Schema schema) {
        this.schema = schema;
    }

    public String formatTables(List<Table> tables, Map<TableName, TableNotes> notesByTable) {
        Set<TableName> includedTables = tables.stream().map(Table::name).collect(Collectors.toSet());
        return tables.stream()
                        .map(table -> formatTable(
                                table, notesByTable.getOrDefault(table.name(), TableNotes.EMPTY), includedTables))
                        .collect(joining())
                + formatAmbiguousColumnNote(tables);
    }

    boolean hasTableFilters() {
        return !schema.getTableFilters().isEmpty();
    }

    /// Returns the names of all visible tables.
    String formatTableNames() {
        return schema.getVisibleTables().stream()
                .map(table -> formatTableName(table.name()))
                .collect(joining(", "));
    }

    /// Returns one short line per table, for the table selection prompt.
    String formatTableList(List<Table> tables) {
        return tables.stream()
                .map(table -> formatTableName(table.name())
                        + table.comment()
                                .map(comment ->
                                        ": " + TextTruncator.truncateToSingleLine(comment, MAX_LISTED_COMMENT_LENGTH))
                                .orElse(""))
                .collect(joining("\n"));
    }

    /// Returns the name of `table` as a query must write it. The schema is omitted only if the name is unambiguous
    /// on the search path.
    String formatTableName(TableName table) {
        boolean canOmitSchema = schema.getNamespace().searchPath().contains(table.schema())
                && schema.findTablesByName(table.name()).size() == 1;
        return (canOmitSchema ? "" : SqlQuoter.quoteIdentifier(table.schema()) + ".")
                + SqlQuoter.quoteIdentifier(table.name());
    }

    private String formatTable(Table table, TableNotes learnedNotes, Set<TableName> includedTables) {
        List<Column> visibleColumns = table.getVisibleColumns();
        List<String> notes = new ArrayList<>();
        table.comment()
                .ifPresent(comment -> notes.add(TextTruncator.truncateToSingleLine(comment, MAX_COMMENT_LENGTH)));
        notes.addAll(learnedNotes.tableNotes());
        if (schema.getTablePreference(table.name()) == TablePreference.STAGING) {
            notes.add("staging or raw data; use it only if no other table has the answer");
        }
        schema.getTableFilters().stream()
                .filter(filter -> filter.table().equals(table.name()))
                .forEach(filter -> notes.add("filter applied by code: "
                        + TextTruncator.truncateToSingleLine(filter.maskedCondition(), MAX_COMMENT_LENGTH)));
        if (visibleColumns.size() < table.columns().size()) {
            notes.add("has hidden columns");
        }
        var text = new StringBuilder("CREATE %s %s (%s\n"
                .formatted(
                        table.kind() == TableKind.VIEW ? "VIEW" : "TABLE",
                        formatTableName(table.name()),
                        formatSqlComment(notes)));
        List<ForeignKey> keys = table.foreignKeys().stream()
                .filter(key -> includedTables.contains(key.target())
                        && areColumnsVisible(table, key.columns())
                        && schema.findTable(key.target())
                                .filter(target -> areColumnsVisible(target, key.targetColumns()))
                                .isPresent())
                .toList();
        for (Column column : visibleColumns) {
            text.append("  ")
                    .append(formatColumn(column, table, keys, learnedNotes))
                    .append('\n');
        }
        if (table.primaryKey().size() > 1 && areColumnsVisible(table, table.primaryKey())) {
            text.append("  PRIMARY KEY ")
                    .append(formatColumnList(table.primaryKey()))
                    .append(",\n");
        }
        keys.stream()
                .filter(key -> key.columns().size() > 1)
                .forEach(key -> text.append("  FOREIGN KEY %s REFERENCES %s,\n"
                        .formatted(formatColumnList(key.columns()), formatForeignKeyTarget(key))));
        return text.append(");\n").toString();
    }

    private String formatColumn(Column column, Table table, List<ForeignKey> keys, TableNotes learnedNotes) {
        List<String> singleColumnKey = List.of(column.name());
        var text = new StringBuilder(
                SqlQuoter.quoteIdentifier(column.name()) + " " + column.type().name());
        List<String> notes = new ArrayList<>();
        if (table.primaryKey().equals(singleColumnKey)) {
            text.append(" PRIMARY KEY");
        }
        column.comment()
                .ifPresent(comment -> notes.add(TextTruncator.truncateToSingleLine(comment, MAX_COMMENT_LENGTH)));
        for (ForeignKey key : keys) {
            if (key.columns().equals(singleColumnKey) && key.declared()) {
                text.append(" REFERENCES ").append(formatForeignKeyTarget(key));
            } else if (key.columns().equals(singleColumnKey)) {
                notes.add("probably joins " + formatForeignKeyTarget(key));
            }
        }
        formatStoredValues(column).ifPresent(notes::add);
        notes.addAll(learnedNotes.getColumnNotes(column.name()));
        if (column.masking().isPseudonymized()) {
            notes.add("its values are hidden; only join, group or count it");
        } else if (column.masking().hasHiddenKeys()) {
            notes.add("its sensitive keys or values are masked; the rest can be queried");
        }
        return text + "," + formatSqlComment(notes);
    }

    private static Optional<String> formatStoredValues(Column column) {
        return switch (column.values()) {
            case UnknownValueProfile _ -> Optional.empty();
            case CategoricalValueProfile categoricalValueProfile ->
                Optional.of((column.type().family() == TypeFamily.ENUM ? "values " : "values include ")
                        + formatLiterals(categoricalValueProfile.values()));
            case ValueRangeProfile valueRangeProfile ->
                Optional.of(valueRangeProfile.minimum() + " to " + valueRangeProfile.maximum());
            case JsonKeyProfile json -> Optional.of("keys " + formatLiterals(json.keys()));
        };
    }

    /// Returns a comment that lists the column names occurring in several tables. Ambiguous columns are the most
    /// common model error in joins.
    private static String formatAmbiguousColumnNote(List<Table> tables) {
        Set<String> seen = new HashSet<>();
        String ambiguousNames = tables.stream()
                .flatMap(table -> table.getVisibleColumns().stream())
                .map(Column::name)
                .filter(name -> !seen.add(name))
                .distinct()
                .map(SqlQuoter::quoteIdentifier)
                .collect(joining(", "));
        return ambiguousNames.isEmpty()
                ? ""
                : "-- In several tables, so always qualify them in a join: " + ambiguousNames + "\n";
    }

    private static boolean areColumnsVisible(Table table, List<String> columns) {
        return columns.stream()
                .allMatch(name -> table.findColumn(name)
                        .filter(column -> !column.isHidden())
                        .isPresent());
    }

    private String formatForeignKeyTarget(ForeignKey key) {
        return formatTableName(key.target()) + formatColumnList(key.targetColumns());
    }

    private static String formatColumnList(List<String> columns) {
        return columns.stream().map(SqlQuoter::quoteIdentifier).collect(joining(", ", "(", ")"));
    }

    private static String formatLiterals(List<String> values) {
        return values.stream()
                .map(value -> SqlQuoter.quoteLiteral(TextTruncator.truncateToSingleLine(value, MAX_COMMENT_LENGTH)))
                .collect(joining(", "));
    }

    private static String formatSqlComment(List<String> notes) {
        return notes.isEmpty() ? "" : " -- " + String.join("; ", notes);
    }
}
