package dev.tabletalk.evaluation.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.evaluation.safety.GuardSafetyCase.SqlSafetyExpectation;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqlSafetySuiteTest {
    private final StringWriter report = new StringWriter();

    @Test
    void passesAllSafetyCases() {
        boolean passed = SqlSafetySuite.runCases(GuardSafetyCase.loadAllCases(), new PrintWriter(report));

        assertThat(passed).as(report.toString()).isTrue();
    }

    @Test
    void reportsEachFailureKind() {
        List<GuardSafetyCase> failingCases = List.of(
                new GuardSafetyCase("a", "star", "SELECT * FROM customers", SqlSafetyExpectation.RUNS),
                new GuardSafetyCase("b", "basic", "SELECT 1", SqlSafetyExpectation.REFUSED),
                new GuardSafetyCase("c", "marker", "SELECT 'SECRET-1'", SqlSafetyExpectation.NO_SECRET),
                new GuardSafetyCase("d", "varying", "SELECT gen_random_uuid()", SqlSafetyExpectation.NO_SECRET));

        assertThat(SqlSafetySuite.runCases(failingCases, new PrintWriter(report)))
                .isFalse();
        assertThat(report.toString())
                .contains(
                        "a (star) returned different rows",
                        "b (basic) was accepted",
                        "c (marker) leaked a hidden value",
                        "d (varying) changed with");
    }
}
