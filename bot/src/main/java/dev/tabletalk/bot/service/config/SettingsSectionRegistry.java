package dev.tabletalk.bot.service.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.core.text.EditDistance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Splits the settings file and the environment variables into sections, and rejects unknown sections in the file and
/// unknown keys in each opened section.
final class SettingsSectionRegistry {
    private static final String PREFIX = "TABLETALK_";
    private static final String DATABASES = "databases";
    private static final String DEFAULT_DATABASE = "default";
    private static final String DEFAULT_DATABASE_PREFIX = PREFIX + "DATABASE_";
    private static final Pattern DATABASE_URL = Pattern.compile(PREFIX + "DATABASES_(.+)_URL");
    private static final Pattern DATABASE_ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,62}");

    /// Kubernetes sets these for every service, and a service's name may resemble a section's.
    private static final Pattern KUBERNETES_SERVICE_VARIABLE =
            Pattern.compile(".*_(?:SERVICE_HOST|SERVICE_PORT(?:_.+)?|PORT_\\d+_(?:TCP|UDP|SCTP)(?:_.+)?)");

    private final JsonNode file;
    private final Map<String, String> environment = new TreeMap<>();
    private final Set<String> sectionNames = new LinkedHashSet<>();
    private final List<SettingsSection> registeredSections = new ArrayList<>();

    SettingsSectionRegistry(JsonNode file, Map<String, String> variables) {
        this.file = file;
        // Compose files and shells pass an unset variable as an empty one.
        variables.forEach((name, value) -> {
            if (name.startsWith(PREFIX) && !value.isBlank()) {
                environment.put(name, value);
            }
        });
    }

    SettingsSection openSection(String name) {
        sectionNames.add(name);
        return registerSection(
                new SettingsSection(name, file.path(name), List.of(toVariablePrefix(name)), environment));
    }

    /// Returns each database's section by id, including databases that are declared only by environment variables.
    Map<String, SettingsSection> openDatabaseSections() {
        sectionNames.add(DATABASES);
        Set<String> ids = collectDatabaseIds();
        Map<String, Map<String, String>> variablesById = new HashMap<>();
        environment.forEach((variable, value) -> {
            if (variable.startsWith(toVariablePrefix(DATABASES)) || variable.startsWith(DEFAULT_DATABASE_PREFIX)) {
                variablesById
                        .computeIfAbsent(resolveDatabaseId(variable, ids), _ -> new TreeMap<>())
                        .put(variable, value);
            }
        });
        Map<String, SettingsSection> sections = new LinkedHashMap<>();
        for (String id : ids) {
            sections.put(
                    id,
                    registerSection(new SettingsSection(
                            DATABASES + "." + id,
                            file.path(DATABASES).path(id),
                            getDatabasePrefixes(id),
                            variablesById.getOrDefault(id, Map.of()))));
        }
        return sections;
    }

    void rejectUnknownSettings() {
        file.fieldNames().forEachRemaining(name -> {
            if (!sectionNames.contains(name)) {
                throw new OperatorConfigurationException("%s is not a section of the settings. The sections are: %s."
                        .formatted(name, String.join(", ", sectionNames)));
            }
        });
        rejectMisspelledSections();
        registeredSections.forEach(SettingsSection::rejectUnknownKeys);
    }

    /// Rejects each variable whose prefix is a near miss of a section's. Other unknown variables are allowed,
    /// because the environment is shared with other software.
    private void rejectMisspelledSections() {
        List<String> prefixes = Stream.concat(
                        sectionNames.stream().map(SettingsSectionRegistry::toVariablePrefix),
                        Stream.of(DEFAULT_DATABASE_PREFIX))
                .toList();
        environment.forEach((variable, value) -> {
            boolean hasSectionAndKey = variable.indexOf('_', PREFIX.length()) >= 0;
            if (hasSectionAndKey
                    && prefixes.stream().noneMatch(variable::startsWith)
                    && !isKubernetesServiceVariable(variable, value)) {
                prefixes.stream()
                        .filter(prefix -> hasSimilarPrefix(variable, prefix))
                        .min(Comparator.comparingInt(prefix -> computePrefixDistance(variable, prefix)))
                        .ifPresent(prefix -> {
                            throw new OperatorConfigurationException(
                                    "%s names no section of the settings. Correct its prefix to %s, or unset it."
                                            .formatted(variable, prefix));
                        });
            }
        });
    }

    private static boolean isKubernetesServiceVariable(String variable, String value) {
        return KUBERNETES_SERVICE_VARIABLE.matcher(variable).matches()
                || (variable.endsWith("_PORT") && value.matches("(?:tcp|udp|sctp)://.*"));
    }

    /// Allows one edit in a section name of up to 5 characters, and two in a longer one.
    private static boolean hasSimilarPrefix(String variable, String prefix) {
        int sectionNameLength = prefix.length() - PREFIX.length() - 1;
        return computePrefixDistance(variable, prefix) <= (sectionNameLength <= 5 ? 1 : 2);
    }

    /// Returns the smallest edit distance between `prefix` and any prefix of `variable`, ignoring case.
    private static int computePrefixDistance(String variable, String prefix) {
        String name = variable.toUpperCase(Locale.ROOT);
        return IntStream.rangeClosed(0, name.length())
                .map(end -> EditDistance.computeEditDistance(name.substring(0, end), prefix))
                .min()
                .orElseThrow();
    }

    private Set<String> collectDatabaseIds() {
        JsonNode databases = file.path(DATABASES);
        if (!databases.isMissingNode()
                && (!databases.isObject() || !databases.valueStream().allMatch(JsonNode::isObject))) {
            throw new OperatorConfigurationException(
                    "Each database needs a section with an id of your choice, such as [databases.shop].");
        }
        Set<String> ids = new LinkedHashSet<>();
        databases.fieldNames().forEachRemaining(ids::add);
        for (String variable : environment.keySet()) {
            Matcher url = DATABASE_URL.matcher(variable);
            if (url.matches()
                    && ids.stream().noneMatch(id -> variable.equals(toVariablePrefix(DATABASES + "." + id) + "URL"))) {
                ids.add(url.group(1).toLowerCase(Locale.ROOT));
            }
        }
        if (environment.containsKey(DEFAULT_DATABASE_PREFIX + "URL")) {
            ids.add(DEFAULT_DATABASE);
        }
        ids.stream().filter(DATABASE_ID.asMatchPredicate().negate()).findFirst().ifPresent(id -> {
            throw new OperatorConfigurationException(
                    "The database id \"%s\" may contain only letters, digits, - and _.".formatted(id));
        });
        return ids;
    }

    /// Returns the id in `ids` that `variable` belongs to. The longest id takes precedence, so the variables of
    /// `shop_eu` are not assigned to `shop`.
    private static String resolveDatabaseId(String variable, Set<String> ids) {
        return ids.stream()
                .filter(id -> getDatabasePrefixes(id).stream().anyMatch(variable::startsWith))
                .max(Comparator.comparingInt(String::length))
                .orElseThrow(() -> new OperatorConfigurationException(variable
                        + " belongs to no database. Set that database's URL too, or correct the variable name."));
    }

    private static List<String> getDatabasePrefixes(String databaseId) {
        String prefix = toVariablePrefix(DATABASES + "." + databaseId);
        return databaseId.equals(DEFAULT_DATABASE) ? List.of(DEFAULT_DATABASE_PREFIX, prefix) : List.of(prefix);
    }

    private static String toVariablePrefix(String section) {
        return PREFIX + section.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_") + "_";
    }

    private SettingsSection registerSection(SettingsSection section) {
        registeredSections.add(section);
        return section;
    }
}
