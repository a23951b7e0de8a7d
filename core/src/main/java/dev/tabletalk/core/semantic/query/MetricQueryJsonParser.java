package dev.tabletalk.core.semantic.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.core.semantic.query.MetricQuery.DimensionFilter;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricSortKey;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricTransform;
import dev.tabletalk.core.semantic.query.MetricQuery.PeriodComparison;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodPhraseParser;
import dev.tabletalk.core.text.period.PeriodReference;
import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.time.LocalDate;
import java.time.Month;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Parses the JSON form of a [MetricQuery], which API clients and the model write. An unknown field is an error,
/// because ignoring a misspelt filter would give a wrong figure. A null or empty field counts as absent.
public final class MetricQueryJsonParser {
    private static final List<String> FIELDS =
            List.of("metrics", "group_by", "grain", "filters", "period", "compare", "transform", "order_by", "limit");
    private static final List<String> FILTER_FIELDS = List.of("dimension", "values", "exclude");
    private static final Pattern SORT_KEY = Pattern.compile("(?is)(-)?(.+?)(?: (?:asc|(desc)))?");

    private final PeriodPhraseParser periodParser;
    private final PeriodUnit quarterUnit;

    public MetricQueryJsonParser(LocalDate today, Month fiscalYearStart) {
        periodParser = new PeriodPhraseParser(today, fiscalYearStart);
        quarterUnit = new PeriodCalendar(today.atStartOfDay(), fiscalYearStart).getQuarterUnit();
    }

    /// Throws [InvalidMetricRequestException] if `json` is not a metric query.
    public MetricQuery parse(JsonNode json) {
        requireKnownFields(json, "A metric query", FIELDS);
        List<String> metrics = parseTexts(json.path("metrics"), "metrics");
        if (metrics.isEmpty()) {
            throw new InvalidMetricRequestException("metrics must name at least one metric.");
        }
        return new MetricQuery(
                metrics,
                parseTexts(json.path("group_by"), "group_by"),
                parseConstant(json, "grain", PeriodUnit.values())
                        .map(unit -> unit == PeriodUnit.QUARTER ? quarterUnit : unit),
                parseFilters(json.path("filters")),
                parsePeriod(json.path("period")),
                parseConstant(json, "compare", PeriodComparison.values()),
                parseConstant(json, "transform", MetricTransform.values()),
                parseTexts(json.path("order_by"), "order_by").stream()
                        .map(MetricQueryJsonParser::parseSortKey)
                        .toList(),
                parseLimit(json.path("limit")));
    }

    /// Parses `{"channel": ["web"]}` or `[{"dimension": "channel", "values": ["web"], "exclude": false}]`.
    private static List<DimensionFilter> parseFilters(JsonNode filters) {
        if (filters.isObject()) {
            return filters.propertyStream()
                    .map(filter -> createFilter(filter.getKey(), filter.getValue(), false))
                    .toList();
        }
        return streamElements(filters)
                .map(filter -> {
                    requireKnownFields(filter, "Each element of filters", FILTER_FIELDS);
                    JsonNode exclude = filter.path("exclude");
                    if (!filter.path("dimension").isTextual() || !(isAbsent(exclude) || exclude.isBoolean())) {
                        throw new InvalidMetricRequestException(
                                "In filters, dimension must be a string, and exclude must be true or false.");
                    }
                    return createFilter(filter.path("dimension").asText(), filter.path("values"), exclude.asBoolean());
                })
                .toList();
    }

    private static DimensionFilter createFilter(String dimension, JsonNode values, boolean negated) {
        List<String> texts = parseTexts(values, "The values of a filter");
        if (texts.isEmpty()) {
            throw new InvalidMetricRequestException("The filter on " + dimension + " has no values.");
        }
        return new DimensionFilter(dimension, texts, negated);
    }

    private Optional<PeriodReference> parsePeriod(JsonNode period) {
        if (isAbsent(period)) {
            return Optional.empty();
        }
        if (period.isObject()) {
            requireKnownFields(period, "period", List.of("from", "to"));
            return Optional.of(new FixedPeriod(
                    parseDate(period.path("from")), parseDate(period.path("to")).map(day -> day.plusDays(1))));
        }
        return Optional.of(periodParser
                .parse(period.asText())
                .orElseThrow(() -> new InvalidMetricRequestException("period " + period
                        + " is not a known period. Examples: last quarter, last 30 days, year to date, March 2026,"
                        + " 2026-01-01 to 2026-03-15.")));
    }

    private static Optional<LocalDate> parseDate(JsonNode date) {
        try {
            return isAbsent(date) ? Optional.empty() : Optional.of(LocalDate.parse(date.asText()));
        } catch (DateTimeParseException _) {
            throw new InvalidMetricRequestException("period has the date " + date + ". Write it as 2026-03-15.");
        }
    }

    private static MetricSortKey parseSortKey(String text) {
        Matcher key = SORT_KEY.matcher(text);
        return key.matches()
                ? new MetricSortKey(key.group(2), key.group(1) != null || key.group(3) != null)
                : new MetricSortKey(text, false);
    }

    private static OptionalInt parseLimit(JsonNode limit) {
        if (isAbsent(limit)) {
            return OptionalInt.empty();
        }
        if (!limit.isInt() || limit.asInt() < 0) {
            throw new InvalidMetricRequestException(
                    "limit must be a whole number, or 0 for no limit, not " + limit + ".");
        }
        return limit.asInt() == 0 ? OptionalInt.empty() : OptionalInt.of(limit.asInt());
    }

    private static <E extends Enum<E>> Optional<E> parseConstant(JsonNode json, String field, E[] constants) {
        JsonNode value = json.path(field);
        if (isAbsent(value)) {
            return Optional.empty();
        }
        return Optional.of(Arrays.stream(constants)
                .filter(constant ->
                        constant.name().equalsIgnoreCase(value.asText().replace(' ', '_')))
                .findFirst()
                .orElseThrow(() -> new InvalidMetricRequestException("%s must be one of %s, not %s."
                        .formatted(
                                field,
                                Arrays.stream(constants)
                                        .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                                        .collect(joining(", ")),
                                value))));
    }

    private static List<String> parseTexts(JsonNode values, String subject) {
        if (streamElements(values).anyMatch(value -> value.isContainerNode() || value.isNull())) {
            throw new InvalidMetricRequestException(subject + " must be a string or a list of strings.");
        }
        return streamElements(values).map(JsonNode::asText).toList();
    }

    private static Stream<JsonNode> streamElements(JsonNode value) {
        if (isAbsent(value)) {
            return Stream.empty();
        }
        return value.isArray() ? value.valueStream() : Stream.of(value);
    }

    private static boolean isAbsent(JsonNode value) {
        return value.isMissingNode()
                || value.isNull()
                || (value.isTextual() && value.asText().isBlank());
    }

    private static void requireKnownFields(JsonNode json, String subject, List<String> fields) {
        Optional<String> unknownField = json.propertyStream()
                .map(property -> property.getKey())
                .filter(name -> !fields.contains(name))
                .findFirst();
        if (!json.isObject() || unknownField.isPresent()) {
            throw new InvalidMetricRequestException("%s must be an object with only these fields: %s.%s"
                    .formatted(
                            subject,
                            String.join(", ", fields),
                            unknownField.map(name -> " It has " + name + ".").orElse("")));
        }
    }
}
