package dev.tabletalk.bot.adapter.cli;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.demo.DemoDatabaseServer;
import dev.tabletalk.bot.service.demo.DemoDataset;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Optional;
import picocli.CommandLine.Option;

/// The `--dataset` and `--file` options, which select the demo dataset.
public final class DemoDatasetOptions {
    @Option(names = "--dataset", paramLabel = "NAME", description = "shop (the default) or co2.")
    private Optional<DemoDataset> dataset = Optional.empty();

    @Option(
            names = "--file",
            paramLabel = "CSV",
            description = "A copy of owid-co2-data.csv, to load instead of downloading it.")
    private Optional<Path> file = Optional.empty();

    public boolean hasAnyOption() {
        return dataset.isPresent() || file.isPresent();
    }

    public DemoDatabaseServer startDemo(ApplicationSettings settings, PrintWriter progressWriter) {
        return DemoDatabaseServer.startServer(
                dataset.orElse(file.isPresent() ? DemoDataset.CO2 : DemoDataset.SHOP),
                file,
                settings.state().directory(),
                Clock.system(ZoneId.systemDefault()),
                progressWriter);
    }
}
