package dev.tabletalk.bot.service.schedule.recurrence;

import static java.util.stream.Collectors.joining;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Parses the time zone from a phrase: "UTC", "Europe/London", "New York time", "ET".
final class TimeZoneParser {
    private static final Map<String, String> ZONE_IDS_BY_NAME = buildZoneIndex();
    private static final String OFFSET = "(?:utc|gmt)[+-]\\d{1,2}(?::\\d\\d)?";

    /// Abbreviations that each denote several zones.
    private static final String AMBIGUOUS_ABBREVIATION = "cst|ist|bst|mst|ast|aest|aedt";

    private static final String REGION = "[a-z]{4,}/(?!" + RecurrenceDaysParser.DAY + "\\b)[a-z0-9_/+-]+";

    /// The lookahead avoids matching hundreds of city names against nearly every message.
    private static final String CITY =
            "(?=[a-z -]{1,30} time)(?:" + buildNameAlternation(name -> name.endsWith(" time")) + ")";

    private static final Pattern ZONE = RecurrencePhraseScanner.compileWordPattern(CITY + "|(?:"
            + String.join(
                    "|", OFFSET, REGION, AMBIGUOUS_ABBREVIATION, buildNameAlternation(name -> name.matches("[a-z]+")))
            + ")(?: time)?");

    private final List<MatchResult> zoneMatches;

    TimeZoneParser(RecurrencePhraseScanner scanner) {
        zoneMatches = scanner.consumeMatches(ZONE);
    }

    ZoneId resolveZone(ZoneId defaultZone) throws UnsupportedRecurrenceException {
        if (zoneMatches.isEmpty()) {
            return defaultZone;
        }
        return findZone(zoneMatches.getFirst().group())
                .filter(_ -> zoneMatches.size() == 1)
                .orElseThrow(() -> new UnsupportedRecurrenceException(RecurrenceRuleParser.UNKNOWN_ZONE));
    }

    static Optional<ZoneId> findZone(String name) {
        if (name.matches(OFFSET)) {
            try {
                return Optional.of(ZoneId.of("UTC" + name.substring(3).replaceFirst("(?<=[+-])(?=\\d:)", "0")));
            } catch (DateTimeException _) {
                return Optional.empty();
            }
        }
        return Stream.of(name, name + " time", name.replaceFirst(" time$", ""))
                .flatMap(key -> Stream.ofNullable(ZONE_IDS_BY_NAME.get(key)))
                .findFirst()
                .map(ZoneId::of);
    }

    private static String buildNameAlternation(Predicate<String> nameFilter) {
        return ZONE_IDS_BY_NAME.keySet().stream().filter(nameFilter).collect(joining("|"));
    }

    /// Returns the zone ids by lowercase name. A city name requires the suffix " time", because "Mondays in
    /// London" is a question about the data.
    private static Map<String, String> buildZoneIndex() {
        Map<String, String> zones = new TreeMap<>();
        for (String id : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
            String name = id.toLowerCase(Locale.ROOT);
            if (name.contains("/")) {
                zones.put(name, id);
            }
            if (name.matches("(?:africa|america|asia|atlantic|australia|europe|pacific)/[a-z_/-]+")) {
                zones.putIfAbsent(name.substring(name.lastIndexOf('/') + 1).replace('_', ' ') + " time", id);
            }
        }
        Map.of(
                        "UTC", List.of("utc", "gmt"),
                        "America/New_York", List.of("et", "est", "edt", "eastern"),
                        "America/Chicago", List.of("ct", "cdt", "central time"),
                        "America/Denver", List.of("mt", "mdt", "mountain time"),
                        "America/Los_Angeles", List.of("pt", "pst", "pdt", "pacific"),
                        "Europe/London", List.of("uk time"),
                        "Europe/Paris", List.of("cet", "cest"))
                .forEach((id, names) -> names.forEach(name -> zones.put(name, id)));
        return zones;
    }
}
