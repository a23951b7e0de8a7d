package dev.tabletalk.evaluation.bench;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTextResponse;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TemporaryPostgresServer;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// Measures the same features on small and large inputs, to show which latencies grow with input size. It has no
/// targets.
final class InputSizeScalingBenchmark {
    private static final int WARM_UP_ROUNDS = 200;
    private static final int ROUNDS = 50;
    private static final int WORKSPACE_COUNT = 100;
    private static final int TURN_COUNT = 50;
    private static final String AMOUNT_BY_STATUS_SQL =
            "SELECT status, sum(amount_0) AS amount FROM area_0.thing_0 GROUP BY 1 ORDER BY 2 DESC";
    private static final String QUESTION = "Amount of things of kind 0 by status";

    private final PrintWriter out;
    private final BenchmarkHarness harness;
    private final SimulatedChatUser user;

    private InputSizeScalingBenchmark(PrintWriter out, BenchmarkHarness harness) {
        this.out = out;
        this.harness = harness;
        this.user = SimulatedChatUser.createInNewChannel(harness.getSlack(), "asker");
        harness.getModelServer()
                .setFallbackResponder(
                        _ -> new ScriptedTextResponse(ScriptedModelServer.createSqlReply(AMOUNT_BY_STATUS_SQL)));
    }

    static boolean runBenchmark(PrintWriter out, ApplicationProcessLauncher launcher) {
        out.println("Small and large inputs, with an instant scripted model, loopback Slack and no rate limits");
        TemporaryPostgresServer server = TemporaryPostgresServer.startEmbeddedServer();
        runBenchmarkOnDatabase(out, launcher, SyntheticDatabaseFactory.createDatabase(server, 3, 10), benchmark -> {
            benchmark.measureFeatureLatencies("3 tables of 10 rows", WARM_UP_ROUNDS, ROUNDS);
            benchmark.measureLongThread();
        });
        runBenchmarkOnDatabase(
                out,
                launcher,
                SyntheticDatabaseFactory.createDatabase(server, 10_000, 10),
                benchmark -> benchmark.measureFeatureLatencies("10,000 tables", WARM_UP_ROUNDS, ROUNDS));
        TemporaryDatabase largeDatabase = SyntheticDatabaseFactory.createDatabase(server, 1, 10_000_000);
        largeDatabase.executeSql("VACUUM ANALYZE");
        runBenchmarkOnDatabase(out, launcher, largeDatabase, benchmark -> {
            LatencyRecorder.measureRounds(1, 5, _ -> largeDatabase.queryRows(AMOUNT_BY_STATUS_SQL))
                    .printSummary(out, "10,000,000 rows: PostgreSQL alone");
            benchmark.measureFeatureLatencies("10,000,000 rows", 1, 5);
        });
        measureManyWorkspaces(out, launcher, SyntheticDatabaseFactory.createDatabase(server, 3, 10));
        return true;
    }

    private static void runBenchmarkOnDatabase(
            PrintWriter out,
            ApplicationProcessLauncher launcher,
            TemporaryDatabase database,
            Consumer<InputSizeScalingBenchmark> measurement) {
        var slack = new LoopbackSlack();
        try (var harness = new BenchmarkHarness(
                launcher,
                slack,
                List.of(),
                launcher.buildStateSettings(database.getName())
                        + slack.getSettingsToml()
                        + buildDatabaseSettings(database))) {
            // Waits for the first profile, which `SchemaProfilingBenchmark` measures separately.
            harness.postJson("/api/tables", Map.of("question", QUESTION), "tables");
            measurement.accept(new InputSizeScalingBenchmark(out, harness));
        }
    }

    private void measureFeatureLatencies(String inputLabel, int warmUpRounds, int rounds) {
        LatencyRecorder.measureRounds(warmUpRounds, rounds, _ -> user.askQuestion(QUESTION))
                .printSummary(out, inputLabel + ": Slack");
        LatencyRecorder.measureRounds(warmUpRounds, rounds, _ -> harness.postQuestion(Map.of("question", QUESTION)))
                .printSummary(out, inputLabel + ": /api/query");
        LatencyRecorder.measureRounds(
                        warmUpRounds,
                        rounds,
                        _ -> harness.postJson("/api/sql", Map.of("sql", "SELECT * FROM area_0.thing_0"), "answered"))
                .printSummary(out, inputLabel + ": /api/sql, every row");
        LatencyRecorder.measureRounds(
                        warmUpRounds,
                        rounds,
                        _ -> harness.postJson("/api/tables", Map.of("question", QUESTION), "thing_0"))
                .printSummary(out, inputLabel + ": /api/tables");
        RenderedChatContent answer = user.askQuestion(QUESTION);
        LatencyRecorder.measureRounds(
                        warmUpRounds, rounds, _ -> user.chat().clickButton(user.userId(), answer, "Show SQL and trace"))
                .printSummary(out, inputLabel + ": the SQL button");
        LatencyRecorder.measureRounds(warmUpRounds, rounds, _ -> user.chat().openHomeView(user.userId()))
                .printSummary(out, inputLabel + ": the Home tab");
    }

    private void measureLongThread() {
        ChatThreadAddress thread = user.chat().mentionBot(user.userId(), user.channelId(), QUESTION);
        user.awaitReplyWithChart(thread);
        LatencyRecorder.measureRounds(TURN_COUNT - 10, 10, round -> {
                    user.chat().sendFollowUp(user.userId(), thread, "and for week " + round + "?");
                    user.awaitReplyWithChart(thread);
                })
                .printSummary(out, "Turns 41 to 50 of a thread: Slack");
    }

    private static void measureManyWorkspaces(
            PrintWriter out, ApplicationProcessLauncher launcher, TemporaryDatabase database) {
        var slack = new LoopbackSlack();
        List<LoopbackSlack> workspaces =
                Stream.generate(slack::addWorkspace).limit(WORKSPACE_COUNT).toList();
        String ids = workspaces.stream()
                .map(workspace -> '"' + workspace.getTeamId() + '"')
                .collect(joining(", ", "[", "]\n"));
        try (var harness = new BenchmarkHarness(
                launcher,
                slack,
                List.of(),
                launcher.buildStateSettings(database.getName()) + slack.getSettingsTomlWithOAuth()
                        + buildDatabaseSettings(database) + "workspaces = " + ids + "[workspaces]\nallowed = " + ids)) {
            harness.getModelServer()
                    .setFallbackResponder(
                            _ -> new ScriptedTextResponse(ScriptedModelServer.createSqlReply(AMOUNT_BY_STATUS_SQL)));
            workspaces.forEach(LoopbackSlack::installApp);
            List<SimulatedChatUser> users = workspaces.stream()
                    .map(workspace -> SimulatedChatUser.createInNewChannel(workspace, "asker"))
                    .toList();
            LatencyRecorder.measureRounds(
                            2 * WORKSPACE_COUNT,
                            WORKSPACE_COUNT,
                            round -> users.get(round % WORKSPACE_COUNT).askQuestion(QUESTION))
                    .printSummary(out, "100 workspaces in turn: Slack");
        }
    }

    private static String buildDatabaseSettings(TemporaryDatabase database) {
        return "[databases.things]\nurl = \"" + database.getReaderUrl() + "\"\n";
    }
}
