package dev.tabletalk.evaluation.bench;

import dev.tabletalk.evaluation.bench.ApplicationProcessLauncher.ServerProcess;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/// Measures whole commands from the start of the launcher, on state directories that an earlier run has initialized.
final class StartupBenchmark {
    private static final int ROUNDS = 5;

    private StartupBenchmark() {}

    static boolean runBenchmark(PrintWriter out, ApplicationProcessLauncher launcher) {
        out.println("Start-up, after a first run");
        String stateSettings = launcher.buildStateSettings("shop");
        boolean targetMet = LatencyRecorder.measureRounds(
                        1, ROUNDS, _ -> launcher.runCommand(stateSettings, "demo", "Revenue by month"))
                .printSummaryAndCheckTarget(out, "demo \"Revenue by month\", to its exit", 3000);
        try (var slack = new LoopbackSlack();
                var model = new ScriptedModelServer()) {
            String settings =
                    "[server]\nport = 0\n" + stateSettings + model.getSettingsToml() + slack.getSettingsToml();
            launcher.startServer(settings, "--demo").close();
            var latencies = new LatencyRecorder();
            for (int round = 0; round < ROUNDS; round++) {
                List<ServerProcess> startedServers = new ArrayList<>();
                latencies.measureOperation(() -> startedServers.add(launcher.startServer(settings, "--demo")));
                startedServers.forEach(ServerProcess::close);
            }
            return latencies.printSummaryAndCheckTarget(out, "serve --demo with Slack, until it listens", 4000)
                    && targetMet;
        }
    }
}
