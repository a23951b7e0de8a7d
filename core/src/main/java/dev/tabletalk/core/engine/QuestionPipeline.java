package dev.tabletalk.core.engine;

import dev.tabletalk.core.engine.DraftAttemptResult.FailedDraftAttempt;
import dev.tabletalk.core.engine.DraftAttemptResult.UnanswerableDraftAttempt;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.guard.QuestionValidator;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.planning.ConversationTurn;
import dev.tabletalk.core.planning.HiddenNameMatcher.HiddenSchemaObjectName;
import dev.tabletalk.core.planning.ModelDraft.SqlDraft;
import dev.tabletalk.core.planning.ModelFindingWriter;
import dev.tabletalk.core.planning.PromptBuilder;
import dev.tabletalk.core.planning.PromptContext;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.trace.Deadline;
import dev.tabletalk.core.trace.QuestionTraceRecorder;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Processes one question, from input screening to its [Outcome].
final class QuestionPipeline {
    private static final Problem NO_MODEL = new Problem(
            ProblemCode.NO_MODEL,
            "No model is configured, so only verified questions and plain questions about metrics can be answered. Add a [model] section to the settings.");

    private final ProfiledDataSource source;
    private final Optional<TracedModelClient> modelClient;
    private final ModelOutputOptions outputOptions;
    private final Question question;
    private final QueryContext queryContext;
    private final QuestionTraceRecorder traceRecorder;
    private final SqlDraftExecutor sqlDraftExecutor;
    private final OutcomeFactory outcomeFactory;

    QuestionPipeline(
            ProfiledDataSource source,
            Optional<LanguageModel> model,
            ModelOutputOptions outputOptions,
            Question question,
            QueryContext queryContext,
            Predicate<String> confirmSql,
            QuestionTraceRecorder traceRecorder) {
        Deadline deadline = queryContext.deadline();
        this.source = source;
        this.modelClient = model.map(languageModel -> new TracedModelClient(languageModel, deadline, traceRecorder));
        this.outputOptions = outputOptions;
        this.question = question;
        this.queryContext = queryContext;
        this.traceRecorder = traceRecorder;
        sqlDraftExecutor = new SqlDraftExecutor(
                source, queryContext, sql -> deadline.runWithClockPaused(() -> confirmSql.test(sql)), traceRecorder);
        outcomeFactory = new OutcomeFactory(source, queryContext, question.knowledge(), traceRecorder);
    }

    Outcome answerQuestion() {
        Optional<Problem> screeningProblem = traceRecorder.runTimedStep(
                "screen",
                1,
                () -> QuestionValidator.validateQuestion(
                        question.text(), !question.history().isEmpty()),
                problem -> problem.map(Problem::code));
        if (screeningProblem.isPresent()) {
            return outcomeFactory.fromProblem(screeningProblem.get());
        }
        return answerFromVerifiedQuestion()
                .or(this::answerFromMetrics)
                .or(() -> modelClient.map(this::answerWithModel))
                .orElseGet(() -> outcomeFactory.fromProblem(NO_MODEL));
    }

    /// Returns empty if no verified question matches, or if its SQL is no longer valid and a model is configured
    /// to draft a new query.
    private Optional<Outcome> answerFromVerifiedQuestion() {
        Optional<VerifiedQuestion> match = question.history().isEmpty()
                ? question.knowledge().findVerifiedQuestion(question.text())
                : Optional.empty();
        return match.flatMap(verified -> {
            DraftAttemptResult attemptResult = sqlDraftExecutor
                    .withApprovedMeaning()
                    .runDraft(new SqlDraft(verified.sql(), verified.labels()), 1)
                    .withDraftedSql(verified.draftedSql());
            Optional<ProblemCode> sqlErrorCode =
                    traceRecorder.runTimedStep("verified", 1, () -> findSqlErrorCode(attemptResult), code -> code);
            sqlErrorCode.ifPresent(traceRecorder::recordVerifiedSqlFailure);
            return sqlErrorCode.isPresent() && modelClient.isPresent()
                    ? Optional.empty()
                    : Optional.of(
                            outcomeFactory.fromAttempt(attemptResult, List.of(), Optional.of(verified.verifiedBy())));
        });
    }

    /// Returns empty if code cannot account for the whole question, or if the metrics cannot express it and a
    /// model is configured.
    private Optional<Outcome> answerFromMetrics() {
        if (question.knowledge().getSemanticModel().metrics().isEmpty()) {
            return Optional.empty();
        }
        var matcher = new ConversationMetricMatcher(
                source.getPipelineStages().metricMatcher(),
                question,
                source.createQueryRunner(queryContext),
                modelClient.isPresent());
        return traceRecorder
                .runTimedStep("match", 1, matcher::matchQuestion)
                .map(query ->
                        sqlDraftExecutor.createMetricExecutor().runQuery(query, matcher.findInheritedLiftedTables()))
                .filter(attemptResult -> modelClient.isEmpty()
                        || !(attemptResult instanceof FailedDraftAttempt(Problem problem)
                                && problem.code() == ProblemCode.INVALID_METRIC_QUERY))
                .map(attemptResult -> createOutcome(attemptResult, List.of()));
    }

