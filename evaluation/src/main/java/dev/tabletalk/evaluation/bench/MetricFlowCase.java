package dev.tabletalk.evaluation.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery.DimensionFilter;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricSortKey;
import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A query and the rows that MetricFlow returned for it, as `record_metricflow.py` writes them.
///
/// @param shiftsTime whether the first metric is cumulative or has an offset
/// @param boundaryRows if the first metric is cumulative and the grain is more than a day, MetricFlow's
///     daily values of it on the first or last day of each period
record MetricFlowCase(
        MetricQuery query,
        boolean shiftsTime,
        List<List<@Nullable String>> rows,
        Optional<List<List<@Nullable String>>> boundaryRows) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static List<MetricFlowCase> readCases(Path path) throws IOException {
        List<MetricFlowCase> cases = new ArrayList<>();
        for (String line : Files.readAllLines(path)) {
            JsonNode node = JSON.readTree(line);
            cases.add(new MetricFlowCase(
                    parseQuery(node.path("query")),
                    node.path("shifts_time").asBoolean(),
                    parseRows(node.path("rows")),
                    Optional.of(node.path("boundary_rows"))
                            .filter(JsonNode::isArray)
                            .map(MetricFlowCase::parseRows)));
        }
        return cases;
    }

    /// Returns the number of columns before the first metric.
    int getKeyCount() {
        return query.groupBy().size() + (query.grain().isPresent() ? 1 : 0);
    }

    private static MetricQuery parseQuery(JsonNode query) {
        return new MetricQuery(
                parseTexts(query.path("metrics")),
                parseTexts(query.path("group_by")).stream()
                        .map(MetricFlowCase::removeEntityPath)
                        .toList(),
                findField(query, "grain").map(grain -> PeriodUnit.valueOf(grain.toUpperCase(Locale.ROOT))),
                query.path("filters")
                        .valueStream()
                        .map(filter -> new DimensionFilter(
                                removeEntityPath(filter.path("dimension").asText()),
                                parseTexts(filter.path("values")),
                                filter.path("negated").asBoolean()))
                        .toList(),
                findField(query, "start")
                        .map(start -> new FixedPeriod(
                                Optional.of(LocalDate.parse(start)),
                                findField(query, "until").map(LocalDate::parse))),
                Optional.empty(),
                Optional.empty(),
                findField(query, "order_by").stream()
                        .map(key -> new MetricSortKey(removeEntityPath(key.replace("-", "")), key.startsWith("-")))
                        .toList(),
                findField(query, "limit").stream().mapToInt(Integer::parseInt).findFirst());
    }

    /// Shortens `order__customer__region` to `customer__region`, because the compiler finds the path.
    private static String removeEntityPath(String name) {
        return name.replaceFirst("^.*__(?=.+__)", "");
    }

    private static List<List<@Nullable String>> parseRows(JsonNode rows) {
        return rows.valueStream()
                .map(row -> row.valueStream()
                        .<@Nullable String>map(JsonNode::textValue)
                        .toList())
                .toList();
    }

    private static List<String> parseTexts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    private static Optional<String> findField(JsonNode node, String field) {
        return node.hasNonNull(field) ? Optional.of(node.path(field).asText()) : Optional.empty();
    }
}
