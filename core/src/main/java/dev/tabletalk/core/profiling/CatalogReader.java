package dev.tabletalk.core.profiling;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.execution.ReadOnlyTransaction;
import dev.tabletalk.core.profiling.CatalogRelation.CatalogRoutine;
import dev.tabletalk.core.profiling.CatalogRelation.CompositeType;
import dev.tabletalk.core.profiling.CatalogRelation.ViewMetadata;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnMaskingRules;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.ColumnValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.NameResolutionCatalog;
import dev.tabletalk.core.schema.RowSecuredTable;
import dev.tabletalk.core.schema.SchemaObjectVisibility;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/// Reads `pg_catalog` with a few queries that each cover all tables.
final class CatalogReader {
    private static final int VIEW_BATCH_SIZE = 200;

    private final ReadOnlyTransaction transaction;
    private final Map<Long, RelationBuilder> buildersByOid = new LinkedHashMap<>();
    private final Map<Long, CatalogType> typesByOid = new HashMap<>();
    private final Map<String, CatalogRoutine> routinesByOid = new TreeMap<>();

    private CatalogReader(ReadOnlyTransaction transaction) {
        this.transaction = transaction;
    }

    static DatabaseCatalog readCatalog(ReadOnlyTransaction transaction) throws SQLException {
        return new CatalogReader(transaction).buildCatalog();
    }

    /// Returns a fingerprint that is cheap to query and differs after any change that [#readCatalog] would detect.
    static String readFingerprint(ReadOnlyTransaction transaction) throws SQLException {
        return transaction
                .queryRows(CatalogQuery.FINGERPRINT.getSql(), row -> row.getString(1))
                .getFirst();
    }

    private DatabaseCatalog buildCatalog() throws SQLException {
        String fingerprint = readFingerprint(transaction);
        forEachRow(CatalogQuery.TYPES.getSql(), this::addType);
        forEachRow(CatalogQuery.ROUTINES.getSql(), this::addRoutine);
        forEachRow(
                CatalogQuery.RELATIONS.getSql(),
                row -> buildersByOid.put(row.getLong("oid"), new RelationBuilder(row)));
        forEachRelationRow(CatalogQuery.COLUMNS.getSql(), RelationBuilder::addColumn);
        forEachRelationRow(CatalogQuery.KEYS.getSql(), RelationBuilder::addKey);
        forEachRelationRow(CatalogQuery.VIEW_READS.getSql(), RelationBuilder::addViewDependency);
        forEachRelationRow(CatalogQuery.ROW_SECURITY.getSql(), RelationBuilder::addRowSecuredSource);
        readViews();
        return new DatabaseCatalog(
                fingerprint,
                readNamespace(),
                buildersByOid.values().stream()
                        .map(RelationBuilder::buildRelation)
                        .toList(),
                List.copyOf(routinesByOid.values()));
    }

    /// Reads view definitions in batches. Deparsing a view locks every relation that it reads and the server's
    /// lock table is limited, so each batch starts by rolling back to a savepoint to release the locks.
    private void readViews() throws SQLException {
        List<Long> viewOids = buildersByOid.values().stream()
                .filter(builder -> builder.kind == TableKind.VIEW || builder.kind == TableKind.MATERIALIZED_VIEW)
                .map(builder -> builder.oid)
                .toList();
        for (int batchStart = 0; batchStart < viewOids.size(); batchStart += VIEW_BATCH_SIZE) {
            Stream<Long> batch =
                    viewOids.subList(batchStart, Math.min(viewOids.size(), batchStart + VIEW_BATCH_SIZE)).stream();
            String savepoint = batchStart == 0 ? "SAVEPOINT unlocked;\n" : "ROLLBACK TO unlocked;\n";
            forEachRelationRow(savepoint + CatalogQuery.VIEWS.bindOids(batch), RelationBuilder::setViewMetadata);
        }
    }

