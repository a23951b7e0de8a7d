package dev.tabletalk.bot.adapter.cli;

import dev.tabletalk.bot.adapter.cli.TerminalQueryClient.TerminalQueryClientFactory;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.knowledge.file.OperatorKnowledgeSource;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "ask", description = "Ask a question of your database.")
public final class AskCommand implements Callable<Integer> {
    @Mixin
    private QuestionCommandMixin questionCommandMixin = new QuestionCommandMixin();

    @Mixin
    private ConfigFileOption configOption = new ConfigFileOption();

    @Mixin
    private DatabaseOption databaseOption = new DatabaseOption();

    @Mixin
    private OutputOptions output = new OutputOptions();

    private final TerminalQueryClientFactory clientFactory;

    public AskCommand(TerminalQueryClientFactory clientFactory) {
        this.clientFactory = clientFactory;
    }

    @Override
    public Integer call() throws IOException {
        ApplicationSettings settings = configOption.loadSettings();
        DatabaseSettings selectedDatabase = databaseOption.selectDatabase(settings);
        if (settings.model().isEmpty()
                && !OperatorKnowledgeSource.of(selectedDatabase).hasFiles()) {
            throw new OperatorConfigurationException(
                    "No model is configured. Set TABLETALK_MODEL_BASE_URL and TABLETALK_MODEL_NAME, or add a [model] section to the settings.");
        }
        try (TerminalQueryClient client = clientFactory.openClient(settings, selectedDatabase, KnowledgeBase.NONE)) {
            return questionCommandMixin.answerQuestions(client, output);
        }
    }
}
