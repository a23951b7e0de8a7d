package dev.tabletalk.core.semantic.overlay;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableFilter;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.semantic.model.TableDefinition.ColumnDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Adds the descriptions, units, keys, preferences and table filters of a [SemanticModel] to a
/// [Schema]. A declaration that names no table or column of the schema has no effect.
public final class SemanticSchemaOverlay {
    private final Schema profile;
    private final Map<TableName, Table> tablesByName = new LinkedHashMap<>();
    private final Set<TableFilter> filters = new LinkedHashSet<>();
    private final Map<TableName, TablePreference> preferences = new HashMap<>();

    private record JoinColumn(TableName table, String column) {}

    private SemanticSchemaOverlay(Schema profile) {
        this.profile = profile;
        profile.getAllTables().forEach(table -> tablesByName.put(table.name(), table));
    }

    /// Returns `profile` with `model` applied.
    public static Schema applyModel(SemanticModel model, Schema profile) {
        if (model.tables().isEmpty() && model.joins().isEmpty()) {
            return profile;
        }
        var overlay = new SemanticSchemaOverlay(profile);
        model.tables().forEach(overlay::applyTableDefinition);
        model.joins().forEach(overlay::applyJoin);
        return profile.withTables(overlay.tablesByName.values().stream()
                        .map(overlay::markIfDeprecated)
                        .toList())
                .withDeclarations(List.copyOf(overlay.filters), overlay.preferences);
    }

    /// Applies `definition` to every table that its name can mean, so that a filter stays in force when
    /// a second schema gains a table of that name.
    private void applyTableDefinition(TableDefinition definition) {
        for (Table match : profile.findTablesByDeclaredName(definition.name())) {
            TableName name = match.name();
            tablesByName.computeIfPresent(name, (_, table) -> describeTable(table, definition));
            definition
                    .filter()
                    .ifPresent(condition -> filters.add(new TableFilter(
                            name,
                            condition,
                            FilterConditionMasker.maskCondition(condition, match, profile),
                            definition.cascade())));
            var preference = TablePreference.valueOf(definition.preference().name());
            if (preference != TablePreference.NORMAL && preferences.get(name) != TablePreference.DEPRECATED) {
                preferences.put(name, preference);
            }
        }
    }

    private static Table describeTable(Table table, TableDefinition definition) {
        List<Column> columns = new ArrayList<>(table.columns());
        for (ColumnDefinition declared : definition.columns()) {
            findColumnName(table, declared.name())
                    .ifPresent(name -> columns.replaceAll(
                            column -> column.name().equals(name) ? describeColumn(column, declared) : column));
        }
        Set<List<String>> uniqueKeys = new LinkedHashSet<>(table.uniqueKeys());
        for (List<String> declaredKey : definition.uniqueKeys()) {
            List<String> key = declaredKey.stream()
                    .flatMap(name -> findColumnName(table, name).stream())
                    .toList();
            if (!key.isEmpty() && key.size() == declaredKey.size()) {
                uniqueKeys.add(key);
            }
        }
        return table.withComment(prependSentence(definition.description(), table.comment()))
                .withVisibilityAndColumns(table.visibility(), List.copyOf(columns))
                .withUniqueKeys(List.copyOf(uniqueKeys));
    }

    /// The unit comes first, because the prompt truncates long comments.
    private static Column describeColumn(Column column, ColumnDefinition definition) {
        return column.withComment(prependSentence(
                definition.unit().isBlank() ? "" : "Unit: " + definition.unit().strip() + ".",
                prependSentence(definition.description(), column.comment())));
    }

    private Table markIfDeprecated(Table table) {
        return preferences.get(table.name()) == TablePreference.DEPRECATED
                ? table.withComment(prependSentence("Deprecated.", table.comment()))
                : table;
    }

    private static Optional<String> prependSentence(String sentence, Optional<String> comment) {
        String prefix = sentence.strip();
        if (prefix.isEmpty() || comment.filter(text -> text.startsWith(prefix)).isPresent()) {
            return comment;
        }
        return Optional.of(comment.map(text -> prefix + (prefix.endsWith(".") ? " " : ". ") + text)
                .orElse(prefix));
    }

    /// Adds `join` as a declared foreign key, which replaces a key that was inferred for the same
    /// column. It is no evidence that the target is unique, so the checks probe it for fan-out.
    private void applyJoin(JoinDefinition join) {
        findJoinColumn(join.from())
                .ifPresent(from -> findJoinColumn(join.to()).ifPresent(to -> {
                    var key = new ForeignKey(List.of(from.column()), to.table(), List.of(to.column()), true);
                    tablesByName.computeIfPresent(from.table(), (_, table) -> addForeignKey(table, key));
                }));
    }

    private static Table addForeignKey(Table table, ForeignKey key) {
        Stream<ForeignKey> retainedKeys = table.foreignKeys().stream()
                .filter(existing -> existing.declared() || !existing.columns().equals(key.columns()));
        return table.withForeignKeys(
                Stream.concat(retainedKeys, Stream.of(key)).distinct().toList());
    }

    private Optional<JoinColumn> findJoinColumn(String path) {
        int dotIndex = path.lastIndexOf('.');
        List<Table> tables = dotIndex < 0 ? List.of() : profile.findTablesByDeclaredName(path.substring(0, dotIndex));
        return tables.size() == 1
                ? findColumnName(tables.getFirst(), path.substring(dotIndex + 1))
                        .map(column -> new JoinColumn(tables.getFirst().name(), column))
                : Optional.empty();
    }

    private static Optional<String> findColumnName(Table table, String declaredName) {
        String name = declaredName.strip().replace("\"", "");
        return table.findColumn(name)
                .or(() -> table.columns().stream()
                        .filter(column -> column.name().equalsIgnoreCase(name))
                        .findFirst())
                .map(Column::name);
    }
}
