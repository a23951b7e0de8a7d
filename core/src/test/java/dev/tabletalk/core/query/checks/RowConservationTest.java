package dev.tabletalk.core.query.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowConservationTest {
    private static final ResultCheckFixture CLINIC = ResultCheckFixture.createFixture("veterinary-schema.sql");

    @AfterAll
    static void closeDatabase() {
        CLINIC.close();
    }

    @TestFactory
    Stream<DynamicTest> createFixtureTests() {
        return CLINIC.createDynamicTests("lost-rows.sql");
    }

    @ParameterizedTest
    @CsvSource({"dental, surgery, true", "surgery, dental, false"})
    void comparesRowsBeyondTruncatedResult(String firstKind, String secondKind, boolean expectedCaveat) {
        String sql =
                "SELECT id, n FROM visits, generate_series(1, 200) AS n WHERE state = 'done' AND kind = '%s' OR kind = '%s' ORDER BY id"
                        .formatted(firstKind, secondKind);

        ResultCheckReport report = CLINIC.checkQuery(sql, ResultCheckFixture.NOW);

        assertThat(report.hasCaveat(CaveatCode.AND_OR_PRECEDENCE)).isEqualTo(expectedCaveat);
        assertThat(report.hasCaveat(CaveatCode.NOT_CHECKED)).isFalse();
    }
}
