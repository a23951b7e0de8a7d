package dev.tabletalk.bot.app;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.bot.adapter.cli.ConfigFileOption;
import dev.tabletalk.bot.adapter.cli.DemoDatasetOptions;
import dev.tabletalk.bot.adapter.teams.TeamsPlaygroundSettings;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.demo.DemoDatabaseServer;
import dev.tabletalk.bot.service.telemetry.LoggingConfiguration;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "serve", description = "Run the bot and the HTTP API.")
final class ServeCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);

    @Spec
    private @Nullable CommandSpec command;

    @Option(names = "--demo", description = "Add the demo data as a database.")
    private boolean withDemo;

    @Option(
            names = "--teams-playground",
            description =
                    "Serve Microsoft's Agents Playground in place of Teams: no authentication, and on 127.0.0.1 only.")
    private boolean forPlayground;

    @Mixin
    private DemoDatasetOptions demoDatasetOptions = new DemoDatasetOptions();

    @Mixin
    private ConfigFileOption configOption = new ConfigFileOption();

    @Override
    public Integer call() throws InterruptedException {
        ApplicationSettings settings = forPlayground
                ? configOption.loadSettings().withPlayground(TeamsPlaygroundSettings.createSettings())
                : configOption.loadSettings();
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        LoggingConfiguration.configureServiceLogging();
        Optional<DemoDatabaseServer> demo = withDemo || demoDatasetOptions.hasAnyOption()
                ? Optional.of(demoDatasetOptions.startDemo(settings, out))
                : Optional.empty();
        BotApplication botApplication = demo.isPresent()
                ? BotApplication.startApplication(
                        addDemoDatabase(demo.get().getSettings(), settings),
                        Clock.systemUTC(),
                        Map.of(demo.get().getSettings().id(), demo.get().getKnowledge()))
                : BotApplication.startApplication(settings, Clock.systemUTC(), Map.of());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            LOG.info("Stopping");
            botApplication.close();
            demo.ifPresent(DemoDatabaseServer::close);
            LOG.info("Stopped");
        }));
        out.printf("Tabletalk is listening on %s:%d%n", settings.server().host(), botApplication.getPort());
        Thread.currentThread().join();
        return 0;
    }

    private static ApplicationSettings addDemoDatabase(DatabaseSettings demoDatabase, ApplicationSettings settings) {
        if (settings.databases().stream().anyMatch(database -> database.id().equals(demoDatabase.id()))) {
            throw new OperatorConfigurationException(
                    "The settings already have a database called %s. Rename it, or leave out --demo."
                            .formatted(demoDatabase.id()));
        }
        return settings.withDatabases(Stream.concat(settings.databases().stream(), Stream.of(demoDatabase))
                .toList());
    }
}
