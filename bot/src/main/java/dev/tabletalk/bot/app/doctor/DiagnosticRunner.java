package dev.tabletalk.bot.app.doctor;

import dev.tabletalk.bot.adapter.slack.SlackCredentialsValidator;
import dev.tabletalk.bot.adapter.teams.TeamsCredentialsValidator;
import dev.tabletalk.bot.app.doctor.DiagnosticResult.DiagnosticStatus;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.SlackSettings;
import dev.tabletalk.bot.service.config.StateDatabaseSettings;
import dev.tabletalk.bot.service.knowledge.DateValidationResult.StaleDateRange;
import dev.tabletalk.bot.service.knowledge.RelativeDateValidator;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileVersion;
import dev.tabletalk.bot.service.knowledge.file.OperatorKnowledgeSource;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.state.embedded.EmbeddedPostgresServer;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.llm.ModelPrompt;
import dev.tabletalk.core.llm.ModelProviderClient;
import dev.tabletalk.core.llm.ModelSettings;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntryValidator.SemanticEntryProblem;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// Runs all diagnostic checks concurrently and reports the results in a fixed order.
public final class DiagnosticRunner {
    private static final int MAX_REPORTED_PROBLEMS = 20;
    private static final ModelPrompt HEALTH_CHECK_PROMPT =
            ModelPrompt.of("Reply with the one word OK.", "Are you there?");

    private final ApplicationSettings settings;
    private final List<CompletableFuture<DiagnosticResult>> pendingResults = new ArrayList<>();

    private DiagnosticRunner(ApplicationSettings settings) {
        this.settings = settings;
    }

    /// Runs every check and passes each result to `reporter`. If `settingsLoader` fails, that is the only result,
    /// because all other checks need the settings.
    public static void runDiagnostics(
            Supplier<ApplicationSettings> settingsLoader, Consumer<DiagnosticResult> reporter) {
        ApplicationSettings settings;
        try {
            settings = settingsLoader.get();
        } catch (OperatorConfigurationException exception) {
            reporter.accept(
                    new DiagnosticResult("settings", DiagnosticStatus.FAULT, String.valueOf(exception.getMessage())));
            return;
        }
        reporter.accept(new DiagnosticResult("settings", DiagnosticStatus.OK, "every key is known and valid"));
        new DiagnosticRunner(settings).startChecks().forEach(pendingResult -> reporter.accept(pendingResult.join()));
    }

    private List<CompletableFuture<DiagnosticResult>> startChecks() {
        startCheck("state", this::checkStateDatabase);
        for (DatabaseSettings database : settings.databases()) {
            startCheck("databases." + database.id(), () -> checkDatabase(database));
            database.knowledgeFile()
                    .ifPresent(path -> startCheck(
                            "databases." + database.id() + ".knowledge", () -> checkKnowledgeFile(database, path)));
            if (database.dbtTargetDirectory().isPresent()) {
                startCheck("databases." + database.id() + ".dbt_target", () -> checkDbtProject(database));
            }
        }
        if (settings.databases().isEmpty()) {
            addDisabledComponentResult("databases", "Set TABLETALK_DATABASE_URL, or add a [databases.NAME] section.");
        }
        settings.model()
                .ifPresentOrElse(
                        model -> startCheck("model", () -> checkModel("model", model)),
                        () -> addDisabledComponentResult(
                                "model", "Only verified questions can be answered until there is a [model] section."));
        settings.fallbackModel()
                .ifPresent(model -> startCheck("fallback_model", () -> checkModel("fallback_model", model)));
        settings.slack()
                .ifPresentOrElse(
                        slack -> startCheck("slack", () -> SlackCredentialsValidator.validateCredentials(slack)),
                        () -> addDisabledComponentResult("slack", "There is no [slack] section."));
        settings.teams()
                .ifPresentOrElse(
                        teams -> startCheck("teams", () -> TeamsCredentialsValidator.validateCredentials(teams)),
                        () -> addDisabledComponentResult("teams", "There is no [teams] section."));
        return pendingResults;
    }

    private void startCheck(String component, Supplier<String> check) {
        pendingResults.add(CompletableFuture.supplyAsync(
                () -> DiagnosticResult.runCheck(component, check), Thread::startVirtualThread));
    }

    private void addDisabledComponentResult(String component, String detail) {
        pendingResults.add(
                CompletableFuture.completedFuture(new DiagnosticResult(component, DiagnosticStatus.OFF, detail)));
    }

    private String checkStateDatabase() {
        StateDatabaseSettings state = settings.state();
        if (state.login().isPresent()) {
            return checkExternalStateDatabase();
        }
        Optional<DatabaseLogin> runningServerLogin = EmbeddedPostgresServer.findRunningServerLogin(state.directory());
        StateDatabase.openDatabase(new StateDatabaseSettings(
                        runningServerLogin, state.directory(), state.encryptionKey(), state.retention()))
                .close();
        return "the embedded server in %s %s"
                .formatted(
                        state.directory(),
                        runningServerLogin.isPresent() ? "is running and answers" : "starts and answers");
    }

