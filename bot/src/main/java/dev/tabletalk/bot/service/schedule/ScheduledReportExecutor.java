package dev.tabletalk.bot.service.schedule;

import dev.tabletalk.bot.service.schedule.ReportSchedule.ScheduleRunState;

/// Produces and delivers the report of a due schedule.
public interface ScheduledReportExecutor {
    /// Performs `run` and returns the schedule's new state. If it throws, the schedule remains due.
    ScheduleRunState executeReportRun(ScheduledReportRun run);
}
