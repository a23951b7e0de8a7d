package dev.tabletalk.bot.service.query;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.access.DatabaseGrantProvider;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseProvider;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.AdmittedQuery;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.DeniedQuery;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.RateLimitedQuery;
import dev.tabletalk.bot.service.query.QuestionRequest.FollowUpHistoryMode;
import dev.tabletalk.bot.service.ratelimit.RateLimitViolation;
import dev.tabletalk.bot.service.ratelimit.RequestRateLimiter;
import dev.tabletalk.bot.service.telemetry.LogSafeValue;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.planning.ConversationTurn;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.presentation.MinorUnitColumnFinder;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.proposal.KnowledgeProposal;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.trace.QuestionTrace;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Authorizes, rate-limits, loads knowledge, runs and audits. All SQL of every interface runs through this
/// class; the interfaces differ only in their collaborators. Thread-safe.
public final class QueryService {
    private static final Logger LOG = LoggerFactory.getLogger(QueryService.class);

    private final DatabaseGrantProvider grantProvider;
    private final RequestRateLimiter rateLimiter;
    private final KnowledgeBaseProvider knowledgeBaseProvider;
    private final AuditLog auditLog;
    private final Clock clock;

    public QueryService(
            DatabaseGrantProvider grantProvider,
            RequestRateLimiter rateLimiter,
            KnowledgeBaseProvider knowledgeBaseProvider,
            AuditLog auditLog,
            Clock clock) {
        this.grantProvider = grantProvider;
        this.rateLimiter = rateLimiter;
        this.knowledgeBaseProvider = knowledgeBaseProvider;
        this.auditLog = auditLog;
        this.clock = clock;
    }

    /// Returns a grant for every database that `principal` may use.
    public List<DatabaseGrant> listGrants(Principal principal) {
        return grantProvider.listGrants(principal);
    }

    public QueryAdmissionResult<QuestionResponse> answerQuestion(
            Principal principal, String databaseId, QuestionRequest request) {
        return admitRequest(principal, databaseId, request.text())
                .mapValue(grant -> answerAdmittedQuestion(grant, request, () -> {}));
    }

    /// The first half of [#answerQuestion], for a caller that has work to do between the two: authorizes
    /// `principal` and counts one request against the rate limits.
    public QueryAdmissionResult<DatabaseGrant> admitRequest(Principal principal, String databaseId, String question) {
        QueryAdmissionResult<DatabaseGrant> authorization = authorizeRequest(principal, databaseId, question);
        if (authorization instanceof AdmittedQuery<DatabaseGrant>(DatabaseGrant grant)) {
            Optional<RateLimitViolation> violation = consumeRequestToken(grant);
            if (violation.isPresent()) {
                auditLog.recordRateLimited(principal, grant.getDatabaseName(), question);
                return new RateLimitedQuery<>(violation.get());
            }
        }
        return authorization;
    }

    /// Authorizes `principal` without counting a request, as for the retry of an admitted one.
    public QueryAdmissionResult<DatabaseGrant> authorizeRequest(
            Principal principal, String databaseId, String description) {
        Optional<DatabaseGrant> grant = grantProvider.findGrant(principal, databaseId);
        if (grant.isEmpty()) {
            auditLog.recordAccessDenied(principal, description);
            return new DeniedQuery<>();
        }
        return new AdmittedQuery<>(grant.get());
    }

    /// Counts one request that is not a question, such as an export, against the rate limits.
    public Optional<RateLimitViolation> consumeRequestToken(DatabaseGrant grant) {
        return rateLimiter.consumeRequestToken(
                grant.getPrincipal(), grant.getWorkspaceSnapshot().limits());
    }

    /// The second half of [#answerQuestion].
    ///
    /// @param beforeRecording runs before the outcome is audited, and throws to discard it
    public QuestionResponse answerAdmittedQuestion(
            DatabaseGrant grant, QuestionRequest request, Runnable beforeRecording) {
        Question question;
        try {
            question = buildQuestion(grant, request);
        } catch (OutageException e) {
            Outcome failure = logOutageAndCreateOutcome(grant, e);
            beforeRecording.run();
            auditLog.recordQuestion(grant.getPrincipal(), grant.getDatabaseName(), request.text(), failure);
            return new QuestionResponse(
                    failure,
                    clock.instant().atZone(grant.getTimeZone()),
                    !request.history().isEmpty());
        }
        Outcome outcome = computeOutcome(grant, request, question);
        beforeRecording.run();
        auditLog.recordQuestion(grant.getPrincipal(), grant.getDatabaseName(), request.text(), outcome);
        outcome.findVerifiedSqlFailure()
                .ifPresent(code -> question.knowledge()
                        .findVerifiedQuestion(question.text())
                        .ifPresent(verified -> knowledgeBaseProvider.reportVerifiedSqlFailure(grant, verified, code)));
        return new QuestionResponse(outcome, question.now(), !question.history().isEmpty());
    }

