package dev.tabletalk.core.engine;

import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.error.RecoveryAction;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.RowSink;
import dev.tabletalk.core.guard.TableFilterValidator;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.proposal.KnowledgeProposal;
import dev.tabletalk.core.proposal.KnowledgeProposer;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.matcher.MetricMatchContext;
import dev.tabletalk.core.semantic.matcher.MetricQuestionSuggester;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.trace.QuestionTraceRecorder;
import java.time.Duration;
import java.time.Instant;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/// Answers questions about one database. Connects lazily. Thread-safe.
public final class QueryEngine implements DatabaseInspector, AutoCloseable {
    private final ProfiledDataSource source;
    private final Optional<LanguageModel> model;
    private final ModelOutputOptions outputOptions;
    private final QueryObserver observer;
    private final Optional<ZoneId> timestampZone;
    private final Month fiscalYearStart;

    /// Wraps the processing of each question and query, for metrics and tracing.
    public interface QueryObserver {
        Outcome observeQuery(Supplier<Outcome> operation);
    }

    public QueryEngine(
            DatabaseLogin login,
            DataAccessPolicy policy,
            QueryLimits limits,
            Optional<LanguageModel> model,
            ModelOutputOptions outputOptions,
            QueryObserver observer) {
        this(
                new ProfiledDataSource(login, policy, limits),
                model,
                outputOptions,
                observer,
                Optional.empty(),
                Month.JANUARY);
    }

    private QueryEngine(
            ProfiledDataSource source,
            Optional<LanguageModel> model,
            ModelOutputOptions outputOptions,
            QueryObserver observer,
            Optional<ZoneId> timestampZone,
            Month fiscalYearStart) {
        this.fiscalYearStart = fiscalYearStart;
        this.source = source;
        this.timestampZone = timestampZone;
        this.model = model;
        this.outputOptions = outputOptions;
        this.observer = observer;
    }

    public QueryEngine(
            DatabaseLogin login, DataAccessPolicy policy, QueryLimits limits, Optional<LanguageModel> model) {
        this(login, policy, limits, model, ModelOutputOptions.DEFAULT, Supplier::get);
    }

    /// Returns a view of this engine that applies `semanticModel` to every statement and schema
    /// description. A [Question] brings its own model. The view shares this engine's connections and
    /// need not be closed.
    public QueryEngine withSemanticModel(SemanticModel semanticModel) {
        return new QueryEngine(
                source.withSemanticModel(semanticModel),
                model,
                outputOptions,
                observer,
                timestampZone,
                fiscalYearStart);
    }

    /// Returns a view of this engine that converts stored timestamps without a zone from `zone` to the
    /// asker's zone, or converts nothing if `zone` is empty.
    public QueryEngine withTimestampZone(Optional<ZoneId> zone) {
        return new QueryEngine(source, model, outputOptions, observer, zone, fiscalYearStart);
    }

    /// Returns a view of this engine whose fiscal years start in `month`. A [Question] brings its own
    /// month.
    public QueryEngine withFiscalYearStart(Month month) {
        return new QueryEngine(source, model, outputOptions, observer, timestampZone, month);
    }

    public Outcome answerQuestion(Question question, Asker asker) {
        return answerQuestion(question, asker, _ -> true);
    }

    /// Answers `question`, passing each query, including repaired ones, to `confirmSql` before it or its probes
    /// run.
    public Outcome answerQuestion(Question question, Asker asker, Predicate<String> confirmSql) {
        QueryContext context = createContext(asker, question.now()).withFiscalYearStart(question.fiscalYearStart());
        return runOperationWithTracing(traceRecorder -> new QuestionPipeline(
                        selectSource(question), model, outputOptions, question, context, confirmSql, traceRecorder)
                .answerQuestion());
    }