    private String checkExternalStateDatabase() {
        boolean storesSecrets = !settings.workspaces().databaseHosts().isEmpty()
                || settings.slack().flatMap(SlackSettings::oauth).isPresent();
        try (var state = StateDatabase.openDatabase(settings)) {
            if (storesSecrets && !state.getCipher().hasKey()) {
                throw new OperatorConfigurationException(
                        "Slack installs and admins' databases need state.encryption_key. Make one with: openssl rand -base64 32");
            }
            return "it answers, and its tables are up to date";
        }
    }

    private String checkDatabase(DatabaseSettings database) {
        try (var queryEngine =
                new QueryEngine(database.login(), database.policy(), settings.limits(), Optional.empty())) {
            Schema schema = queryEngine.getSchema();
            int visibleTableCount = schema.getVisibleTables().size();
            if (visibleTableCount == 0) {
                throw new OperatorConfigurationException(
                        "The login works, but has no visible table. Run database/read-only-role.sql in this database, or hide fewer tables.");
            }
            queryEngine.checkRowSecurity().ifPresent(problem -> {
                throw new OperatorConfigurationException(problem.message());
            });
            return "the login is read-only; tables: %d shown, %d hidden"
                    .formatted(
                            visibleTableCount,
                            schema.getAllTables().stream()
                                    .filter(Table::isHidden)
                                    .count());
        }
    }

    private String checkDbtProject(DatabaseSettings database) {
        try (var queryEngine =
                new QueryEngine(database.login(), database.policy(), settings.limits(), Optional.empty())) {
            return DbtImportChecker.checkImport(OperatorKnowledgeSource.of(database), queryEngine);
        }
    }

    /// Parses the file at `path`, and validates its entries against the database without running them.
    private String checkKnowledgeFile(DatabaseSettings database, Path path) {
        OperatorKnowledgeSource source = OperatorKnowledgeSource.of(database);
        KnowledgeFileVersion version =
                source.readVersion(source.importDbtProject().model());
        KnowledgeBase knowledge = version.toMergedKnowledge();
        try (var queryEngine =
                new QueryEngine(database.login(), database.policy(), settings.limits(), Optional.empty())) {
            List<SemanticEntryProblem> problems = version.findProblems(queryEngine);
            if (!problems.isEmpty()) {
                throw new OperatorConfigurationException(path + ": "
                        + problems.stream()
                                .limit(MAX_REPORTED_PROBLEMS)
                                .map(problem -> KnowledgeFileCodec.describeProblem(version.text(), problem))
                                .collect(Collectors.joining(" "))
                        + (problems.size() > MAX_REPORTED_PROBLEMS
                                ? " %d more entries are invalid.".formatted(problems.size() - MAX_REPORTED_PROBLEMS)
                                : ""));
            }
            for (VerifiedQuestion verified : knowledge.getVerifiedQuestions()) {
                Optional<String> refusalReason = switch (queryEngine.validateSql(verified.sql(), Asker.ANONYMOUS)) {
                    case ValidationFailure(Problem problem) -> Optional.of(problem.message());
                    case ValidationSuccess(ValidatedQuery query) ->
                        RelativeDateValidator.validateRelativeDates(verified.question(), query)
                                        instanceof StaleDateRange(String reason)
                                ? Optional.of(reason)
                                : Optional.empty();
                };
                if (refusalReason.isPresent()) {
                    throw new OperatorConfigurationException("%s: the SQL of \"%s\" is refused. %s"
                            .formatted(path, verified.question(), refusalReason.get()));
                }
            }
        }
        return "definitions: %d, verified questions: %d, metrics: %d, dimensions: %d"
                .formatted(
                        knowledge.getDefinitions().size(),
                        knowledge.getVerifiedQuestions().size(),
                        knowledge.getSemanticModel().metrics().size(),
                        knowledge.getSemanticModel().dimensions().size());
    }

    private static String checkModel(String section, ModelSettings model) {
        try {
            if (new ModelProviderClient(model)
                    .generateCompletion(HEALTH_CHECK_PROMPT, model.timeout())
                    .text()
                    .isBlank()) {
                throw new OperatorConfigurationException(
                        "The model replied with no text. Raise %s.max_output_tokens, which its reasoning may have used up."
                                .formatted(section));
            }
            return model.name() + " replies";
        } catch (OutageException outage) {
            // The message names `model.*` keys, so replace that prefix with `section`.
            throw new OperatorConfigurationException(
                    outage.toProblem().message().replaceAll("\\bmodel(?=\\.\\w|])", section));
        }
    }
}
