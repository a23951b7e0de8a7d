package dev.tabletalk.core.semantic.dbt;

import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.findText;
import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.getKeyword;
import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.getText;
import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.getTexts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.semantic.model.TableDefinition.ColumnDefinition;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Imports the descriptions, keys and preferences of the tables in a manifest.
final class DbtTableImporter {
    private static final Set<String> TABLE_TYPES = Set.of("model", "seed", "snapshot", "source");
    private static final Set<String> STAGING_NAMES = WordSetParser.parseWords("staging stg intermediate int base raw");
    private static final Set<String> MART_NAMES = WordSetParser.parseWords("marts mart fct fact dim");
    private static final Pattern QUOTED_TEXT = Pattern.compile("['\"]([^'\"]+)['\"]");

    private final Map<String, JsonNode> tablesById = new LinkedHashMap<>();
    private final List<JsonNode> tests = new ArrayList<>();
    private final Set<String> semanticTables = new HashSet<>();
    private final Map<String, Set<List<String>>> uniqueKeysByTable = new HashMap<>();
    private final List<SkippedDbtEntry> skippedUniqueTests = new ArrayList<>();

    DbtTableImporter(Map<String, JsonNode> nodesById, List<DbtSemanticModel> models) {
        nodesById.forEach((id, node) -> {
            if (node.hasNonNull("test_metadata")) {
                tests.add(node);
            } else if (TABLE_TYPES.contains(getText(node, "resource_type"))
                    && !getText(node.path("config"), "materialized").equals("ephemeral")) {
                tablesById.put(id, node);
            }
        });
        for (DbtSemanticModel model : models) {
            semanticTables.add(model.getTable());
            model.entities().stream()
                    .filter(model::isUniqueEntity)
                    .forEach(entity ->
                            entity.findColumn().ifPresent(column -> addUniqueKey(model.getTable(), List.of(column))));
        }
        importTests(
                Set.of("unique", "unique_combination_of_columns"), "key", this::addTestedKey, skippedUniqueTests::add);
    }

    List<TableDefinition> importTables(Consumer<SkippedDbtEntry> skippedSink) {
        skippedUniqueTests.forEach(skippedSink);
        // A source can name the table of a model or seed, whose id sorts first.
        Map<String, TableDefinition> tablesByName = new LinkedHashMap<>();
        tablesById.values().forEach(node -> tablesByName.putIfAbsent(getTableName(node), convertTable(node)));
        return List.copyOf(tablesByName.values());
    }

    /// Returns a join for each `relationships` test whose target is known to be unique.
    List<JoinDefinition> importJoins(Consumer<SkippedDbtEntry> skippedSink) {
        List<JoinDefinition> joins = new ArrayList<>();
        importTests(Set.of("relationships"), "join", test -> joins.add(convertRelationship(test)), skippedSink);
        return joins;
    }

    private void importTests(
            Set<String> testNames,
            String kind,
            Consumer<JsonNode> testImporter,
            Consumer<SkippedDbtEntry> skippedSink) {
        for (JsonNode test : tests) {
            if (!testNames.contains(getText(test.path("test_metadata"), "name"))) {
                continue;
            }
            try {
                if (findText(test.path("config"), "where").isPresent()) {
                    throw new UnsupportedEntryException("The test has a where clause, so it covers only some rows.");
                }
                testImporter.accept(test);
            } catch (UnsupportedEntryException e) {
                skippedSink.accept(e.toSkippedEntry(kind, getText(test, "name")));
            }
        }
    }

    private void addTestedKey(JsonNode test) {
        JsonNode config = test.path("config");
        if (getKeyword(config, "severity").equals("warn")
                || !findText(config, "error_if").orElse("!= 0").matches("(!=|<>|>) *0")) {
            throw new UnsupportedEntryException("The test's severity or error_if tolerates duplicates.");
        }
        JsonNode combination = test.at("/test_metadata/kwargs/combination_of_columns");
        List<String> columns = combination.isArray() ? getTexts(combination) : List.of(getTestedColumn(test));
        addUniqueKey(
                getTestedTable(test),
                columns.stream().map(DbtTableImporter::parseColumnName).toList());
    }

    private void addUniqueKey(String table, List<String> columns) {
        uniqueKeysByTable.computeIfAbsent(table, _ -> new LinkedHashSet<>()).add(columns);
    }

