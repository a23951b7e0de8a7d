package dev.tabletalk.bot.service.job;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.logging.LogLevel;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.RecurringTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.Schedules;
import dev.tabletalk.bot.service.telemetry.RequestId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// This replica's db-scheduler, which shares the stored tasks with all other replicas. Register all tasks before
/// calling [#startScheduler]. Each execution starts with a new request id.
public final class BackgroundTaskScheduler implements AutoCloseable {
    /// The maximum number of concurrent tasks on this replica. Each runs on a virtual thread and spends nearly all
    /// its time blocked.
    public static final int MAX_CONCURRENT_TASKS = 256;

    private static final Logger LOG = LoggerFactory.getLogger(BackgroundTaskScheduler.class);
    private static final Duration POLLING_INTERVAL = Duration.ofSeconds(1);
    // Another replica takes over a dead replica's tasks after the missed heartbeats, plus at most two heartbeats and
    // one poll: 15 seconds.
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(2);
    private static final int MAX_MISSED_HEARTBEATS = 5;
    private static final Duration TERMINATION_TIMEOUT = Duration.ofSeconds(2);

    private final DataSource stateDataSource;
    private final Duration drainTimeout;
    private final ExecutorService executor = Executors.newThreadPerTaskExecutor(
            Thread.ofVirtual().name("task-", 0).factory());
    private final List<Task<?>> tasks = new ArrayList<>();
    private final List<RecurringTask<Void>> recurringTasks = new ArrayList<>();
    private volatile Optional<Scheduler> activeScheduler = Optional.empty();

    private volatile boolean stopped;

    /// Creates the scheduler. On close, running tasks have `drainTimeout` to finish.
    public BackgroundTaskScheduler(DataSource stateDataSource, Duration drainTimeout) {
        this.stateDataSource = stateDataSource;
        this.drainTimeout = drainTimeout;
    }

    public void registerTask(Task<?> task) {
        tasks.add(task);
    }

    /// Registers `task` to run on one replica at a time, with `delay` between runs. `name` is stored and must
    /// never change.
    public void registerRecurringTask(Duration delay, String name, Runnable task) {
        recurringTasks.add(Tasks.recurring(name, Schedules.fixedDelay(delay)).execute((_, _) -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                LOG.warn("Task {} failed and will run again", name, e);
            }
        }));
    }

    public void startScheduler() {
        Scheduler scheduler = Scheduler.create(stateDataSource, tasks)
                .startTasks(recurringTasks)
                .executorService(executor)
                .addExecutionInterceptor((instance, context, chain) ->
                        RequestId.generateRandomId().callWithRequestId(() -> chain.proceed(instance, context)))
                .threads(MAX_CONCURRENT_TASKS)
                // The default polling strategy ignores the thread count when the threads are virtual.
                .pollUsingLockAndFetch(0.5, 1.0)
                .pollingInterval(POLLING_INTERVAL)
                .heartbeatInterval(HEARTBEAT_INTERVAL)
                .missedHeartbeatsLimit(MAX_MISSED_HEARTBEATS)
                .shutdownMaxWait(drainTimeout)
                // The library would log exception messages, which can quote a question. Tasks log their own failures.
                .failureLogging(LogLevel.OFF, false)
                .build();
        activeScheduler = Optional.of(scheduler);
        scheduler.start();
    }

    /// Polls for due tasks immediately instead of at the next polling interval.
    public void triggerDueTaskPoll() {
        activeScheduler.ifPresent(Scheduler::triggerCheckForDueExecutions);
    }

    /// Returns whether the drain has ended. From then on, a task's result may be caused by its interruption.
    public boolean isStopped() {
        return stopped;
    }

    /// Stops taking tasks, waits up to `drainTimeout` for running ones, and then interrupts them. Another replica
    /// takes over any unfinished task.
    @Override
    public void close() {
        LOG.info("Waiting up to {} s for running tasks to finish", drainTimeout.toSeconds());
        activeScheduler.ifPresent(Scheduler::stop);
        stopped = true;
        executor.shutdownNow();
        try {
            if (!executor.awaitTermination(TERMINATION_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.warn(
                        "Tasks still running {} ms after interruption; another replica will take them over",
                        TERMINATION_TIMEOUT.toMillis());
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
