package dev.tabletalk.core.planning;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.core.presentation.ResultLabels;
import java.util.List;
import java.util.Optional;

/// The parsed content of a model reply.
public sealed interface ModelDraft {
    /// SQL to validate and run.
    ///
    /// @param definitions the terms that the model reports having applied; empty if the reply has no such list
    /// @param liftedTables the tables whose filters the asker wants lifted
    /// @param otherReadings follow-up questions that ask for other readings of the question
    record SqlDraft(
            String sql,
            ModelQueryPlan plan,
            ResultLabels labels,
            Optional<List<String>> definitions,
            List<String> liftedTables,
            List<String> otherReadings)
            implements ModelDraft {
        public SqlDraft(String sql, ResultLabels labels) {
            this(sql, ModelQueryPlan.NONE, labels, Optional.empty(), List.of(), List.of());
        }
    }

    /// A metric query to parse, compile and run.
    ///
    /// @param liftedTables the tables whose filters the asker wants lifted
    record MetricDraft(JsonNode query, ModelQueryPlan plan, List<String> liftedTables, List<String> otherReadings)
            implements ModelDraft {}

    record ClarificationDraft(String question, List<String> choices) implements ModelDraft {}

    /// The tables in the prompt do not contain the required data.
    ///
    /// @param tableHint text that may name the tables whose columns the model needs
    record MissingDataDraft(String reason, String tableHint) implements ModelDraft {}

    /// The required data is in a hidden table or column.
    record HiddenDataDraft() implements ModelDraft {}

    record MalformedDraft(String reason) implements ModelDraft {}
}
