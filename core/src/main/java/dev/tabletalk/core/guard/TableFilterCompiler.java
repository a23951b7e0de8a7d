package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.Locale;
import java.util.Optional;

/// Validates the condition of a table filter, and rewrites it as executable SQL. Thread-safe.
final class TableFilterCompiler {
    private static final String ROW_PLACEHOLDER =
            TokenRewriter.PLACEHOLDER_DELIMITER + "row" + TokenRewriter.PLACEHOLDER_DELIMITER;

    private final TrustedSqlResolver trustedResolver;
    private final SqlAllowList allowList;

    /// An executable, parenthesized condition on one row.
    record CompiledRowCondition(String template) {
        /// Returns the condition for the row that the SQL name `qualifier` refers to.
        String renderSql(String qualifier) {
            return template.replace(ROW_PLACEHOLDER, qualifier);
        }
    }

    TableFilterCompiler(TrustedSqlResolver trustedResolver, SqlAllowList allowList) {
        this.trustedResolver = trustedResolver;
        this.allowList = allowList;
    }

    /// @throws SqlException if `condition` is not one boolean expression over a row of `table`
    CompiledRowCondition compileCondition(
            TableName table, String condition, Optional<StoredTimestampZone> timestampZone) {
        Schema schema = trustedResolver.getUnrestrictedSchema();
        // Only a single expression parses both with and without enclosing parentheses.
        ResolvedQuery.of(buildFilterSql(table, condition), schema);
        ResolvedStatement statement = ResolvedStatement.parse(buildFilterSql(table, "(" + condition + "\n)"), schema);
        ResolvedQuery query = statement.query();
        if (!(query.getSyntaxTree().body() instanceof SimpleSelect select)) {
            throw new SqlException(ProblemCode.SYNTAX_ERROR, "A filter must be one expression.");
        }
        Expression expression = select.where().orElseThrow();
        requireRowCondition(expression, query);

        var rewriter = new TokenRewriter(statement.tokens());
        statement.rewriteExpressions(rewriter, allowList, trustedResolver, timestampZone);
        for (TableReference reference : query.findNodes(TableReference.class).toList()) {
            query.findTable(reference)
                    .ifPresent(source -> TableReferenceRewriter.qualifyTableName(reference, source, rewriter));
        }
        for (ColumnReference column : query.findNodes(ColumnReference.class).toList()) {
            if (query.findField(column).orElse(null) instanceof TableField field
                    && field.from().equals(select.from().getFirst())) {
                rewriter.replaceSpan(
                        column.span(),
                        ROW_PLACEHOLDER + "."
                                + SqlQuoter.quoteIdentifier(field.column().name()));
            }
        }
        return new CompiledRowCondition("(" + rewriter.renderSpan(expression.span()) + ")");
    }

    static String buildFilterSql(TableName table, String condition) {
        return "SELECT 1 FROM " + SqlQuoter.quoteTableName(table) + " WHERE " + condition;
    }

    private static void requireRowCondition(Expression expression, ResolvedQuery query) {
        if (expression
                .findNodesOutsideSubqueries(FunctionCall.class)
                .anyMatch(call -> call.isAggregate() || call.window().isPresent())) {
            throw new SqlException(
                    ProblemCode.SYNTAX_ERROR,
                    "A filter tests one row, so it cannot call an aggregate or window function.");
        }
        TypeFamily family = query.inferTypeFamily(expression);
        if (family != TypeFamily.BOOLEAN && family != TypeFamily.OTHER) {
            throw new SqlException(
                    ProblemCode.SYNTAX_ERROR,
                    "A filter must be a boolean expression, but its type is "
                            + family.name().toLowerCase(Locale.ROOT).replace('_', ' ') + ".");
        }
    }
}
