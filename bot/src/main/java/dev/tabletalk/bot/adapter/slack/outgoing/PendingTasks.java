package dev.tabletalk.bot.adapter.slack.outgoing;

import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// Tracks background tasks that continue after an answer is sent, so that shutdown can wait for them.
final class PendingTasks {
    private final Set<Thread> runningThreads = ConcurrentHashMap.newKeySet();

    void startTask(String taskName, Runnable task) {
        runningThreads.removeIf(thread -> !thread.isAlive());
        runningThreads.add(BestEffortTaskExecutor.startBackgroundTask(taskName, task));
    }

    void awaitCompletion(Duration timeout) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        try {
            for (Thread thread : runningThreads) {
                thread.join(Duration.ofNanos(deadlineNanos - System.nanoTime()));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
