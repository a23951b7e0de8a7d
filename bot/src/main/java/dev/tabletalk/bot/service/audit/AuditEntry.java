package dev.tabletalk.bot.service.audit;

import dev.tabletalk.core.trace.ModelUsage;
import java.time.Instant;
import java.util.OptionalLong;

/// One entry of the audit log. String components that do not apply are empty.
///
/// @param text the question, or a description of the action
public record AuditEntry(
        Instant timestamp,
        AuditEventKind kind,
        String person,
        String personName,
        String channel,
        String database,
        String text,
        AuditEventResult result) {
    public enum AuditEventKind {
        QUESTION,
        /// Data access without a new question, such as an export or a scheduled report.
        USE,
        /// A change, such as an admin's. Only entries of this kind are kept beyond the retention period.
        CHANGE
    }

    /// The result of an audited event.
    ///
    /// @param status the HTTP API's status for the outcome, or `denied` or `rate_limited`
    /// @param problemCode the name of a `ProblemCode`
    public record AuditEventResult(
            String status, String problemCode, String sql, OptionalLong rowCount, ModelUsage usage) {
        public static AuditEventResult of(String status) {
            return new AuditEventResult(status, "", "", OptionalLong.empty(), ModelUsage.NONE);
        }
    }
}
