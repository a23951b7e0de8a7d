package dev.tabletalk.core.profiling;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Infers foreign keys from names, for columns that have no declared foreign key. `billing_customer_id` references the
/// key of `customers` or `dim_customer`; `cust_no` references the table whose primary key has that name.
final class ForeignKeyInferrer {
    private static final Pattern KEY_NAME = Pattern.compile("(.{2,}?)_?(id|uuid|key|code|sk|fk|number|num|no|nbr)");
    private static final Pattern TABLE_AFFIX =
            Pattern.compile("^(?:dim|d|fact|fct|tbl|tb|t|stg|ref|lkp|lookup)_|_(?:dim|master|lookup)$");
    private static final Pattern COLUMN_PREFIX = Pattern.compile("^\\p{L}{1,3}_");
    private static final Set<String> NATURAL_KEYS =
            Set.of("sku", "isbn", "vin", "ean", "upc", "gtin", "isin", "ticker");

    /// Above this count, schemas are more likely tenants or unrelated systems than parts of one system.
    private static final int MAX_RELATED_SCHEMAS = 12;

    /// Keyed by schema and by `entityName` without underscores.
    private final Map<TableName, List<ForeignKeyCandidateTable>> byEntityName = new HashMap<>();

    private final Map<TableName, List<ForeignKeyCandidateTable>> byEntityNameSuffix = new HashMap<>();
    private final Map<TableName, List<ForeignKeyCandidateTable>> byPrimaryKey = new HashMap<>();
    private final Map<String, List<ForeignKeyCandidateTable>> byEntityNameInAnySchema = new HashMap<>();
    private final Set<String> schemas = new HashSet<>();
    private final Map<TableName, ForeignKeyCandidateTable> candidates = new HashMap<>();

    ForeignKeyInferrer(List<Table> tables) {
        tables.stream()
                .filter(table -> !table.isHidden() && table.partitionOf().isEmpty())
                .map(ForeignKeyCandidateTable::of)
                .forEach(this::addCandidateToIndexes);
    }

    Table addInferredForeignKeys(Table table) {
        ForeignKeyCandidateTable source = candidates.get(table.name());
        if (source == null) {
            return table;
        }
        List<ForeignKey> keys = new ArrayList<>(table.foreignKeys());
        source.columns().forEach((name, column) -> {
            if (table.foreignKeys().stream().noneMatch(key -> key.columns().contains(column.name()))) {
                inferForeignKey(source, name, column).ifPresent(keys::add);
            }
        });
        return table.withForeignKeys(List.copyOf(keys));
    }

    private void addCandidateToIndexes(ForeignKeyCandidateTable candidate) {
        Table table = candidate.table();
        String schema = table.name().schema();
        schemas.add(schema);
        candidates.put(table.name(), candidate);
        addIndexEntry(byEntityName, new TableName(schema, removeUnderscores(candidate.entityName())), candidate);
        addIndexEntry(byEntityNameInAnySchema, removeUnderscores(candidate.entityName()), candidate);
        listWordSuffixes(candidate.entityName())
                .forEach(nameSuffix -> addIndexEntry(byEntityNameSuffix, new TableName(schema, nameSuffix), candidate));
        candidate.columns().forEach((name, column) -> {
            if (table.primaryKey().equals(List.of(column.name()))) {
                addIndexEntry(byPrimaryKey, new TableName(schema, removeUnderscores(name)), candidate);
            }
        });
    }

