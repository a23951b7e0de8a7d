package dev.tabletalk.core.engine;

import dev.tabletalk.core.engine.DraftAttemptResult.ClarificationDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.ExecutedDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.FailedDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.MetricDraftOrigin;
import dev.tabletalk.core.engine.DraftAttemptResult.UnanswerableDraftAttempt;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.error.RecoveryAction;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.planning.ModelDraft.SqlDraft;
import dev.tabletalk.core.presentation.ResultPresentation;
import dev.tabletalk.core.presentation.ResultPresenter;
import dev.tabletalk.core.presentation.receipt.QueryDescriptionBuilder;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.schema.TableFilter;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.trace.QuestionTraceRecorder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Converts the final [DraftAttemptResult] of a question to an [Outcome].
record OutcomeFactory(
        ProfiledDataSource source, QueryContext context, KnowledgeBase knowledge, QuestionTraceRecorder traceRecorder) {
    private static final Set<ProblemCode> INVALID_SQL_CODES = Set.of(
            ProblemCode.SYNTAX_ERROR,
            ProblemCode.UNSUPPORTED_SYNTAX,
            ProblemCode.UNKNOWN_TABLE,
            ProblemCode.UNKNOWN_COLUMN,
            ProblemCode.INVALID_METRIC_QUERY);

    /// Creates the outcome of `attempt`. `definitions` are the definitions that were included in the prompt.
    Outcome fromAttempt(
            DraftAttemptResult attemptResult, List<TermDefinition> definitions, Optional<String> verifiedBy) {
        return switch (attemptResult) {
            case ExecutedDraftAttempt executed -> createAnsweredOutcome(executed, definitions, verifiedBy);
            case FailedDraftAttempt failed -> fromProblem(failed.problem());
            case ClarificationDraftAttempt clarification ->
                new NeedsClarification(clarification.question(), clarification.choices(), traceRecorder.buildTrace());
            case UnanswerableDraftAttempt unanswerable ->
                new UnanswerableOutcome(
                        unanswerable.reason().isEmpty() ? "The data does not hold this." : unanswerable.reason(),
                        traceRecorder.buildTrace());
        };
    }

    /// Creates the outcome for SQL that the caller supplied. `INVALID_SQL_CODES` are refusals here, whereas in
    /// model-generated SQL they are failures.
    Outcome fromUserSqlAttempt(DraftAttemptResult attemptResult) {
        return attemptResult instanceof FailedDraftAttempt(Problem problem)
                        && INVALID_SQL_CODES.contains(problem.code())
                ? new RefusedOutcome(problem, traceRecorder.buildTrace())
                : fromAttempt(attemptResult, List.of(), Optional.empty());
    }

    Outcome fromProblem(Problem problem) {
        boolean forbidden = problem.code().getRecoveryAction() == RecoveryAction.REFUSE
                || problem.code() == ProblemCode.FUNCTION_NOT_ALLOWED;
        return forbidden
                ? new RefusedOutcome(problem, traceRecorder.buildTrace())
                : new FailedOutcome(problem, traceRecorder.buildTrace());
    }

    Outcome withFinding(Outcome.Answered answered, String finding) {
        ResultPresentation original = answered.presentation();
        return new Outcome.Answered(
                answered.query(),
                answered.result(),
                new ResultPresentation(finding, original.receipt(), original.table(), original.chart()),
                answered.caveats(),
                answered.plan(),
                answered.definitions(),
                answered.verifiedBy(),
                answered.alternatives(),
                traceRecorder.buildTrace());
    }

    private Outcome createAnsweredOutcome(
            ExecutedDraftAttempt executed, List<TermDefinition> definitions, Optional<String> verifiedBy) {
        SqlDraft draft = executed.draft();
        ResultPresentation presentation = traceRecorder.runTimedStep(
                "present",
                1,
                () -> ResultPresenter.presentResult(
                        executed.query(),
                        executed.result(),
                        executed.checkReport(),
                        draft.labels(),
                        executed.metricOrigin().map(MetricDraftOrigin::layout),
                        context.now()));
        String receipt = executed.metricOrigin()
                        .map(origin -> "Defined metric. " + origin.receipt())
                        .orElse(presentation.receipt())
                + executed.query().getTableFilterUsage().applied().stream()
                        .map(this::describeTableFilter)
                        .collect(Collectors.joining());
        List<String> usedTerms = definitions.stream()
                .map(TermDefinition::term)
                .filter(term -> draft.definitions()
                        .map(reportedTerms -> reportedTerms.stream().anyMatch(term::equalsIgnoreCase))
                        .orElse(true))
                .toList();
        return new Outcome.Answered(
                new ReplayableQuery(
                        executed.query().getSql(),
                        executed.draftedSql(),
                        draft.labels(),
                        executed.metricOrigin().map(MetricDraftOrigin::query)),
                executed.result(),
                new ResultPresentation(presentation.finding(), receipt, presentation.table(), presentation.chart()),
                executed.checkReport().caveats(),
                draft.plan(),
                usedTerms,
                verifiedBy,
                new AnswerAlternativeFinder(source, context, knowledge).findAlternatives(executed),
                traceRecorder.buildTrace());
    }

    /// Returns the receipt's sentence about `filter`. A condition on a hidden column is not shown.
    private String describeTableFilter(TableFilter filter) {
        String sql = "SELECT 1 FROM %s WHERE %s"
                .formatted(SqlQuoter.quoteTableName(filter.table()), filter.maskedCondition());
        Optional<String> conditions =
                source.createQueryRunner(context).validateSql(sql) instanceof ValidationSuccess success
                        ? QueryDescriptionBuilder.describeConditions(success.query())
                        : Optional.empty();
        return " Standard filter on " + filter.table().name()
                + conditions.map(sentence -> ": " + sentence).orElse(" applied.");
    }
}