    private NameResolutionCatalog readNamespace() throws SQLException {
        Map<String, Map<String, List<String>>> schemasByKindAndName = new HashMap<>();
        forEachRow(
                CatalogQuery.NAMES.getSql(),
                row -> schemasByKindAndName
                        .computeIfAbsent(row.getString("kind"), _ -> new HashMap<>())
                        .computeIfAbsent(row.getString("name"), _ -> new ArrayList<>())
                        .add(row.getString("schema")));
        return transaction
                .queryRows(
                        ReadOnlyTransaction.RESTORE_SEARCH_PATH_SQL
                                + "SELECT pg_catalog.current_database(), pg_catalog.current_schemas(false)::text[] AS path",
                        row -> new NameResolutionCatalog(
                                row.getString(1),
                                readStringArray(row, "path").stream()
                                        .filter(schema -> !schema.startsWith("pg_"))
                                        .toList(),
                                schemasByKindAndName.getOrDefault("type", Map.of()),
                                schemasByKindAndName.getOrDefault("function", Map.of()),
                                schemasByKindAndName.getOrDefault("pure function", Map.of()),
                                schemasByKindAndName
                                        .getOrDefault("built-in", Map.of())
                                        .keySet(),
                                schemasByKindAndName
                                        .getOrDefault("operator", Map.of())
                                        .keySet()))
                .getFirst();
    }

    private void addType(ResultSet row) throws SQLException {
        Map<TableName, List<String>> fields = new LinkedHashMap<>();
        if (row.getArray("fields").getArray() instanceof String[][] fieldRows) {
            for (String[] fieldRow : fieldRows) {
                fields.computeIfAbsent(new TableName(fieldRow[0], fieldRow[1]), _ -> new ArrayList<>())
                        .add(fieldRow[2]);
            }
        }
        List<String> labels = readStringArray(row, "labels");
        typesByOid.put(
                row.getLong("oid"),
                new CatalogType(
                        new ColumnType(
                                row.getString("name"),
                                TypeFamily.of(row.getString("typname"), row.getString("typcategory"))),
                        labels.isEmpty() ? new UnknownValueProfile() : new CategoricalValueProfile(labels),
                        readStringArray(row, "domains"),
                        fields.entrySet().stream()
                                .map(type -> new CompositeType(type.getKey(), type.getValue()))
                                .toList()));
    }

    private void addRoutine(ResultSet row) throws SQLException {
        routinesByOid.put(
                row.getString("oid"),
                new CatalogRoutine(row.getString("proname"), Optional.ofNullable(row.getString("source"))));
    }

    private void forEachRow(String query, CatalogRowHandler handler) throws SQLException {
        transaction.queryRows(query, row -> {
            handler.handleRow(row);
            return true;
        });
    }

    /// Calls `handler` for each row of `query` that belongs to a known relation. The first column must be the
    /// relation's OID.
    private void forEachRelationRow(String query, RelationRowHandler handler) throws SQLException {
        forEachRow(query, row -> {
            RelationBuilder builder = buildersByOid.get(row.getLong(1));
            if (builder != null) {
                handler.handleRelationRow(builder, row);
            }
        });
    }

    static List<String> readStringArray(ResultSet row, String column) throws SQLException {
        Array array = row.getArray(column);
        return array == null ? List.of() : List.of((String[]) array.getArray());
    }

    private interface CatalogRowHandler {
        void handleRow(ResultSet row) throws SQLException;
    }

    private interface RelationRowHandler {
        void handleRelationRow(RelationBuilder builder, ResultSet row) throws SQLException;
    }

    private record CatalogType(
            ColumnType columnType,
            ColumnValueProfile labels,
            List<String> domains,
            List<CompositeType> compositeTypes) {}

    /// Accumulates the columns, keys and view metadata of one relation from several catalog queries.
    private final class RelationBuilder {
        private final TableName name;
        private final TableKind kind;
        private final Optional<String> comment;
        private final boolean readable;
        private final boolean partition;
        private final long oid;
        private final long estimatedRowCount;
        private final List<String> parentOids;
        private final List<Column> columns = new ArrayList<>();
        private final List<List<String>> uniqueKeys = new ArrayList<>();
        private final List<ForeignKey> foreignKeys = new ArrayList<>();
        private final Map<String, List<String>> generatedFrom = new HashMap<>();
        private final Map<String, List<String>> domains = new HashMap<>();
        private final Map<String, List<CompositeType>> compositeTypes = new HashMap<>();
        private final Map<TableName, Set<String>> referencedColumns = new HashMap<>();
        private final List<RowSecuredTable> rowSecuredSources = new ArrayList<>();
        private List<String> primaryKey = List.of();
        private Optional<ViewMetadata> view = Optional.empty();

