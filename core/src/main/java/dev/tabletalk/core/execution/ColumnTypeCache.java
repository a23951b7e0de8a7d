package dev.tabletalk.core.execution;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.TypeFamily;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// Resolves type OIDs to [ColumnType] values and caches them, so that each OID is queried once per database.
final class ColumnTypeCache {
    private final Map<Long, ColumnType> typesByOid = new ConcurrentHashMap<>();

    List<ColumnType> resolveTypes(List<Long> oids, ReadOnlyTransaction transaction) throws SQLException {
        String uncachedOids = oids.stream()
                .filter(oid -> !typesByOid.containsKey(oid))
                .map(String::valueOf)
                .collect(joining(", "));
        if (!uncachedOids.isEmpty()) {
            transaction
                    .queryRows(
                            "SELECT oid, pg_catalog.format_type(oid, NULL), typname, typcategory FROM pg_catalog.pg_type WHERE oid IN ("
                                    + uncachedOids + ")",
                            row -> Map.entry(
                                    row.getLong(1),
                                    new ColumnType(
                                            row.getString(2), TypeFamily.of(row.getString(3), row.getString(4)))))
                    .forEach(type -> typesByOid.put(type.getKey(), type.getValue()));
        }
        return oids.stream().map(oid -> requireNonNull(typesByOid.get(oid))).toList();
    }
}
