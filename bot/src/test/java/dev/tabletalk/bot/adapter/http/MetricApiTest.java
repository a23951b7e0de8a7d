package dev.tabletalk.bot.adapter.http;

import static dev.tabletalk.testkit.ScriptedModelServer.createSqlReply;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.MetricAnswerFixture;
import dev.tabletalk.bot.TestApiClient;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricApiTest {
    private static BotFixture bot;
    private static TestApiClient client;

    @BeforeAll
    static void startBot(@TempDir Path directory) {
        bot = new BotFixture(MetricAnswerFixture.createDatabaseSection(directory)).startBot();
        client = new TestApiClient(bot.getPort());
    }

    @AfterAll
    static void stopBot() {
        bot.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'metrics': ['revenue']}                                                    | [['975']]
            {'metrics': 'Sales', 'group_by': ['region'], 'order_by': ['revenue asc']}   | [['APAC','244'],['EMEA','731']]
            {'metrics': ['revenue'], 'group_by': 'region', 'order_by': '-revenue', 'limit': 1} | [['EMEA','731']]
            {'metrics': ['revenue'], 'filters': {'channel': 'web'}, 'period': 'December 2025'} | [['244']]
            {'metrics': ['revenue'], 'filters': [{'dimension': 'region', 'values': ['APAC'], 'exclude': true}]} | [['731']]
            {'metrics': ['revenue'], 'period': {'from': '2025-12-01', 'to': '2025-12-10'}} | [['244']]
            {'metrics': ['revenue'], 'grain': 'month', 'period': 'Q4 2025', 'time_zone': 'Asia/Tokyo'} | [['2025-10-01','0'],['2025-11-01','700'],['2025-12-01','275']]
            {'metrics': ['revenue'], 'filters': {'channel': ['web', 'x\\u0027) OR (1=1']}}  | [['944']]
            """)
    void answersMetricQueryWithoutModel(String body, String expectedRows) {
        JsonNode outcome = TestApiClient.parseJson(postMetricQuery(body).body());

        assertThat(outcome.path("rows").toString()).isEqualTo(expectedRows.replace('\'', '"'));
        assertThat(outcome.path("source").asText()).isEqualTo("metrics");
        assertThat(outcome.at("/usage/model_calls").asInt()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                       | metrics must name
            {'metrics': ['revenue'], 'filter': {'channel': 'web'}}   | It has filter.
            {'metrics': ['revenue'], 'grain': 'decade'}              | grain must be one of hour
            {'metrics': ['revenue'], 'period': 'a while ago'}        | not a known period
            {'metrics': ['revenue'], 'period': {'to': '31/12/2025'}} | Write it as
            {'metrics': ['revenue'], 'filters': {'channel': []}}     | has no values
            {'metrics': ['revenue'], 'filters': ['web']}             | must be an object
            {'metrics': ['revenue'], 'limit': 2.5}                   | limit must be a whole number
            """)
    void returns400ThatNamesInvalidField(String body, String expectedMessage) {
        HttpResponse<String> response = postMetricQuery(body);

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).contains(expectedMessage);
    }

    @Test
    void refusesUnknownMetricByName() {
        JsonNode outcome = TestApiClient.parseJson(
                postMetricQuery("{'metrics': ['profit']}").body());

        assertThat(outcome.path("status").asText()).isEqualTo("refused");
        assertThat(outcome.at("/problem/code").asText()).isEqualTo("INVALID_METRIC_QUERY");
        assertThat(outcome.path("answer").asText()).contains("profit");
    }

    @Test
    void listsMetricsAndDimensions() {
        JsonNode catalog = TestApiClient.parseJson(
                client.sendGet("/api/databases/shop/metrics").body());

        assertThat(catalog.at("/metrics/0/dimensions").toString()).isEqualTo("[\"region\",\"channel\"]");
        assertThat(catalog.path("dimensions").findValuesAsText("name")).containsExactly("region", "channel");
        assertThat(client.sendGet("/api/databases/other/metrics").statusCode()).isEqualTo(404);
    }

    @Test
    void followsUpMetricAnswerFromHistoryWithoutModel() {
        String sql = client.askQuestion("web revenue").path("drafted_sql").asText();

        JsonNode outcome = askFollowUp("web revenue", sql, "by region");

        assertThat(outcome.path("rows").toString()).isEqualTo("[[\"EMEA\",\"700\"],[\"APAC\",\"244\"]]");
        assertThat(outcome.at("/usage/model_calls").asInt()).isZero();
    }

    @Test
    void sendsFollowUpOfOtherSqlToModel() {
        bot.getModel()
                .enqueueReplies(createSqlReply("SELECT channel, sum(total) FROM orders WHERE total > 100 GROUP BY 1"));

        JsonNode outcome =
                askFollowUp("revenue", "SELECT sum(total) FROM orders WHERE total > 100", "revenue by channel");

        assertThat(outcome.path("source").asText()).isEqualTo("sql");
        assertThat(outcome.path("rows").toString()).isEqualTo("[[\"web\",\"944\"]]");
    }

    @Test
    void repairsInvalidMetricQueryOfModel() {
        String reply =
                "{\"kind\": \"metrics\", \"metric_query\": {\"metrics\": [\"%s\"], \"limit\": 0}, \"sql\": \"\"}";
        bot.getModel().enqueueReplies(reply.formatted("takings"), reply.formatted("revenue"));

        JsonNode outcome = client.askQuestion("what did we rake in");

        assertThat(outcome.path("source").asText()).isEqualTo("metrics");
        assertThat(outcome.path("rows").toString()).isEqualTo("[[\"975\"]]");
        assertThat(bot.getModel().getLastRequest().getPromptText())
                .contains(
                        "Amounts are in US dollars.",
                        "- revenue (sales) = sum(total) FROM orders",
                        "There is no metric");
    }

    private static JsonNode askFollowUp(String earlierQuestion, String earlierSql, String question) {
        ObjectNode body = JsonNodeFactory.instance.objectNode().put("question", question);
        body.putArray("history").addObject().put("question", earlierQuestion).put("sql", earlierSql);
        return TestApiClient.parseJson(
                client.sendPost("/api/query", body.toString()).body());
    }

    private static HttpResponse<String> postMetricQuery(String body) {
        return client.sendPost("/api/metrics", body.replace('\'', '"'));
    }
}