    /// Creates the outcome of a question that no verified SQL answered.
    private Outcome createOutcome(DraftAttemptResult attemptResult, List<TermDefinition> definitions) {
        DraftAttemptResult annotatedResult = attemptResult;
        for (Caveat caveat : ApprovedMeaningCaveatFactory.findCaveats(
                question, source.getPipelineStages().metricCatalog())) {
            annotatedResult = annotatedResult.withCaveat(caveat);
        }
        return outcomeFactory.fromAttempt(annotatedResult, definitions, Optional.empty());
    }

    /// Returns the code of a repairable or unsafe problem. Returns empty for outages and declined confirmations,
    /// which do not invalidate the SQL.
    private static Optional<ProblemCode> findSqlErrorCode(DraftAttemptResult attemptResult) {
        if (attemptResult instanceof FailedDraftAttempt(Problem problem)
                && (problem.hasRepairableCode() || problem.hasUnsafeCode())) {
            return Optional.of(problem.code());
        }
        return Optional.empty();
    }

    private Outcome answerWithModel(TracedModelClient client) {
        var contextBuilder = traceRecorder.runTimedStep(
                "profile", 1, () -> new PromptContextBuilder(source, question, queryContext));
        PromptContext context = traceRecorder.runTimedStep(
                "retrieve", 1, () -> contextBuilder.buildContext(contextBuilder.selectTables()));
        DraftAttemptResult attemptResult = draftBestCandidate(client, contextBuilder.getPromptBuilder(), context);
        if ((attemptResult instanceof UnanswerableDraftAttempt || attemptResult.equals(DraftRepairLoop.HIDDEN_DATA))
                && !context.hiddenNames().isEmpty()) {
            List<Problem> problems = context.hiddenNames().stream()
                    .map(HiddenSchemaObjectName::problem)
                    .toList();
            attemptResult = new FailedDraftAttempt(new Problem(
                    ProblemCode.HIDDEN_COLUMN,
                    problems.stream().map(Problem::message).collect(Collectors.joining(" ")),
                    problems.stream().anyMatch(Problem::hiddenByDefault)));
        } else if (attemptResult instanceof UnanswerableDraftAttempt missingData && !context.wholeSchema()) {
            attemptResult = selectAdditionalTables(client, contextBuilder, context.tables(), missingData)
                    .map(expandedContext ->
                            draftBestCandidate(client, contextBuilder.getPromptBuilder(), expandedContext))
                    .orElse(attemptResult);
        }
        Outcome outcome = createOutcome(attemptResult, context.definitions());
        boolean useModelFinding = outputOptions.findingSource() == FindingAuthorMode.MODEL
                && source.getSamplingLevel() == SamplingLevel.FULL;
        return useModelFinding && outcome instanceof Outcome.Answered answered
                ? rewriteFinding(client, answered)
                : outcome;
    }

    private DraftAttemptResult draftBestCandidate(
            TracedModelClient client, PromptBuilder promptBuilder, PromptContext context) {
        QueryLimits limits = source.getLimits();
        SqlDraftExecutor draftExecutor = sqlDraftExecutor.withQuestion(new AskedQuestion(
                question.text(),
                question.history().stream().map(ConversationTurn::question).toList(),
                Stream.concat(
                                context.definitions().stream()
                                        .map(definition -> definition.term() + ": " + definition.meaning()),
                                question.knowledge().getSemanticModel().instructions().stream())
                        .toList(),
                question.fiscalYearStart()));
        return CandidateSelector.selectCandidate(
                limits.candidates(),
                candidateIndex -> new DraftRepairLoop(client, draftExecutor, limits.maxRepairs())
                        .generateCandidate(promptBuilder.buildDraftPrompt(
                                question, context, outputOptions.replyFormat(), candidateIndex > 0)));
    }

    /// Returns a context with the tables that the model named, or else with those that it selects from a longer
    /// list in one more call. Returns empty if it wants none outside `currentTables`.
    private Optional<PromptContext> selectAdditionalTables(
            TracedModelClient client,
            PromptContextBuilder contextBuilder,
            List<Table> currentTables,
            UnanswerableDraftAttempt missingData) {
        PromptBuilder promptBuilder = contextBuilder.getPromptBuilder();
        List<Table> selectedTables = promptBuilder.parseSelectedTables(
                missingData.tableHint(), source.getPipelineStages().schema().getVisibleTables());
        if (currentTables.containsAll(selectedTables)) {
            List<Table> candidateTables = contextBuilder.listCandidateTables(missingData.reason());
            ModelCompletion reply = client.callModel(
                    "pick_tables",
                    1,
                    promptBuilder.buildTableSelectionPrompt(question, missingData.reason(), candidateTables));
            selectedTables = promptBuilder.parseSelectedTables(reply.text(), candidateTables);
        }
        return currentTables.containsAll(selectedTables)
                ? Optional.empty()
                : Optional.of(contextBuilder.buildContext(Stream.concat(selectedTables.stream(), currentTables.stream())
                        .distinct()
                        .limit(source.getLimits().maxTables())
                        .toList()));
    }

    private Outcome rewriteFinding(TracedModelClient client, Outcome.Answered answered) {
        var findingWriter = new ModelFindingWriter(answered.presentation().table());
        Optional<String> modelFinding;
        try {
            modelFinding = findingWriter.validateFinding(
                    client.callModel("reword", 1, findingWriter.buildPrompt(question.text())));
        } catch (OutageException _) {
            modelFinding = Optional.empty();
        }
        return outcomeFactory.withFinding(
                answered, modelFinding.orElse(answered.presentation().finding()));
    }
}
