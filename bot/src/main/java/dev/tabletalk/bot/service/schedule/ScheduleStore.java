package dev.tabletalk.bot.service.schedule;

import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.schedule.ReportSchedule.ScheduleDefinition;
import dev.tabletalk.bot.service.schedule.ReportSchedule.ScheduleRunState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.StatementContext;

/// Stores all schedules and enqueues the due ones.
public final class ScheduleStore {
    /// The db-scheduler task that runs a schedule. Its instances are schedule ids.
    public static final String TASK_NAME = "report";

    private final Jdbi jdbi;

    public ScheduleStore(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    public sealed interface AddScheduleResult {}

    public record SavedSchedule(ReportSchedule schedule) implements AddScheduleResult {}

    /// The owner already has a schedule with the same query, recurrence rule and conversation.
    public record DuplicateSchedule(ReportSchedule schedule) implements AddScheduleResult {}

    public record ScheduleLimitExceeded() implements AddScheduleResult {}

    AddScheduleResult addSchedule(ScheduleDefinition definition, Instant firstRun, int maxPerUser) {
        WorkspaceId workspace = definition.address().workspace();
        String ownerId = definition.ownerId();
        return jdbi.inTransaction(handle -> {
            handle.execute(
                    "SELECT pg_advisory_xact_lock(hashtextextended(?, 0))",
                    TASK_NAME + workspace.toStorageKey() + ownerId);
            List<ReportSchedule> ownedSchedules = findSchedulesByOwner(handle, workspace, ownerId);
            Optional<ReportSchedule> duplicate = ownedSchedules.stream()
                    .filter(schedule -> schedule.definition().isDuplicateDefinition(definition))
                    .findFirst();
            if (duplicate.isPresent()) {
                return new DuplicateSchedule(duplicate.get());
            }
            if (ownedSchedules.size() >= maxPerUser) {
                return new ScheduleLimitExceeded();
            }
            var schedule = new ReportSchedule(
                    UUID.randomUUID(),
                    ownedSchedules.isEmpty() ? 1 : ownedSchedules.getLast().number() + 1,
                    definition,
                    ScheduleRunState.createInitialState(firstRun));
            handle.execute(
                    "INSERT INTO schedules (id, workspace, owner, number, body, due_at) VALUES (?, ?, ?, ?, CAST(? AS json), ?)",
                    schedule.id(),
                    workspace.toStorageKey(),
                    ownerId,
                    schedule.number(),
                    StoredScheduleDefinition.serializeDefinition(definition),
                    firstRun);
            return new SavedSchedule(schedule);
        });
    }

    /// Returns the schedules of `ownerId`, ordered by number.
    List<ReportSchedule> findSchedulesByOwner(WorkspaceId workspace, String ownerId) {
        return jdbi.withHandle(handle -> findSchedulesByOwner(handle, workspace, ownerId));
    }

    List<ReportSchedule> findSchedulesByWorkspace(WorkspaceId workspace) {
        return jdbi.withHandle(
                handle -> handle.select("SELECT * FROM schedules WHERE workspace = ?", workspace.toStorageKey())
                        .map(ScheduleStore::mapSchedule)
                        .list());
    }

    Optional<ReportSchedule> findSchedule(UUID id) {
        return jdbi.withHandle(handle -> handle.select("SELECT * FROM schedules WHERE id = ?", id)
                .map(ScheduleStore::mapSchedule)
                .findOne());
    }

    /// Saves `runState` at the end of a run, unless the owner paused or deleted `schedule` during the run.
    void updateRunState(ReportSchedule schedule, ScheduleRunState runState) {
        jdbi.useHandle(handle -> handle.createUpdate("""
                UPDATE schedules SET due_at = :dueAt, failures = :failures, failed_run = :failedRun, last_result = :lastResult
                WHERE id = :id AND due_at = :wasDueAt
                """)
                .bindByType("dueAt", runState.dueAt().orElse(null), Instant.class)
                .bind("failures", runState.failureCount())
                .bindByType("failedRun", runState.lastFailedRun().orElse(null), Instant.class)
                .bind("lastResult", runState.lastResultDigest())
                .bind("id", schedule.id())
                .bindByType("wasDueAt", schedule.runState().dueAt().orElse(null), Instant.class)
                .execute());
    }

    void pauseSchedule(ReportSchedule schedule) {
        jdbi.useHandle(handle -> handle.execute("UPDATE schedules SET due_at = NULL WHERE id = ?", schedule.id()));
    }

    void resumeSchedule(ReportSchedule schedule, Instant nextRun) {
        jdbi.useHandle(handle -> handle.execute(
                "UPDATE schedules SET due_at = ?, failures = 0 WHERE id = ? AND due_at IS NULL",
                nextRun,
                schedule.id()));
    }

    void deleteSchedule(ReportSchedule schedule) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM schedules WHERE id = ?", schedule.id()));
    }

    /// Creates a task for each of the longest-overdue schedules, and returns the number of tasks created. A
    /// schedule that already has a task counts towards `maxPerWorkspace` and `maxTotal`, so they limit concurrent
    /// runs.
    int enqueueDueSchedules(Instant now, int maxPerWorkspace, int maxTotal) {
        return jdbi.withHandle(handle -> handle.createUpdate("""
                INSERT INTO scheduled_tasks (task_name, task_instance, execution_time, picked, consecutive_failures, version)
                SELECT :task, id, :systemNow, false, 0, 1
                FROM (SELECT id, due_at, row_number() OVER (PARTITION BY workspace ORDER BY due_at, id) AS turn
                      FROM schedules WHERE due_at <= :now) AS due
                WHERE turn <= :mostPerWorkspace
                ORDER BY due_at, turn, id LIMIT :most
                ON CONFLICT DO NOTHING
                """)
                .bind("task", TASK_NAME)
                .bind("systemNow", Instant.now())
                .bind("now", now)
                .bind("mostPerWorkspace", maxPerWorkspace)
                .bind("most", maxTotal)
                .execute());
    }

    private static List<ReportSchedule> findSchedulesByOwner(Handle handle, WorkspaceId workspace, String ownerId) {
        return handle.select(
                        "SELECT * FROM schedules WHERE workspace = ? AND owner = ? ORDER BY number",
                        workspace.toStorageKey(),
                        ownerId)
                .map(ScheduleStore::mapSchedule)
                .list();
    }

    private static ReportSchedule mapSchedule(ResultSet row, StatementContext context) throws SQLException {
        return new ReportSchedule(
                row.getObject("id", UUID.class),
                row.getInt("number"),
                StoredScheduleDefinition.deserializeDefinition(row.getString("body")),
                new ScheduleRunState(
                        readInstant(row, "due_at"),
                        row.getInt("failures"),
                        readInstant(row, "failed_run"),
                        row.getString("last_result")));
    }

    private static Optional<Instant> readInstant(ResultSet row, String column) throws SQLException {
        return Optional.ofNullable(row.getObject(column, OffsetDateTime.class)).map(OffsetDateTime::toInstant);
    }
}
