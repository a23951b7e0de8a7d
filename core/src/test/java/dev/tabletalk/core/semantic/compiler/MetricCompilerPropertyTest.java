package dev.tabletalk.core.semantic.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/// Checks invariants of generated queries. The seeds are fixed, so a failure repeats.
class MetricCompilerPropertyTest {
    private static final MetricTestFixture FIXTURE = new MetricTestFixture();
    private static final int QUERY_COUNT = 40;

    private static final List<String> ADDITIVE_METRICS = List.of(
            "revenue", "order count", "refunds", "ticket count", "net revenue", "priority orders", "half units");
    private static final List<String> METRICS = List.of(
            "revenue",
            "order count",
            "refunds",
            "ticket count",
            "buyers",
            "average total",
            "median total",
            "refund rate",
            "web share",
            "MRR",
            "lifetime revenue",
            "weekly buyers");
    private static final List<String> GROUPINGS = List.of("", " | by region", " | by tier", " | by region, tier");
    private static final List<String> GRAINS =
            List.of("", "", " | grain week", " | grain month", " | grain fiscal_quarter", " | grain year");
    private static final List<String> FILTERS =
            List.of("", "", " | where tier = gold", " | where region != EMEA, APAC");
    private static final List<String> PERIODS = List.of(
            "",
            " | period month -5 5",
            " | period year 0 1",
            " | period todate fiscal_year",
            " | period 2026-10-20 2026-12-09",
            " | period open 2027-01-15");

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @Test
    void groupsAddUpToTotal() {
        var random = new Random(1);
        for (int index = 0; index < QUERY_COUNT; index++) {
            boolean isBalance = index % 8 == 0;
            String total = (isBalance ? "MRR" : pickElement(ADDITIVE_METRICS, random))
                    + pickElement(FILTERS, random)
                    + pickElement(PERIODS, random);
            String grouped = total
                    + pickElement(GROUPINGS.subList(1, GROUPINGS.size()), random)
                    + (isBalance ? "" : pickElement(GRAINS, random));

            assertThat(sumLastColumn(grouped))
                    .as(grouped)
                    .isPositive()
                    .isCloseTo(sumLastColumn(total), within(new BigDecimal("0.0001")));
        }
    }

    @Test
    void secondMetricDoesNotChangeFirst() {
        var random = new Random(2);
        for (int index = 0; index < QUERY_COUNT; index++) {
            String first = pickElement(METRICS, random);
            String second = pickElement(
                    METRICS.stream().filter(name -> !name.equals(first)).toList(), random);
            String clauses = pickElement(GROUPINGS, random)
                    + pickElement(GRAINS, random)
                    + pickElement(FILTERS, random)
                    + pickElement(PERIODS, random);
            Map<List<String>, String> expected = queryFirstMetric(first + clauses, 1);
            Map<List<String>, String> actual = queryFirstMetric(first + ", " + second + clauses, 2);

            assertThat(actual).as(first + ", " + second + clauses).containsAllEntriesOf(expected);
            actual.keySet().removeAll(expected.keySet());
            assertThat(actual.values())
                    .as("rows that only %s adds to %s", second, first + clauses)
                    .isSubsetOf("0", "NULL");
        }
    }

    private static Map<List<String>, String> queryFirstMetric(String query, int metricCount) {
        Map<List<String>, String> valuesByKey = new HashMap<>();
        for (List<String> row : FIXTURE.queryRows(query)) {
            int keyCount = row.size() - metricCount;
            assertThat(valuesByKey.put(row.subList(0, keyCount), row.get(keyCount)))
                    .as("an earlier row with the key of %s in %s", row, query)
                    .isNull();
        }
        return valuesByKey;
    }

    private static BigDecimal sumLastColumn(String query) {
        return FIXTURE.queryRows(query).stream()
                .map(List::getLast)
                .filter(cell -> !cell.equals("NULL"))
                .map(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static String pickElement(List<String> elements, Random random) {
        return elements.get(random.nextInt(elements.size()));
    }
}
