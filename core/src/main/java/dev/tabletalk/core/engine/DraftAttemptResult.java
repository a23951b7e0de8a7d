package dev.tabletalk.core.engine;

import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.planning.ModelDraft.SqlDraft;
import dev.tabletalk.core.presentation.MetricResultLayout;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.ResultCheckReport;
import dev.tabletalk.core.semantic.query.MetricQuery;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The result of trying one draft.
sealed interface DraftAttemptResult {
    /// Returns the feedback for the model, or empty if the draft needs no repair or cannot be repaired.
    default Optional<String> findRepairHint() {
        return Optional.empty();
    }

    /// Returns a copy that records `sql` as the drafted SQL, which is the SQL before literals were replaced with
    /// stored values.
    default DraftAttemptResult withDraftedSql(String sql) {
        return this;
    }

    /// Returns a copy in which `caveat` follows the other caveats, if the query ran.
    default DraftAttemptResult withCaveat(Caveat caveat) {
        return this;
    }

    /// The metric query from which a draft was compiled, and its description.
    record MetricDraftOrigin(MetricQuery query, String receipt, MetricResultLayout layout) {}

    /// The query ran successfully.
    ///
    /// @param draftedSql the SQL before literals were replaced with stored values
    record ExecutedDraftAttempt(
            SqlDraft draft,
            String draftedSql,
            ValidatedQuery query,
            ResultTable result,
            ResultCheckReport checkReport,
            Optional<MetricDraftOrigin> metricOrigin)
            implements DraftAttemptResult {
        @Override
        public DraftAttemptResult withDraftedSql(String sql) {
            return new ExecutedDraftAttempt(draft, sql, query, result, checkReport, metricOrigin);
        }

        @Override
        public DraftAttemptResult withCaveat(Caveat caveat) {
            List<Caveat> caveats = Stream.concat(checkReport.caveats().stream(), Stream.of(caveat))
                    .toList();
            return new ExecutedDraftAttempt(
                    draft, draftedSql, query, result, checkReport.withCaveats(caveats), metricOrigin);
        }

        ExecutedDraftAttempt withMetricOrigin(MetricDraftOrigin origin) {
            return new ExecutedDraftAttempt(draft, draftedSql, query, result, checkReport, Optional.of(origin));
        }

        /// Returns the number of caveats that indicate a wrong result.
        long countRepairHints() {
            return streamRepairHints().count();
        }

        @Override
        public Optional<String> findRepairHint() {
            return streamRepairHints().reduce((left, right) -> left + " " + right);
        }

        private Stream<String> streamRepairHints() {
            return checkReport.caveats().stream().flatMap(caveat -> caveat.repair().stream());
        }
    }

    record FailedDraftAttempt(Problem problem) implements DraftAttemptResult {
        FailedDraftAttempt(ProblemCode code, String message) {
            this(new Problem(code, message));
        }

        @Override
        public Optional<String> findRepairHint() {
            return Optional.of(problem).filter(Problem::hasRepairableCode).map(Problem::message);
        }
    }

    record ClarificationDraftAttempt(String question, List<ClarificationChoice> choices) implements DraftAttemptResult {
        @Override
        public DraftAttemptResult withDraftedSql(String sql) {
            return new ClarificationDraftAttempt(
                    question,
                    choices.stream()
                            .map(choice -> new ClarificationChoice(
                                    choice.label(),
                                    choice.query().map(query -> new ReplayableQuery(query.sql(), sql, query.labels()))))
                            .toList());
        }
    }

    /// The model found no answer in its tables. `tableHint` may name the tables that it needs.
    record UnanswerableDraftAttempt(String reason, String tableHint) implements DraftAttemptResult {}
}
