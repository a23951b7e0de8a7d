package dev.tabletalk.core.engine;

import dev.tabletalk.core.engine.DraftAttemptResult.ClarificationDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.ExecutedDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.FailedDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.MetricDraftOrigin;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.guard.TableFilterComments;
import dev.tabletalk.core.planning.ModelDraft.MetricDraft;
import dev.tabletalk.core.planning.ModelDraft.SqlDraft;
import dev.tabletalk.core.planning.ModelQueryPlan;
import dev.tabletalk.core.presentation.MetricResultLayout;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.compiler.MetricCompilation;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.AmbiguousJoinPath;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.CompiledMetricQuery;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.InvalidMetricQuery;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.JoinPathChoice;
import dev.tabletalk.core.semantic.compiler.MetricCompiler;
import dev.tabletalk.core.semantic.query.InvalidMetricRequestException;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQueryJsonParser;
import dev.tabletalk.core.trace.QuestionTraceRecorder;
import java.util.List;
import java.util.Optional;

/// Compiles a metric query from any source and runs its SQL like any other draft.
record MetricDraftExecutor(
        MetricCatalog catalog,
        SqlDraftExecutor sqlDraftExecutor,
        QueryContext context,
        QuestionTraceRecorder traceRecorder) {
    private static final Caveat EMPTY_GROUPS_NOT_RANKED = Caveat.createInformationalCaveat(
            CaveatCode.JOIN_DROPS_ROWS, "Only those that have some are ranked. Any with none at all are not listed.");

    /// Runs a query that the model wrote.
    DraftAttemptResult runDraft(MetricDraft draft, int attemptNumber) {
        MetricQuery query;
        try {
            query = new MetricQueryJsonParser(context.now().toLocalDate(), context.fiscalYearStart())
                    .parse(draft.query());
        } catch (InvalidMetricRequestException e) {
            return recordInvalidQuery(String.valueOf(e.getMessage()), attemptNumber);
        }
        return compileAndRun(query, draft.plan(), draft.liftedTables(), draft.otherReadings(), attemptNumber);
    }

    /// Runs a query that code matched or that was stored, without the filters of `liftedTables`.
    DraftAttemptResult runQuery(MetricQuery query, List<String> liftedTables) {
        return compileAndRun(query, ModelQueryPlan.NONE, liftedTables, List.of(), 1);
    }

    private DraftAttemptResult compileAndRun(
            MetricQuery query,
            ModelQueryPlan plan,
            List<String> liftedTables,
            List<String> otherReadings,
            int attemptNumber) {
        return switch (traceRecorder.runTimedStep("compile", attemptNumber, () -> compileQuery(query))) {
            case InvalidMetricQuery(String cause) -> recordInvalidQuery(cause, attemptNumber);
            case AmbiguousJoinPath(String question, List<JoinPathChoice> choices) ->
                new ClarificationDraftAttempt(
                        question,
                        choices.stream()
                                .map(choice -> createChoice(choice, liftedTables))
                                .toList());
            case CompiledMetricQuery(String sql, ResultLabels labels, String receipt, MetricResultLayout layout) -> {
                var draft = new SqlDraft(sql, plan, labels, Optional.of(List.of()), liftedTables, otherReadings);
                DraftAttemptResult attemptResult =
                        sqlDraftExecutor.withApprovedMeaning().runDraft(draft, attemptNumber);
                if (ranksLowestGroups(query)) {
                    attemptResult = attemptResult.withCaveat(EMPTY_GROUPS_NOT_RANKED);
                }
                yield attemptResult instanceof ExecutedDraftAttempt executed
                        ? executed.withMetricOrigin(new MetricDraftOrigin(query, receipt, layout))
                        : attemptResult;
            }
        };
    }

    /// Returns whether `query` asks for the lowest sums or counts, which may be those of groups without rows.
    private boolean ranksLowestGroups(MetricQuery query) {
        return !query.groupBy().isEmpty()
                && query.orderBy().stream()
                        .limit(1)
                        .filter(key -> !key.descending())
                        .flatMap(key -> catalog.findMetric(key.name()).stream())
                        .anyMatch(metric -> metric.expression().isAdditive());
    }

    /// Returns the choice of one join path. Its SQL is empty if another dimension is ambiguous too.
    private ClarificationChoice createChoice(JoinPathChoice choice, List<String> liftedTables) {
        String sql = compileQuery(choice.query()) instanceof CompiledMetricQuery compiled
                ? TableFilterComments.appendLiftedTables(compiled.sql(), liftedTables)
                : "";
        return new ClarificationChoice(
                choice.label(),
                Optional.of(new ReplayableQuery(sql, sql, ResultLabels.NONE, Optional.of(choice.query()))));
    }

    private MetricCompilation compileQuery(MetricQuery query) {
        return new MetricCompiler(catalog).compileQuery(query, context.now(), context.fiscalYearStart());
    }

    private DraftAttemptResult recordInvalidQuery(String cause, int attemptNumber) {
        traceRecorder.recordAttempt(attemptNumber, "", Optional.of(cause));
        return new FailedDraftAttempt(ProblemCode.INVALID_METRIC_QUERY, cause);
    }
}
