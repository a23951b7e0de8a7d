package dev.tabletalk.evaluation.bench;

import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/// Sends questions at a constant rate, without waiting for earlier replies.
final class LoadBenchmark {
    private static final int CHANNEL_COUNT = 100;
    private static final int QUESTIONS_PER_SECOND = 50;
    private static final int DURATION_SECONDS = 60;
    private static final int ACK_TARGET_MILLIS = 200;
    private static final long MAX_HEAP_GROWTH_MEGABYTES = 8;
    private static final Duration DRAIN_TIMEOUT = Duration.ofMinutes(2);

    private final LoopbackSlack slack;
    private final ShopQuestionSource questions;
    private final List<SimulatedChatUser> users;

    private LoadBenchmark(BenchmarkHarness harness) {
        slack = harness.getSlack();
        questions = ShopQuestionSource.loadQuestionsAndStubReplies(harness.getModelServer());
        users = IntStream.range(0, CHANNEL_COUNT)
                .mapToObj(index -> SimulatedChatUser.createInNewChannel(slack, "asker-" + index))
                .toList();
        harness.getModelServer().setResponseDelay(Duration.ofSeconds(1));
    }

    static boolean runBenchmark(PrintWriter out, ApplicationProcessLauncher launcher)
            throws IOException, InterruptedException {
        var slack = new LoopbackSlack();
        try (var harness = new BenchmarkHarness(
                launcher, slack, List.of(), launcher.buildStateSettings("shop") + slack.getSettingsToml(), "--demo")) {
            out.printf(
                    "Load through loopback Slack: %d questions a second for %d s in %d channels, a model that takes 1,000 ms, no rate limits%n",
                    QUESTIONS_PER_SECOND, DURATION_SECONDS, CHANNEL_COUNT);
            var benchmark = new LoadBenchmark(harness);
            // The first batch warms up the JIT. The second fills the connection and buffer pools, so that their size
            // is not measured as heap growth.
            benchmark.sendQuestions(QUESTIONS_PER_SECOND / 2, 20);
            benchmark.sendQuestions(QUESTIONS_PER_SECOND, 15);
            long heapMegabytesBefore = measureLiveHeapMegabytes(harness.getProcessId());
            LoadBenchmarkResult measurements = benchmark.sendQuestions(QUESTIONS_PER_SECOND, DURATION_SECONDS);
            long heapMegabytesAfter = measureLiveHeapMegabytes(harness.getProcessId());

            int lostCount = QUESTIONS_PER_SECOND * DURATION_SECONDS
                    - measurements.answeredThreads().size();
            double ackP99Millis = measurements.ackLatencies().getPercentileMillis(99);
            measurements.replyLatencies().printSummary(out, "Replies");
            out.printf(
                    "  Lost: %d, target none: %s. With their chart in the first post: %d%n",
                    lostCount,
                    LatencyRecorder.formatTargetStatus(lostCount == 0),
                    measurements.chartCount().get());
            out.printf(
                    Locale.ROOT,
                    "  Acknowledged in %.0f ms at p99, target %d ms: %s%n",
                    ackP99Millis,
                    ACK_TARGET_MILLIS,
                    LatencyRecorder.formatTargetStatus(ackP99Millis < ACK_TARGET_MILLIS));
            boolean heapStable = heapMegabytesAfter - heapMegabytesBefore <= MAX_HEAP_GROWTH_MEGABYTES;
            out.printf(
                    "  Live heap %d MB before and %d MB after, target within %d MB: %s%n",
                    heapMegabytesBefore,
                    heapMegabytesAfter,
                    MAX_HEAP_GROWTH_MEGABYTES,
                    LatencyRecorder.formatTargetStatus(heapStable));
            return lostCount == 0 && ackP99Millis < ACK_TARGET_MILLIS && heapStable;
        }
    }

    private record LoadBenchmarkResult(
            LatencyRecorder ackLatencies,
            LatencyRecorder replyLatencies,
            Set<ChatThreadAddress> answeredThreads,
            AtomicInteger chartCount) {}

    private LoadBenchmarkResult sendQuestions(int perSecond, int seconds) throws InterruptedException {
        int questionCount = perSecond * seconds;
        var measurements = new LoadBenchmarkResult(
                new LatencyRecorder(), new LatencyRecorder(), ConcurrentHashMap.newKeySet(), new AtomicInteger());
        var pendingReplies = new CountDownLatch(questionCount);
        slack.setAckListener(measurements.ackLatencies()::recordDuration);
        slack.setReplyListener(slackReplyEvent -> {
            if (measurements.answeredThreads().add(slackReplyEvent.address())) {
                measurements.replyLatencies().recordDuration(slackReplyEvent.latency());
                measurements.chartCount().addAndGet(slackReplyEvent.hasChart() ? 1 : 0);
                pendingReplies.countDown();
            }
        });
        long start = System.nanoTime();
        try (ExecutorService senders = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int index = 0; index < questionCount; index++) {
                LockSupport.parkNanos(start + TimeUnit.SECONDS.toNanos(index) / perSecond - System.nanoTime());
                SimulatedChatUser user = users.get(index % CHANNEL_COUNT);
                String question = questions.buildRewordedQuestion(index);
                senders.execute(() -> slack.mentionBot(user.userId(), user.channelId(), question));
            }
        }
        pendingReplies.await(DRAIN_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        return measurements;
    }

    /// Returns the live heap size of the process. `GC.class_histogram` runs a full collection, and its `Total`
    /// line ends with the live byte count.
    private static long measureLiveHeapMegabytes(long processId) throws IOException {
        Process jcmd = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        Long.toString(processId),
                        "GC.class_histogram")
                .start();
        String totalLine = jcmd.inputReader()
                .lines()
                .filter(line -> line.startsWith("Total"))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(totalLine.substring(totalLine.lastIndexOf(' ') + 1)) >> 20;
    }
}
