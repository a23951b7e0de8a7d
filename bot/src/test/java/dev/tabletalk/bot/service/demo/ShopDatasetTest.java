package dev.tabletalk.bot.service.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Month;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShopDatasetTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2027-01-02T12:00:00Z");
    private static final TemporaryDatabase SHOP = TestDatabaseFactory.createDatabase(
            new ShopDataLoader(NOW.toLocalDate(), new PrintWriter(Writer.nullWriter())).getFingerprintSource());
    private static final KnowledgeBase KNOWLEDGE =
            KnowledgeFileCodec.parseKnowledge(DemoSqlScriptLoader.readScript("shop/knowledge.yaml"));
    private static final QueryEngine QUERY_ENGINE = new QueryEngine(
            DatabaseLogin.parse(SHOP.getReaderUrl()), DataAccessPolicy.DEFAULT, QueryLimits.DEFAULT, Optional.empty());

    @AfterAll
    static void closeQueryEngine() {
        QUERY_ENGINE.close();
    }

    static List<String> provideVerifiedQuestions() {
        return KNOWLEDGE.getVerifiedQuestions().stream()
                .map(VerifiedQuestion::question)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("provideVerifiedQuestions")
    void answersVerifiedQuestionWithChartAndNoCaveats(String question) {
        Outcome outcome = QUERY_ENGINE.answerQuestion(
                new Question(question, NOW, Month.JANUARY, List.of(), KNOWLEDGE), Asker.ANONYMOUS);

        assertThat(outcome).isInstanceOfSatisfying(Outcome.Answered.class, answered -> {
            assertThat(answered.caveats()).isEmpty();
            assertThat(answered.presentation().chart()).isPresent();
            assertThat(answered.query().labels().columns())
                    .extracting(ColumnLabel::name)
                    .isEqualTo(answered.result().columns().stream()
                            .map(ResultColumn::name)
                            .toList());
        });
    }

    @Test
    void hidesOnlySensitiveColumns() {
        assertThat(QUERY_ENGINE.getSchema().getAllTables().stream()
                        .flatMap(table -> table.columns().stream())
                        .filter(Column::isHidden))
                .extracting(Column::name)
                .containsExactly("contact_email", "phone", "tax_id");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "orders JOIN (SELECT order_id AS id, sum(amount) FROM order_lines GROUP BY 1) AS lines USING (id) WHERE total <> sum",
                "orders JOIN customers ON customers.id = customer_id WHERE order_date < signup_date",
                "refunds JOIN orders ON orders.id = order_id WHERE amount > total OR refund_date NOT BETWEEN order_date AND '2027-01-02'",
                "customers WHERE signup_date > '2027-01-02'",
                "support_tickets WHERE resolved_at < opened_at OR greatest(opened_at, resolved_at) > '2027-01-02 00:00+00'"
            })
    void containsNoInconsistentRows(String inconsistentRowsSql) {
        assertThat(SHOP.queryRows("SELECT 1 FROM " + inconsistentRowsSql)).isEmpty();
    }
}
