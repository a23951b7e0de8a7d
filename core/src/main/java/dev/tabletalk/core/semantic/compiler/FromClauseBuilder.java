package dev.tabletalk.core.semantic.compiler;

import static dev.tabletalk.core.sql.lexer.SqlQuoter.quoteIdentifier;
import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.semantic.catalog.DimensionRoute;
import dev.tabletalk.core.semantic.catalog.JoinPath;
import dev.tabletalk.core.semantic.catalog.SqlFragment;
import dev.tabletalk.core.semantic.catalog.SqlFragment.FragmentPrecedence;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// A `FROM` clause of one table and the tables that fragments reach from it. Every join is a
/// many-to-one `LEFT JOIN`, so it neither repeats nor drops a row.
final class FromClauseBuilder {
    private final Schema schema;
    private final JoinPath root;
    private final Map<JoinPath, String> aliasesByPath = new LinkedHashMap<>();
    private final boolean qualifiesColumns;

    /// Creates the clause for `fragments` of `table` and for `routes` that start at it.
    ///
    /// @param hasOtherSource whether the caller joins a further source, so that columns need a
    ///     qualifier
    FromClauseBuilder(
            Schema schema,
            TableName table,
            List<SqlFragment> fragments,
            List<DimensionRoute> routes,
            boolean hasOtherSource) {
        this.schema = schema;
        root = JoinPath.of(table);
        aliasesByPath.put(root, table.name());
        fragments.forEach(fragment -> addRoute(new DimensionRoute(root, fragment)));
        routes.forEach(this::addRoute);
        qualifiesColumns = hasOtherSource || aliasesByPath.size() > 1;
    }

    String formatClause() {
        var sql = new StringBuilder("FROM " + formatTable(root));
        aliasesByPath.keySet().stream().skip(1).forEach(path -> {
            ForeignKey key = path.keys().getLast();
            JoinPath parent = path.getPrefix(path.keys().size() - 1);
            sql.append("\nLEFT JOIN ")
                    .append(formatTable(path))
                    .append(IntStream.range(0, key.columns().size())
                            .mapToObj(index -> qualifyColumn(
                                            path, key.targetColumns().get(index)) + " = "
                                    + qualifyColumn(parent, key.columns().get(index)))
                            .collect(Collectors.joining(" AND ", " ON ", "")));
        });
        return sql.toString();
    }

    /// Returns `fragment`, in parentheses if it binds less tightly than `position` requires.
    String formatFragment(SqlFragment fragment, FragmentPrecedence position) {
        return formatRoute(new DimensionRoute(root, fragment), position);
    }

    String formatRoute(DimensionRoute route, FragmentPrecedence position) {
        String sql = route.sql()
                .formatSql(column -> qualifiesColumns || column.correlated()
                        ? qualifyColumn(
                                route.path().appendKeys(column.path().keys()),
                                column.column().name())
                        : quoteIdentifier(column.column().name()));
        if (!route.path().keys().isEmpty() && route.sql().findPlainColumn().isEmpty()) {
            // An ELSE or a coalesce would give a value to a row that joins nothing.
            String key = qualifyColumn(
                    route.path(), route.path().keys().getLast().targetColumns().getFirst());
            return "CASE WHEN " + key + " IS NOT NULL THEN " + sql + " END";
        }
        return route.sql().precedence().compareTo(position) > 0 ? "(" + sql + ")" : sql;
    }

    private void addRoute(DimensionRoute route) {
        route.sql().columns().forEach(column -> {
            JoinPath path = route.path().appendKeys(column.path().keys());
            for (int keyCount = 1; keyCount <= path.keys().size(); keyCount++) {
                aliasesByPath.computeIfAbsent(path.getPrefix(keyCount), this::chooseAlias);
            }
        });
    }

    private String chooseAlias(JoinPath path) {
        return aliasesByPath.containsValue(path.getTarget().name())
                ? new SqlNameAllocator(name -> aliasesByPath.containsValue(name)
                                || !schema.findTablesByName(name).isEmpty())
                        .allocateName(JoinPath.getRoleName(path.keys().getLast()) + " "
                                + path.getTarget().name())
                : path.getTarget().name();
    }

    private String qualifyColumn(JoinPath path, String columnName) {
        return quoteIdentifier(requireNonNull(aliasesByPath.get(path))) + "." + quoteIdentifier(columnName);
    }

    private String formatTable(JoinPath path) {
        TableName table = path.getTarget();
        String alias = requireNonNull(aliasesByPath.get(path));
        boolean needsSchema = schema.findTablesByName(table.name()).size() > 1
                || !schema.getNamespace().searchPath().contains(table.schema());
        return (needsSchema ? SqlQuoter.quoteTableName(table) : quoteIdentifier(table.name()))
                + (alias.equals(table.name()) ? "" : " AS " + quoteIdentifier(alias));
    }
}
