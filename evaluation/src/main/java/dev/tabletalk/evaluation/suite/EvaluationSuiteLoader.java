package dev.tabletalk.evaluation.suite;

import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.TextFileReader;
import dev.tabletalk.bot.service.demo.DemoDatabaseServer;
import dev.tabletalk.bot.service.demo.DemoDataset;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.core.dataset.EvaluationDataset;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Loads each kind of evaluation suite.
public final class EvaluationSuiteLoader {
    private static final int MAX_KNOWLEDGE_BYTES = 16 << 20;

    private EvaluationSuiteLoader() {}

    /// Loads the suite that is bundled with the demo `dataset`. `knowledgeFile` replaces the demo's own.
    public static EvaluationSuite loadBuiltInSuite(
            DemoDataset dataset, Optional<Path> knowledgeFile, Supplier<DemoDatabaseServer> demoFactory) {
        String resourceName = "/suites/" + dataset.getId() + ".jsonl";
        try (InputStream input =
                Objects.requireNonNull(EvaluationSuiteLoader.class.getResourceAsStream(resourceName))) {
            List<EvaluationCase> cases = EvaluationCaseFile.readStream(input, resourceName).cases().stream()
                    .map(evaluationCase -> evaluationCase.withDatabase(dataset.getId()))
                    .toList();
            Optional<KnowledgeBase> knowledge = knowledgeFile.map(EvaluationSuiteLoader::readKnowledgeFile);
            DemoDatabaseServer demoDatabaseServer = demoFactory.get();
            return new EvaluationSuite(
                    cases,
                    Map.of(
                            dataset.getId(),
                            new DatabaseUnderTest(
                                    demoDatabaseServer.getSettings(),
                                    knowledge.orElseGet(demoDatabaseServer::getKnowledge))),
                    0,
                    demoDatabaseServer::close);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Returns whether `path` is a directory, or a file with a sibling `databases` directory.
    public static boolean hasBundledDatabases(Path path) {
        return Files.isDirectory(path) || Files.isDirectory(path.resolveSibling("databases"));
    }

    public static EvaluationSuite loadWithBundledDatabases(Path path) {
        var suiteData = new EvaluationDataset(Files.isDirectory(path) ? path : path.resolveSibling(""));
        Path questionsFile = Files.isDirectory(path)
                ? suiteData
                        .findFile("questions.jsonl")
                        .orElseThrow(() -> new OperatorConfigurationException(path + " has no questions.jsonl."))
                : path;
        if (!Files.isDirectory(suiteData.directory().resolve("databases"))) {
            throw new OperatorConfigurationException(
                    "%s has no databases directory. To use a database from the settings, pass %s to --suite."
                            .formatted(path, questionsFile));
        }
        return SuiteDirectoryLoader.loadSuite(suiteData, EvaluationCaseFile.readFile(questionsFile));
    }

    /// Loads a question file or a knowledge file, to run against databases from the settings.
    ///
    /// @param databaseOverride the database for every question, overriding the one that the file names
    public static EvaluationSuite loadWithConfiguredDatabases(
            Path file,
            List<DatabaseSettings> databases,
            Optional<String> databaseOverride,
            Optional<Path> knowledgeFile) {
        boolean isRegressionSuite = isKnowledgeFile(file);
        KnowledgeBase knowledgeBase = (isRegressionSuite ? Optional.of(file) : knowledgeFile)
                .map(EvaluationSuiteLoader::readKnowledgeFile)
                .orElse(KnowledgeBase.NONE);
        EvaluationCaseFile questions =
                isRegressionSuite ? convertVerifiedQuestions(knowledgeBase, file) : EvaluationCaseFile.readFile(file);
        List<EvaluationCase> cases = questions.cases().stream()
                .map(evaluationCase -> evaluationCase.withDatabase(
                        resolveDatabaseId(databaseOverride.orElse(evaluationCase.database()), databases)))
                .toList();
        Map<String, DatabaseUnderTest> databasesById = databases.stream()
                .collect(Collectors.toMap(
                        DatabaseSettings::id, database -> new DatabaseUnderTest(database, knowledgeBase)));
        return new EvaluationSuite(cases, databasesById, questions.skippedCount(), () -> {});
    }

    public static boolean isKnowledgeFile(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).matches(".*\\.ya?ml");
    }

    private static KnowledgeBase readKnowledgeFile(Path file) {
        String text = TextFileReader.readText(file, MAX_KNOWLEDGE_BYTES);
        try {
            return KnowledgeFileCodec.parseKnowledge(text).selectChannel(Optional.empty());
        } catch (OperatorConfigurationException e) {
            throw new OperatorConfigurationException(file + ": " + e.getMessage());
        }
    }

    private static EvaluationCaseFile convertVerifiedQuestions(KnowledgeBase knowledgeBase, Path file) {
        List<VerifiedQuestion> verified = knowledgeBase.getVerifiedQuestions();
        if (verified.isEmpty()) {
            throw new OperatorConfigurationException(file + " contains no verified question.");
        }
        return new EvaluationCaseFile(
                IntStream.range(0, verified.size())
                        .mapToObj(index -> new EvaluationCase(
                                String.valueOf(index + 1),
                                "",
                                "verified",
                                verified.get(index).question(),
                                List.of(),
                                "",
                                ExpectedCaseOutcome.ANSWER,
                                List.of(verified.get(index).sql()),
                                false))
                        .toList(),
                0);
    }

    private static String resolveDatabaseId(String name, List<DatabaseSettings> databases) {
        List<String> ids = databases.stream().map(DatabaseSettings::id).toList();
        if (ids.contains(name) || (name.isEmpty() && ids.size() == 1)) {
            return name.isEmpty() ? ids.getFirst() : name;
        }
        if (ids.isEmpty()) {
            throw new OperatorConfigurationException(
                    "No database is set. Set TABLETALK_DATABASE_URL, or add [databases.NAME] to the settings.");
        }
        String cause = name.isEmpty()
                ? "A question names no database"
                : "The settings have no database \"%s\"".formatted(name);
        throw new OperatorConfigurationException(
                "%s. Choose one with --database: %s.".formatted(cause, String.join(", ", ids)));
    }
}
