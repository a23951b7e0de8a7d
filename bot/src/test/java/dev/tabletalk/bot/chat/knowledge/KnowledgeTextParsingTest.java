package dev.tabletalk.bot.chat.knowledge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.DefineTermCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.LookUpTermCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.RemoveDefinitionCommand;
import dev.tabletalk.bot.service.knowledge.RelativeDateValidator;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.schema.DataAccessPolicy;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KnowledgeTextParsingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            define revenue: paid orders less refunds          | revenue               | paid orders less refunds
            DEFINE Revenue : paid orders                      | Revenue               | paid orders
            define revenue:paid orders                        | revenue               | paid orders
            Please define net revenue as paid orders          | net revenue           | paid orders
            define revenue as: paid orders                    | revenue               | paid orders
            define revenue as follows: paid orders            | revenue               | paid orders
            define big order = total >= 100                   | big order             | total >= 100
            define big order as total = 100                   | big order             | total = 100
            define “active user” as “signed in this week”     | active user           | signed in this week
            define 'paid': status is 'paid'                   | paid                  | status is 'paid'
            define software as a service: plans billed yearly | software as a service | plans billed yearly
            define peak as 9:00 to 17:00                      | peak                  | 9:00 to 17:00
            define ARR - twelve times MRR                     | ARR                   | twelve times MRR
            define 收入：已付订单                               | 收入                   | 已付订单
            redefine churn to mean no order in 90 days        | churn                 | no order in 90 days
            change the definition of churn to status = 'gone' | churn                 | status = 'gone'
            update definition: time to ship: days to dispatch | time to ship          | days to dispatch
            """)
    void parsesDefineCommandVariants(String message, String term, String meaning) {
        assertThat(KnowledgeCommandParser.parseCommand(message)).contains(new DefineTermCommand(term, meaning));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "remove definition revenue",
                "Delete the definition of “revenue”.",
                "undefine revenue",
                "remove the revenue definition"
            })
    void parsesRemoveDefinitionCommand(String message) {
        assertThat(KnowledgeCommandParser.parseCommand(message)).contains(new RemoveDefinitionCommand("revenue"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Define churn as no order in 90 days and show it by month",
                "define churn as no order in 90 days. How many churned?",
                "Define the top customers as of last month",
                "Define revenue",
                "remove revenue",
                "Remove the high definition televisions",
                "reviews",
                "review scores by product",
                "verified users by month",
                "import duties by country",
                "export definitions by country"
            })
    void ignoresQuestionsResemblingCommands(String message) {
        assertThat(KnowledgeCommandParser.parseCommand(message)
                        .filter(command -> !(command instanceof LookUpTermCommand)))
                .isEmpty();
    }

    @Test
    void distinguishesWrongAnswerFeedbackFromQuestions() {
        assertThat(WrongAnswerFeedback.parse("Wrong: leave out refunds"))
                .contains(new WrongAnswerFeedback("leave out refunds"));
        assertThat(WrongAnswerFeedback.parse("No, that’s wrong, use net")).contains(new WrongAnswerFeedback("use net"));
        assertThat(WrongAnswerFeedback.parse("wrong!")).contains(new WrongAnswerFeedback(""));
        assertThat(WrongAnswerFeedback.parse("Wrong addresses by city")).isEmpty();
        assertThat(WrongAnswerFeedback.parse("wrong-size returns")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            Sales last month                      | placed_on >= '2026-12-01'                                 | StaleDateRange
            Sales in the past 30 days             | placed_on > DATE 'Dec 3, 2026'                            | StaleDateRange
            Sales YTD                             | extract(year FROM placed_on) = 2027                       | StaleDateRange
            Sales yesterday                       | to_char(placed_on, 'YYYYMMDD') = '20270101'               | StaleDateRange
            Sales this month                      | placed_on BETWEEN '2027-01-01' AND CURRENT_DATE           | DateRangeWarning
            Sales last month                      | extract(month FROM placed_on) = 12                        | DateRangeWarning
            Umsatz im letzten Monat               | placed_on >= '2026-12-01'                                 | DateRangeWarning
            Sales in 2026                         | placed_on >= CURRENT_DATE - 365                           | DateRangeWarning
            Large sales last month                | placed_on >= CURRENT_DATE - 30 AND amount > 2000          | ValidDateRange
            Sales in 2026                         | placed_on >= '2026-01-01' AND placed_on < '2027-01-01'    | ValidDateRange
            Sales on the last day of March 2026   | placed_on = '2026-03-31'                                  | ValidDateRange
            2026 compared with the previous year  | placed_on >= '2026-01-01'                                 | ValidDateRange
            """)
    void classifiesStaleDateRanges(String question, String filter, String expected) {
        var validationSuccess = (ValidationSuccess)
                SHOP_ENGINE.validateSql("SELECT sum(amount) FROM orders WHERE " + filter, Asker.ANONYMOUS);
        assertThat(RelativeDateValidator.validateRelativeDates(question, validationSuccess.query())
                        .getClass()
                        .getSimpleName())
                .isEqualTo(expected);
    }

    private static final QueryEngine SHOP_ENGINE = new QueryEngine(
            DatabaseLogin.parse(WorkspaceFixture.SHOP.getReaderUrl()),
            DataAccessPolicy.DEFAULT,
            QueryLimits.DEFAULT,
            Optional.empty());

    @AfterAll
    static void closeQueryEngine() {
        SHOP_ENGINE.close();
    }
}
