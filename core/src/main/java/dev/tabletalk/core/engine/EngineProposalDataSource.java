package dev.tabletalk.core.engine;

import dev.tabletalk.core.engine.Outcome.Answered;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.proposal.ProposalDataSource;
import dev.tabletalk.core.proposal.ProposalDataSource.ComputedFigure;
import dev.tabletalk.core.proposal.ProposalDataSource.EmptyFigure;
import dev.tabletalk.core.proposal.ProposalDataSource.FigureResult;
import dev.tabletalk.core.proposal.ProposalDataSource.RejectedFigure;
import dev.tabletalk.core.proposal.ProposalDataSource.TimedOutFigure;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.query.facts.TableFact;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.trace.QuestionTraceRecorder;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/// Runs the statements of a knowledge proposal through the stages that questions use.
///
/// @param contextFactory creates the asker's context with the given timeout
record EngineProposalDataSource(ProfiledDataSource source, Function<Duration, QueryContext> contextFactory)
        implements ProposalDataSource {

    @Override
    public QueryRunner createQueryRunner(SemanticModel model) {
        return source.withSemanticModel(model)
                .createQueryRunner(contextFactory.apply(source.getLimits().questionTimeout()));
    }

    @Override
    public List<TableFact> getFacts(SemanticModel model, Table table) {
        return source.withSemanticModel(model)
                .getPipelineStages()
                .factCache()
                .getFacts(table, createQueryRunner(model));
    }

    @Override
    public String describeTables(SemanticModel model, List<Table> tables) {
        QuestionPipelineStages stages = source.withSemanticModel(model).getPipelineStages();
        return stages.schemaFormatter()
                .formatTables(tables, stages.factCache().describeTables(tables, createQueryRunner(model)));
    }

    @Override
    public FigureResult runMetricQuery(SemanticModel model, MetricQuery query, Duration timeout) {
        ProfiledDataSource modelSource = source.withSemanticModel(model);
        QueryContext context = contextFactory.apply(timeout);
        var traceRecorder = new QuestionTraceRecorder();
        OutcomePart outcome = new OutcomeFactory(modelSource, context, KnowledgeBase.NONE, traceRecorder)
                .fromUserSqlAttempt(new SqlDraftExecutor(modelSource, context, _ -> true, traceRecorder)
                        .runReplayableQuery(ReplayableQuery.of(query)))
                .getFirstPart();
        return switch (outcome) {
            case Answered answer -> convertAnswer(answer);
            case NeedsClarification clarification -> new RejectedFigure(clarification.question());
            case UnanswerableOutcome unanswerable -> new RejectedFigure(unanswerable.reason());
            case RefusedOutcome refusal -> new RejectedFigure(refusal.problem().message());
            case FailedOutcome(Problem problem, var _) ->
                problem.code() == ProblemCode.QUERY_TIMEOUT || problem.code() == ProblemCode.DEADLINE_PASSED
                        ? new TimedOutFigure()
                        : new RejectedFigure(problem.message());
        };
    }

    private static FigureResult convertAnswer(Answered answer) {
        if (answer.result().rows().isEmpty()
                || answer.result().rows().getFirst().getLast() == null) {
            return new EmptyFigure();
        }
        return answer.caveats().stream()
                .filter(caveat -> caveat.repair().isPresent())
                .<FigureResult>map(caveat -> new RejectedFigure(caveat.message()))
                .findFirst()
                .orElseGet(() -> new ComputedFigure(
                        answer.presentation().table().rows().getFirst().getLast()));
    }
}
