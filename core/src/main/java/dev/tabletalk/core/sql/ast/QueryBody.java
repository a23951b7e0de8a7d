package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.ast.Expression.RowConstructor;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;

/// An AST node that produces rows. A parenthesized [SelectQuery] is the body of its enclosing query.
public sealed interface QueryBody extends AstNode
        permits SelectQuery, SimpleSelect, QueryBody.SetOperation, QueryBody.ValuesClause {
    record SetOperation(SourceSpan span, QueryBody left, SetOperator operator, boolean all, QueryBody right)
            implements QueryBody {
        public enum SetOperator {
            UNION,
            INTERSECT,
            EXCEPT
        }
    }

    record ValuesClause(SourceSpan span, List<RowConstructor> rows) implements QueryBody {}
}
