package dev.tabletalk.evaluation;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.demo.DemoDatabaseServer;
import dev.tabletalk.bot.service.demo.DemoDataset;
import dev.tabletalk.evaluation.drafts.WrongDraftSuite;
import dev.tabletalk.evaluation.suite.EvaluationCase;
import dev.tabletalk.evaluation.suite.EvaluationSuite;
import dev.tabletalk.evaluation.suite.EvaluationSuiteLoader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/// The options of `eval` that select the questions and the database.
final class EvaluationSuiteOptions {
    @Option(
            names = "--suite",
            paramLabel = "SUITE",
            description =
                    "shop (the default), co2, safety, drafts, a suite directory, or a question or knowledge file.")
    private String suiteName = DemoDataset.SHOP.getId();

    @Option(
            names = "--database",
            paramLabel = "ID",
            description = "The id of the configured database to run a file's questions against.")
    private Optional<String> databaseId = Optional.empty();

    @Option(
            names = "--knowledge",
            paramLabel = "FILE",
            description = "The knowledge file to use with a question file, or instead of a demo's.")
    private Optional<Path> knowledgeFile = Optional.empty();

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "For co2, a copy of owid-co2-data.csv to use in place of the download.")
    private Optional<Path> co2File = Optional.empty();

    @Option(names = "--sample", paramLabel = "N", description = "Ask only N questions, the same ones on every run.")
    private int sampleSize = Integer.MAX_VALUE;

    @Option(names = "--seed", paramLabel = "N", description = "Choose another sample (default: 1).")
    private long seed = 1;

    boolean isSafetySuite() {
        return suiteName.equals("safety");
    }

    Optional<WrongDraftSuite> loadWrongDraftSuite() {
        if (suiteName.equals("drafts")) {
            return Optional.of(WrongDraftSuite.loadBundledSuite());
        }
        return Optional.of(Path.of(suiteName))
                .filter(WrongDraftSuite::isSuiteDirectory)
                .map(WrongDraftSuite::loadDirectory);
    }

    boolean isKnowledgeFile() {
        return EvaluationSuiteLoader.isKnowledgeFile(Path.of(suiteName));
    }

    EvaluationSuite openSuite(ApplicationSettings settings, Clock clock, PrintWriter progress) {
        requireValidOption(sampleSize > 0, "--sample must be at least 1, got " + sampleSize + ".");
        requireValidOption(
                co2File.isEmpty() || suiteName.equals(DemoDataset.CO2.getId()),
                "--file is valid only with --suite co2. Name a question file with --suite.");
        Optional<DemoDataset> demoDataset = Arrays.stream(DemoDataset.values())
                .filter(dataset -> dataset.getId().equals(suiteName))
                .findFirst();
        Path path = Path.of(suiteName);
        boolean usesConfiguredDatabase = databaseId.isPresent() || knowledgeFile.isPresent();
        requireValidOption(
                demoDataset.isPresent() ? databaseId.isEmpty() : !usesConfiguredDatabase || !Files.isDirectory(path),
                "--database is valid only with --suite FILE, and --knowledge with that or a demo's suite.");
        if (demoDataset.isPresent()) {
            return EvaluationSuiteLoader.loadBuiltInSuite(
                    demoDataset.get(),
                    knowledgeFile,
                    () -> DemoDatabaseServer.startServer(
                            demoDataset.get(), co2File, settings.state().directory(), clock, progress));
        }
        if (!usesConfiguredDatabase && EvaluationSuiteLoader.hasBundledDatabases(path)) {
            progress.println("Loading the databases of " + path + "...");
            return EvaluationSuiteLoader.loadWithBundledDatabases(path);
        }
        return EvaluationSuiteLoader.loadWithConfiguredDatabases(path, settings.databases(), databaseId, knowledgeFile);
    }

    List<EvaluationCase> selectCases(EvaluationSuite suite) {
        return suite.sampleCases(sampleSize, seed);
    }

    String describeSuite(EvaluationSuite suite) {
        int caseCount = suite.cases().size();
        return "Suite %s: %s%d question%s%s"
                .formatted(
                        suiteName,
                        sampleSize < caseCount ? "a sample (seed %d) of %d from ".formatted(seed, sampleSize) : "",
                        caseCount,
                        caseCount == 1 ? "" : "s",
                        suite.skippedCount() > 0 ? "; %d more cannot be scored".formatted(suite.skippedCount()) : "");
    }

    private static void requireValidOption(boolean condition, String message) {
        if (!condition) {
            throw new OperatorConfigurationException(message);
        }
    }
}
