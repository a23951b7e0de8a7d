package dev.tabletalk.bot.adapter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.bot.app.Main;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedHttpResponse;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
    private static final TemporaryDatabase SHOP = TestDatabaseFactory.createDatabase("""
            CREATE TABLE sales (region text, amount numeric);
            INSERT INTO sales VALUES ('North', 1200), ('=1+1', -5), (E'South\\033[2J', NULL);
            """);

    private final ScriptedModelServer model = new ScriptedModelServer();
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path tempDirectory;

    @AfterEach
    void stopModelServer() {
        model.close();
    }

    @Test
    void printsAnswerAndSavesChart() throws IOException {
        model.enqueueReplies(ScriptedModelServer.createSqlReply(
                "SELECT region, sum(amount) AS total FROM sales GROUP BY 1 ORDER BY 2 DESC NULLS LAST"));
        Path chart = tempDirectory.resolve("chart.png");
        assertThat(runCommand(SHOP.getReaderUrl(), "ask", "Sales", "by", "region", "--chart", chart.toString()))
                .isZero();
        assertThat(out.toString()).contains("North", "1,200", "FROM sales").doesNotContain("\033[2J");
        assertThat(ImageIO.read(chart.toFile()).getWidth()).isPositive();
    }

    @Test
    void escapesFormulasInCsvOutput() throws IOException {
        assertThat(runCommand(
                        SHOP.getReaderUrl(),
                        "sql",
                        "-- all\nSELECT * FROM sales WHERE amount IS NOT NULL",
                        "--format",
                        "csv"))
                .isZero();
        assertThat(out.toString().lines()).containsExactly("region,amount", "North,1200", "'=1+1,-5");
    }

    @Test
    void printsJsonAndExitsWithOneOnRefusal() throws IOException {
        assertThat(runCommand(SHOP.getReaderUrl(), "sql", "DROP TABLE sales", "--format", "json"))
                .isOne();
        assertThat(new ObjectMapper().readTree(out.toString()).path("status").asText())
                .isEqualTo("refused");
    }

    @Test
    void printsOneErrorLineForRejectedKeyOrMissingDatabase() throws IOException {
        model.enqueueResponses(new ScriptedHttpResponse(401, "no"));
        assertThat(runCommand(SHOP.getReaderUrl(), "ask", "Sales")).isOne();
        assertThat(runCommand(SHOP.getReaderUrl() + "_gone", "sql", "SELECT 1")).isOne();
        assertThat(runCommand(SHOP.getReaderUrl(), "sql", "SELECT 1", "--database", "other"))
                .isEqualTo(2);
        assertThat(err.toString().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("api_key"),
                        line -> assertThat(line).contains("_gone"),
                        line -> assertThat(line).contains("one of: shop"));
    }

    @Test
    void answersFromKnowledgeFileWithoutModelOrStateDatabase() throws IOException {
        Files.writeString(
                tempDirectory.resolve("shop.yaml"),
                "verified: [{question: Total sales, sql: SELECT sum(amount) FROM sales}]");

        assertThat(runWithKnowledgeFile("ask", "total sales?")).isZero();

        assertThat(out.toString()).contains("1,195", "Verified by the operator");
        assertThat(tempDirectory.resolve("state")).doesNotExist();
    }

    @Test
    void reportsLineAndCauseOfInvalidKnowledgeFile() throws IOException {
        Files.writeString(
                tempDirectory.resolve("shop.yaml"), "verified:\n  - question: Total sales\n    sequel: SELECT 1\n");

        assertThat(runWithKnowledgeFile("sql", "SELECT 1")).isEqualTo(2);

        assertThat(err.toString().lines()).singleElement().asString().contains("shop.yaml", "ine 3", "sequel");
    }

    @Test
    void runsNoQueryWhileTableFilterNamesUnknownTable() throws IOException {
        Files.writeString(tempDirectory.resolve("shop.yaml"), "tables:\n  - {name: sails, filter: amount > 0}\n");

        assertThat(runWithKnowledgeFile("sql", "SELECT sum(amount) FROM sales")).isNotZero();

        assertThat(out + "" + err).contains("Line 2", "sails").doesNotContain("1,195");
    }

    @Test
    void answersFromDbtProjectWithoutModel() throws IOException {
        Files.writeString(tempDirectory.resolve("manifest.json"), "{\"nodes\": {}}");
        Files.writeString(tempDirectory.resolve("semantic_manifest.json"), """
                {"semantic_models": [{"name": "sales", "node_relation": {"schema_name": "public", "alias": "sales"},
                  "dimensions": [{"name": "day", "type": "time", "expr": "DATE '2025-01-01'"}],
                  "measures": [{"name": "net_takings", "agg": "sum", "expr": "amount", "agg_time_dimension": "day",
                                "create_metric": true}]}]}
                """);

        assertThat(runWithSettings(
                        "[databases.shop]\nurl = '%s'\ndbt_target = '.'\n".formatted(SHOP.getReaderUrl()),
                        "ask",
                        "net takings"))
                .isZero();

        assertThat(out.toString()).contains("1,195");
    }

    private int runWithKnowledgeFile(String... arguments) throws IOException {
        return runWithSettings(
                "[state]\ndirectory = '%s'\n[databases.shop]\nurl = '%s'\nknowledge = 'shop.yaml'\n"
                        .formatted(tempDirectory.resolve("state"), SHOP.getReaderUrl()),
                arguments);
    }

    private int runCommand(String url, String... arguments) throws IOException {
        return runWithSettings(model.getSettingsToml() + "[databases.shop]\nurl = \"" + url + "\"\n", arguments);
    }

    private int runWithSettings(String toml, String... arguments) throws IOException {
        Path config = Files.writeString(tempDirectory.resolve("tabletalk.toml"), toml);
        return Main.createCommandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(Stream.of(arguments), Stream.of("--config", config.toString()))
                        .toArray(String[]::new));
    }
}
