package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.presentation.MetricResultLayout;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.semantic.query.MetricQuery;
import java.util.List;

/// The result of compiling a metric query.
public sealed interface MetricCompilation {
    /// SQL whose columns are the period and dimensions, the metrics in the order asked, and derived
    /// columns.
    ///
    /// @param receipt the definitions of the metrics and the scope of the query, in business words
    record CompiledMetricQuery(String sql, ResultLabels labels, String receipt, MetricResultLayout layout)
            implements MetricCompilation {}

    /// A dimension is reachable by several join paths, so the asker must answer `question`.
    record AmbiguousJoinPath(String question, List<JoinPathChoice> choices) implements MetricCompilation {}

    /// The query cannot be computed from the catalog. `cause` is a sentence for the asker or the model.
    record InvalidMetricQuery(String cause) implements MetricCompilation {}

    /// The query that takes the join path that `label` describes.
    record JoinPathChoice(String label, MetricQuery query) {}
}
