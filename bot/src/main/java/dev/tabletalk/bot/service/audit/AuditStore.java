package dev.tabletalk.bot.service.audit;

import dev.tabletalk.bot.service.audit.AuditEntry.AuditEventKind;
import dev.tabletalk.bot.service.audit.AuditEntry.AuditEventResult;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.state.WorkspaceRowStore;
import dev.tabletalk.core.trace.ModelUsage;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/// Stores the audit log and aggregates usage figures from it.
public final class AuditStore {
    private static final int ROWS_PER_FETCH = 500;

    private final Jdbi jdbi;

    public AuditStore(StateDatabase state) {
        this.jdbi = state.getJdbi();
    }

    /// The number and model usage of the questions with the same database, status and problem code.
    public record QuestionUsageAggregate(
            String database, String status, String problemCode, long questionCount, ModelUsage usage) {}

    /// Appends `entry`. Does nothing if `workspace` has been erased, so an answer that completes after an
    /// uninstall stores no data.
    public void appendEntry(WorkspaceId workspace, AuditEntry entry) {
        jdbi.useHandle(handle -> appendEntry(handle, workspace, entry));
    }

    /// Appends `entry`, creating the row of `workspace` if needed. An API call can precede every chat event of
    /// its workspace.
    public void createWorkspaceAndAppendEntry(WorkspaceId workspace, AuditEntry entry) {
        jdbi.useHandle(handle -> {
            WorkspaceRowStore.ensureWorkspaceRowExists(handle, workspace);
            appendEntry(handle, workspace, entry);
        });
    }

    public static void appendEntry(Handle handle, WorkspaceId workspace, AuditEntry entry) {
        AuditEventResult result = entry.result();
        handle.createUpdate("""
                INSERT INTO audit_log (workspace, at, kind, person, person_name, channel, database, text, status, problem,
                                       sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens)
                SELECT id, :at, :kind, :person, :personName, :channel, :database, :text, :status, :problem,
                       :sql, :rows, :modelCalls, :inputTokens, :cachedTokens, :outputTokens
                FROM workspaces WHERE id = :workspace FOR KEY SHARE
                """)
                .bind("workspace", workspace.toStorageKey())
                .bind("at", entry.timestamp())
                .bind("kind", entry.kind())
                .bind("person", entry.person())
                .bind("personName", replaceNulCharacters(entry.personName()))
                .bind("channel", entry.channel())
                .bind("database", entry.database())
                .bind("text", replaceNulCharacters(entry.text()))
                .bind("status", result.status())
                .bind("problem", result.problemCode())
                .bind("sql", replaceNulCharacters(result.sql()))
                .bindByType("rows", result.rowCount(), OptionalLong.class)
                .bindMethods(result.usage())
                .execute();
    }

    /// Streams the entries from `since` onwards to `consumer`, oldest first.
    public void streamEntries(WorkspaceId workspace, Instant since, Consumer<AuditEntry> consumer) {
        // The driver fetches in batches only inside a transaction.
        jdbi.useTransaction(handle -> handle.select(
                        "SELECT * FROM audit_log WHERE workspace = ? AND at >= ? ORDER BY at, id",
                        workspace.toStorageKey(),
                        since)
                .setFetchSize(ROWS_PER_FETCH)
                .map((row, _) -> mapAuditEntry(row))
                .forEach(consumer));
    }

    public List<QuestionUsageAggregate> aggregateUsage(WorkspaceId workspace, Instant since) {
        return jdbi.withHandle(handle -> handle.select("""
                SELECT database, status, problem, count(*) AS questions, sum(model_calls) AS model_calls,
                       sum(input_tokens) AS input_tokens, sum(cached_tokens) AS cached_tokens, sum(output_tokens) AS output_tokens
                FROM audit_log WHERE workspace = ? AND at >= ? AND kind = 'QUESTION'
                GROUP BY database, status, problem
                """, workspace.toStorageKey(), since)
                .map((row, _) -> new QuestionUsageAggregate(
                        row.getString("database"),
                        row.getString("status"),
                        row.getString("problem"),
                        row.getLong("questions"),
                        mapUsage(row)))
                .list());
    }

    public void deleteExpiredEntries(Instant cutoff) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM audit_log WHERE kind <> 'CHANGE' AND at < ?", cutoff));
    }

    private static AuditEntry mapAuditEntry(ResultSet row) throws SQLException {
        long rawRowCount = row.getLong("row_count");
        OptionalLong rowCount = row.wasNull() ? OptionalLong.empty() : OptionalLong.of(rawRowCount);
        return new AuditEntry(
                row.getObject("at", OffsetDateTime.class).toInstant(),
                AuditEventKind.valueOf(row.getString("kind")),
                row.getString("person"),
                row.getString("person_name"),
                row.getString("channel"),
                row.getString("database"),
                row.getString("text"),
                new AuditEventResult(
                        row.getString("status"),
                        row.getString("problem"),
                        row.getString("sql"),
                        rowCount,
                        mapUsage(row)));
    }

    private static ModelUsage mapUsage(ResultSet row) throws SQLException {
        return new ModelUsage(
                row.getInt("model_calls"),
                row.getLong("input_tokens"),
                row.getLong("cached_tokens"),
                row.getLong("output_tokens"));
    }

    /// Replaces each NUL in `text` with U+FFFD. PostgreSQL's `text` type rejects NUL, so a user could otherwise
    /// avoid the audit log by typing one.
    private static String replaceNulCharacters(String text) {
        return text.replace('\0', '\uFFFD');
    }
}
