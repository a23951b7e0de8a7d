package dev.tabletalk.bot.adapter.cli;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.SettingsLoader;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/// The `--config` option.
public final class ConfigFileOption {
    @Option(names = "--config", paramLabel = "FILE", description = "The settings file. Default: $TABLETALK_CONFIG.")
    private Optional<Path> file = Optional.empty();

    public ApplicationSettings loadSettings() {
        return SettingsLoader.loadSettings(file, System.getenv());
    }
}
