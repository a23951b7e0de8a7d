package dev.tabletalk.evaluation;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.SettingsLoader;
import dev.tabletalk.core.llm.ModelProviderClient;
import dev.tabletalk.evaluation.drafts.WrongDraftReport;
import dev.tabletalk.evaluation.drafts.WrongDraftSuite;
import dev.tabletalk.evaluation.replay.EvaluationModel;
import dev.tabletalk.evaluation.replay.LiveEvaluationModel;
import dev.tabletalk.evaluation.replay.ReplayEvaluationModel;
import dev.tabletalk.evaluation.run.EvaluationReport;
import dev.tabletalk.evaluation.run.EvaluationRunner;
import dev.tabletalk.evaluation.run.EvaluationSetup;
import dev.tabletalk.evaluation.safety.SqlSafetySuite;
import dev.tabletalk.evaluation.suite.EvaluationSuite;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `tabletalk eval`. The report goes to standard output and progress to standard error.
@Command(
        name = "eval",
        description = "Asks questions whose answers are known, and reports how many are answered correctly.",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpAutoWidth = true)
public final class EvalCommand implements Callable<Integer> {
    private static final int EXIT_BELOW_THRESHOLD = 1;
    private static final DateTimeFormatter FILE_TIMESTAMP_FORMAT =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-SSS", Locale.ROOT);

    private final Map<String, String> environment;
    private final Clock clock;

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private EvaluationSuiteOptions suiteOptions = new EvaluationSuiteOptions();

    @Option(names = "--baseline", description = "Give the model only the schema and the question, for comparison.")
    private boolean baseline;

    @Option(
            names = "--fail-below",
            paramLabel = "PERCENT",
            description = "Exit with status 1 if the percentage of correct answers is below PERCENT.")
    private double minPercentCorrect;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "The JSON Lines file for each question's result (default: a new file in eval-results/).")
    private Optional<Path> outputFile = Optional.empty();

    @Option(names = "--resume", description = "Continue the run whose results are in --out.")
    private boolean resume;

    @Option(names = "--record", paramLabel = "FILE", description = "Add the model's replies to this file.")
    private Optional<Path> recordFile = Optional.empty();

    @Option(
            names = "--replay",
            paramLabel = "FILE",
            description = "Take the replies from a recording, and call no model.")
    private Optional<Path> replayFile = Optional.empty();

    @Option(names = "--config", paramLabel = "FILE", description = "The settings file.")
    private Optional<Path> configFile = Optional.empty();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public EvalCommand(Map<String, String> environment, Clock clock) {
        this.environment = environment;
        this.clock = clock;
    }

    @Override
    public Integer call() {
        PrintWriter output = spec.commandLine().getOut();
        PrintWriter progress = spec.commandLine().getErr();
        validateOptions();
        if (suiteOptions.isSafetySuite()) {
            return SqlSafetySuite.runAllCases(output) ? 0 : EXIT_BELOW_THRESHOLD;
        }
        Optional<WrongDraftSuite> wrongDraftSuite = suiteOptions.loadWrongDraftSuite();
        if (wrongDraftSuite.isPresent()) {
            WrongDraftReport report = wrongDraftSuite.get().runAllCases();
            report.printReport(output);
            return report.getPercentDetected() >= minPercentCorrect ? 0 : EXIT_BELOW_THRESHOLD;
        }
        ApplicationSettings settings = SettingsLoader.loadSettings(configFile, environment);
        Optional<ReplayEvaluationModel> replayModel = replayFile.map(ReplayEvaluationModel::new);
        Instant referenceTime =
                replayModel.map(ReplayEvaluationModel::getReferenceTime).orElseGet(clock::instant);
        Optional<EvaluationModel> evaluationModel = replayModel
                .<EvaluationModel>map(recording -> recording)
                .or(() -> createLiveModel(settings, referenceTime));
        var setup = new EvaluationSetup(
                baseline, evaluationModel.map(EvaluationModel::getModelName).orElse(""), replayModel.isPresent());
        Path resultsFile = outputFile.orElseGet(
                () -> Path.of("eval-results", FILE_TIMESTAMP_FORMAT.format(ZonedDateTime.now(clock)) + ".jsonl"));

        try (EvaluationSuite suite =
                        suiteOptions.openSuite(settings, Clock.fixed(referenceTime, clock.getZone()), progress);
                var runner = new EvaluationRunner(suite, setup, evaluationModel, settings, referenceTime)) {
            output.println(suiteOptions.describeSuite(suite));
            output.println("Results: " + resultsFile);
            EvaluationReport report = runner.evaluateCases(suiteOptions.selectCases(suite), resultsFile, progress);
            report.printReport(output);
            replayModel
                    .map(ReplayEvaluationModel::getChangedPromptCount)
                    .filter(changedCount -> changedCount > 0)
                    .ifPresent(changedCount ->
                            output.println("\nReplies that were recorded for a different prompt: " + changedCount));
            return determineExitCode(report, progress);
        }
    }

    private void validateOptions() {
        if (recordFile.isPresent() && replayFile.isPresent()) {
            throw new OperatorConfigurationException("Use --record or --replay, not both.");
        }
        if (recordFile.isPresent() && recordFile.equals(outputFile)) {
            throw new OperatorConfigurationException("--record and --out must name different files.");
        }
        // Rejects values up to 1: a threshold of 0.8 was probably meant as 80%, and would let almost any run pass.
        if (!(minPercentCorrect == 0 || (minPercentCorrect > 1 && minPercentCorrect <= 100))) {
            throw new OperatorConfigurationException(
                    "--fail-below takes a percentage above 1 and up to 100, such as 80; got " + minPercentCorrect
                            + ".");
        }
        if (resume && outputFile.isEmpty()) {
            throw new OperatorConfigurationException(
                    "--resume requires --out with the results file of the run to continue.");
        }
        if (!resume && outputFile.filter(Files::exists).isPresent()) {
            throw new OperatorConfigurationException(
                    outputFile.get() + " exists. Add --resume to continue that run, or name a new file.");
        }
    }

    /// Returns the configured model. Only a knowledge file can be evaluated without one, in which case its
    /// approved SQL is executed directly.
    private Optional<EvaluationModel> createLiveModel(ApplicationSettings settings, Instant referenceTime) {
        if (settings.model().isEmpty() && (baseline || !suiteOptions.isKnowledgeFile())) {
            throw new OperatorConfigurationException(
                    "No model is set. Set TABLETALK_MODEL_BASE_URL and TABLETALK_MODEL_NAME, or use --replay.");
        }
        return settings.model()
                .map(model -> new LiveEvaluationModel(
                        new ModelProviderClient(model), model.name(), referenceTime, recordFile));
    }

    private int determineExitCode(EvaluationReport report, PrintWriter errors) {
        if (report.getPercentCorrect() >= minPercentCorrect) {
            return 0;
        }
        errors.printf(
                Locale.ROOT,
                "%.2f%% of the answers were correct, which is below %s%% (--fail-below).%n",
                report.getPercentCorrect(),
                minPercentCorrect);
        return EXIT_BELOW_THRESHOLD;
    }
}
