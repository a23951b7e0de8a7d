package dev.tabletalk.bot.service.demo;

import dev.tabletalk.bot.service.config.DatabaseAccessSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.bot.service.state.embedded.EmbeddedPostgresServer;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.Month;
import java.util.Optional;

/// A running demo database. Like any other database, it is accessed through a read-only login.
public final class DemoDatabaseServer implements AutoCloseable {
    private final DemoDirectoryLock directoryLock;
    private final EmbeddedPostgresServer server;
    private final DatabaseSettings settings;
    private final KnowledgeBase knowledgeBase;

    private DemoDatabaseServer(
            DemoDirectoryLock directoryLock, DemoDataset dataset, DemoDataLoader dataLoader, Clock clock) {
        this.directoryLock = directoryLock;
        knowledgeBase =
                KnowledgeFileCodec.parseKnowledge(DemoSqlScriptLoader.readScript(dataset.getId() + "/knowledge.yaml"));
        server = EmbeddedPostgresServer.startServer(directoryLock.getDirectory());
        try {
            var provisioner = new DemoDatabaseProvisioner(server, dataset);
            provisioner.ensureDemoDataLoaded(dataLoader);
            settings = new DatabaseSettings(
                    dataset.getId(),
                    provisioner.getReaderLogin(),
                    DataAccessPolicy.DEFAULT,
                    clock.getZone(),
                    Month.JANUARY,
                    DatabaseAccessSettings.UNRESTRICTED,
                    Optional.empty());
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /// Starts the server and loads `dataset`, unless an earlier run loaded the same data. Throws
    /// [OperatorConfigurationException]
    /// on failure.
    ///
    /// @param file for `co2`, a local file to load instead of the download
    /// @param directory the data is stored in its subdirectory `demo`
    /// @param clock supplies the last date of the shop's data and the time zone
    public static DemoDatabaseServer startServer(
            DemoDataset dataset, Optional<Path> file, Path directory, Clock clock, PrintWriter progress) {
        if (file.isPresent() && dataset != DemoDataset.CO2) {
            throw new OperatorConfigurationException(
                    "--file is a copy of the CO2 data. Add --dataset co2, or leave --file out.");
        }
        Path demoDirectory = directory.resolve("demo");
        DemoDataLoader dataLoader = switch (dataset) {
            case SHOP -> new ShopDataLoader(LocalDate.now(clock), progress);
            case CO2 -> new Co2DataLoader(file, Co2DataLoader.createReleaseDownloader(demoDirectory), progress);
        };
        DemoDirectoryLock directoryLock = DemoDirectoryLock.lockFirstFreeDirectory(demoDirectory);
        try {
            return new DemoDatabaseServer(directoryLock, dataset, dataLoader, clock);
        } catch (RuntimeException e) {
            directoryLock.close();
            throw e;
        }
    }

    public DatabaseSettings getSettings() {
        return settings;
    }

    /// Returns the definitions and verified questions that are bundled with the dataset.
    public KnowledgeBase getKnowledge() {
        return knowledgeBase;
    }

    @Override
    public void close() {
        try (directoryLock) {
            server.close();
        }
    }
}
