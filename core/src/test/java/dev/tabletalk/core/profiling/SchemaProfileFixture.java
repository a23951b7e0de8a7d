package dev.tabletalk.core.profiling;

import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.testkit.TemporaryDatabase;
import java.util.List;

/// Profiles a database once and looks up its tables and columns by name.
record SchemaProfileFixture(Schema schema) {
    static SchemaProfileFixture of(String url, DataAccessPolicy policy) {
        try (var database = new ReadOnlyDatabase(DatabaseLogin.parse(url), 1);
                var profiler = new SchemaProfiler(database, policy)) {
            return new SchemaProfileFixture(profiler.getCurrentSchema());
        }
    }

    static SchemaProfileFixture of(TemporaryDatabase database, DataAccessPolicy policy) {
        return of(database.getReaderUrl(), policy);
    }

    static DataAccessPolicy createPolicy(List<String> hideTables, List<String> hideColumns, List<String> allowColumns) {
        return new DataAccessPolicy(SamplingLevel.SAFE, hideTables, hideColumns, allowColumns, List.of());
    }

    Table getTable(String name) {
        return schema.findTablesByName(name).getFirst();
    }

    Column getColumn(String tableAndColumn) {
        String[] names = tableAndColumn.split("\\.", 2);
        return getTable(names[0]).findColumn(names[1]).orElseThrow();
    }

    ColumnValueProfile getStoredValues(String tableAndColumn) {
        return getColumn(tableAndColumn).values();
    }

    List<String> getVisibleColumnNames(String table) {
        return getTable(table).getVisibleColumns().stream().map(Column::name).toList();
    }
}
