package dev.tabletalk.bot.service.audit;

import dev.tabletalk.bot.service.identity.WorkspaceId;

/// The destination of the entries that an [AuditLog] builds.
public interface AuditSink {
    /// The sink of the terminal, which has no state database.
    AuditSink DISCARD = (_, _) -> {};

    void appendAuditEntry(WorkspaceId workspace, AuditEntry entry);
}
