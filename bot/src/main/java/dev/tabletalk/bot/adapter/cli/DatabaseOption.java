package dev.tabletalk.bot.adapter.cli;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/// The `--database` option.
final class DatabaseOption {
    @Option(names = "--database", paramLabel = "ID", description = "Which database, when the settings have several.")
    private Optional<String> id = Optional.empty();

    DatabaseSettings selectDatabase(ApplicationSettings settings) {
        List<DatabaseSettings> databases = settings.databases();
        if (databases.isEmpty()) {
            throw new OperatorConfigurationException(
                    "No database is configured. Set TABLETALK_DATABASE_URL=postgresql://reader:password@host/database, or pass --config with a [databases.NAME] section.");
        }
        if (id.isEmpty() && databases.size() == 1) {
            return databases.getFirst();
        }
        String configuredIds = databases.stream().map(DatabaseSettings::id).collect(joining(", "));
        return databases.stream()
                .filter(database -> id.equals(Optional.of(database.id())))
                .findFirst()
                .orElseThrow(() -> new OperatorConfigurationException(
                        id.map(name -> "There is no database called " + name).orElse("There are several databases")
                                + ". Pass --database with one of: " + configuredIds + "."));
    }
}