    /// Runs a saved `query` with `now` as the current time, and audits it under `description`.
    public OutcomePart replayQuery(DatabaseGrant grant, ReplayableQuery query, ZonedDateTime now, String description) {
        OutcomePart outcome = runQuery(grant, query, now);
        auditLog.recordQueryRun(grant.getPrincipal(), grant.getDatabaseName(), description, outcome);
        return outcome;
    }

    /// Like [#replayQuery], but applies `model` instead of the saved semantic model, to preview a
    /// change.
    public OutcomePart previewQuery(
            DatabaseGrant grant, SemanticModel model, ReplayableQuery query, ZonedDateTime now, String description) {
        OutcomePart outcome = runQuery(grant, () -> grant.getQueryEngine(model), query, now);
        auditLog.recordQueryRun(grant.getPrincipal(), grant.getDatabaseName(), description, outcome);
        return outcome;
    }

    /// Repeats a [#replayQuery] call that failed. Only an answer is audited, so that an outage adds one entry
    /// and not one per retry.
    public OutcomePart retryQuery(DatabaseGrant grant, ReplayableQuery query, ZonedDateTime now, String description) {
        OutcomePart outcome = runQuery(grant, query, now);
        if (outcome instanceof Outcome.Answered) {
            auditLog.recordQueryRun(grant.getPrincipal(), grant.getDatabaseName(), description, outcome);
        }
        return outcome;
    }

    /// Streams at most `maxRows` rows of `sql` to `sink`, and audits a successful export.
    public QueryExecutionResult exportRows(
            DatabaseGrant grant, String sql, ZonedDateTime now, int maxRows, CountingRowSink sink) {
        try {
            QueryExecutionResult result =
                    loadQueryEngine(grant).exportRows(sql, grant.getPrincipal().toAsker(), now, maxRows, sink);
            if (result instanceof QueryExecutionSuccess) {
                auditLog.recordQueryRun(
                        grant.getPrincipal(), grant.getDatabaseName(), "Exported a result", sql, sink.getRowCount());
            }
            return result;
        } catch (OutageException e) {
            return new QueryExecutionFailure(e.toProblem());
        }
    }

    /// Returns the tables that the prompt for `request` would include. Not rate-limited. Throws
    /// [OutageException] if the database is unavailable.
    public QueryAdmissionResult<List<Table>> selectPromptTables(
            Principal principal, String databaseId, QuestionRequest request) {
        return readSchema(
                principal,
                databaseId,
                "Listed the tables for: " + request.text(),
                grant -> loadQueryEngine(grant)
                        .selectTables(removeForbiddenSql(buildQuestion(grant, request), grant), principal.toAsker()));
    }

    /// Returns the visible tables and their prompt text. Not rate-limited. Throws [OutageException] if the
    /// database is unavailable.
    public QueryAdmissionResult<SchemaDescription> describeSchema(Principal principal, String databaseId) {
        return readSchema(principal, databaseId, "Read the schema profile", grant -> {
            QueryEngine engine = loadQueryEngine(grant);
            return new SchemaDescription(
                    engine.getSchema().getVisibleTables(), engine.describeSchema(), engine.getMetricCatalog());
        });
    }

    /// Proposes the semantic entries that the knowledge of `grant` lacks, and audits the request. Throws
    /// [OutageException] if the database is unavailable.
    public KnowledgeProposal proposeKnowledge(DatabaseGrant grant) {
        KnowledgeBase knowledge = knowledgeBaseProvider.loadKnowledge(grant);
        KnowledgeProposal proposal = grant.getQueryEngine(knowledge.getSemanticModel())
                .proposeKnowledge(
                        knowledge,
                        grant.getPrincipal().toAsker(),
                        clock.instant().atZone(grant.getTimeZone()));
        auditLog.recordSchemaRead(
                grant.getPrincipal(), grant.getDatabaseName(), "Computed a proposal of metrics, with their figures");
        return proposal;
    }

    /// Returns the current date in the time zone of `grant`.
    public LocalDate getToday(DatabaseGrant grant) {
        return LocalDate.ofInstant(clock.instant(), grant.getTimeZone());
    }

    /// Returns at most `limit` example questions that the metrics answer without a model. Not
    /// rate-limited. Throws [OutageException] if the database is unavailable.
    public List<String> suggestMetricQuestions(DatabaseGrant grant, int limit) {
        KnowledgeBase knowledge = knowledgeBaseProvider.loadKnowledge(grant);
        return knowledge.getSemanticModel().metrics().isEmpty()
                ? List.of()
                : grant.getQueryEngine(knowledge.getSemanticModel())
                        .suggestMetricQuestions(knowledge, clock.instant().atZone(grant.getTimeZone()), limit);
    }

    /// Returns the labels for the rows that [#exportRows] writes, which keep their stored units.
    public ResultLabels resolveExportLabels(DatabaseGrant grant, ReplayableQuery query) {
        try {
            return loadQueryEngine(grant)
                                    .validateSql(
                                            query.sql(), grant.getPrincipal().toAsker())
                            instanceof ValidationSuccess success
                    ? MinorUnitColumnFinder.labelRawRows(success.query(), query.labels())
                    : ResultLabels.NONE;
        } catch (OutageException _) {
            // The export itself reports the outage.
            return ResultLabels.NONE;
        }
    }

