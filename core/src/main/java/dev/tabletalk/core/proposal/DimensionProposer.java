package dev.tabletalk.core.proposal;

import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.query.facts.TableFact.EncodedColumn;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Proposes the categories and names by which the metrics of some tables can be grouped.
final class DimensionProposer {
    private static final int MAX_JOIN_COUNT = 3;
    private static final Pattern CATEGORY_NAME = Pattern.compile("(.* )?(status|stage|type|category|segment|tier|plan"
            + "|channel|source|region|country|industry|department|team|priority|brand|method|reason)");
    private static final Pattern UNSUITABLE_WORD = SchemaVocabulary.compileWords(
            "first|last|title|description|notes?|comments?|address\\d?|email|phone|fax|url|zip|postal|code|hash|version");

    private final ProposalProbeRunner probeRunner;

    DimensionProposer(ProposalProbeRunner probeRunner) {
        this.probeRunner = probeRunner;
    }

    /// Returns the dimensions, the nearest to the first of `metricTables` first. A category is defined
    /// on every reachable table that has its column: otherwise "orders by status" could read a
    /// customer's status.
    List<DimensionDefinition> proposeDimensions(List<ExaminedTable> metricTables, List<ExaminedTable> allTables) {
        Set<ExaminedTable> tables = new LinkedHashSet<>();
        metricTables.forEach(table -> collectReachableTables(table, allTables, tables));
        Map<String, List<DimensionDefinition>> dimensionsByName = new LinkedHashMap<>();
        for (ExaminedTable table : tables) {
            proposeNameDimension(table)
                    .ifPresent(dimension -> dimensionsByName
                            .computeIfAbsent(dimension.name(), _ -> new ArrayList<>())
                            .add(dimension));
            SchemaVocabulary.streamTextColumns(table.table())
                    .filter(column -> isCategory(table, column))
                    .forEach(column -> dimensionsByName.putIfAbsent(formatCategoryName(column), new ArrayList<>()));
        }
        for (ExaminedTable table : tables) {
            SchemaVocabulary.streamTextColumns(table.table())
                    .filter(column -> !isNameColumn(table, column))
                    .forEach(column -> {
                        String name = formatCategoryName(column);
                        dimensionsByName.computeIfPresent(name, (_, dimensions) -> {
                            dimensions.add(createDimension(name, table, SqlQuoter.quoteIdentifier(column.name()), ""));
                            return dimensions;
                        });
                    });
        }
        return dimensionsByName.values().stream().flatMap(List::stream).toList();
    }

    private static void collectReachableTables(
            ExaminedTable start, List<ExaminedTable> allTables, Set<ExaminedTable> tables) {
        List<ExaminedTable> level = List.of(start);
        for (int joinCount = 0; joinCount <= MAX_JOIN_COUNT; joinCount++) {
            tables.addAll(level);
            Set<TableName> targets = level.stream()
                    .flatMap(table -> table.table().foreignKeys().stream())
                    .map(ForeignKey::target)
                    .collect(Collectors.toSet());
            level = allTables.stream()
                    .filter(table -> targets.contains(table.getName()) && !table.isDeprecated())
                    .toList();
        }
    }

    /// Proposes the name of a row that other tables refer to. Rows that share a name get their id
    /// appended, because a ranking would otherwise add them up as one.
    private Optional<DimensionDefinition> proposeNameDimension(ExaminedTable table) {
        Optional<String> nameSql = findNameSql(table);
        Optional<Column> id =
                table.findIdColumn().filter(column -> !column.masking().isPseudonymized());
        if (!table.referenced() || nameSql.isEmpty()) {
            return Optional.empty();
        }
        String name = nameSql.get();
        boolean versioned = table.streamFlags(RowFlagKind.SUPERSEDED).findAny().isPresent();
        boolean unique = probeRunner
                .evaluateCondition(table.getName(), "count(%1$s) = count(DISTINCT %1$s)".formatted(name))
                .orElse(false);
        if (unique) {
            return Optional.of(createDimension(table.noun(), table, name, ""));
        }
        return id.filter(_ -> !versioned)
                .map(column -> createDimension(
                        table.noun(),
                        table,
                        "CASE WHEN %1$s IN (SELECT %1$s FROM %2$s GROUP BY 1 HAVING count(*) > 1) THEN %1$s || ' #' || %3$s ELSE %1$s END"
                                .formatted(
                                        name,
                                        SqlQuoter.quoteTableName(table.getName()),
                                        SqlQuoter.quoteIdentifier(column.name())),
                        "The name, with the id where several rows share it."));
    }

    private static Optional<String> findNameSql(ExaminedTable table) {
        List<String> personNames = SchemaVocabulary.streamTextColumns(table.table())
                .filter(column -> SchemaVocabulary.formatWords(column.name()).matches("(first|last) ?name"))
                .map(column -> SqlQuoter.quoteIdentifier(column.name()))
                .sorted()
                .toList();
        if (personNames.size() == 2) {
            return Optional.of("concat_ws(' ', " + String.join(", ", personNames) + ")");
        }
        return SchemaVocabulary.streamTextColumns(table.table())
                .filter(column -> isNameColumn(table, column))
                .min(Comparator.comparing(column -> column.name().equalsIgnoreCase("title")))
                .map(column -> SqlQuoter.quoteIdentifier(column.name()));
    }

    private static boolean isNameColumn(ExaminedTable table, Column column) {
        String noun = Pattern.quote(SchemaVocabulary.formatRowNoun(table.getName()));
        return SchemaVocabulary.formatWords(column.name())
                .matches("((full|display|%1$s) ?)?name|title|%1$s".formatted(noun));
    }

    private static boolean isCategory(ExaminedTable table, Column column) {
        boolean filtersRows = table.streamFlags(RowFlagKind.DELETED, RowFlagKind.TEST)
                .anyMatch(flag -> flag.column().equals(column));
        boolean hasFewValues = column.values() instanceof CategoricalValueProfile(List<String> values)
                && values.size() > 1
                && !filtersRows;
        return !isNameColumn(table, column)
                && !SchemaVocabulary.hasWord(column.name(), UNSUITABLE_WORD)
                && table.streamFacts(EncodedColumn.class)
                        .noneMatch(encoded -> encoded.column().equals(column.name()))
                && (CATEGORY_NAME
                                .matcher(SchemaVocabulary.formatWords(column.name()))
                                .matches()
                        || (hasFewValues && !SchemaVocabulary.isKeyColumn(table.table(), column)));
    }

    private static String formatCategoryName(Column column) {
        return SchemaVocabulary.formatWords(column.name()).replaceFirst(" name$", "");
    }

    private static DimensionDefinition createDimension(
            String name, ExaminedTable table, String expression, String description) {
        return new DimensionDefinition(name, table.declaredName(), expression, List.of(), description, List.of());
    }
}
