package dev.tabletalk.evaluation.run;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.engine.FindingAuthorMode;
import dev.tabletalk.core.engine.ModelOutputOptions;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.planning.ConversationTurn;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.evaluation.replay.EvaluationModel;
import dev.tabletalk.evaluation.replay.EvaluationModel.ModelRecordingKey;
import dev.tabletalk.evaluation.suite.DatabaseUnderTest;
import dev.tabletalk.evaluation.suite.EvaluationCase;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Runs and grades the cases of one database.
final class CaseEvaluator implements AutoCloseable {
    private final DatabaseUnderTest target;
    private final EvaluationSetup setup;
    private final Optional<EvaluationModel> evaluationModel;
    private final ZonedDateTime now;
    private final QueryEngine queryEngine;
    private final AnswerStrategy strategy;
    /// Caches outcomes by thread, so that each turn of a conversation runs once even if several cases depend on
    /// it.
    private final Map<ModelRecordingKey, TimedOutcome> outcomeCache = new HashMap<>();

    private record TimedOutcome(EvaluationOutcome outcome, Duration duration) {}

    CaseEvaluator(
            DatabaseUnderTest target,
            EvaluationSetup setup,
            Optional<EvaluationModel> evaluationModel,
            ApplicationSettings settings,
            Instant referenceTime) {
        this.target = target;
        this.setup = setup;
        this.evaluationModel = evaluationModel;
        DatabaseSettings database = target.settings();
        now = referenceTime.atZone(database.timeZone());
        QueryLimits limits = settings.limits();
        // Only result rows are scored, so the second model call that writes the finding is disabled.
        var outputOptions = new ModelOutputOptions(settings.modelRole().replyFormat(), FindingAuthorMode.CODE);
        queryEngine = new QueryEngine(
                        database.login(),
                        database.policy(),
                        limits,
                        evaluationModel.map(LanguageModel.class::cast),
                        outputOptions,
                        Supplier::get)
                .withSemanticModel(target.knowledge().getSemanticModel())
                .withFiscalYearStart(database.fiscalYearStart())
                .withTimestampZone(database.timestampZone().resolveZone(database.timeZone()));
        strategy = setup.baseline()
                ? new BaselineStrategy(queryEngine, evaluationModel.orElseThrow(), limits.questionTimeout())
                : new PipelineStrategy(queryEngine);
    }

    /// Profiles the database in advance, so that the first question's latency does not include profiling.
    void prepareDatabase() {
        queryEngine.checkHealth().ifPresent(problem -> {
            throw new OperatorConfigurationException(
                    "Database %s: %s".formatted(target.settings().id(), problem.message()));
        });
    }

    /// Runs the case's history and then its question. Each turn's history contains the generated SQL, correct or
    /// not, as in a real thread.
    EvaluationCaseResult evaluateCase(EvaluationCase evaluationCase) {
        List<ConversationTurn> history = new ArrayList<>();
        for (String previousQuestion : evaluationCase.history()) {
            TimedOutcome turn = askQuestion(previousQuestion, history, "", target.knowledge());
            if (turn.outcome().status() == EvaluationStatus.OUTAGE) {
                return gradeOutcome(evaluationCase, turn);
            }
            history.add(turn.outcome().turn());
        }
        return gradeOutcome(
                evaluationCase,
                askQuestion(
                        evaluationCase.question(),
                        history,
                        evaluationCase.evidence(),
                        selectKnowledge(evaluationCase)));
    }

    private EvaluationCaseResult gradeOutcome(EvaluationCase evaluationCase, TimedOutcome answer) {
        AnswerGrade grade = AnswerGrade.of(
                evaluationCase, answer.outcome(), sql -> FullResultCollector.collectResult(sql, queryEngine, now));
        return EvaluationCaseResult.of(evaluationCase, answer.outcome(), grade, answer.duration(), setup);
    }

    private TimedOutcome askQuestion(
            String text, List<ConversationTurn> history, String evidence, KnowledgeBase knowledgeBase) {
        List<String> thread = Stream.concat(history.stream().map(ConversationTurn::question), Stream.of(text))
                .toList();
        var key = new ModelRecordingKey(
                setup.formatStrategyName(), target.settings().id(), thread, evidence);
        TimedOutcome cachedOutcome = outcomeCache.get(key);
        if (cachedOutcome != null && cachedOutcome.outcome().status() != EvaluationStatus.OUTAGE) {
            return cachedOutcome;
        }
        List<TermDefinition> hints = evidence.isEmpty() ? List.of() : List.of(new TermDefinition("Hint", evidence));
        var question = new Question(
                text, now, target.settings().fiscalYearStart(), List.copyOf(history), knowledgeBase, hints);
        long start = System.nanoTime();
        EvaluationOutcome outcome = evaluationModel
                .map(model -> model.runWithRecordingKey(key, () -> strategy.answerQuestion(question)))
                .orElseGet(() -> strategy.answerQuestion(question));
        var answer = new TimedOutcome(outcome, Duration.ofNanos(System.nanoTime() - start));
        outcomeCache.put(key, answer);
        return answer;
    }

    /// Returns the knowledge without the case's gold SQL, so that the model cannot copy it. With no model, returns
    /// all knowledge.
    private KnowledgeBase selectKnowledge(EvaluationCase evaluationCase) {
        KnowledgeBase fullKnowledge = target.knowledge();
        if (evaluationModel.isEmpty()) {
            return fullKnowledge;
        }
        return new KnowledgeBase(
                fullKnowledge.getDefinitions(),
                fullKnowledge.getVerifiedQuestions().stream()
                        .filter(verified -> !evaluationCase.goldSql().contains(verified.sql()))
                        .toList(),
                fullKnowledge.getSemanticModel());
    }

    @Override
    public void close() {
        queryEngine.close();
    }
}
