package dev.tabletalk.core.planning;

import dev.tabletalk.core.semantic.query.MetricQuery;
import java.util.Optional;

/// An earlier question in the thread.
///
/// @param sql the drafted SQL, before literals were replaced with stored values; empty if the turn ran no query
/// @param clarifyingQuestion the clarifying question that ended the turn, if any
/// @param metricQuery present if `sql` was compiled from it
public record ConversationTurn(
        String question, String sql, Optional<String> clarifyingQuestion, Optional<MetricQuery> metricQuery) {
    public ConversationTurn(String question, String sql, Optional<String> clarifyingQuestion) {
        this(question, sql, clarifyingQuestion, Optional.empty());
    }

    public ConversationTurn(String question, String sql) {
        this(question, sql, Optional.empty());
    }
}
