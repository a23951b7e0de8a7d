package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;
import java.util.Map;

/// The conditions that exclude rows, without those that only join two tables.
public final class RowFilterConditions {
    private final Map<SourceSpan, List<Expression>> conditionsByOwnerSpan;

    RowFilterConditions(Map<SourceSpan, List<Expression>> conditionsByOwnerSpan) {
        this.conditionsByOwnerSpan = Map.copyOf(conditionsByOwnerSpan);
    }

    /// Returns the conjuncts that filter the rows of `select`: those of its inner joins, `WHERE` and `HAVING`.
    public List<Expression> getConditions(SimpleSelect select) {
        return conditionsByOwnerSpan.getOrDefault(select.span(), List.of());
    }

    /// Returns the conjuncts that filter the rows that `join` matches.
    public List<Expression> getConditions(TableJoin join) {
        return conditionsByOwnerSpan.getOrDefault(join.span(), List.of());
    }
}