        RelationBuilder(ResultSet row) throws SQLException {
            name = new TableName(row.getString("nspname"), row.getString("relname"));
            kind = switch (row.getString("relkind")) {
                case "v" -> TableKind.VIEW;
                case "m" -> TableKind.MATERIALIZED_VIEW;
                case "f" -> TableKind.FOREIGN_TABLE;
                default -> TableKind.TABLE;
            };
            comment = Optional.ofNullable(row.getString("description"));
            readable = row.getBoolean("readable");
            partition = row.getBoolean("relispartition");
            oid = row.getLong("oid");
            estimatedRowCount = row.getLong("rows");
            parentOids = readStringArray(row, "parents");
        }

        void addColumn(ResultSet row) throws SQLException {
            String column = row.getString("attname");
            CatalogType type = requireNonNull(typesByOid.get(row.getLong("atttypid")));
            columns.add(new Column(
                    column,
                    type.columnType(),
                    row.getBoolean("nullable"),
                    Optional.ofNullable(row.getString("description")),
                    row.getBoolean("granted") || !readable
                            ? SchemaObjectVisibility.VISIBLE
                            : SchemaObjectVisibility.NOT_GRANTED,
                    type.labels(),
                    ColumnMaskingRules.DEFAULT));
            List<String> sources = readStringArray(row, "generated_from");
            if (!sources.isEmpty()) {
                generatedFrom.put(column, sources);
            }
            if (!type.domains().isEmpty()) {
                domains.put(column, type.domains());
            }
            if (!type.compositeTypes().isEmpty()) {
                compositeTypes.put(column, type.compositeTypes());
            }
        }

        void addKey(ResultSet row) throws SQLException {
            List<String> key = readStringArray(row, "columns");
            RelationBuilder target = buildersByOid.get(row.getLong("target"));
            if (target != null) {
                foreignKeys.add(new ForeignKey(key, target.name, readStringArray(row, "target_columns"), true));
            } else if (!uniqueKeys.contains(key)) {
                uniqueKeys.add(key);
            }
            if (row.getString("kind").equals("primary")) {
                primaryKey = key;
            }
        }

        void addViewDependency(ResultSet row) throws SQLException {
            Set<String> columnNames = referencedColumns.computeIfAbsent(
                    new TableName(row.getString("nspname"), row.getString("relname")), _ -> new HashSet<>());
            Optional.ofNullable(row.getString("attname")).ifPresent(columnNames::add);
        }

        void addRowSecuredSource(ResultSet row) throws SQLException {
            rowSecuredSources.add(new RowSecuredTable(
                    new TableName(row.getString("nspname"), row.getString("relname")),
                    row.getString("role"),
                    row.getBoolean("has_policy")));
        }

        void setViewMetadata(ResultSet row) throws SQLException {
            List<CatalogRoutine> calls = readStringArray(row, "functions").stream()
                    .filter(routinesByOid::containsKey)
                    .map(routinesByOid::get)
                    .toList();
            view = Optional.of(new ViewMetadata(
                    Optional.ofNullable(row.getString("definition")),
                    referencedColumns,
                    row.getBoolean("whole_rows"),
                    calls));
        }

        CatalogRelation buildRelation() {
            List<RelationBuilder> parents = parentOids.stream()
                    .map(Long::valueOf)
                    .filter(buildersByOid::containsKey)
                    .map(buildersByOid::get)
                    .toList();
            var table = new Table(
                    name,
                    kind,
                    comment,
                    readable ? SchemaObjectVisibility.VISIBLE : SchemaObjectVisibility.NOT_GRANTED,
                    estimatedRowCount > 0 ? OptionalLong.of(estimatedRowCount) : OptionalLong.empty(),
                    List.copyOf(columns),
                    primaryKey,
                    List.copyOf(uniqueKeys),
                    List.copyOf(foreignKeys),
                    parents.stream()
                            .filter(parent -> partition && parent.readable)
                            .map(parent -> parent.name)
                            .findFirst());
            return new CatalogRelation(
                    oid,
                    table,
                    parents.stream().map(parent -> parent.name).toList(),
                    generatedFrom,
                    domains,
                    compositeTypes,
                    view,
                    List.copyOf(rowSecuredSources));
        }
    }
}
