package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.IdentifierNormalizer.buildAlternationRegex;

import dev.tabletalk.core.profiling.KeyValueColumn.KeyValueMatchStrength;
import dev.tabletalk.core.schema.AttributeKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.FreeTextKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.JsonDocumentKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.LookupTableKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.SiblingColumnKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.TextDocumentKeyLocation;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Finds the columns that may hold keyed values, from names and types. Each column gets a score as a key and
/// as a value, and the sum for a pair is its evidence. Sampling then shows which keys there are.
final class KeyValueColumnFinder {
    private static final int EXCLUDED = -9;
    private static final int MAX_WEAK_TEXT_COLUMNS = 3;

    private static final String KEY_TERMS = buildAlternationRegex("""
            k key setting option attr attribute field column col property prop param parameter pref preference
            variable var question trait config clave cle schlussel
            """);
    private static final Pattern STRONG_KEY =
            Pattern.compile("(?:^|_)" + KEY_TERMS + "(?:_?(?:name|label|code|changed))?$");
    private static final Pattern WEAK_KEY = Pattern.compile(
            "(?:^|_)" + buildAlternationRegex("name label type kind code item path slug title table") + "$");
    private static final Pattern KEY_REFERENCE =
            Pattern.compile("(?:^|_)(?:" + KEY_TERMS + "|definition|def|meta|type)_?(?:id|key)?$");
    private static final Pattern STRONG_VALUE = Pattern.compile("(?:^|_)" + buildAlternationRegex("""
            v val value valor valeur wert answer response ^(?:old|new|before|after|previous)$
            (?:old|new|from|to|before|after)_(?:val|value|text|string|data) (?:meta|option|field|string|text)_value
            changed_(?:from|to)
            """) + "(?:_|$)");
    private static final Pattern WEAK_VALUE =
            Pattern.compile("(?:^|_)" + buildAlternationRegex("content data text string payload entry detail") + "s?$");
    private static final Pattern DESCRIPTIVE_COLUMN = Pattern.compile("(?:^|_)"
            + buildAlternationRegex("id uuid ref by env scope description comment note user username author actor")
            + "s?$");
    private static final Pattern KEY_VALUE_TABLE = Pattern.compile(buildAlternationRegex(
            "config setting attribute meta propert option pref param custom_field field_value eav (?:^|_)kv(?:_|$)"));
    private static final Pattern AUDIT_TABLE =
            Pattern.compile(buildAlternationRegex("audit version histor change revision logged_action (?:^|_)logs?$"));
    private static final Pattern DOCUMENT_COLUMN = Pattern.compile("(?:^|_)" + buildAlternationRegex("""
            object change diff payload data snapshot yaml json config setting preference properties metadata param
            """) + "s?$");

    private static final Pattern FREE_TEXT_COLUMN = Pattern.compile(
            "(?:^|_)" + buildAlternationRegex("note comment remark memo description body message feedback transcript")
                    + "s?(?:_text)?$");

    private static final Pattern SETTINGS_TABLE =
            Pattern.compile("config|setting|^(?:wp_.*)?options$|(?:^|_)env(?:_|$)");

    private record KeyLookupTarget(Table table, String idColumn) {}

    private final DatabaseCatalog catalog;

    /// The tables with a one-column primary key or an `id` column, by the last word of their singular name.
    private final Map<String, List<KeyLookupTarget>> targetsByLastWord = new HashMap<>();

    KeyValueColumnFinder(DatabaseCatalog catalog) {
        this.catalog = catalog;
        for (CatalogRelation relation : catalog.getRelations()) {
            Table table = relation.table();
            String idColumn =
                    table.primaryKey().size() == 1 ? table.primaryKey().getFirst() : "id";
            targetsByLastWord
                    .computeIfAbsent(
                            extractLastWord(EnglishInflector.singularizeName(IdentifierNormalizer.toSnakeCase(
                                    table.name().name()))),
                            _ -> new ArrayList<>())
                    .add(new KeyLookupTarget(table, idColumn));
        }
    }

