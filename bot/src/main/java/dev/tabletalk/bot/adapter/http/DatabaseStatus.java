package dev.tabletalk.bot.adapter.http;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// The API representation of one database: whether it accepts queries, and its hidden tables and columns.
record DatabaseStatus(
        String id,
        String status,
        Optional<Problem> problem,
        String sampling,
        int tables,
        List<String> hiddenTables,
        List<String> hiddenColumns) {
    static DatabaseStatus of(DatabaseGrant grant) {
        String sampling = grant.getPolicy().sampling().name().toLowerCase(Locale.ROOT);
        Optional<Problem> problem = grant.getQueryEngine().checkHealth();
        if (problem.isPresent()) {
            return new DatabaseStatus(grant.getDatabaseId(), "unavailable", problem, sampling, 0, List.of(), List.of());
        }
        Schema schema = grant.getQueryEngine().getSchema();
        return new DatabaseStatus(
                grant.getDatabaseId(),
                "ready",
                problem,
                sampling,
                schema.getVisibleTables().size(),
                schema.getAllTables().stream()
                        .filter(Table::isHidden)
                        .map(table -> table.name().toString())
                        .toList(),
                schema.getVisibleTables().stream()
                        .flatMap(table -> table.columns().stream()
                                .filter(Column::isHidden)
                                .map(column -> table.name() + "." + column.name()))
                        .toList());
    }
}
