package dev.tabletalk.evaluation.bench;

import dev.tabletalk.testkit.slack.LoopbackSlack;
import dev.tabletalk.testkit.teams.LoopbackTeams;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/// Measures the latency from sending a question to receiving the reply with its chart, through each interface.
final class ReplyLatencyBenchmark {
    private static final int WARM_UP_ROUNDS = 600;
    private static final int ROUNDS = 240;
    private static final int SLOW_MODEL_ROUNDS = 12;
    private static final int INSTANT_MODEL_TARGET_MILLIS = 40;
    private static final int METRIC_TARGET_MILLIS = 30;
    private static final int SLOW_MODEL_TARGET_MILLIS = 1050;

    private ReplyLatencyBenchmark() {}

    static boolean runBenchmark(PrintWriter out, ApplicationProcessLauncher launcher) {
        var slack = new LoopbackSlack();
        var teams = new LoopbackTeams();
        try (var harness = new BenchmarkHarness(
                launcher,
                slack,
                List.of(teams),
                launcher.buildStateSettings("shop") + slack.getSettingsToml(),
                "--demo")) {
            var questions = ShopQuestionSource.loadQuestionsAndStubReplies(harness.getModelServer());
            Map<String, Consumer<String>> interfaces = new LinkedHashMap<>();
            interfaces.put("Slack", SimulatedChatUser.createInNewChannel(slack, "asker")::askQuestion);
            interfaces.put("Teams", SimulatedChatUser.createInNewChannel(teams, "asker")::askQuestion);
            interfaces.put("HTTP API", question -> harness.postQuestion(Map.of("question", question)));

            boolean targetsMet = true;
            out.println(
                    "Replies on the demo shop, with an instant scripted model, instant loopback platforms and no rate limits");
            for (var entry : interfaces.entrySet()) {
                targetsMet &= LatencyRecorder.measureRounds(
                                WARM_UP_ROUNDS,
                                ROUNDS,
                                round -> entry.getValue().accept(questions.buildRewordedQuestion(round)))
                        .printSummaryAndCheckTarget(out, entry.getKey(), INSTANT_MODEL_TARGET_MILLIS);
                targetsMet &= LatencyRecorder.measureRounds(
                                0, ROUNDS, round -> entry.getValue().accept(questions.getVerifiedQuestion(round)))
                        .printSummaryAndCheckTarget(
                                out, entry.getKey() + ", verified question", INSTANT_MODEL_TARGET_MILLIS);
                int modelCallCount = harness.getModelServer().getCallCount();
                targetsMet &= LatencyRecorder.measureRounds(
                                WARM_UP_ROUNDS,
                                ROUNDS,
                                round -> entry.getValue().accept(ShopQuestionSource.getMetricQuestion(round)))
                        .printSummaryAndCheckTarget(out, entry.getKey() + ", metric question", METRIC_TARGET_MILLIS);
                if (harness.getModelServer().getCallCount() != modelCallCount) {
                    throw new IllegalStateException("Expected no model call for a metric question");
                }
                slack.clearMessages();
                teams.clearMessages();
            }
            out.println("The same with a model that takes 1,000 ms");
            harness.getModelServer().setResponseDelay(Duration.ofSeconds(1));
            for (var entry : interfaces.entrySet()) {
                targetsMet &= LatencyRecorder.measureRounds(
                                0,
                                SLOW_MODEL_ROUNDS,
                                round -> entry.getValue().accept(questions.buildRewordedQuestion(round)))
                        .printSummaryAndCheckTarget(out, entry.getKey(), SLOW_MODEL_TARGET_MILLIS);
            }
            return targetsMet;
        }
    }
}
