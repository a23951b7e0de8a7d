package dev.tabletalk.bot.adapter.cli;

import dev.tabletalk.bot.adapter.cli.TerminalQueryClient.TerminalQueryClientFactory;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.demo.DemoDatabaseServer;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "demo",
        description =
                "Ask a question of the demo data. Needs no database, and no model for questions about its metrics, such as \"revenue by region last quarter\".")
public final class DemoCommand implements Callable<Integer> {
    private static final int EXAMPLE_COUNT = 5;
    private static final String MODEL_SETUP_HINT = """
            To ask anything else, point Tabletalk at an OpenAI-compatible server (a hosted one needs TABLETALK_MODEL_API_KEY too):
              export TABLETALK_MODEL_BASE_URL=http://127.0.0.1:11434/v1 TABLETALK_MODEL_NAME=your-model""";

    @Mixin
    private QuestionCommandMixin questionCommandMixin = new QuestionCommandMixin();

    @Mixin
    private DemoDatasetOptions demoDatasetOptions = new DemoDatasetOptions();

    @Mixin
    private ConfigFileOption configOption = new ConfigFileOption();

    @Mixin
    private OutputOptions output = new OutputOptions();

    private final TerminalQueryClientFactory clientFactory;

    public DemoCommand(TerminalQueryClientFactory clientFactory) {
        this.clientFactory = clientFactory;
    }

    @Override
    public Integer call() throws IOException {
        ApplicationSettings settings = configOption.loadSettings();
        try (DemoDatabaseServer demoDatabaseServer = demoDatasetOptions.startDemo(settings, output.getStderr())) {
            KnowledgeBase knowledgeBase = demoDatabaseServer.getKnowledge();
            try (TerminalQueryClient client =
                    clientFactory.openClient(settings, demoDatabaseServer.getSettings(), knowledgeBase)) {
                boolean interactive = questionCommandMixin.getQuestionText().isEmpty();
                if (settings.model().isEmpty() && interactive) {
                    printExamples(client.queryEngine(), knowledgeBase);
                }
                int exitCode = questionCommandMixin.answerQuestions(client, output);
                if (settings.model().isEmpty() && !interactive && exitCode != 0) {
                    printExamples(client.queryEngine(), knowledgeBase);
                }
                return exitCode;
            }
        }
    }

    private void printExamples(QueryEngine queryEngine, KnowledgeBase knowledgeBase) {
        PrintWriter stderr = output.getStderr();
        stderr.println("With no model, the demo answers questions about its metrics, such as:");
        queryEngine
                .suggestMetricQuestions(knowledgeBase, ZonedDateTime.now(ZoneOffset.UTC), EXAMPLE_COUNT)
                .forEach(question -> stderr.println("  " + question));
        stderr.println("and these verified questions:");
        knowledgeBase.getVerifiedQuestions().forEach(verified -> stderr.println("  " + verified.question()));
        stderr.println(MODEL_SETUP_HINT + "\n");
    }
}