    /// Runs `query` through the guard, the executor and the result checks without calling the model.
    public OutcomePart runQuery(ReplayableQuery query, Asker asker, ZonedDateTime now) {
        QueryContext context = createContext(asker, now);
        Outcome outcome = runOperationWithTracing(
                traceRecorder -> new OutcomeFactory(source, context, KnowledgeBase.NONE, traceRecorder)
                        .fromUserSqlAttempt(new SqlDraftExecutor(source, context, _ -> true, traceRecorder)
                                .runReplayableQuery(query)));
        return outcome.getFirstPart();
    }

    /// Proposes the semantic entries that `knowledge` lacks, with at most one model call. Throws
    /// `OutageException` if the database is unavailable.
    public KnowledgeProposal proposeKnowledge(KnowledgeBase knowledge, Asker asker, ZonedDateTime now) {
        var dataSource = new EngineProposalDataSource(source, timeout -> createContext(asker, now, timeout));
        QueryLimits limits = source.getLimits();
        return new KnowledgeProposer(dataSource, knowledge, model, limits.questionTimeout(), limits.maxTables())
                .proposeKnowledge();
    }

    /// Validates `sql` with the guard and streams at most `maxRows` rows to `sink`.
    public QueryExecutionResult exportRows(String sql, Asker asker, ZonedDateTime now, int maxRows, RowSink sink) {
        QueryContext context = createContext(asker, now);
        try {
            return switch (source.validateSql(sql, context)) {
                case ValidationSuccess(ValidatedQuery query) -> streamValidatedQuery(query, context, maxRows, sink);
                case ValidationFailure validationFailure -> new QueryExecutionFailure(validationFailure.problem());
            };
        } catch (OutageException outage) {
            return new QueryExecutionFailure(outage.toProblem());
        }
    }

    /// Validates `sql` with the guard without running it. Throws `OutageException` if the database is unavailable.
    public ValidationResult validateSql(String sql, Asker asker) {
        // Validation binds no dates, so the time is arbitrary. In the stored zone, no timestamp is probed.
        return source.validateSql(
                sql, createContext(asker, Instant.EPOCH.atZone(timestampZone.orElse(ZoneOffset.UTC))));
    }

    /// Returns the metrics and dimensions of the semantic model. Throws `OutageException` if the
    /// database is unavailable.
    public MetricCatalog getMetricCatalog() {
        return source.getPipelineStages().metricCatalog();
    }

    /// Returns the current schema profile with the semantic model applied. Throws `OutageException` if
    /// the database is unavailable.
    @Override
    public Schema getSchema() {
        return source.getPipelineStages().schema();
    }

    /// Returns the tables that the prompt for `question` would include. Throws `OutageException` if the database
    /// is unavailable.
    public List<Table> selectTables(Question question, Asker asker) {
        return new PromptContextBuilder(selectSource(question), question, createContext(asker, question.now()))
                .selectTables();
    }

    /// Returns at most `limit` questions about the metrics of `knowledge` that need no model. Throws
    /// `OutageException` if the database is unavailable.
    public List<String> suggestMetricQuestions(KnowledgeBase knowledge, ZonedDateTime now, int limit) {
        var matcher = source.withSemanticModel(knowledge.getSemanticModel())
                .getPipelineStages()
                .metricMatcher();
        var calendar = new PeriodCalendar(now.toLocalDateTime(), fiscalYearStart);
        return new MetricQuestionSuggester(matcher)
                .suggestQuestions(new MetricMatchContext(calendar, knowledge, Optional.empty()), limit);
    }

    /// Returns the prompt text for all visible tables. Throws `OutageException` if the database is unavailable.
    public String describeSchema() {
        QuestionPipelineStages stages = source.getPipelineStages();
        List<Table> tables = stages.schema().getVisibleTables();
        QueryRunner queryRunner =
                stages.createQueryRunner(createContext(Asker.ANONYMOUS, Instant.EPOCH.atZone(ZoneOffset.UTC)));
        // Facts are learned only for the tables of a prompt, which in a large schema depend on the question.
        List<Table> describedTables = tables.size() <= source.getLimits().maxTables() ? tables : List.of();
        return stages.schemaFormatter()
                .formatTables(tables, stages.factCache().describeTables(describedTables, queryRunner));
    }