    /// Returns whether `table` records the changes of other tables.
    static boolean isAuditTable(Table table) {
        return matchesName(AUDIT_TABLE, table.name().name());
    }

    /// Returns whether `table` holds the configuration of an application.
    static boolean isSettingsTable(Table table) {
        return matchesName(SETTINGS_TABLE, table.name().name());
    }

    static boolean hasValueName(String columnName) {
        return matchesName(STRONG_VALUE, columnName);
    }

    /// Returns the ways in which each of `valueColumns` may be keyed. The key may be any column of `table`
    /// that the login can read.
    List<KeyValueColumn> findKeyedColumns(Table table, List<Column> valueColumns) {
        boolean isAudit = isAuditTable(table);
        int tableScore = isAudit || matchesName(KEY_VALUE_TABLE, table.name().name()) ? 1 : 0;
        Map<AttributeKeyLocation, Integer> keyScores = scoreKeyLocations(table);
        boolean isNarrow =
                table.columns().stream().filter(KeyValueColumnFinder::isText).count() <= MAX_WEAK_TEXT_COLUMNS;
        List<KeyValueColumn> keyedColumns = new ArrayList<>();
        for (Column column : valueColumns) {
            if (ColumnSamplingMode.isJsonColumn(column)) {
                keyedColumns.add(new KeyValueColumn(
                        column.name(),
                        new JsonDocumentKeyLocation(),
                        BusinessColumnClassifier.isAddressName(column.name())
                                ? KeyValueMatchStrength.CERTAIN
                                : KeyValueMatchStrength.PROBABLE));
            } else if (isText(column) && (isAudit || matchesName(DOCUMENT_COLUMN, column.name()))) {
                keyedColumns.add(new KeyValueColumn(
                        column.name(), new TextDocumentKeyLocation(), KeyValueMatchStrength.PROBABLE));
            }
            if (isText(column) && matchesName(FREE_TEXT_COLUMN, column.name())) {
                keyedColumns.add(
                        new KeyValueColumn(column.name(), new FreeTextKeyLocation(), KeyValueMatchStrength.PROBABLE));
            }
            int valueScore = table.primaryKey().contains(column.name()) && !hasValueName(column.name())
                    ? EXCLUDED
                    : scoreValueColumn(column);
            keyScores.forEach((location, keyScore) -> {
                if (!location.equals(new SiblingColumnKeyLocation(column.name()))) {
                    classifyKeyValueEvidence(column, keyScore + valueScore, tableScore)
                            .filter(evidence -> evidence != KeyValueMatchStrength.WEAK || isNarrow)
                            .ifPresent(evidence ->
                                    keyedColumns.add(new KeyValueColumn(column.name(), location, evidence)));
                }
            });
        }
        return keyedColumns;
    }

    /// A number beside a weakly named key is usually a measure by category, as in `deals(type, value)`, so a
    /// value that is not text needs a higher score.
    private static Optional<KeyValueMatchStrength> classifyKeyValueEvidence(
            Column valueColumn, int pairScore, int tableScore) {
        int score = pairScore + tableScore;
        if (!isText(valueColumn) && !ColumnSamplingMode.isTextArrayColumn(valueColumn)) {
            return score >= (ColumnSamplingMode.isJsonColumn(valueColumn) ? 3 : 4)
                    ? Optional.of(KeyValueMatchStrength.PROBABLE)
                    : Optional.empty();
        }
        if (score >= 4) {
            return Optional.of(KeyValueMatchStrength.CERTAIN);
        }
        if (score >= 2) {
            return Optional.of(KeyValueMatchStrength.PROBABLE);
        }
        return score >= 0 ? Optional.of(KeyValueMatchStrength.WEAK) : Optional.empty();
    }

