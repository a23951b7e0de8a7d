package dev.tabletalk.core.engine;

import dev.tabletalk.core.engine.DraftAttemptResult.ClarificationDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.ExecutedDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.FailedDraftAttempt;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.TableFilterComments;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.planning.ModelDraft.SqlDraft;
import dev.tabletalk.core.presentation.MinorUnitColumnFinder;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.LookaheadQuery;
import dev.tabletalk.core.query.checks.ResultCheckReport;
import dev.tabletalk.core.query.checks.runner.ResultChecker;
import dev.tabletalk.core.query.values.FilterValueMatchResult.AmbiguousValueMatch;
import dev.tabletalk.core.query.values.FilterValueMatchResult.FilterValueCandidate;
import dev.tabletalk.core.query.values.FilterValueMatchResult.ResolvedValueMatch;
import dev.tabletalk.core.query.values.FilterValueMatcher;
import dev.tabletalk.core.trace.QuestionTraceRecorder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Runs a draft from any source through the guard, value matching, execution and the result checks.
final class SqlDraftExecutor {
    private static final DraftAttemptResult DECLINED =
            new FailedDraftAttempt(ProblemCode.NOT_CONFIRMED, "The query was not run.");

    private final ProfiledDataSource source;
    private final QueryContext context;
    private final Predicate<String> confirmSql;
    private final QuestionTraceRecorder traceRecorder;
    private final Optional<AskedQuestion> question;
    private final boolean approvedMeaning;

    SqlDraftExecutor(
            ProfiledDataSource source,
            QueryContext context,
            Predicate<String> confirmSql,
            QuestionTraceRecorder traceRecorder) {
        this(source, context, confirmSql, traceRecorder, Optional.empty(), false);
    }

    private SqlDraftExecutor(
            ProfiledDataSource source,
            QueryContext context,
            Predicate<String> confirmSql,
            QuestionTraceRecorder traceRecorder,
            Optional<AskedQuestion> question,
            boolean approvedMeaning) {
        this.approvedMeaning = approvedMeaning;
        this.question = question;
        this.source = source;
        this.context = context;
        this.confirmSql = confirmSql;
        this.traceRecorder = traceRecorder;
    }

    /// Returns an executor that also compares each draft with `askedQuestion`.
    SqlDraftExecutor withQuestion(AskedQuestion askedQuestion) {
        return new SqlDraftExecutor(
                source, context, confirmSql, traceRecorder, Optional.of(askedQuestion), approvedMeaning);
    }

    /// Returns an executor for metrics and verified questions, whose meaning an admin has settled, so
    /// that no other reading is offered.
    SqlDraftExecutor withApprovedMeaning() {
        return new SqlDraftExecutor(source, context, confirmSql, traceRecorder, question, true);
    }

    MetricDraftExecutor createMetricExecutor() {
        return new MetricDraftExecutor(source.getPipelineStages().metricCatalog(), this, context, traceRecorder);
    }

    /// Runs `query`, compiling it again if it is a metric query.
    DraftAttemptResult runReplayableQuery(ReplayableQuery query) {
        if (query.metricQuery().isPresent()) {
            return createMetricExecutor()
                    .runQuery(query.metricQuery().get(), TableFilterComments.parseLiftedTables(query.sql()));
        }
        DraftAttemptResult attemptResult = runDraft(new SqlDraft(query.sql(), query.labels()), 1);
        return query.draftedSql().equals(query.sql())
                ? attemptResult
                : attemptResult.withDraftedSql(query.draftedSql());
    }

    DraftAttemptResult runDraft(SqlDraft draft, int attemptNumber) {
        ValidationResult validationResult = traceRecorder.runTimedStep(
                "guard",
                attemptNumber,
                () -> source.validateSql(
                        TableFilterComments.appendLiftedTables(draft.sql(), draft.liftedTables()), context),
                SqlDraftExecutor::findValidationError);
        DraftAttemptResult attemptResult = switch (validationResult) {
            case ValidationFailure validationFailure -> new FailedDraftAttempt(validationFailure.problem());
            case ValidationSuccess validationSuccess ->
                confirmSql.test(validationSuccess.query().getSql())
                        ? runConfirmedDraft(draft, validationSuccess.query(), attemptNumber)
                        : DECLINED;
        };
        traceRecorder.recordAttempt(
                attemptNumber,
                draft.sql(),
                attemptResult instanceof FailedDraftAttempt(Problem problem)
                        ? Optional.of(problem.message())
                        : attemptResult.findRepairHint());
        return attemptResult;
    }

