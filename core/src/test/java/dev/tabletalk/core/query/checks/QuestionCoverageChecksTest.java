package dev.tabletalk.core.query.checks;

import static dev.tabletalk.core.query.checks.ResultCheckFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Month;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class QuestionCoverageChecksTest {
    private static final ResultCheckFixture CLINIC = ResultCheckFixture.createFixture("clinic-schema.sql");

    @AfterAll
    static void closeDatabase() {
        CLINIC.close();
    }

    @TestFactory
    Stream<DynamicTest> createFixtureTests() {
        return CLINIC.createDynamicTests(
                "question-values.sql", "question-numbers.sql", "question-periods.sql", "question-counts.sql");
    }

    @Test
    void quotesOnlyTheAskersWordsInRepairHint() {
        var question = new AskedQuestion("fees at whiskers", List.of(), List.of(), Month.JANUARY);

        assertThat(CLINIC.checkQuery("SELECT sum(fee) FROM visit_log", NOW, Optional.of(question))
                        .caveats())
                .singleElement()
                .satisfies(caveat -> assertThat(caveat.repair().orElseThrow())
                        .contains("whiskers", "clinics.clinic_name")
                        .doesNotContain("Whiskers"));
    }
}