    private Map<AttributeKeyLocation, Integer> scoreKeyLocations(Table table) {
        Map<AttributeKeyLocation, Integer> scores = new LinkedHashMap<>();
        for (Column column : table.getVisibleColumns()) {
            if (isText(column) || column.type().family() == TypeFamily.ENUM) {
                scores.put(new SiblingColumnKeyLocation(column.name()), scoreKeyColumn(column));
            }
            if (matchesName(KEY_REFERENCE, column.name())) {
                int score = IdentifierNormalizer.toSnakeCase(column.name()).contains("type") ? 0 : 2;
                findLookupKeys(table, column).forEach(location -> scores.put(location, score));
            }
        }
        return scores;
    }

    private static int scoreKeyColumn(Column column) {
        String name = IdentifierNormalizer.toSnakeCase(column.name());
        if (STRONG_KEY.matcher(name).find()) {
            return 2;
        }
        if (WEAK_KEY.matcher(name).find()) {
            return 1;
        }
        if (STRONG_VALUE.matcher(name).find()
                || DESCRIPTIVE_COLUMN.matcher(name).find()) {
            return EXCLUDED;
        }
        return CommonCategoryLabels.isCategoryColumnName(name) ? -2 : 0;
    }

    private static int scoreValueColumn(Column column) {
        String name = IdentifierNormalizer.toSnakeCase(column.name());
        if (column.type().family() == TypeFamily.BOOLEAN
                || name.matches(".*(?:^|_)(?:id|type)")
                || name.endsWith("_at")) {
            return EXCLUDED;
        }
        if (STRONG_VALUE.matcher(name).find()) {
            return 2;
        }
        if (WEAK_VALUE.matcher(name).find()) {
            return 1;
        }
        boolean hasOtherRole = Stream.of(STRONG_KEY, WEAK_KEY, DESCRIPTIVE_COLUMN)
                        .anyMatch(pattern -> pattern.matcher(name).find())
                || CommonCategoryLabels.isCategoryColumnName(name);
        // `setting` is the value in a table that has a key column beside it.
        return name.equals("setting") || !hasOtherRole ? 0 : EXCLUDED;
    }

    /// Returns the label columns of the table that `reference` points to, by a declared key or by its name.
    private Stream<LookupTableKeyLocation> findLookupKeys(Table table, Column reference) {
        List<KeyLookupTarget> declaredTargets = table.foreignKeys().stream()
                .filter(key -> key.columns().equals(List.of(reference.name())))
                .flatMap(key -> catalog.findRelation(key.target()).stream()
                        .map(target -> new KeyLookupTarget(
                                target.table(), key.targetColumns().getFirst())))
                .toList();
        String name = IdentifierNormalizer.toSnakeCase(reference.name());
        Stream<KeyLookupTarget> targets = declaredTargets.isEmpty() && name.endsWith("_id")
                ? targetsByLastWord.getOrDefault(extractLastWord(name.replaceFirst("_id$", "")), List.of()).stream()
                        .filter(target -> target.table()
                                .name()
                                .schema()
                                .equals(table.name().schema()))
                        .limit(3)
                : declaredTargets.stream();
        return targets.filter(target ->
                        isJoinable(target, reference) && !target.table().equals(table))
                .flatMap(target -> target.table().getVisibleColumns().stream()
                        .filter(label -> isText(label)
                                && (scoreKeyColumn(label) > 0 || matchesName(WEAK_VALUE, label.name()))
                                && !label.name().endsWith("type"))
                        .map(label -> new LookupTableKeyLocation(
                                reference.name(), target.table().name(), target.idColumn(), label.name())));
    }

    private static boolean isJoinable(KeyLookupTarget target, Column reference) {
        return !target.table().isHidden()
                && target.table().kind() != Table.TableKind.FOREIGN_TABLE
                && target.table()
                        .findColumn(target.idColumn())
                        .filter(id -> !id.isHidden()
                                && id.type().family() == reference.type().family())
                        .isPresent();
    }

    private static String extractLastWord(String snakeName) {
        return snakeName.substring(snakeName.lastIndexOf('_') + 1);
    }

    private static boolean isText(Column column) {
        return column.type().family() == TypeFamily.TEXT;
    }

    private static boolean matchesName(Pattern pattern, String name) {
        return pattern.matcher(IdentifierNormalizer.toSnakeCase(name)).find();
    }
}
