package dev.tabletalk.bot.service.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.semantic.matcher.MetricQuestionSuggester;
import dev.tabletalk.core.semantic.query.MetricQuery;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class DemoMetricQuestionsTest {
    private static final PrintWriter NO_PROGRESS = new PrintWriter(Writer.nullWriter());
    private static final DemoMetricFixture SHOP = new DemoMetricFixture(
            DemoDataset.SHOP, new ShopDataLoader(DemoMetricFixture.NOW.toLocalDate(), NO_PROGRESS));
    private static final DemoMetricFixture CO2 = new DemoMetricFixture(
            DemoDataset.CO2,
            new Co2DataLoader(
                    Optional.of(Path.of("src/test/resources/demo/invented-co2.csv")),
                    Co2DataLoader.createReleaseDownloader(Path.of("target")),
                    NO_PROGRESS));

    @AfterAll
    static void closeFixtures() {
        SHOP.close();
        CO2.close();
    }

    @Test
    void definesOnlyValidMetrics() {
        assertThat(SHOP.getMatcher().getCatalog().getProblems()).isEmpty();
        assertThat(CO2.getMatcher().getCatalog().getProblems()).isEmpty();
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/demo/shop-near-misses.txt", delimiter = '|')
    void declinesShopNearMiss(String question) {
        assertThat(SHOP.matchThread(question)).isEmpty();
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/demo/co2-near-misses.txt", delimiter = '|')
    void declinesCo2NearMiss(String question) {
        assertThat(CO2.matchThread(question)).isEmpty();
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/demo/shop-questions.txt", delimiter = '|')
    void matchesShopQuestion(String thread, @Nullable String expectedQuery) {
        assertMatch(SHOP, thread, expectedQuery);
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/demo/co2-questions.txt", delimiter = '|')
    void matchesCo2Question(String thread, @Nullable String expectedQuery) {
        assertMatch(CO2, thread, expectedQuery);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Top 10 customers by revenue | Top 10 customers by revenue
            What was revenue last month? | What was revenue last month?
            Top 5 products by units sold | Top 5 products by units sold
            Revenue by product category | Revenue by product category
            Refunds by reason | Refunds by reason
            Support tickets by channel | Support tickets by channel
            Monthly orders by channel | Monthly orders by channel before this month
            Cold drink sales by month | Cold drink sales by month before this month
            """)
    void agreesWithVerifiedSql(String verifiedQuestion, String question) {
        String sql = SHOP.getKnowledge()
                .findVerifiedQuestion(verifiedQuestion)
                .orElseThrow()
                .sql();

        assertThat(SHOP.fetchRows(SHOP.matchThread(question).orElseThrow()))
                .containsExactlyInAnyOrderElementsOf(SHOP.fetchRows(sql));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            revenue last month | Split by region, Split by channel, By day, Compare with the previous period
            revenue by region by month | By channel, By segment, By quarter, Compare with the year before
            top 5 products by revenue | Top 10
            customers | Split by region, Split by segment
            """)
    void suggestsFollowUpsThatCompile(String question, String expectedFollowUps) {
        List<String> followUps = new MetricQuestionSuggester(SHOP.getMatcher())
                .suggestFollowUps(SHOP.createContext(SHOP.matchThread(question)));

        assertThat(String.join(", ", followUps)).isEqualTo(expectedFollowUps);
        assertThat(followUps)
                .allSatisfy(followUp -> assertThat(SHOP.fetchRows(
                                SHOP.matchThread(question + ">>" + followUp).orElseThrow()))
                        .isNotEmpty());
    }

    @Test
    void suggestsQuestionsThatHaveAnswers() {
        List<String> questions = new MetricQuestionSuggester(SHOP.getMatcher())
                .suggestQuestions(SHOP.createContext(Optional.empty()), 6);

        assertThat(questions)
                .hasSize(6)
                .startsWith("Revenue by region last quarter", "Orders by month")
                .allSatisfy(question -> assertThat(
                                SHOP.fetchRows(SHOP.matchThread(question).orElseThrow()))
                        .isNotEmpty());
        assertThat(new MetricQuestionSuggester(CO2.getMatcher())
                        .suggestQuestions(CO2.createContext(Optional.empty()), 2))
                .containsExactly("World CO2 emissions by year", "Which country had the highest CO2 emissions in 2023?");
    }

    private static void assertMatch(DemoMetricFixture fixture, String thread, @Nullable String expectedQuery) {
        Optional<MetricQuery> query = fixture.matchThread(thread);

        assertThat(query.map(DemoMetricFixture::formatQuery)).as(thread).isEqualTo(Optional.ofNullable(expectedQuery));
        query.ifPresent(fixture::fetchRows);
    }
}
