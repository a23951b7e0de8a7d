package dev.tabletalk.bot.adapter.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.DbtProjectFixture;
import dev.tabletalk.bot.app.Main;
import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.bot.service.config.SettingsLoader;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedHttpResponse;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import dev.tabletalk.testkit.teams.LoopbackTeams;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiagnosticsCommandTest {
    private static final TemporaryDatabase SHOP =
            TestDatabaseFactory.createDatabase("CREATE TABLE orders (amount numeric); CREATE TABLE staff (name text)");

    private final ScriptedModelServer model = new ScriptedModelServer();
    private final LoopbackSlack slack = LoopbackSlack.createWithSocketMode();
    private final LoopbackTeams teams = new LoopbackTeams();
    private final StringWriter out = new StringWriter();

    @TempDir
    Path tempDirectory;

    @AfterEach
    void stopServers() {
        model.close();
        slack.close();
        teams.close();
    }

    @Test
    void reportsOkForHealthyComponents() throws IOException {
        model.enqueueReplies("OK");

        assertThat(runDoctorCommand(
                        buildStateSettings(
                                TestDatabaseFactory.createDatabase("").getOwnerUrl()),
                        BotFixture.formatDatabaseSection("shop", SHOP) + "hide_tables = [\"staff\"]",
                        model.getSettingsToml(),
                        slack.getSettingsToml(),
                        teams.getSettingsToml()))
                .isZero();
        assertThat(out.toString())
                .contains(
                        "ok     settings",
                        "ok     state",
                        "ok     model: scripted replies",
                        "ok     slack",
                        "ok     teams")
                .contains("ok     databases.shop: the login is read-only; tables: 1 shown, 1 hidden");
    }

    @Test
    void reportsTableThatRowSecurityBlocks() throws IOException {
        TemporaryDatabase secured = TestDatabaseFactory.createDatabase(
                "CREATE TABLE orders AS SELECT 1 AS id; ALTER TABLE orders ENABLE ROW LEVEL SECURITY");

        assertThat(runDoctorCommand(
                        buildStateSettings(
                                TestDatabaseFactory.createDatabase("").getOwnerUrl()),
                        BotFixture.formatDatabaseSection("shop", secured)))
                .isNotZero();
        assertThat(out.toString())
                .contains("databases.shop: Row-level security is on for public.orders", "CREATE POLICY");
    }

    @Test
    void reportsEachFailureOnOneLineWithFix() throws IOException {
        model.setFallbackResponder(_ -> new ScriptedHttpResponse(401, "no"));

        assertThat(runDoctorCommand(
                        buildStateSettings(SHOP.getOwnerUrl() + "_gone"),
                        "[databases.writer]\nurl = \"%s\"".formatted(SHOP.getOwnerUrl()),
                        BotFixture.formatDatabaseSection("empty", TestDatabaseFactory.createDatabase("")),
                        BotFixture.formatDatabaseSection("typo", SHOP) + "hide_tables = [\"stuff\"]",
                        model.getSettingsToml(),
                        model.getSettingsToml().replace("[model]", "[fallback_model]"),
                        slack.getSettingsToml().replace(slack.getBotToken(), "xoxb-wrong"),
                        teams.getSettingsToml().replace("app_secret = \"", "app_secret = \"wrong")))
                .isOne();
        assertThat(out.toString().lines().filter(line -> line.startsWith("FAULT")))
                .satisfiesExactly(
                        line -> assertThat(line).contains("state:", "no database of that name", "state.url"),
                        line -> assertThat(line).contains("databases.writer:", "superuser"),
                        line -> assertThat(line).contains("databases.empty:", "read-only-role.sql"),
                        line -> assertThat(line).contains("databases.typo:", "stuff"),
                        line -> assertThat(line).contains("model:", "Check model.api_key"),
                        line -> assertThat(line).contains("fallback_model:", "Check fallback_model.api_key"),
                        line -> assertThat(line).contains("slack:", "slack.bot_token"),
                        line -> assertThat(line).contains("teams:", "teams.app_secret"));
        assertThat(out.toString()).doesNotContain("xoxb-wrong", "reader-password");
    }

    @Test
    void reportsOnlySettingsErrorWhenSettingsAreInvalid() throws IOException {
        assertThat(runDoctorCommand("[server]\nprot = 80")).isOne();
        assertThat(out.toString().lines())
                .singleElement()
                .asString()
                .startsWith("FAULT  settings")
                .contains("prot");
    }

    @Test
    void checksEmbeddedStateDatabaseWhetherRunningOrStopped() throws IOException {
        Path directory = tempDirectory.resolve("state");
        String settings = "[state]\ndirectory = '%s'".formatted(directory);

        assertThat(runDoctorCommand(settings)).isZero();
        try (var runningState = StateDatabase.openDatabase(SettingsLoader.parse(settings))) {
            assertThat(runDoctorCommand(settings)).isZero();
            runningState
                    .getJdbi()
                    .useHandle(handle -> assertThat(
                                    handle.select("SELECT 1").mapTo(int.class).one())
                            .isOne());
        }
        assertThat(out.toString()).containsSubsequence("starts and answers", "off    model", "is running and answers");
    }

    @Test
    void checksSyntaxAndSqlOfKnowledgeFiles() throws IOException {
        Files.writeString(
                tempDirectory.resolve("valid.yaml"),
                "verified: [{question: Orders, sql: SELECT count(*) FROM orders}]");
        Files.writeString(tempDirectory.resolve("invalid.yaml"), "definitions:\n  - term: revenue\n");
        Files.writeString(
                tempDirectory.resolve("stale.yaml"),
                "verified: [{question: Refunds, sql: SELECT count(*) FROM refunds}]");
        Files.writeString(
                tempDirectory.resolve("dated.yaml"),
                "verified: [{question: Orders this year, sql: SELECT count(*) FROM orders WHERE placed_on >= '2026-01-01'}]");
        Files.writeString(tempDirectory.resolve("mismatched.yaml"), """
                tables:
                  - name: orders
                    filter: amont > 0
                metrics:
                  - {name: revenue, table: orders, expression: sum(amount)}
                  - {name: margin, formula: revenue - costs}
                """);
        String databaseSections = Stream.of("valid", "invalid", "stale", "dated", "missing", "mismatched")
                .map(id ->
                        BotFixture.formatDatabaseSection(id, WorkspaceFixture.SHOP) + "knowledge = '" + id + ".yaml'\n")
                .collect(joining());

        assertThat(runDoctorCommand(
                        buildStateSettings(
                                TestDatabaseFactory.createDatabase("").getOwnerUrl()),
                        databaseSections))
                .isOne();

        assertThat(out.toString().lines().filter(line -> line.contains(".knowledge:")))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("ok").contains("verified questions: 1"),
                        line -> assertThat(line).startsWith("FAULT").contains("invalid.yaml", "ine 2", "meaning"),
                        line -> assertThat(line).startsWith("FAULT").contains("stale.yaml", "Refunds", "refused"),
                        line -> assertThat(line)
                                .startsWith("FAULT")
                                .contains("dated.yaml", "Orders this year", "fixed dates"),
                        line -> assertThat(line).startsWith("FAULT").contains("missing.yaml does not exist"),
                        line -> assertThat(line).startsWith("FAULT").contains("Line 3", "amont", "Line 6", "costs"));
    }

    @Test
    void listsWhatDbtProjectDoesNotContribute() throws IOException {
        String databaseSections = DbtProjectFixture.createDatabaseSection(tempDirectory)
                + BotFixture.formatDatabaseSection("missing", WorkspaceFixture.SHOP) + "dbt_target = 'missing'\n";

        assertThat(runDoctorCommand(
                        buildStateSettings(
                                TestDatabaseFactory.createDatabase("").getOwnerUrl()),
                        databaseSections))
                .isOne();

        assertThat(out.toString().lines())
                .anyMatch(line -> line.matches(
                        "ok .*shop.dbt_target: tables: 1, joins: 0, metrics: 2, dimensions: 2, not imported: 6"))
                .anyMatch(line -> line.matches(" +metric signup_rate: Metrics of type conversion.*"))
                .anyMatch(line -> line.matches(" +metric taxed_total: .*add_tax.*"))
                .anyMatch(line -> line.matches(" +metric double_taxed_total: In taxed_total.*"))
                .anyMatch(line -> line.matches(" +metric wages: .*payroll.*"))
                .anyMatch(line -> line.matches(" +table public.payroll: .*"))
                .anyMatch(line -> line.matches("FAULT .*missing.dbt_target: .*manifest.json: there is no such file.*"));
    }

    private static String buildStateSettings(String url) {
        return "[state]\nurl = \"%s\"".formatted(url);
    }

    private int runDoctorCommand(String... sections) throws IOException {
        Path config = Files.writeString(tempDirectory.resolve("tabletalk.toml"), String.join("\n", sections));
        return Main.createCommandLine()
                .setOut(new PrintWriter(out, true))
                .execute("doctor", "--config", config.toString());
    }
}
