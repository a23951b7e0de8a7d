package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.bot.chat.conversation.ChatOutcomePublisher;
import dev.tabletalk.bot.chat.conversation.OutcomePublishRequest;
import dev.tabletalk.bot.chat.knowledge.SqlTokenComparer;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.access.VisibilityPolicyChangedException;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseProvider;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.bot.service.schedule.ReportSchedule;
import dev.tabletalk.bot.service.schedule.ReportSchedule.ScheduleDefinition;
import dev.tabletalk.bot.service.schedule.ReportSchedule.ScheduleRunState;
import dev.tabletalk.bot.service.schedule.ScheduleService;
import dev.tabletalk.bot.service.schedule.ScheduledReportExecutor;
import dev.tabletalk.bot.service.schedule.ScheduledReportRun;
import dev.tabletalk.bot.service.telemetry.LogSafeValue;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.query.checks.CaveatCode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs a due schedule. The schedule remains due until its report or failure notice has been posted, so a crash or
/// outage loses neither.
public final class ScheduledReportRunner implements ScheduledReportExecutor {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduledReportRunner.class);
    private static final int FAILURES_BEFORE_PAUSE = 3;

    private final ScheduleService scheduleService;
    private final QueryService queryService;
    private final DatabaseAuthorizer databaseAuthorizer;
    private final KnowledgeBaseProvider knowledge;
    private final ChatOutcomePublisher publisher;
    private final AuditLog audit;
    private final ChatPlatformRegistry chatPlatformRegistry;

    public ScheduledReportRunner(
            ScheduleService scheduleService,
            QueryService queryService,
            DatabaseAuthorizer databaseAuthorizer,
            KnowledgeBaseProvider knowledge,
            ChatOutcomePublisher publisher,
            AuditLog audit,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.scheduleService = scheduleService;
        this.queryService = queryService;
        this.databaseAuthorizer = databaseAuthorizer;
        this.knowledge = knowledge;
        this.publisher = publisher;
        this.audit = audit;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    @Override
    public ScheduleRunState executeReportRun(ScheduledReportRun run) {
        try {
            return tryRunReport(run);
        } catch (MessageDeliveryException outage) {
            LOG.warn(
                    "Schedule {} will be retried: its chat platform is unavailable",
                    new LogSafeValue(run.schedule().id().toString()),
                    outage);
            return run.schedule().runState().withDueAt(run.computeRetryTime());
        }
    }

    /// Runs the report and returns the new run state. Throws [MessageDeliveryException] only if the platform is
    /// temporarily unavailable.
    private ScheduleRunState tryRunReport(ScheduledReportRun run) {
        try {
            return runReport(run);
        } catch (MessageDeliveryException e) {
            if (e.isRetryable()) {
                throw e;
            }
            LOG.warn(
                    "Delivery of the report for schedule {} failed permanently",
                    new LogSafeValue(run.schedule().id().toString()),
                    e);
            return handleFailure(run, ScheduledReportFailure.UNDELIVERABLE);
        } catch (VisibilityPolicyChangedException _) {
            return run.schedule().runState(); // The schedule remains due, so it is retried immediately.
        } catch (RuntimeException e) {
            LOG.warn("Schedule {} failed", new LogSafeValue(run.schedule().id().toString()), e);
            return handleFailure(run, ScheduledReportFailure.UNEXPECTED);
        }
    }

    private ScheduleRunState runReport(ScheduledReportRun run) {
        // The run is unattended, so being on the database's access list is not sufficient: the owner's account may
        // have been deactivated.
        MessageSender owner = getOwner(run);
        if (chatPlatformRegistry
                        .getPlatform(owner.getWorkspaceId())
                        .fetchMemberProfile(owner)
                        .role()
                == MemberRole.UNKNOWN) {
            return handleFailure(run, ScheduledReportFailure.UNKNOWN_OWNER);
        }
        Optional<DatabaseGrant> grant = databaseAuthorizer.findGrant(
                chatPlatformRegistry.resolvePrincipal(owner),
                run.schedule().definition().database());
        if (grant.isEmpty()) {
            return handleAccessDenied(run);
        }
        ReplayableQuery query = run.schedule().definition().query();
        OutcomePart outcome = run.hasPreviousFailure()
                ? queryService.retryQuery(grant.get(), query, run.scheduledTime(), run.formatTitle())
                : queryService.replayQuery(grant.get(), query, run.scheduledTime(), run.formatTitle());
        return switch (outcome) {
            case Outcome.Answered answer
            when hasSubstitutedValue(answer) -> handleFailure(run, ScheduledReportFailure.VALUE_NOT_FOUND);
            case Outcome.Answered answer -> deliverReport(run, answer, grant.get());
            case RefusedOutcome refusedOutcome ->
                handleFailure(run, ScheduledReportFailure.of(refusedOutcome.problem()));
            case FailedOutcome failedOutcome -> handleFailure(run, ScheduledReportFailure.of(failedOutcome.problem()));
            case NeedsClarification _ -> handleFailure(run, ScheduledReportFailure.VALUE_NOT_FOUND);
            case UnanswerableOutcome _ -> handleFailure(run, ScheduledReportFailure.VALUE_NOT_FOUND);
        };
    }

    private static MessageSender getOwner(ScheduledReportRun run) {
        ScheduleDefinition definition = run.schedule().definition();
        return new MessageSender(definition.ownerId(), definition.address());
    }

    private static OutcomePublishRequest buildPublishRequest(
            ScheduledReportRun run, DatabaseGrant grant, Outcome.Answered answer) {
        ScheduleDefinition definition = run.schedule().definition();
        String source = run.schedule().formatReportSourceId(run.scheduledTime().toInstant());
        return new OutcomePublishRequest(
                grant, source, definition.question(), run.scheduledTime(), definition.followUp(), answer);
    }

    /// Returns whether a literal was replaced by the nearest stored value. That corrects a typo in a new question,
    /// but in a saved query it would report, for example, a different customer under the original name.
    private static boolean hasSubstitutedValue(Outcome.Answered answer) {
        return answer.caveats().stream().anyMatch(caveat -> caveat.code() == CaveatCode.VALUE_MATCHED);
    }

    private ScheduleRunState deliverReport(ScheduledReportRun run, Outcome.Answered answer, DatabaseGrant grant) {
        // While the query ran, the schedule may have been paused, deleted, or taken over by another replica.
        if (!scheduleService.isScheduleUnchanged(run.schedule())) {
            return run.schedule().runState();
        }
        boolean superseded = isQuerySuperseded(run.schedule().definition(), answer.query(), grant);
        return publisher
                        .publishOutcome(
                                buildPublishRequest(run, grant, answer),
                                reply -> ScheduledReportRenderer.renderReport(
                                        run, reply, answer, grant.getPrincipal(), superseded))
                        .isPresent()
                ? ScheduleRunState.createDeliveredState(
                        ScheduledReportRun.computeResultDigest(answer), run.computeNextRunTime())
                : handleAccessDenied(run);
    }

    /// Returns whether an admin has verified different SQL for the same question, which happens when an answer is
    /// corrected.
    private boolean isQuerySuperseded(
            ScheduleDefinition definition, ReplayableQuery executedQuery, DatabaseGrant grant) {
        return !definition.followUp()
                && knowledge
                        .loadKnowledge(grant)
                        .findVerifiedQuestion(definition.question())
                        .filter(verified -> grant.validateSql(verified.sql())
                                        instanceof ValidationSuccess(ValidatedQuery verifiedQuery)
                                && !SqlTokenComparer.hasSameTokens(verifiedQuery.getSql(), executedQuery.sql())
                                && !SqlTokenComparer.hasSameTokens(
                                        verifiedQuery.getSql(),
                                        definition.query().draftedSql()))
                        .isPresent();
    }

    private ScheduleRunState handleAccessDenied(ScheduledReportRun run) {
        notifyOwner(
                run,
                "You no longer have access to its database, so I've paused it. An admin of this workspace can tell you more.",
                ScheduleOperation.RESUME);
        audit.recordAccessDenied(chatPlatformRegistry.resolvePrincipal(getOwner(run)), run.formatTitle());
        return run.schedule().runState().toPausedState();
    }

    private ScheduleRunState handleFailure(ScheduledReportRun run, ScheduledReportFailure failure) {
        ScheduleRunState runState = run.schedule().runState();
        Instant nextAttempt = failure.retryable() ? run.computeRetryTime() : run.computeNextRunTime();
        if (run.hasPreviousFailure() && failure.retryable()) {
            return runState.withDueAt(nextAttempt);
        }
        ScheduleRunState failedState = run.hasPreviousFailure()
                ? runState
                : runState.withFailedRun(run.scheduledTime().toInstant());
        if (failedState.failureCount() >= FAILURES_BEFORE_PAUSE) {
            notifyOwner(
                    run,
                    "%s That is %d failed runs in a row, so I've paused it."
                            .formatted(failure.explanation(), failedState.failureCount()),
                    ScheduleOperation.RESUME);
            return failedState.toPausedState();
        }
        notifyOwner(
                run,
                failure.explanation()
                        + (failure.retryable()
                                ? " I'll keep trying, and send it as soon as I can."
                                : " I'll try again on %s."
                                        .formatted(run.schedule()
                                                .definition()
                                                .recurrence()
                                                .formatRunTime(nextAttempt))),
                ScheduleOperation.PAUSE);
        return failedState.withDueAt(nextAttempt);
    }

    /// Posts the failure notice in the owner's direct chat, where it persists until the owner reads it.
    private void notifyOwner(ScheduledReportRun run, String reason, ScheduleOperation suggestedOperation) {
        ReportSchedule schedule = run.schedule();
        var reply = new Reply(List.of(
                ReplyPart.createWarning("I couldn't send your scheduled report “%s”. %s"
                        .formatted(schedule.definition().formatDisplayName(), reason)),
                ReplyPart.createButtonGroup(
                        suggestedOperation.createButton(schedule), ScheduleOperation.DELETE.createButton(schedule))));
        try {
            ChatPlatform platform =
                    chatPlatformRegistry.getPlatform(getOwner(run).getWorkspaceId());
            platform.postMessage(platform.resolveDirectChat(getOwner(run)), reply);
        } catch (MessageDeliveryException e) {
            if (e.isRetryable()) {
                throw e;
            }
            LOG.warn(
                    "Delivery of the failure notice to the owner of schedule {} failed permanently",
                    new LogSafeValue(schedule.id().toString()),
                    e);
        }
    }
}