    private DraftAttemptResult runConfirmedDraft(SqlDraft draft, ValidatedQuery query, int attemptNumber) {
        return RowSecurityChecker.checkTables(query.getTables(), createQueryRunner(query))
                .<DraftAttemptResult>map(FailedDraftAttempt::new)
                .orElseGet(() -> matchLiteralsAndExecute(draft, query, attemptNumber));
    }

    private DraftAttemptResult matchLiteralsAndExecute(SqlDraft draft, ValidatedQuery draftedQuery, int attemptNumber) {
        return switch (traceRecorder.runTimedStep(
                "values",
                attemptNumber,
                () -> new FilterValueMatcher(createQueryRunner(draftedQuery)).matchLiterals(draftedQuery))) {
            case AmbiguousValueMatch ambiguousValueMatch ->
                createClarification(ambiguousValueMatch, draftedQuery, draft.labels());
            case ResolvedValueMatch resolved -> {
                String sql = resolved.query().getSql();
                boolean confirmed = sql.equals(draftedQuery.getSql()) || confirmSql.test(sql);
                yield confirmed ? executeAndCheckQuery(draft, draftedQuery, resolved, attemptNumber) : DECLINED;
            }
        };
    }

    private static DraftAttemptResult createClarification(
            AmbiguousValueMatch ambiguousValueMatch, ValidatedQuery draftedQuery, ResultLabels labels) {
        List<ClarificationChoice> choices = new ArrayList<>();
        for (FilterValueCandidate candidate : ambiguousValueMatch.candidates()) {
            var query = new ReplayableQuery(candidate.sql(), draftedQuery.getSql(), labels);
            choices.add(new ClarificationChoice(candidate.value(), Optional.of(query)));
        }
        return new ClarificationDraftAttempt(ambiguousValueMatch.question(), List.copyOf(choices));
    }

    private DraftAttemptResult executeAndCheckQuery(
            SqlDraft draft, ValidatedQuery draftedQuery, ResolvedValueMatch resolved, int attemptNumber) {
        QueryRunner queryRunner = createQueryRunner(draftedQuery);
        var checker = new ResultChecker(queryRunner, source.getPipelineStages().factCache(), question);
        int maxRows = source.getLimits().maxRows();
        ValidatedQuery query = resolved.query();
        LookaheadQuery lookahead = checker.createLookaheadQuery(query, maxRows);
        QueryExecutionResult executionResult = traceRecorder.runTimedStep(
                "execute",
                attemptNumber,
                () -> source.discardResultIfViewChanged(
                        query, context, queryRunner.executeQuery(lookahead.getExecutableQuery(), maxRows)),
                SqlDraftExecutor::findExecutionError);
        return switch (executionResult) {
            case QueryExecutionFailure executionFailure -> new FailedDraftAttempt(executionFailure.problem());
            case QueryExecutionSuccess(ResultTable fetched) -> {
                ResultCheckReport report = traceRecorder.runTimedStep(
                        "check",
                        attemptNumber,
                        () -> checker.checkResult(
                                lookahead, fetched, MinorUnitColumnFinder.findConvertedColumns(query, draft.labels())),
                        SqlDraftExecutor::findRepairableCaveatCode);
                ResultTable result = lookahead.trimToOriginalLimit(fetched);
                List<Caveat> sortedCaveats = Stream.of(
                                resolved.caveats(),
                                OmittedDataCaveatFactory.findCaveats(query, result, source.findMissingFilteredTables()),
                                report.caveats())
                        .flatMap(List::stream)
                        .filter(caveat -> !approvedMeaning
                                || caveat.repair().isPresent()
                                || caveat.alternative().isEmpty())
                        .sorted(Comparator.comparing(caveat -> caveat.repair().isEmpty()))
                        .toList();
                yield new ExecutedDraftAttempt(
                        draft,
                        draftedQuery.getSql(),
                        query,
                        result,
                        report.withCaveats(sortedCaveats),
                        Optional.empty());
            }
        };
    }

    /// Returns a runner whose probes see the same rows as `query`.
    private QueryRunner createQueryRunner(ValidatedQuery query) {
        return source.createQueryRunner(context).withLiftedFiltersOf(query);
    }

    private static Optional<ProblemCode> findValidationError(ValidationResult validationResult) {
        return validationResult instanceof ValidationFailure(Problem problem)
                ? Optional.of(problem.code())
                : Optional.empty();
    }

    private static Optional<ProblemCode> findExecutionError(QueryExecutionResult executionResult) {
        return executionResult instanceof QueryExecutionFailure(Problem problem)
                ? Optional.of(problem.code())
                : Optional.empty();
    }

    private static Optional<CaveatCode> findRepairableCaveatCode(ResultCheckReport report) {
        return report.caveats().stream()
                .filter(caveat -> caveat.repair().isPresent())
                .findFirst()
                .map(Caveat::code);
    }
}