    @Override
    public Optional<Problem> checkHealth() {
        try {
            source.verifyConnection();
            return Optional.empty();
        } catch (OutageException outage) {
            return Optional.of(outage.toProblem());
        }
    }

    @Override
    public Optional<String> findTableFilterError(TableName table, String condition) {
        return new TableFilterValidator(getSchema(), source.getPolicy())
                .findError(table, condition)
                .or(() -> findFilterExecutionError(table, condition));
    }

    /// Has the database plan a query under the filter, which detects type errors.
    private Optional<String> findFilterExecutionError(TableName table, String condition) {
        var filter = new TableDefinition(
                table.toString(), "", Optional.of(condition), false, TablePreference.NORMAL, List.of(), List.of());
        QueryRunner queryRunner = source.withSemanticModel(
                        new SemanticModel(List.of(), List.of(filter), List.of(), List.of(), List.of()))
                .createQueryRunner(createContext(Asker.ANONYMOUS, Instant.EPOCH.atZone(ZoneOffset.UTC)));
        if (queryRunner.validateSql("SELECT 1 FROM " + SqlQuoter.quoteTableName(table) + " LIMIT 0")
                        instanceof ValidationSuccess(ValidatedQuery query)
                && queryRunner.executeQuery(query, 1) instanceof QueryExecutionFailure(Problem problem)) {
            if (problem.code() == ProblemCode.QUERY_TIMEOUT
                    || problem.code().getRecoveryAction() == RecoveryAction.RETRY_LATER) {
                throw new OutageException(ProblemCode.DATABASE_BUSY, problem.message());
            }
            return Optional.of(problem)
                    .filter(failure ->
                            failure.hasRepairableCode() || failure.code() == ProblemCode.INVALID_TABLE_FILTER)
                    .map(Problem::message);
        }
        return Optional.empty();
    }

    /// Returns a problem if row-level security admits no row of a visible table to the login. Throws
    /// `OutageException` if the database is unavailable.
    public Optional<Problem> checkRowSecurity() {
        QueryRunner queryRunner =
                source.createQueryRunner(createContext(Asker.ANONYMOUS, Instant.EPOCH.atZone(ZoneOffset.UTC)));
        return RowSecurityChecker.checkTables(queryRunner.getSchema().getVisibleTables(), queryRunner);
    }

    private QueryExecutionResult streamValidatedQuery(
            ValidatedQuery query, QueryContext context, int maxRows, RowSink sink) {
        QueryRunner queryRunner = source.createQueryRunner(context);
        return RowSecurityChecker.checkTables(query.getTables(), queryRunner)
                .<QueryExecutionResult>map(QueryExecutionFailure::new)
                .orElseGet(() -> source.discardResultIfViewChanged(
                        query, context, queryRunner.streamQuery(query, maxRows, sink)));
    }

    private ProfiledDataSource selectSource(Question question) {
        return source.withSemanticModel(question.knowledge().getSemanticModel());
    }

    private QueryContext createContext(Asker asker, ZonedDateTime now) {
        return createContext(asker, now, source.getLimits().questionTimeout());
    }

    private QueryContext createContext(Asker asker, ZonedDateTime now, Duration timeout) {
        return QueryContext.of(asker, now, timeout)
                .withTimestampZone(timestampZone)
                .withFiscalYearStart(fiscalYearStart);
    }

    private Outcome runOperationWithTracing(Function<QuestionTraceRecorder, Outcome> operation) {
        return observer.observeQuery(() -> {
            var traceRecorder = new QuestionTraceRecorder();
            try {
                return operation.apply(traceRecorder);
            } catch (OutageException outage) {
                return new FailedOutcome(outage.toProblem(), traceRecorder.buildTrace());
            }
        });
    }

    @Override
    public void close() {
        source.close();
    }
}
