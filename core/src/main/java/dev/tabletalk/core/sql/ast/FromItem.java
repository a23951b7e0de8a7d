package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;
import java.util.Optional;

/// An item of a `FROM` clause. Its span includes its alias.
public sealed interface FromItem extends AstNode {
    Optional<TableAlias> alias();

    /// Returns the alias or table name by which the query refers to this item.
    default Optional<String> findSourceName() {
        return alias().map(TableAlias::name)
                .or(() -> this instanceof TableReference reference
                        ? Optional.of(reference.getTableIdentifier())
                        : Optional.empty())
                .map(Identifier::value);
    }

    /// A reference to a table, view or CTE.
    ///
    /// @param path the name, preceded by the schema if it is qualified
    record TableReference(
            SourceSpan span,
            List<Identifier> path,
            boolean only,
            Optional<TableAlias> alias,
            Optional<TableSampleClause> sample)
            implements FromItem {
        public Identifier getTableIdentifier() {
            return path.getLast();
        }
    }

    /// A `TABLESAMPLE` clause.
    record TableSampleClause(SourceSpan span, Identifier method, List<Expression> arguments) {}

    /// A subquery in a `FROM` clause.
    record DerivedTable(SourceSpan span, boolean lateral, SelectQuery query, Optional<TableAlias> alias)
            implements FromItem {}

    /// A set-returning function, or several combined by `ROWS FROM`.
    record FunctionTable(
            SourceSpan span, List<TableFunctionCall> sources, boolean ordinality, Optional<TableAlias> alias)
            implements FromItem {}

    /// One function of a [FunctionTable], with the column definition list that functions such as `jsonb_to_record`
    /// require.
    record TableFunctionCall(Expression function, List<DeclaredColumn> declaredColumns) {}

    record DeclaredColumn(Identifier name, TypeName type) {}

    record TableJoin(
            SourceSpan span,
            FromItem left,
            JoinKind kind,
            FromItem right,
            boolean natural,
            Optional<Expression> on,
            List<Identifier> using,
            Optional<Identifier> usingAlias,
            Optional<TableAlias> alias)
            implements FromItem {
        public enum JoinKind {
            INNER,
            LEFT,
            RIGHT,
            FULL,
            CROSS
        }

        public boolean isOuter() {
            return kind != JoinKind.INNER && kind != JoinKind.CROSS;
        }
    }
}
