package dev.tabletalk.core.presentation.receipt;

import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import java.util.List;
import java.util.Optional;

/// Describes in English the parts of a metric's definition, given as `SELECT value FROM … WHERE
/// condition`.
public final class DefinitionDescriber {
    private final ResolvedQuery query;
    private final QueryNodeDescriber nodeDescriber;

    public DefinitionDescriber(ResolvedQuery query) {
        this.query = query;
        nodeDescriber = new QueryNodeDescriber(query.getAnalysis(), List.of());
    }

    /// Describes the result column at `index`, such as "sum of total".
    public String describeValue(int index) {
        return nodeDescriber.describeColumn(query.getOutputFields().get(index));
    }

    /// Describes each conjunct of the `WHERE` clause. An element is empty if the conjunct has no
    /// description.
    public List<Optional<String>> describeConditions() {
        return ((SimpleSelect) query.getSyntaxTree().body())
                .where().stream()
                        .flatMap(Expression::splitConjuncts)
                        .map(nodeDescriber::tryDescribeCondition)
                        .toList();
    }
}