    private Optional<ForeignKey> inferForeignKey(ForeignKeyCandidateTable source, String name, Column column) {
        Matcher key = KEY_NAME.matcher(name);
        if (!key.matches()) {
            return NATURAL_KEYS.contains(name) ? inferFromPrimaryKeyName(source, column, name, "") : Optional.empty();
        }
        String stem = EnglishInflector.singularizeName(key.group(1));
        String suffix = key.group(2);
        if (stem.equals("parent")) {
            return source.findColumn(suffix).flatMap(target -> createForeignKeyIfCompatible(column, source, target));
        }
        List<ForeignKeyCandidateTable> matchingTables = findTablesByStem(source, stem);
        if (matchingTables.isEmpty() && source.table().primaryKey().equals(List.of(column.name()))) {
            return Optional.empty();
        }
        return (matchingTables.isEmpty() ? findFallbackTarget(source, stem, name).stream() : matchingTables.stream())
                .flatMap(target -> inferKeyReference(source, column, target, stem, suffix).stream())
                .findFirst()
                .or(() -> matchingTables.isEmpty()
                        ? inferFromPrimaryKeyName(source, column, name, removeUnderscores(stem))
                        : Optional.empty());
    }

    /// Returns the tables that `stem` names. For the `source` table `hr_staff` and the `stem` `crm_account`, tries
    /// `crm.accounts`, then `hr_crm_account`, `crm_account` and `account`.
    private List<ForeignKeyCandidateTable> findTablesByStem(ForeignKeyCandidateTable source, String stem) {
        String schema = source.table().name().schema();
        String[] schemaAndRest = stem.split("_", 2);
        String tablePrefix =
                source.entityName().substring(0, source.entityName().indexOf('_') + 1);
        List<TableName> names = new ArrayList<>();
        if (schemaAndRest.length == 2) {
            names.add(new TableName(schemaAndRest[0], removeUnderscores(schemaAndRest[1])));
        }
        if (!source.entityName().equals(tablePrefix + stem)
                || !byEntityName.containsKey(new TableName(schema, removeUnderscores(stem)))) {
            names.add(new TableName(schema, removeUnderscores(tablePrefix + stem)));
        }
        listWordSuffixes(stem).forEach(nameSuffix -> names.add(new TableName(schema, nameSuffix)));
        return names.stream()
                .filter(byEntityName::containsKey)
                .map(byEntityName::get)
                .findFirst()
                .orElse(List.of());
    }

    /// Returns the table whose name ends with `stem` and that has a key column called `name`, preferring the
    /// shortest table name: `term_code` references `academic_terms`. Falls back to the only table called `stem` in
    /// any schema.
    private Optional<ForeignKeyCandidateTable> findFallbackTarget(
            ForeignKeyCandidateTable source, String stem, String name) {
        List<ForeignKeyCandidateTable> matchesInAnySchema =
                byEntityNameInAnySchema.getOrDefault(removeUnderscores(stem), List.of());
        return byEntityNameSuffix
                .getOrDefault(new TableName(source.table().name().schema(), removeUnderscores(stem)), List.of())
                .stream()
                .filter(target -> target.findColumn(removeUnderscores(name))
                        .filter(target::isPossibleKey)
                        .isPresent())
                .min(Comparator.comparingInt(target -> target.entityName().length()))
                .or(() -> matchesInAnySchema.size() == 1 && schemas.size() <= MAX_RELATED_SCHEMAS
                        ? Optional.of(matchesInAnySchema.getFirst())
                        : Optional.empty());
    }

    /// Returns a foreign key to the only table whose primary key is called `name` and whose entity name contains
    /// `stem`, as `customer` contains `cust`.
    private Optional<ForeignKey> inferFromPrimaryKeyName(
            ForeignKeyCandidateTable source, Column column, String name, String stem) {
        List<ForeignKeyCandidateTable> targetTables = byPrimaryKey
                .getOrDefault(new TableName(source.table().name().schema(), removeUnderscores(name)), List.of())
                .stream()
                .filter(targetTable ->
                        removeUnderscores(targetTable.entityName()).contains(stem))
                .toList();
        if (targetTables.size() != 1 || targetTables.getFirst().equals(source)) {
            return Optional.empty();
        }
        return targetTables
                .getFirst()
                .findColumn(removeUnderscores(name))
                .flatMap(target -> createForeignKeyIfCompatible(column, targetTables.getFirst(), target));
    }

