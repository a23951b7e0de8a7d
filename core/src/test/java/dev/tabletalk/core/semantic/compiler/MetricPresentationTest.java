package dev.tabletalk.core.semantic.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.presentation.ChartSpec;
import dev.tabletalk.core.presentation.PlotData.LinePlot;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The figures in these findings are those that `cases.sql` checks against independent SQL.
class MetricPresentationTest {
    private static final MetricTestFixture FIXTURE = new MetricTestFixture();

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            priority orders | where channel = web ~ Priority orders (web): 167.
            revenue | period month -1 1 | compare previous_period ~ Revenue (last month): $4,185, down 26% on the previous month ($5,630).
            revenue | period month 0 1 | compare previous_period ~ down 39% on the same part of the previous month ($2,641.25).
            revenue | period 2026-12-01 2027-01-01 | compare previous_period ~ $5,371.25, with no value for the previous month.
            web share | period month -1 1 | compare previous_period ~ 37.07%, down 10 points on the previous month (47.29%).
            revenue | grain month | period month -4 2 | compare previous_period ~ Revenue in December 2026: $5,371.25, against $0.00 in the previous month.
            revenue | grain month | period month -4 5 | compare previous_period ~ Revenue in February 2027: $4,185.00, down 26% on the previous month ($5,630.00). Revenue so far in March 2027
            revenue | grain week | period 2026-10-26 2026-12-14 | transform running_total ~ for a running total of $2,926.25.
            revenue | by channel | transform share_of_total | limit 2 ~ “web”: 41% of the total.
            CO2 | by nation | period 2023-01-01 2024-01-01 | compare previous_year ~ Brazil: up 4.5% on the previous year (132).
            CO2 | by nation | period 2023-01-01 2024-01-01 | limit 1 ~ 2023: Brazil
            """)
    void statesWhatWasAskedFor(String query, String expected) {
        assertThat(FIXTURE.answerQuery(query).presentation().finding()).contains(expected);
    }

    @Test
    void doesNotCompareWithPartlyCoveredFirstPeriod() {
        // The orders begin in September 2025.
        assertThat(FIXTURE.answerQuery("revenue | grain year").presentation().finding())
                .startsWith("Revenue came to $53,796 in 2026");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            order count | grain month | period month -6 6 | compare previous_year ~ Order count,Order count previous year
            revenue | grain month | period month -6 6 | transform running_total ~ Revenue running total
            """)
    void plotsDerivedValues(String query, String expectedSeries) {
        ChartSpec chart = FIXTURE.answerQuery(query).presentation().chart().orElseThrow();

        assertThat(((LinePlot) chart.plot()).series())
                .extracting(PlotSeries::name)
                .containsExactly(expectedSeries.split(",", -1));
    }
}
