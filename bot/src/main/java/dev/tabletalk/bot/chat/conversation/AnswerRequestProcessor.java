package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.inbox.JobExecutionContext;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.query.QueryAdmissionResult;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.AdmittedQuery;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.DeniedQuery;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.RateLimitedQuery;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.bot.service.query.QuestionRequest;
import dev.tabletalk.bot.service.query.QuestionRequest.FollowUpHistoryMode;
import dev.tabletalk.bot.service.query.QuestionResponse;
import dev.tabletalk.bot.service.ratelimit.RateLimitViolation;
import dev.tabletalk.core.engine.OutcomePart;
import java.util.Optional;

/// Passes a request whose database is known to [QueryService], and publishes the reply.
public final class AnswerRequestProcessor {

    private final QueryService queryService;
    private final AuditLog auditLog;
    private final ChatOutcomePublisher publisher;
    private final ChatPlatformRegistry chatPlatformRegistry;

    public AnswerRequestProcessor(
            QueryService queryService,
            AuditLog auditLog,
            ChatOutcomePublisher publisher,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.queryService = queryService;

        this.auditLog = auditLog;
        this.publisher = publisher;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    /// Authorizes `principal` and counts the question against the rate limits, once per job. If the question is
    /// rejected, notifies the user and returns empty.
    Optional<DatabaseGrant> admitRequest(
            Principal principal, String databaseId, String question, JobExecutionContext jobContext) {
        QueryAdmissionResult<DatabaseGrant> admission = jobContext.wasJobAdmitted()
                ? queryService.authorizeRequest(principal, databaseId, question)
                : queryService.admitRequest(principal, databaseId, question);
        return switch (admission) {
            case DeniedQuery<DatabaseGrant> _ -> {
                sendEphemeralText(MessageSender.of(principal), DatabaseAuthorizer.ACCESS_DENIED_MESSAGE);
                yield Optional.empty();
            }
            case RateLimitedQuery<DatabaseGrant>(RateLimitViolation violation) -> {
                sendEphemeralText(MessageSender.of(principal), violation.message());
                yield Optional.empty();
            }
            case AdmittedQuery<DatabaseGrant>(DatabaseGrant grant) -> {
                jobContext.markJobAdmitted();
                yield Optional.of(grant);
            }
        };
    }

    void denyRequest(MessageSender sender, String question, String reason) {
        auditLog.recordAccessDenied(chatPlatformRegistry.resolvePrincipal(sender), question);
        sendEphemeralText(sender, reason);
    }

    /// Answers `request`, which must have been admitted. A request that is still `unposted` is answered privately.
    void answerRequest(AnswerRequest request, DatabaseGrant grant, JobExecutionContext jobContext) {
        MessageSender sender = request.sender();
        ChatPlatform platform = chatPlatformRegistry.getPlatform(sender.getWorkspaceId());
        try (var progress = new ProgressIndicatorScope(
                platform, request.unposted() ? platform.resolveDirectChat(sender) : sender.address())) {
            Optional<ConversationAddress> redirectedFrom =
                    request.history().findRedirectedOrigin(grant.getDatabaseId());
            DatabaseGrant originGrant = redirectedFrom.map(grant::withAddress).orElse(grant);
            QuestionResponse response = queryService.answerAdmittedQuestion(
                    originGrant, buildQuestionRequest(request, grant), jobContext::verifyOwnership);

            boolean keepPrivate = request.unposted() || request.history().hasPrivateTurn(grant.getDatabaseId());
            for (OutcomePart part : response.outcome().parts()) {
                var publishRequest = new OutcomePublishRequest(
                        grant,
                        request.sourceId(),
                        request.question(),
                        response.askedAt(),
                        response.followUp(),
                        part,
                        redirectedFrom);
                if (publisher
                        .publishOutcome(
                                publishRequest,
                                keepPrivate,
                                reply -> reply.withNotes(request.notes()),
                                progress::sendReply)
                        .isEmpty()) {
                    sendEphemeralText(sender, DatabaseAuthorizer.ACCESS_DENIED_MESSAGE);
                    return;
                }
            }
        }
    }

    private static QuestionRequest buildQuestionRequest(AnswerRequest request, DatabaseGrant grant) {
        // Under an answer in a thread, even the text of a verified question may be a follow-up. Elsewhere it starts a
        // new topic.
        boolean underAnswer = request.sender().address().thread().isPresent()
                && request.history().hasAnswer();
        return QuestionRequest.of(request.question())
                .withQuery(request.query())
                .withHistory(
                        request.history().toPromptTurns(grant.getDatabaseId()),
                        underAnswer
                                ? FollowUpHistoryMode.ALWAYS_FOLLOW_UP
                                : FollowUpHistoryMode.RESET_ON_VERIFIED_QUESTION);
    }

    private void sendEphemeralText(MessageSender sender, String text) {
        chatPlatformRegistry.getPlatform(sender.getWorkspaceId()).sendEphemeralMessage(sender, Reply.ofText(text));
    }
}