    private static Optional<ForeignKey> inferKeyReference(
            ForeignKeyCandidateTable source,
            Column column,
            ForeignKeyCandidateTable target,
            String stem,
            String suffix) {
        // A table's own key does not reference the table, but `parent_order_id` in `orders` does.
        if (target.equals(source)
                && source.findColumn(removeUnderscores(stem) + suffix).equals(Optional.of(column))) {
            return Optional.empty();
        }
        // Tries the key names `<entityName><suffix>` (`customer_id`), each word suffix of `stem` plus `suffix`, and
        // `suffix` alone (`id`).
        return Stream.of(List.of(removeUnderscores(target.entityName())), listWordSuffixes(stem), List.of(""))
                .flatMap(List::stream)
                .flatMap(keyPrefix -> Stream.of(keyPrefix + suffix, keyPrefix + suffix.replaceFirst("^fk$", "id")))
                .flatMap(name -> target.findColumn(name).stream())
                .filter(target::isPossibleKey)
                .flatMap(key -> createForeignKeyIfCompatible(column, target, key).stream())
                .findFirst();
    }

    private static Optional<ForeignKey> createForeignKeyIfCompatible(
            Column column, ForeignKeyCandidateTable target, Column key) {
        TypeFamily sourceFamily = column.type().family();
        TypeFamily targetFamily = key.type().family();
        return sourceFamily == targetFamily || (sourceFamily.isNumber() && targetFamily.isNumber())
                ? Optional.of(
                        new ForeignKey(List.of(column.name()), target.table().name(), List.of(key.name()), false))
                : Optional.empty();
    }

    /// Returns the word suffixes of `name` without underscores: `a_b_c` gives `abc`, `bc` and `c`.
    private static List<String> listWordSuffixes(String name) {
        List<String> words = List.of(name.split("_", -1));
        return IntStream.range(0, words.size())
                .mapToObj(startIndex -> String.join("", words.subList(startIndex, words.size())))
                .toList();
    }

    private static String removeUnderscores(String name) {
        return name.replace("_", "");
    }

    private static <K> void addIndexEntry(
            Map<K, List<ForeignKeyCandidateTable>> index, K key, ForeignKeyCandidateTable candidate) {
        index.computeIfAbsent(key, _ -> new ArrayList<>()).add(candidate);
    }

    /// A table with its names normalized for inference.
    ///
    /// @param entityName the singular name of one row: `customer` for `dim_customers`
    /// @param columns the visible columns by snake-case name, without a short prefix that all columns share, such
    ///     as `o_` in `o_custkey`
    private record ForeignKeyCandidateTable(Table table, String entityName, Map<String, Column> columns) {
        static ForeignKeyCandidateTable of(Table table) {
            Map<String, Column> columns = new LinkedHashMap<>();
            Matcher prefix = COLUMN_PREFIX.matcher(
                    table.columns().isEmpty() ? "" : table.columns().getFirst().name());
            boolean prefixed = prefix.find()
                    && table.columns().size() > 2
                    && table.columns().stream().allMatch(column -> column.name().startsWith(prefix.group()));
            table.getVisibleColumns()
                    .forEach(column -> columns.putIfAbsent(
                            IdentifierNormalizer.toSnakeCaseWithDigits(
                                    column.name().substring(prefixed ? prefix.end() : 0)),
                            column));
            String entityName = TABLE_AFFIX
                    .matcher(IdentifierNormalizer.toSnakeCaseWithDigits(
                            table.name().name()))
                    .replaceAll("");
            return new ForeignKeyCandidateTable(table, EnglishInflector.singularizeName(entityName), columns);
        }

        Optional<Column> findColumn(String nameWithoutUnderscores) {
            return columns.entrySet().stream()
                    .filter(column -> removeUnderscores(column.getKey()).equals(nameWithoutUnderscores))
                    .map(Map.Entry::getValue)
                    .findFirst();
        }

        /// Returns whether a foreign key can reference `column`: it is a unique key, or the table declares no
        /// unique key.
        boolean isPossibleKey(Column column) {
            return table.uniqueKeys().isEmpty() || table.uniqueKeys().contains(List.of(column.name()));
        }
    }
}
