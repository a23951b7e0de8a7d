package dev.tabletalk.evaluation.run;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.evaluation.jsonl.JsonLinesFile;
import dev.tabletalk.evaluation.replay.EvaluationModel;
import dev.tabletalk.evaluation.suite.EvaluationCase;
import dev.tabletalk.evaluation.suite.EvaluationSuite;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/// Evaluates cases of one suite and appends each result to the results file as soon as it is available.
public final class EvaluationRunner implements AutoCloseable {
    /// The run aborts after this many consecutive outages. A single outage may be caused by the question, such as
    /// a prompt that is too long.
    private static final int MAX_CONSECUTIVE_OUTAGES = 3;

    private final EvaluationSuite suite;
    private final EvaluationSetup setup;
    private final Optional<EvaluationModel> evaluationModel;
    private final ApplicationSettings settings;
    private final Instant referenceTime;
    private final Map<String, CaseEvaluator> evaluatorsByDatabase = new HashMap<>();

    public EvaluationRunner(
            EvaluationSuite suite,
            EvaluationSetup setup,
            Optional<EvaluationModel> evaluationModel,
            ApplicationSettings settings,
            Instant referenceTime) {
        this.suite = suite;
        this.setup = setup;
        this.evaluationModel = evaluationModel;
        this.settings = settings;
        this.referenceTime = referenceTime;
    }

    /// Evaluates the `cases` that have no reusable result in `resultsFile`, and returns the report for all of
    /// them.
    public EvaluationReport evaluateCases(List<EvaluationCase> cases, Path resultsFile, PrintWriter progress) {
        var file = new JsonLinesFile<>(resultsFile, EvaluationCaseResult.class);
        Map<String, EvaluationCaseResult> previousResults = loadPreviousResults(file, resultsFile);
        List<EvaluationCaseResult> results = new ArrayList<>();
        int consecutiveOutages = 0;
        for (EvaluationCase evaluationCase : cases) {
            EvaluationCaseResult result = previousResults.get(evaluationCase.id());
            if (result == null || !result.isReusableForCase(evaluationCase)) {
                result = getOrCreateEvaluator(evaluationCase).evaluateCase(evaluationCase);
                file.appendRecord(result);
                progress.printf(
                        Locale.ROOT,
                        "[%d/%d] %s: %s (%.1f s)%n",
                        results.size() + 1,
                        cases.size(),
                        evaluationCase.id(),
                        result.formatGrade(),
                        result.millis() / 1000.0);
                progress.flush();
                consecutiveOutages = result.status() == EvaluationStatus.OUTAGE ? consecutiveOutages + 1 : 0;
            }
            results.add(result);
            if (consecutiveOutages == Math.min(MAX_CONSECUTIVE_OUTAGES, cases.size())) {
                throw new OperatorConfigurationException(
                        "%s Continue with --out %s --resume.".formatted(result.detail(), resultsFile));
            }
        }
        return new EvaluationReport(setup, results);
    }

    private Map<String, EvaluationCaseResult> loadPreviousResults(JsonLinesFile<EvaluationCaseResult> file, Path path) {
        Map<String, EvaluationCaseResult> latestById = new HashMap<>();
        for (EvaluationCaseResult result : file.prepareForAppend()) {
            if (!result.setup().equals(setup)) {
                throw new OperatorConfigurationException(
                        "%s contains results of another kind of run (%s). Name a new file with --out."
                                .formatted(path, result.setup().formatDescription()));
            }
            latestById.put(result.id(), result);
        }
        return latestById;
    }

    private CaseEvaluator getOrCreateEvaluator(EvaluationCase evaluationCase) {
        CaseEvaluator evaluator = evaluatorsByDatabase.get(evaluationCase.database());
        if (evaluator == null) {
            evaluator = new CaseEvaluator(
                    suite.getDatabase(evaluationCase), setup, evaluationModel, settings, referenceTime);
            evaluatorsByDatabase.put(evaluationCase.database(), evaluator);
            evaluator.prepareDatabase();
        }
        return evaluator;
    }

    @Override
    public void close() {
        evaluatorsByDatabase.values().forEach(CaseEvaluator::close);
    }
}
