package dev.tabletalk.core.profiling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.stream.Stream;

/// The queries on `pg_catalog`. Each constant loads the `.sql` resource with its lowercase name from this package.
enum CatalogQuery {
    FINGERPRINT,
    NAMES,
    TYPES,
    RELATIONS,
    COLUMNS,
    KEYS,
    VIEWS,
    VIEW_READS,
    ROW_SECURITY,
    ROUTINES,
    SIZES,
    STATISTICS;

    private final String sql = loadResource(name().toLowerCase(Locale.ROOT) + ".sql");

    String getSql() {
        return sql;
    }

    /// Returns the SQL with `:oids` replaced by an array literal of `oids`, for a query that covers only those
    /// relations.
    String bindOids(Stream<Long> oids) {
        return sql.replace(":oids", oids.map(String::valueOf).collect(joining(",", "'{", "}'::oid[]")));
    }

    private static String loadResource(String fileName) {
        try (InputStream in = requireNonNull(DatabaseCatalog.class.getResourceAsStream(fileName))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
