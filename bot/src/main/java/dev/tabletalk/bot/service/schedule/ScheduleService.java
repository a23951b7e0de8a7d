package dev.tabletalk.bot.service.schedule;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.schedule.ReportSchedule.ScheduleDefinition;
import dev.tabletalk.bot.service.schedule.ScheduleStore.AddScheduleResult;
import dev.tabletalk.bot.service.schedule.ScheduleStore.SavedSchedule;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// Creates, lists, pauses, resumes and deletes schedules, and audits each change. Thread-safe.
public final class ScheduleService {
    public static final int MAX_SCHEDULES_PER_USER = 20;

    private final ScheduleStore store;
    private final AuditLog auditLog;
    private final Clock clock;

    public ScheduleService(ScheduleStore store, AuditLog auditLog, Clock clock) {
        this.store = store;
        this.auditLog = auditLog;
        this.clock = clock;
    }

    /// Saves `definition`, unless `owner` has an equal schedule or `MAX_SCHEDULES_PER_USER` schedules.
    public AddScheduleResult createSchedule(DatabaseGrant owner, ScheduleDefinition definition) {
        AddScheduleResult result =
                store.addSchedule(definition, computeNextRunTime(definition), MAX_SCHEDULES_PER_USER);
        if (result instanceof SavedSchedule(ReportSchedule schedule)) {
            auditLog.recordAdminChange(
                    owner.getPrincipal().withOrigin(definition.address()),
                    owner.getDatabaseName(),
                    "Created schedule %d: %s"
                            .formatted(
                                    schedule.number(), definition.recurrence().describeRecurrence()));
        }
        return result;
    }

    /// Returns the schedules of `owner`, ordered by number.
    public List<ReportSchedule> listSchedules(Principal owner) {
        return store.findSchedulesByOwner(owner.workspace(), owner.id());
    }

    /// Pauses `schedule`. `databaseName` is empty if `owner` has lost access to the database.
    public void pauseSchedule(Principal owner, String databaseName, ReportSchedule schedule) {
        store.pauseSchedule(schedule);
        auditLog.recordAdminChange(owner, databaseName, "Paused schedule " + schedule.number());
    }

    /// Deletes `schedule`. `databaseName` is empty if `owner` has lost access to the database.
    public void deleteSchedule(Principal owner, String databaseName, ReportSchedule schedule) {
        store.deleteSchedule(schedule);
        auditLog.recordAdminChange(owner, databaseName, "Deleted schedule " + schedule.number());
    }

    /// Resumes `schedule` and returns the time of its next run.
    public Instant resumeSchedule(DatabaseGrant owner, ReportSchedule schedule) {
        Instant nextRun = computeNextRunTime(schedule.definition());
        store.resumeSchedule(schedule, nextRun);
        auditLog.recordAdminChange(
                owner.getPrincipal(), owner.getDatabaseName(), "Resumed schedule " + schedule.number());
        return nextRun;
    }

    /// Pauses and returns the schedules on the database of `admin` whose SQL matches `isWrongSql`.
    public List<ReportSchedule> pauseIncorrectSchedules(DatabaseGrant admin, Predicate<String> isWrongSql) {
        List<ReportSchedule> schedules = store
                .findSchedulesByWorkspace(admin.getPrincipal().workspace())
                .stream()
                .filter(schedule -> schedule.definition().database().equals(admin.getDatabaseId()))
                .filter(schedule ->
                        isWrongSql.test(schedule.definition().query().sql()))
                .toList();
        for (ReportSchedule schedule : schedules) {
            store.pauseSchedule(schedule);
            auditLog.recordAdminChange(
                    admin.getPrincipal(),
                    admin.getDatabaseName(),
                    "Paused schedule %d of %s by correcting its SQL"
                            .formatted(schedule.number(), schedule.definition().ownerId()));
        }
        return schedules;
    }

    /// Returns whether `schedule` is stored unchanged: not paused, deleted or run by another replica since it
    /// was read.
    public boolean isScheduleUnchanged(ReportSchedule schedule) {
        return store.findSchedule(schedule.id()).equals(Optional.of(schedule));
    }

    private Instant computeNextRunTime(ScheduleDefinition definition) {
        return definition.recurrence().findNextRun(clock.instant()).toInstant();
    }
}
