package dev.tabletalk.core.guard;

import dev.tabletalk.core.guard.TokenRewriter.ExecutableSqlTemplate;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/// A query that [SqlGuard] accepted. Only the guard can create an instance.
public final class ValidatedQuery {
    private final ResolvedQuery resolvedQuery;
    private final ExecutableSqlTemplate executableTemplate;
    private final boolean usesClock;
    private final TableFilterUsage tableFilterUsage;

    ValidatedQuery(
            ResolvedQuery resolvedQuery,
            ExecutableSqlTemplate executableTemplate,
            boolean usesClock,
            TableFilterUsage tableFilterUsage) {
        this.usesClock = usesClock;
        this.tableFilterUsage = tableFilterUsage;
        this.resolvedQuery = resolvedQuery;
        this.executableTemplate = executableTemplate;
    }

    /// Returns formatted SQL that is equivalent to the executable SQL. Its dates stay relative, and the guard
    /// accepts it again unchanged. It ends with [comments][TableFilterComments] on the table filters.
    public String getSql() {
        return resolvedQuery.getSql() + TableFilterComments.formatAppliedFilters(tableFilterUsage.applied());
    }

    public TableFilterUsage getTableFilterUsage() {
        return tableFilterUsage;
    }

    /// Returns the resolved AST, whose spans index into [#getSql()], or empty if a name could not be resolved to
    /// its source.
    public Optional<ResolvedQuery> getResolvedQuery() {
        return resolvedQuery.isFullyResolved() ? Optional.of(resolvedQuery) : Optional.empty();
    }

    /// Returns the query's analysis. It is partial if a name could not be resolved to its source.
    public QueryAnalysis getAnalysis() {
        return resolvedQuery.getAnalysis();
    }

    /// Returns [#getAnalysis()], or empty if it is partial.
    public Optional<QueryAnalysis> findCompleteAnalysis() {
        return getResolvedQuery().map(ResolvedQuery::getAnalysis);
    }

    /// Returns the referenced tables and views, in order of first reference.
    public List<Table> getTables() {
        return resolvedQuery.getReferencedTables();
    }

    /// Returns the columns whose key masks may change the result.
    public List<SourceColumn> findPartiallyReadColumns() {
        return new MaskedKeyAnalyzer(resolvedQuery).findPartiallyReadColumns();
    }

    /// Returns whether the query reads the current date or time, other than in a table filter.
    public boolean usesClock() {
        return usesClock;
    }

    /// Returns the exact SQL to execute, with `now()` and the other clock expressions bound to `now`. It has no
    /// comments or semicolons, and every table, type and function that is not built in is schema-qualified.
    public String renderExecutableSql(ZonedDateTime now) {
        return executableTemplate.renderSql(now);
    }
}
