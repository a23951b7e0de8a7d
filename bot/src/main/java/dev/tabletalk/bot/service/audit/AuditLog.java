package dev.tabletalk.bot.service.audit;

import dev.tabletalk.bot.service.audit.AuditEntry.AuditEventKind;
import dev.tabletalk.bot.service.audit.AuditEntry.AuditEventResult;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.text.TextTruncator;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.core.trace.QuestionTrace;
import java.time.Clock;
import java.util.OptionalLong;

/// Records who asked what and where, which SQL ran, and what admins changed. It never stores result rows.
public final class AuditLog {
    /// Bounds the entry for an API request, whose body can be far longer than a chat message.
    private static final int MAX_TEXT_LENGTH = 50_000;

    private final AuditSink sink;
    private final Clock clock;

    public AuditLog(AuditSink sink, Clock clock) {
        this.sink = sink;
        this.clock = clock;
    }

    public void recordQuestion(Principal principal, String databaseName, String question, Outcome outcome) {
        appendAuditEntry(
                AuditEventKind.QUESTION,
                principal,
                databaseName,
                question,
                toAuditResult(outcome.getFirstPart(), outcome.trace().usage()));
        // Usage counts QUESTION entries, so the other parts of the same question are USE entries.
        outcome.parts().stream().skip(1).forEach(part -> recordQueryRun(principal, databaseName, question, part));
    }

    public void recordAccessDenied(Principal principal, String question) {
        appendAuditEntry(AuditEventKind.QUESTION, principal, "", question, AuditEventResult.of("denied"));
    }

    public void recordRateLimited(Principal principal, String databaseName, String question) {
        appendAuditEntry(
                AuditEventKind.QUESTION, principal, databaseName, question, AuditEventResult.of("rate_limited"));
    }

    /// Records SQL that ran without a new question. `description` is a text such as "Exported a result".
    public void recordQueryRun(
            Principal principal, String databaseName, String description, String sql, long rowCount) {
        appendAuditEntry(
                AuditEventKind.USE,
                principal,
                databaseName,
                description,
                new AuditEventResult("done", "", sql, OptionalLong.of(rowCount), ModelUsage.NONE));
    }

    /// Records SQL that ran without a new question and may have failed.
    public void recordQueryRun(Principal principal, String databaseName, String description, OutcomePart outcome) {
        appendAuditEntry(
                AuditEventKind.USE, principal, databaseName, description, toAuditResult(outcome, ModelUsage.NONE));
    }

    /// Records that `principal` read table names or the schema profile.
    public void recordSchemaRead(Principal principal, String databaseName, String description) {
        appendAuditEntry(AuditEventKind.USE, principal, databaseName, description, AuditEventResult.of("done"));
    }

    /// Records an admin's action. `databaseName` may be empty.
    public void recordAdminChange(Principal admin, String databaseName, String description) {
        sink.appendAuditEntry(admin.workspace(), buildChangeEntry(admin, databaseName, description));
    }

    /// Builds the entry for an admin's change without storing it, for a caller that stores it in its own
    /// transaction.
    public AuditEntry buildChangeEntry(Principal admin, String databaseName, String description) {
        return buildAuditEntry(AuditEventKind.CHANGE, admin, databaseName, description, AuditEventResult.of("done"));
    }

    private void appendAuditEntry(
            AuditEventKind kind, Principal principal, String database, String text, AuditEventResult result) {
        sink.appendAuditEntry(
                principal.workspace(),
                buildAuditEntry(kind, principal, database, TextTruncator.truncateText(text, MAX_TEXT_LENGTH), result));
    }

    private AuditEntry buildAuditEntry(
            AuditEventKind kind, Principal principal, String database, String text, AuditEventResult result) {
        return new AuditEntry(
                clock.instant(),
                kind,
                principal.id().isEmpty() ? principal.email().orElse("") : principal.id(),
                principal.name(),
                principal.origin().channel(),
                database,
                text,
                result);
    }

    private static AuditEventResult toAuditResult(OutcomePart outcome, ModelUsage usage) {
        if (outcome instanceof Outcome.Answered answered) {
            OptionalLong rowCount = OptionalLong.of(answered.result().rows().size());
            return new AuditEventResult(
                    outcome.getStatusName(), "", answered.query().sql(), rowCount, usage);
        }
        QuestionTrace trace = outcome.trace();
        return new AuditEventResult(
                outcome.getStatusName(),
                outcome.findProblem().map(problem -> problem.code().name()).orElse(""),
                trace.attempts().isEmpty() ? "" : trace.attempts().getLast().sql(),
                OptionalLong.empty(),
                usage);
    }
}
