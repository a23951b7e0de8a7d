package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.lexer.SqlException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Validates a table filter before it is saved. Opens no connection, so it does not detect an operator
/// or function that is applied to the wrong type. Thread-safe.
public final class TableFilterValidator {
    private final Schema schema;
    private final TableFilterCompiler compiler;
    private final SqlGuard unfilteredGuard;

    public TableFilterValidator(Schema schema, DataAccessPolicy policy) {
        this.schema = schema;
        compiler = new TableFilterCompiler(
                new TrustedSqlResolver(schema), new SqlAllowList(schema.getNamespace(), policy));
        unfilteredGuard = new SqlGuard(schema.withDeclarations(List.of(), Map.of()), policy);
    }

    /// Returns why `condition` is not a valid filter of `table`, or empty if it is valid. It may read
    /// hidden tables and columns.
    public Optional<String> findError(TableName table, String condition) {
        Optional<TableName> parent = schema.findTable(table).flatMap(Table::partitionOf);
        if (parent.isPresent()) {
            return Optional.of("%s is a partition. Declare the filter on %s.".formatted(table, parent.get()));
        }
        try {
            compiler.compileCondition(table, condition, Optional.empty());
            return Optional.empty();
        } catch (SqlException e) {
            return Optional.of(e.toProblem().message());
        }
    }

    /// Like [#findError], but also rejects a condition that reads hidden or masked data. Use it for an
    /// author who may not see that data, because the filtered row counts would disclose it.
    public Optional<String> findErrorInVisibleFilter(TableName table, String condition) {
        return switch (unfilteredGuard.validateSql(TableFilterCompiler.buildFilterSql(table, condition))) {
            case ValidationFailure(Problem problem) -> Optional.of(problem.message());
            case ValidationSuccess(ValidatedQuery query) ->
                readsMaskedOrImplicitColumns(query)
                        ? Optional.of("A filter must name each column that it reads, and cannot read masked values.")
                        : findError(table, condition);
        };
    }

    /// A filter reads its tables directly, so a wildcard or whole-row reference would include hidden
    /// columns.
    private static boolean readsMaskedOrImplicitColumns(ValidatedQuery validatedQuery) {
        ResolvedQuery query = validatedQuery.getResolvedQuery().orElse(null);
        return query == null
                || query.findNodes(TableReference.class)
                        .anyMatch(reference ->
                                query.isSelectedByWildcard(reference) || query.hasImplicitColumnUse(reference))
                || query.collectReferencedFields(query.getSyntaxTree()).stream()
                        .anyMatch(field -> field instanceof TableField tableField
                                && !tableField.column().masking().keyMasks().isEmpty());
    }
}
