package dev.tabletalk.core.guard;

import dev.tabletalk.core.schema.ColumnMaskingRules;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.SchemaObjectVisibility;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlLexer;
import dev.tabletalk.core.sql.lexer.Token;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Resolves SQL that the database's owner or the operator wrote, which may read whatever the login can
/// read, hidden or not: view definitions and table filters. Thread-safe.
final class TrustedSqlResolver {
    /// A definition qualifies every function that is not built in.
    private static final Pattern TABLE_FUNCTION_CALL =
            Pattern.compile("\\b(?:FROM|JOIN|LATERAL) \\(*+[^\\s.(]++\\.[^\\s(]++\\(");

    private final Schema schema;
    private final Map<TableName, Optional<ResolvedQuery>> definitionsByView = new ConcurrentHashMap<>();
    private final Map<TableName, Set<Table>> sourcesByView = new ConcurrentHashMap<>();

    TrustedSqlResolver(Schema profile) {
        schema = profile.withTables(profile.getAllTables().stream()
                .map(TrustedSqlResolver::removeRestrictions)
                .toList());
    }

    /// Returns the schema with nothing hidden or masked that the login can read.
    Schema getUnrestrictedSchema() {
        return schema;
    }

    /// Returns empty if `view` has no definition, or one that the login could not run or that the
    /// resolver does not fully understand.
    Optional<ResolvedQuery> resolveViewDefinition(Table view) {
        return definitionsByView.computeIfAbsent(view.name(), name -> {
            try {
                return schema.findViewDefinition(name)
                        .map(definition -> ResolvedQuery.of(definition, schema))
                        .filter(query -> query.isFullyResolved()
                                && query.getCorrections().isEmpty()
                                && query.getOutputFields().size()
                                        == view.columns().size());
            } catch (SqlException _) {
                return Optional.empty();
            }
        });
    }

    /// Returns the tables and views that `view` reads, directly or through other views. It reads
    /// tokens, so that it also works for a definition that cannot be resolved.
    Set<Table> findViewSources(Table view) {
        return sourcesByView.computeIfAbsent(view.name(), name -> {
            Set<Table> sources = new LinkedHashSet<>();
            collectViewSources(name, sources);
            return sources;
        });
    }

    /// Returns whether `view`, or a view that it reads, selects from a user-defined function, whose tables are
    /// unknown.
    boolean readsTableFunction(Table view) {
        return Stream.concat(Stream.of(view), findViewSources(view).stream())
                .flatMap(source -> schema.findViewDefinition(source.name()).stream())
                .anyMatch(TABLE_FUNCTION_CALL.asPredicate());
    }

    private void collectViewSources(TableName view, Set<Table> sources) {
        List<Token> tokens =
                schema.findViewDefinition(view).map(SqlLexer::tokenizeSql).orElse(List.of());
        for (int i = 1; i + 1 < tokens.size(); i++) {
            if (tokens.get(i).matchesText(".")) {
                Optional<Table> source = schema.findTable(new TableName(
                        tokens.get(i - 1).value(), tokens.get(i + 1).value()));
                if (source.isPresent() && sources.add(source.get())) {
                    collectViewSources(source.get().name(), sources);
                }
            }
        }
    }

    private static Table removeRestrictions(Table table) {
        return table.withVisibilityAndColumns(
                SchemaObjectVisibility.VISIBLE,
                table.columns().stream()
                        .map(column -> column.visibility() == SchemaObjectVisibility.NOT_GRANTED
                                ? column
                                : column.withVisibilityAndValues(SchemaObjectVisibility.VISIBLE, column.values())
                                        .withMasking(ColumnMaskingRules.DEFAULT))
                        .toList());
    }
}
