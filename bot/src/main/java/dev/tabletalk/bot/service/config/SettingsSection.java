package dev.tabletalk.bot.service.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.secrets.Secret;
import java.net.URI;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/// One table of the settings file, overridden by environment variables.
///
/// It records which keys are read, so that unknown keys can be reported: a misspelled `hide_columns` must not be
/// silently ignored. No error message quotes a value, because any value may be a misplaced secret.
final class SettingsSection {
    private final String name;
    private final JsonNode table;
    private final List<String> prefixes;
    private final Map<String, String> environment;
    private final Set<String> knownKeys = new LinkedHashSet<>();

    /// Creates the section. If a key is set under several of the environment variable `prefixes`, the first prefix
    /// takes precedence.
    SettingsSection(String name, JsonNode table, List<String> prefixes, Map<String, String> environment) {
        if (!table.isMissingNode() && !table.isObject()) {
            throw new OperatorConfigurationException(
                    "%s must be a section. Write [%s] on a line of its own, with its keys below."
                            .formatted(name, name));
        }
        this.name = name;
        this.table = table;
        this.prefixes = prefixes;
        this.environment = environment;
    }

    boolean isPresent() {
        return !table.isEmpty() || findSectionVariables().findAny().isPresent();
    }

    Optional<String> getString(String key) {
        return findRawValue(key)
                .map(node -> {
                    if (node.isContainerNode()) {
                        throw createInvalidValueError(key, "must be a single value, not a list or section");
                    }
                    return node.asText().strip();
                })
                .filter(text -> !text.isEmpty());
    }

    String requireString(String key) {
        return getString(key).orElseThrow(() -> createMissingKeyError(key));
    }

    Optional<Secret> getSecret(String key) {
        return getString(key).map(Secret::new);
    }

    /// Returns the value of `key` converted by `parser`, which must throw [IllegalArgumentException] or
    /// [DateTimeException] for an invalid value. `expected` describes the valid values in the error message.
    <T> Optional<T> parseValue(String key, String expected, Function<String, T> parser) {
        try {
            return getString(key).map(parser);
        } catch (IllegalArgumentException | DateTimeException _) {
            throw createInvalidValueError(key, "must be " + expected);
        }
    }

    Optional<Integer> getInteger(String key, int minimum, int maximum) {
        String expected = "a whole number from %d to %d".formatted(minimum, maximum);
        Optional<Integer> number = parseValue(key, expected, Integer::valueOf);
        if (number.filter(value -> value < minimum || value > maximum).isPresent()) {
            throw createInvalidValueError(key, "must be " + expected);
        }
        return number;
    }

    Optional<Integer> getPositiveInteger(String key) {
        return getInteger(key, 1, 1_000_000_000);
    }

    Optional<Duration> getDurationFromSeconds(String key) {
        return getInteger(key, 1, 86_400).map(Duration::ofSeconds);
    }

    Optional<String> getEnumeratedString(String key, String... allowedValues) {
        Optional<String> keyword = getString(key).map(text -> text.toLowerCase(Locale.ROOT));
        if (keyword.isPresent() && !List.of(allowedValues).contains(keyword.get())) {
            throw createInvalidValueError(key, "must be one of: " + String.join(", ", allowedValues));
        }
        return keyword;
    }

    <E extends Enum<E>> Optional<E> getEnum(String key, Class<E> type) {
        String[] allowedValues = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
        return getEnumeratedString(key, allowedValues)
                .map(keyword -> Enum.valueOf(type, keyword.toUpperCase(Locale.ROOT)));
    }

    boolean getBoolean(String key) {
        return getEnumeratedString(key, "true", "false")
                .map(Boolean::parseBoolean)
                .orElse(false);
    }

    Optional<URI> getHttpUrl(String key) {
        return parseValue(key, "a URL that begins with http:// or https://", text -> {
            URI url = URI.create(text);
            if (url.getHost() == null || !text.matches("https?://.*")) {
                throw new IllegalArgumentException();
            }
            return url;
        });
    }

    Optional<DatabaseLogin> getLogin(String key) {
        try {
            return getString(key).map(DatabaseLogin::parse);
        } catch (IllegalArgumentException e) {
            throw new OperatorConfigurationException("%s.%s: %s".formatted(name, key, e.getMessage()));
        }
    }

    /// Returns the list under `key`: a TOML array, or comma-separated text with optional brackets and quotes, as
    /// in an environment variable.
    List<String> getStringList(String key) {
        return findRawValue(key).stream()
                .flatMap(node -> {
                    if (node.isObject() || node.valueStream().anyMatch(JsonNode::isContainerNode)) {
                        throw createInvalidValueError(key, "must be a list such as [\"a\", \"b\"]");
                    }
                    return node.isArray()
                            ? node.valueStream().map(JsonNode::asText)
                            : splitListItems(node.asText().strip());
                })
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static Stream<String> splitListItems(String text) {
        return text.startsWith("[") && text.endsWith("]")
                ? splitListItems(text.substring(1, text.length() - 1))
                        .map(item -> item.strip().replaceAll("^([\"'])(.*)\\1$", "$2"))
                : Arrays.stream(text.split(",", -1));
    }

    /// Throws [OperatorConfigurationException] for a key or environment variable that was never read. Call it
    /// after reading all
    /// keys.
    void rejectUnknownKeys() {
        Stream<String> unknownFileKeys = table.properties().stream()
                .map(Map.Entry::getKey)
                .filter(key -> !knownKeys.contains(key))
                .map(key -> name + "." + key);
        Stream<String> unknownVariables = findSectionVariables()
                .filter(variable ->
                        knownKeys.stream().flatMap(this::getVariableNames).noneMatch(variable::equals));
        Stream.concat(unknownFileKeys, unknownVariables).findFirst().ifPresent(unknownKey -> {
            throw new OperatorConfigurationException("%s is not a setting. The keys of [%s] are: %s."
                    .formatted(unknownKey, name, String.join(", ", knownKeys)));
        });
    }

    OperatorConfigurationException createMissingKeyError(String key) {
        return new OperatorConfigurationException("%s.%s is missing. Set it under [%s] or as %s."
                .formatted(name, key, name, getVariableNames(key).findFirst().orElseThrow()));
    }

    OperatorConfigurationException createInvalidValueError(String key, String problem) {
        String source = getVariableNames(key)
                .filter(environment::containsKey)
                .findFirst()
                .orElse(name + "." + key);
        return new OperatorConfigurationException(source + " " + problem + ".");
    }

    private Optional<JsonNode> findRawValue(String key) {
        knownKeys.add(key);
        return getVariableNames(key)
                .filter(environment::containsKey)
                .findFirst()
                .<JsonNode>map(variable -> TextNode.valueOf(environment.get(variable)))
                .or(() -> Optional.ofNullable(table.get(key)));
    }

    private Stream<String> getVariableNames(String key) {
        return prefixes.stream().map(prefix -> prefix + key.toUpperCase(Locale.ROOT));
    }

    private Stream<String> findSectionVariables() {
        return environment.keySet().stream()
                .filter(variable -> prefixes.stream().anyMatch(variable::startsWith));
    }
}
