package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Resolves table names by PostgreSQL's rules. If that fails, it uses a unique match that ignores case or the search
/// path.
final class TableNameResolver {
    private final Schema schema;
    private final SqlNameBindings bindings;

    TableNameResolver(Schema schema, SqlNameBindings bindings) {
        this.schema = schema;
        this.bindings = bindings;
    }

    Table resolveTable(List<Identifier> path) {
        if (path.size() > 3
                || (path.size() == 3
                        && !path.getFirst().value().equals(schema.getNamespace().database()))) {
            throw new SqlException(ProblemCode.CATALOG_ACCESS, "A query cannot read from another database.");
        }
        Identifier identifier = path.getLast();
        Optional<Identifier> qualifier = path.size() > 1 ? Optional.of(path.get(path.size() - 2)) : Optional.empty();
        Table table = qualifier.isPresent()
                ? resolveQualifiedTable(qualifier.get(), identifier)
                : resolveUnqualifiedTable(identifier);
        if (table.isHidden()) {
            throw SqlException.forHiddenTable(table);
        }
        if (qualifier.isPresent()) {
            bindings.correctLeadingIdentifier(qualifier.get(), table.name().schema());
            bindings.correctIdentifier(identifier, table.name().name());
        } else if (isOnSearchPath(table)) {
            bindings.correctLeadingIdentifier(identifier, table.name().name());
        } else {
            bindings.addIdentifierCorrection(identifier.span(), SqlQuoter.quoteTableName(table.name()));
        }
        return table;
    }

    Optional<Table> findTableOnSearchPath(String name) {
        for (String schemaName : schema.getNamespace().searchPath()) {
            Optional<Table> table = schema.findTable(new TableName(schemaName, name));
            if (table.isPresent()) {
                return table;
            }
        }
        return Optional.empty();
    }

    private Table resolveQualifiedTable(Identifier qualifier, Identifier identifier) {
        rejectCatalogAccess(qualifier.value().equals("information_schema")
                || qualifier.value().startsWith("pg_"));
        return schema.findTable(new TableName(qualifier.value(), identifier.value()))
                .or(() -> findUniqueCandidate(findTablesIgnoringCase(identifier)
                        .filter(table -> table.name().schema().equalsIgnoreCase(qualifier.value()))
                        .toList()))
                .orElseThrow(() -> createUnknownTableError(qualifier.value() + "." + identifier.value()));
    }

    private Table resolveUnqualifiedTable(Identifier identifier) {
        return findTableOnSearchPath(identifier.value())
                .or(() -> findUniqueCandidate(findTablesIgnoringCase(identifier)
                        .filter(this::isOnSearchPath)
                        .toList()))
                .or(() -> findUniqueCandidate(schema.findTablesByName(identifier.value())))
                .or(() -> findUniqueCandidate(findTablesIgnoringCase(identifier).toList()))
                .orElseThrow(() -> {
                    rejectCatalogAccess(identifier.value().startsWith("pg_"));
                    return createUnknownTableError(identifier.value());
                });
    }

    private boolean isOnSearchPath(Table table) {
        return findTableOnSearchPath(table.name().name())
                .filter(candidate -> candidate.name().equals(table.name()))
                .isPresent();
    }

    private Stream<Table> findTablesIgnoringCase(Identifier identifier) {
        return schema.getAllTables().stream()
                .filter(table -> table.name().name().equalsIgnoreCase(identifier.value()));
    }

    private static Optional<Table> findUniqueCandidate(List<Table> candidates) {
        return candidates.size() == 1 ? Optional.of(candidates.getFirst()) : Optional.empty();
    }

    private static void rejectCatalogAccess(boolean isCatalog) {
        if (isCatalog) {
            throw SqlException.forCatalogAccess();
        }
    }

    private SqlException createUnknownTableError(String tableName) {
        List<String> visibleTableNames = schema.getVisibleTables().stream()
                .map(table -> isOnSearchPath(table)
                        ? SqlQuoter.quoteIdentifier(table.name().name())
                        : SqlQuoter.quoteTableName(table.name()))
                .toList();
        return new SqlException(
                ProblemCode.UNKNOWN_TABLE,
                "There is no table " + tableName + "."
                        + SqlNameSuggester.formatNameSuggestions(tableName, visibleTableNames));
    }
}
