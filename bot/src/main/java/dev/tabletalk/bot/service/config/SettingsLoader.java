package dev.tabletalk.bot.service.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/// Loads the settings. Every error is a [OperatorConfigurationException].
public final class SettingsLoader {
    private static final String CONFIG_VARIABLE = "TABLETALK_CONFIG";
    private static final int MAX_BYTES = 1 << 20;

    private SettingsLoader() {}

    /// Loads `configFile`, or else the file that `TABLETALK_CONFIG` names, or else only the variables in
    /// `environment`.
    public static ApplicationSettings loadSettings(Optional<Path> configFile, Map<String, String> environment) {
        Optional<Path> filePath = configFile.or(() -> Optional.ofNullable(environment.get(CONFIG_VARIABLE))
                .filter(name -> !name.isBlank())
                .map(Path::of));
        JsonNode file = filePath.map(path -> parseToml(TextFileReader.readText(path, MAX_BYTES), path.toString()))
                .orElse(MissingNode.getInstance());
        Path baseDirectory =
                filePath.map(path -> path.toAbsolutePath().getParent()).orElse(Path.of(""));
        return SettingsBinder.bindSettings(new SettingsSectionRegistry(file, environment), baseDirectory);
    }

    public static ApplicationSettings parse(String toml) {
        return SettingsBinder.bindSettings(
                new SettingsSectionRegistry(parseToml(toml, "The settings"), Map.of()), Path.of(""));
    }

    private static JsonNode parseToml(String text, String source) {
        try {
            return new TomlMapper().readTree(text);
        } catch (JsonProcessingException e) {
            throw new OperatorConfigurationException(
                    "%s, line %d: this is not valid TOML (%s). Use straight double quotes and plain spaces, and give each key once."
                            .formatted(source, e.getLocation().getLineNr(), e.getOriginalMessage()));
        }
    }
}
