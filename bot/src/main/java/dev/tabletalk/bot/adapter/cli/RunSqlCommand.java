package dev.tabletalk.bot.adapter.cli;

import dev.tabletalk.bot.adapter.cli.TerminalQueryClient.TerminalQueryClientFactory;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.query.QuestionRequest;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

@Command(
        name = "sql",
        description = "Run your own SQL through the guard, the executor and the checks.",
        modelTransformer = RunSqlCommand.SqlCommentArgumentEnabler.class)
public final class RunSqlCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SQL", description = "One read query.")
    private String sql = "";

    @Mixin
    private ConfigFileOption configOption = new ConfigFileOption();

    @Mixin
    private DatabaseOption databaseOption = new DatabaseOption();

    @Mixin
    private OutputOptions output = new OutputOptions();

    private final TerminalQueryClientFactory clientFactory;

    public RunSqlCommand(TerminalQueryClientFactory clientFactory) {
        this.clientFactory = clientFactory;
    }

    @Override
    public Integer call() {
        ApplicationSettings settings = configOption.loadSettings();
        DatabaseSettings selectedDatabase = databaseOption.selectDatabase(settings);
        try (TerminalQueryClient client =
                clientFactory.openClient(settings.withoutModels(), selectedDatabase, KnowledgeBase.NONE)) {
            return output.writeOutcome(
                    client.answerQuestion(QuestionRequest.fromSql(sql)).outcome());
        }
    }

    /// Treats unmatched options as positional parameters, because SQL that starts with a `--` comment looks like
    /// an unknown option.
    static final class SqlCommentArgumentEnabler implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            command.parser().unmatchedOptionsArePositionalParams(true);
            return command;
        }
    }
}