    private QueryEngine loadQueryEngine(DatabaseGrant grant) {
        return grant.getQueryEngine(knowledgeBaseProvider.loadKnowledge(grant).getSemanticModel());
    }

    private <T> QueryAdmissionResult<T> readSchema(
            Principal principal, String databaseId, String description, Function<DatabaseGrant, T> reader) {
        return authorizeRequest(principal, databaseId, description).mapValue(grant -> {
            T value = reader.apply(grant);
            auditLog.recordSchemaRead(principal, grant.getDatabaseName(), description);
            return value;
        });
    }

    private Question buildQuestion(DatabaseGrant grant, QuestionRequest request) {
        KnowledgeBase knowledge =
                removeOverriddenKnowledge(knowledgeBaseProvider.loadKnowledge(grant), request.inlineDefinitions());
        boolean startsNewTopic = request.historyMode() == FollowUpHistoryMode.RESET_ON_VERIFIED_QUESTION
                && knowledge.findVerifiedQuestion(request.text()).isPresent();
        return new Question(
                request.text(),
                clock.instant().atZone(grant.getTimeZone()),
                grant.getFiscalYearStart(),
                startsNewTopic ? List.of() : request.history(),
                knowledge,
                request.inlineDefinitions());
    }

    /// Returns `knowledge` without the terms that `inlineDefinitions` give another meaning, and without the
    /// verified questions that depend on those terms, whose SQL was not approved for that meaning.
    private static KnowledgeBase removeOverriddenKnowledge(
            KnowledgeBase knowledge, List<TermDefinition> inlineDefinitions) {
        List<TermDefinition> overrides = inlineDefinitions.stream()
                .filter(definition -> !knowledge.getDefinitions().contains(definition))
                .toList();
        if (overrides.isEmpty()) {
            return knowledge;
        }
        Set<String> overriddenKeys =
                overrides.stream().map(TermDefinition::getNormalizedKey).collect(Collectors.toSet());
        List<TermDefinition> remainingDefinitions = knowledge.getDefinitions().stream()
                .filter(definition -> !overriddenKeys.contains(definition.getNormalizedKey()))
                .toList();
        var allTerms = new KnowledgeBase(
                Stream.concat(overrides.stream(), remainingDefinitions.stream()).toList(), List.of());
        return knowledge
                .withDefinitions(remainingDefinitions)
                .withVerifiedQuestions(knowledge.getVerifiedQuestions().stream()
                        .filter(verified -> Collections.disjoint(allTerms.findRequiredDefinitions(verified), overrides))
                        .toList());
    }

    private Outcome computeOutcome(DatabaseGrant grant, QuestionRequest request, Question question) {
        if (request.query().isPresent()) {
            ReplayableQuery query = request.query().get();
            return request.confirmSql().test(query.sql())
                    ? runQuery(grant, query, question.now())
                    : new RefusedOutcome(
                            new Problem(ProblemCode.NOT_CONFIRMED, "The query was not run."), QuestionTrace.EMPTY);
        }
        try {
            return grant.getQueryEngine(question.knowledge().getSemanticModel())
                    .answerQuestion(
                            removeForbiddenSql(question, grant),
                            grant.getPrincipal().toAsker(),
                            request.confirmSql());
        } catch (OutageException e) {
            return logOutageAndCreateOutcome(grant, e);
        }
    }

    private OutcomePart runQuery(DatabaseGrant grant, ReplayableQuery query, ZonedDateTime now) {
        return runQuery(grant, () -> loadQueryEngine(grant), query, now);
    }

    private static OutcomePart runQuery(
            DatabaseGrant grant, Supplier<QueryEngine> engine, ReplayableQuery query, ZonedDateTime now) {
        try {
            return engine.get().runQuery(query, grant.getPrincipal().toAsker(), now);
        } catch (OutageException e) {
            return logOutageAndCreateOutcome(grant, e);
        }
    }

    private static FailedOutcome logOutageAndCreateOutcome(DatabaseGrant grant, OutageException outage) {
        LOG.warn("Failed to connect to database {}", new LogSafeValue(grant.getDatabaseId()), outage);
        return new FailedOutcome(outage.toProblem(), QuestionTrace.EMPTY);
    }

    /// Returns `question` with the SQL removed from each earlier turn that the current policy refuses. That SQL
    /// can name a column, or quote a value, that an admin has since hidden.
    private static Question removeForbiddenSql(Question question, DatabaseGrant grant) {
        List<ConversationTurn> turns = question.getRecentTurns().stream()
                .map(turn -> !turn.sql().isEmpty() && grant.isSqlForbidden(turn.sql())
                        ? new ConversationTurn(turn.question(), "")
                        : turn)
                .toList();
        return new Question(
                question.text(),
                question.now(),
                question.fiscalYearStart(),
                turns,
                question.knowledge(),
                question.inlineDefinitions());
    }
}
