package dev.tabletalk.core.query.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class TableFactChecksTest {
    private static final ResultCheckFixture WAREHOUSE = ResultCheckFixture.createFixture("table-facts-schema.sql");

    @AfterAll
    static void closeDatabase() {
        WAREHOUSE.close();
    }

    @TestFactory
    Stream<DynamicTest> createFixtureTests() {
        return WAREHOUSE.createDynamicTests("table-facts.sql");
    }

    @Test
    void omitsUnprofiledValuesFromRepairHint() {
        List<Caveat> caveats = WAREHOUSE
                .checkQuery("SELECT sum(spend) FROM cost_report", ResultCheckFixture.NOW)
                .caveats();

        assertThat(caveats).singleElement().satisfies(caveat -> {
            assertThat(caveat.message()).contains("Facilities subtotal");
            assertThat(caveat.repair().orElseThrow()).contains("line").doesNotContain("Facilities", "GRAND");
        });
    }
}
