package dev.tabletalk.core.query.checks;

import static dev.tabletalk.core.query.checks.ResultCheckFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.ZonedDateTime;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/// Tests a warehouse whose load of orders stopped at 02:10 on the day before [ResultCheckFixture#NOW].
class DataFreshnessCheckTest {
    private static final ResultCheckFixture WAREHOUSE = new ResultCheckFixture(
            TestDatabaseFactory.createDatabase(SqlFixtureCase.readResource("saas.sql") + """
                    UPDATE marts.fct_orders SET ordered_at = timestamptz '2027-01-01 02:10Z' - (order_id - 1) * interval '40 minutes';
                    GRANT USAGE ON SCHEMA marts TO PUBLIC;
                    GRANT SELECT ON marts.fct_orders TO PUBLIC;
                    ANALYZE"""),
            DataAccessPolicy.DEFAULT);

    @AfterAll
    static void closeDatabase() {
        WAREHOUSE.close();
    }

    @Test
    void reportsLoadThatStoppedDuringRequestedDay() {
        assertThat(findMessages("ordered_at::date = CURRENT_DATE - 1", NOW))
                .singleElement()
                .asString()
                .startsWith("Data up to 1 January 2027, 02:10");
    }

    @Test
    void reportsNewestRowFromTwoDaysAgoInCurrentWeek() {
        assertThat(findMessages("ordered_at >= date_trunc('week', now())", NOW.plusHours(12)))
                .singleElement()
                .asString()
                .startsWith("Data up to 1 January 2027, 02:10");
    }

    @Test
    void acceptsDayBeforeLoadStopped() {
        assertThat(findMessages("ordered_at::date = CURRENT_DATE - 2", NOW)).isEmpty();
    }

    private static List<String> findMessages(String condition, ZonedDateTime now) {
        return WAREHOUSE
                .checkQuery("SELECT sum(total_usd) FROM marts.fct_orders WHERE " + condition, now)
                .caveats()
                .stream()
                .filter(caveat -> caveat.code() == CaveatCode.DATA_ENDS_EARLY)
                .map(Caveat::message)
                .toList();
    }
}