    private JoinDefinition convertRelationship(JsonNode test) {
        JsonNode arguments = test.at("/test_metadata/kwargs");
        String target = resolveReference(test, getText(arguments, "to"));
        String targetColumn = parseColumnName(getText(arguments, "field"));
        if (!uniqueKeysByTable.getOrDefault(target, Set.of()).contains(List.of(targetColumn))) {
            throw new UnsupportedEntryException(
                    "%s.%s has no unique test, so the join could repeat rows.".formatted(target, targetColumn));
        }
        return new JoinDefinition(
                getTestedTable(test) + "." + parseColumnName(getTestedColumn(test)), target + "." + targetColumn);
    }

    /// A test of a source has no `attached_node`.
    private String getTestedTable(JsonNode test) {
        return findText(test, "attached_node")
                .map(tablesById::get)
                .map(DbtTableImporter::getTableName)
                .orElseGet(() -> resolveReference(test, getText(test.at("/test_metadata/kwargs"), "model")));
    }

    /// Resolves the `ref` or `source` call in `reference` among the dependencies of `test`.
    private String resolveReference(JsonNode test, String reference) {
        List<String> arguments = QUOTED_TEXT
                .matcher(reference)
                .results()
                .map(match -> match.group(1))
                .toList();
        boolean isSource = reference.contains("source(");
        List<String> tables = getTexts(test.at("/depends_on/nodes")).stream()
                .filter(id -> id.startsWith("source.") == isSource)
                .filter(id -> List.of(id.split("\\.", -1)).containsAll(arguments))
                .flatMap(id -> Stream.ofNullable(tablesById.get(id)))
                .filter(node -> !arguments.isEmpty() && getText(node, "name").equals(arguments.getLast()))
                .map(DbtTableImporter::getTableName)
                .distinct()
                .toList();
        if (tables.size() != 1) {
            throw new UnsupportedEntryException("Expected one table or view for %s, got %d."
                    .formatted(TextFormatter.quoteText(reference), tables.size()));
        }
        return tables.getFirst();
    }

    private TableDefinition convertTable(JsonNode node) {
        String name = getTableName(node);
        return new TableDefinition(
                name,
                getText(node, "description"),
                Optional.empty(),
                true,
                selectPreference(node),
                List.copyOf(uniqueKeysByTable.getOrDefault(name, Set.of())),
                node.path("columns")
                        .valueStream()
                        .map(column ->
                                new ColumnDefinition(getText(column, "name"), getText(column, "description"), ""))
                        .filter(column -> !column.description().isEmpty())
                        .toList());
    }

    /// Infers the layer of a table from its directories and the prefix of its name.
    private TablePreference selectPreference(JsonNode node) {
        if (semanticTables.contains(getTableName(node))) {
            return TablePreference.PREFERRED;
        }
        List<String> fqn = getTexts(node.path("fqn"));
        List<String> layerNames = Stream.concat(
                        fqn.stream().limit(Math.max(0, fqn.size() - 1)).skip(1),
                        Stream.of(getText(node, "name"))
                                .filter(name -> name.contains("_"))
                                .map(name -> name.split("_", 2)[0]))
                .map(name -> name.toLowerCase(Locale.ROOT).replaceFirst("^\\d+_", ""))
                .toList();
        if (getText(node, "resource_type").equals("source")
                || layerNames.stream().anyMatch(STAGING_NAMES::contains)) {
            return TablePreference.STAGING;
        }
        return layerNames.stream().anyMatch(MART_NAMES::contains) ? TablePreference.PREFERRED : TablePreference.NORMAL;
    }

    private static String getTestedColumn(JsonNode test) {
        return findText(test, "column_name").orElseGet(() -> getText(test.at("/test_metadata/kwargs"), "column_name"));
    }

    private static String parseColumnName(String sql) {
        return DbtSqlRewriter.findColumnName(sql)
                .orElseThrow(() ->
                        new UnsupportedEntryException("Expected a column, got " + TextFormatter.quoteText(sql) + "."));
    }

    private static String getTableName(JsonNode node) {
        return getText(node, "schema") + "."
                + findText(node, "alias").or(() -> findText(node, "identifier")).orElseGet(() -> getText(node, "name"));
    }
}
