package dev.tabletalk.core.engine;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TableName;
import java.util.Optional;

/// The operations of a [QueryEngine] that read no rows.
public interface DatabaseInspector {
    /// Returns the current schema profile. Throws `OutageException` if the database is unavailable.
    Schema getSchema();

    /// Returns empty if the database is reachable, the login is read-only and the schema has been
    /// profiled; otherwise returns the problem.
    Optional<Problem> checkHealth();

    /// Returns why the guard or the database rejects `condition` as a filter of `table`. It may read
    /// hidden data. Throws `OutageException` if the database is unavailable.
    Optional<String> findTableFilterError(TableName table, String condition);
}
