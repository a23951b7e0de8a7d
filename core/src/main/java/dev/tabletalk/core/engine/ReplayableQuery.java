package dev.tabletalk.core.engine;

import dev.tabletalk.core.planning.ConversationTurn;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.semantic.query.MetricQuery;
import java.util.Optional;

/// A query that can be run again later without the model.
///
/// @param sql the SQL to execute; its date expressions remain relative
/// @param draftedSql the SQL before literals were replaced with stored values; the only version that later prompts may
///     include
/// @param metricQuery present if `sql` was compiled from it. A later run compiles it again, and so follows the
///     current definitions.
public record ReplayableQuery(String sql, String draftedSql, ResultLabels labels, Optional<MetricQuery> metricQuery) {
    public ReplayableQuery(String sql, String draftedSql, ResultLabels labels) {
        this(sql, draftedSql, labels, Optional.empty());
    }

    public ReplayableQuery(String sql) {
        this(sql, sql, ResultLabels.NONE);
    }

    /// Returns a query that gets its SQL when it is run.
    public static ReplayableQuery of(MetricQuery metricQuery) {
        return new ReplayableQuery("", "", ResultLabels.NONE, Optional.of(metricQuery));
    }

    public ReplayableQuery withLabels(ResultLabels newLabels) {
        return new ReplayableQuery(sql, draftedSql, newLabels, metricQuery);
    }

    /// Returns the turn in which this query answered `question`, for the history of a follow-up.
    public ConversationTurn toConversationTurn(String question) {
        return new ConversationTurn(question, draftedSql, Optional.empty(), metricQuery);
    }
}
