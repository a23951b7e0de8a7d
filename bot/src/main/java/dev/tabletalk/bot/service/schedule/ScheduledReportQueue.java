package dev.tabletalk.bot.service.schedule;

import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.tabletalk.bot.service.job.BackgroundTaskScheduler;
import dev.tabletalk.bot.service.telemetry.LogSafeValue;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Dispatches due schedules to a [ScheduledReportExecutor]. Each becomes a db-scheduler task instance named by its id,
/// which one replica holds at a time and another takes over if that replica dies. The service's `clock`, not the
/// scheduler's, determines what is due.
public final class ScheduledReportQueue {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduledReportQueue.class);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    // Many schedules are due at the same time, such as Monday at 9. These limits keep them from overloading a database
    // or delaying interactive questions.
    private static final int MAX_CONCURRENT_RUNS_PER_WORKSPACE = 4;
    private static final int MAX_CONCURRENT_RUNS = 64;

    private final ScheduleStore store;
    private final ScheduledReportExecutor reportExecutor;
    private final Clock clock;

    public ScheduledReportQueue(ScheduleStore store, ScheduledReportExecutor reportExecutor, Clock clock) {
        this.store = store;
        this.reportExecutor = reportExecutor;
        this.clock = clock;
    }

    public void registerTasks(BackgroundTaskScheduler backgroundTaskScheduler) {
        backgroundTaskScheduler.registerRecurringTask(POLL_INTERVAL, "queue-reports", () -> {
            if (store.enqueueDueSchedules(clock.instant(), MAX_CONCURRENT_RUNS_PER_WORKSPACE, MAX_CONCURRENT_RUNS)
                    > 0) {
                backgroundTaskScheduler.triggerDueTaskPoll();
            }
        });
        backgroundTaskScheduler.registerTask(Tasks.oneTime(ScheduleStore.TASK_NAME)
                .execute((instance, _) -> runSchedule(UUID.fromString(instance.getId()))));
    }

    private void runSchedule(UUID scheduleId) {
        try {
            Instant now = clock.instant();
            store.findSchedule(scheduleId)
                    .filter(schedule -> schedule.isDue(now))
                    .ifPresent(schedule -> store.updateRunState(
                            schedule, reportExecutor.executeReportRun(ScheduledReportRun.of(schedule, now))));
        } catch (RuntimeException e) {
            LOG.warn(
                    "Run of schedule {} threw an exception; the schedule remains due",
                    new LogSafeValue(scheduleId.toString()),
                    e);
        }
    }
}
