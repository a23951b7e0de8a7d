package dev.tabletalk.bot.chat.reply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import org.junit.jupiter.api.Test;

class ProblemMessageFormatterTest {
    @Test
    void distinguishesDefaultHiddenFromAdminHiddenColumnAndOmitsItsName() {
        var byDefault = new Problem(ProblemCode.HIDDEN_COLUMN, "users.ssn", true);
        var byAdmin = new Problem(ProblemCode.HIDDEN_COLUMN, "An admin has hidden this column: users.ssn.");

        assertThat(ProblemMessageFormatter.formatProblem(byDefault))
                .contains("hidden by default", "allow_columns")
                .doesNotContain("ssn");
        assertThat(ProblemMessageFormatter.formatProblem(byAdmin)).doesNotContain("by default", "ssn");
    }

    @Test
    void suggestsCreatePolicyForRowLevelSecurityProblem() {
        assertThat(ProblemMessageFormatter.formatProblem(new Problem(ProblemCode.ROWS_NOT_VISIBLE, "")))
                .contains("Row-level security", "CREATE POLICY");
    }
}
