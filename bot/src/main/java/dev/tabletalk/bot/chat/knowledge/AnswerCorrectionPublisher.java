package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.conversation.ChatOutcomePublisher;
import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.conversation.OutcomePublishRequest;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.bot.service.knowledge.QueryVerificationProposal;
import dev.tabletalk.bot.service.knowledge.QueryVerificationProposalStore;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.text.TextFormatter;
import java.time.Clock;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Posts a corrected answer to the conversations that received the wrong one.
final class AnswerCorrectionPublisher {
    private static final Duration LOOKBACK_PERIOD = Duration.ofDays(30);
    private static final int MAX_LISTED_ANSWERS = 15;
    private static final String CORRECTION_NOT_FOUND = "That correction has been posted or dropped already.";
    private static final DateTimeFormatter DATE_FORMAT = DateTimeFormatter.ofPattern("d MMMM uuuu", Locale.ENGLISH);

    private final QueryService queryService;
    private final KnowledgeService knowledgeService;
    private final QueryVerificationProposalStore proposals;
    private final AnswerCorrectionStore store;
    private final DatabaseAuthorizer databaseAuthorizer;
    private final ChatOutcomePublisher publisher;
    private final AuditLog audit;
    private final ChatPlatformRegistry chatPlatformRegistry;
    private final Clock clock;

    AnswerCorrectionPublisher(
            QueryService queryService,
            KnowledgeService knowledgeService,
            QueryVerificationProposalStore proposals,
            AnswerCorrectionStore store,
            DatabaseAuthorizer databaseAuthorizer,
            ChatOutcomePublisher publisher,
            AuditLog audit,
            ChatPlatformRegistry chatPlatformRegistry,
            Clock clock) {
        this.queryService = queryService;
        this.knowledgeService = knowledgeService;
        this.proposals = proposals;
        this.store = store;
        this.databaseAuthorizer = databaseAuthorizer;
        this.publisher = publisher;
        this.audit = audit;
        this.chatPlatformRegistry = chatPlatformRegistry;
        this.clock = clock;
    }

    private enum CorrectionDeliveryStatus {
        POSTED,
        /// Posted by another click or another replica.
        ALREADY_POSTED,
        NO_ACCESS,
        FAILED
    }

    /// Returns the list of affected answers and the buttons that post `correction`. If no answer is affected,
    /// deletes `correction` and returns an empty list.
    List<ReplyPart> offerCorrection(DatabaseGrant admin, QueryVerificationProposal correction) {
        List<ChatTurn> affectedAnswers = findAffectedAnswers(admin, correction);
        if (affectedAnswers.isEmpty()) {
            proposals.deleteProposal(correction);
            return List.of();
        }
        List<ReplyPart> parts = new ArrayList<>();
        parts.add(ReplyPart.createParagraph("In the last " + LOOKBACK_PERIOD.toDays() + " days the wrong SQL gave "
                + TextFormatter.formatCount(affectedAnswers.size(), "answer") + ":\n"
                + KnowledgeEntryFormatter.formatBulletList(
                        affectedAnswers.reversed().stream()
                                .map(this::describeAnswer)
                                .toList(),
                        MAX_LISTED_ANSWERS)));
        List<ActionButton> buttons = new ArrayList<>(List.of(
                KnowledgeScreenAction.POST_CORRECTION.createButton("Post the correction", admin, correction.id())));
        long sameQuestionCount = affectedAnswers.stream()
                .filter(answer -> hasSameQuestion(answer, correction))
                .count();
        if (sameQuestionCount < affectedAnswers.size()) {
            parts.add(ReplyPart.createWarning(
                    "Not all were asked in these words. Check that the corrected SQL answers what each one asked."));
        }
        if (sameQuestionCount > 0 && sameQuestionCount < affectedAnswers.size()) {
            buttons.add(KnowledgeScreenAction.POST_TO_SAME_QUESTION.createButton(
                    "Post for the same question only", admin, correction.id()));
        }
        buttons.add(KnowledgeScreenAction.DROP_CORRECTION.createButton("Don't post", admin, correction.id()));
        parts.add(new ButtonGroupPart(buttons));
        return List.copyOf(parts);
    }

    ClickResponse reopenCorrectionOffer(DatabaseGrant admin, String correctionId) {
        List<ReplyPart> parts = proposals
                .findSavedProposal(KnowledgeService.getScope(admin), correctionId)
                .map(correction -> offerCorrection(admin, correction))
                .orElse(List.of());
        return parts.isEmpty()
                ? new NoticeResponse(CORRECTION_NOT_FOUND)
                : new ShowViewResponse(new View("Correction", parts));
    }

    ClickResponse discardCorrection(DatabaseGrant admin, String correctionId) {
        return new NoticeResponse(proposals
                .findSavedProposal(KnowledgeService.getScope(admin), correctionId)
                .map(correction -> {
                    proposals.deleteProposal(correction);
                    audit.recordAdminChange(
                            admin.getPrincipal(),
                            admin.getDatabaseName(),
                            "Chose not to post the correction of "
                                    + KnowledgeEntryFormatter.quoteText(
                                            correction.verified().question()));
                    return "The correction will not be posted. The question stays verified.";
                })
                .orElse(CORRECTION_NOT_FOUND));
    }

    /// Posts the correction `correctionId` and returns the report for the admin. Slow, and safe to retry: a
    /// conversation that has received the correction does not receive it again.
    Reply postCorrection(DatabaseGrant admin, String correctionId, boolean sameQuestionOnly) {
        Optional<QueryVerificationProposal> savedProposal =
                proposals.findSavedProposal(KnowledgeService.getScope(admin), correctionId);
        if (savedProposal.isEmpty()) {
            return Reply.ofText(CORRECTION_NOT_FOUND);
        }
        QueryVerificationProposal correction = savedProposal.get();
        VerifiedQuestion verified = correction.verified();
        if (knowledgeService
                .loadSnapshot(admin)
                .toActiveKnowledge()
                .findVerifiedQuestion(verified.question())
                .filter(current -> SqlTokenComparer.hasSameTokens(current.sql(), verified.sql()))
                .isEmpty()) {
            proposals.deleteProposal(correction);
            return Reply.ofText("Nothing was posted: " + KnowledgeEntryFormatter.quoteText(verified.question())
                    + " has been changed, suspended or unverified since that correction.");
        }
        List<CorrectionDeliveryStatus> statuses = findAffectedAnswers(admin, correction).stream()
                .filter(answer -> !sameQuestionOnly || hasSameQuestion(answer, correction))
                .map(answer -> claimAndDeliverCorrection(answer, verified))
                .toList();
        int noAccessCount = Collections.frequency(statuses, CorrectionDeliveryStatus.NO_ACCESS);
        int failedCount = Collections.frequency(statuses, CorrectionDeliveryStatus.FAILED);
        String report = "Corrected "
                + TextFormatter.formatCount(Collections.frequency(statuses, CorrectionDeliveryStatus.POSTED), "answer")
                + " to " + KnowledgeEntryFormatter.quoteText(verified.question()) + "."
                + (noAccessCount == 0 ? "" : " Left out " + noAccessCount + " whose asker no longer has access.")
                + (failedCount == 0
                        ? ""
                        : " Could not run or post " + failedCount
                                + "; the correction stays in the review list for another try.");
        audit.recordAdminChange(admin.getPrincipal(), admin.getDatabaseName(), report);
        if (failedCount == 0) {
            proposals.deleteProposal(correction);
        }
        return Reply.ofText(report);
    }

    /// Returns the answers that still need `correction`: one per conversation, or one per conversation and day if
    /// the result depends on the current date.
    private List<ChatTurn> findAffectedAnswers(DatabaseGrant admin, QueryVerificationProposal correction) {
        Set<String> wrongSqlDigests = correction.wrongSql().stream()
                .map(SqlTokenComparer::computeDigest)
                .collect(Collectors.toSet());
        if (wrongSqlDigests.isEmpty()) {
            return List.of();
        }
        Set<UUID> correctedTurnIds = store.findCorrectedTurnIds(
                SqlTokenComparer.computeDigest(correction.verified().sql()));
        // In a channel that has its own meaning of a term, the same SQL may have been right.
        KnowledgeBase knowledge = knowledgeService.loadSnapshot(admin).toActiveKnowledge();
        Set<String> excludedChannelIds = knowledge.getScopedChannelIds().stream()
                .filter(channelId -> knowledge
                        .findScopedTerm(correction.verified(), channelId)
                        .isPresent())
                .collect(Collectors.toSet());
        Map<String, List<ChatTurn>> answersByConversation = store
                .findAnswers(
                        KnowledgeService.getScope(admin),
                        clock.instant().minus(LOOKBACK_PERIOD),
                        sql -> wrongSqlDigests.contains(SqlTokenComparer.computeDigest(sql)))
                .stream()
                .filter(answer ->
                        !excludedChannelIds.contains(answer.getTermScope().channel()))
                .collect(Collectors.groupingBy(
                        answer -> answer.replyAddress().getConversationKey()
                                + (correction.usesClock()
                                        ? " " + answer.askedAt().toLocalDate()
                                        : ""),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return answersByConversation.values().stream()
                .filter(answers -> answers.stream().map(ChatTurn::id).noneMatch(correctedTurnIds::contains))
                .map(answers -> answers.stream()
                        .filter(answer -> hasSameQuestion(answer, correction))
                        .findFirst()
                        .orElse(answers.getFirst()))
                .toList();
    }

    private CorrectionDeliveryStatus claimAndDeliverCorrection(ChatTurn answer, VerifiedQuestion verified) {
        String digest = SqlTokenComparer.computeDigest(verified.sql());
        if (!store.claimDelivery(answer.id(), digest)) {
            return CorrectionDeliveryStatus.ALREADY_POSTED;
        }
        CorrectionDeliveryStatus status = CorrectionDeliveryStatus.FAILED;
        try {
            status = deliverCorrection(answer, verified);
            return status;
        } catch (OutageException | MessageDeliveryException _) {
            return CorrectionDeliveryStatus.FAILED;
        } finally {
            if (status != CorrectionDeliveryStatus.POSTED) {
                store.releaseClaim(answer.id(), digest);
            }
        }
    }

    /// Runs the verified query as of the `askedAt` of `wrongAnswer` and posts the result, so that "last month" is
    /// the same month as in the wrong answer.
    private CorrectionDeliveryStatus deliverCorrection(ChatTurn wrongAnswer, VerifiedQuestion verified) {
        // A private answer is corrected privately, even if the channel has been granted access since.
        var requester = new MessageSender(wrongAnswer.requester().userId(), wrongAnswer.replyAddress());
        Optional<DatabaseGrant> grant = databaseAuthorizer.findGrant(
                chatPlatformRegistry.resolvePrincipal(requester),
                wrongAnswer.getDatabaseId().orElseThrow());
        if (grant.isEmpty()) {
            return CorrectionDeliveryStatus.NO_ACCESS;
        }
        if (!(queryService.replayQuery(
                        grant.get(),
                        QueryApprovalCandidateResolver.toReplayableQuery(verified),
                        wrongAnswer.askedAt(),
                        "Ran the correction of " + KnowledgeEntryFormatter.quoteText(wrongAnswer.question()))
                instanceof Outcome.Answered correctAnswer)) {
            return CorrectionDeliveryStatus.FAILED;
        }
        var attributedAnswer = new Outcome.Answered(
                correctAnswer.query(),
                correctAnswer.result(),
                correctAnswer.presentation(),
                correctAnswer.caveats(),
                correctAnswer.plan(),
                correctAnswer.definitions(),
                Optional.of(verified.verifiedBy()),
                correctAnswer.trace());
        var publishRequest = new OutcomePublishRequest(
                grant.get(),
                "correction " + wrongAnswer.id(),
                wrongAnswer.question(),
                wrongAnswer.askedAt(),
                wrongAnswer.followUp(),
                attributedAnswer);
        ReplyPart correctionNotice = ReplyPart.createWarning("Correction: my answer of "
                + DATE_FORMAT.format(wrongAnswer.askedAt()) + " to "
                + KnowledgeEntryFormatter.quoteText(wrongAnswer.question()) + " was wrong. Here is the corrected answer"
                + (VerifiedQuestion.normalizeQuestion(wrongAnswer.question()).equals(verified.getNormalizedKey())
                        ? ""
                        : " to " + KnowledgeEntryFormatter.quoteText(verified.question()))
                + ", as of that day.");
        if (publisher
                .publishOutcome(
                        publishRequest,
                        reply -> new Reply(Stream.concat(Stream.of(correctionNotice), reply.parts().stream())
                                .toList()))
                .isEmpty()) {
            return CorrectionDeliveryStatus.NO_ACCESS;
        }
        audit.recordQueryRun(
                grant.get().getPrincipal(),
                grant.get().getDatabaseName(),
                "Was sent a correction of " + KnowledgeEntryFormatter.quoteText(wrongAnswer.question()),
                correctAnswer.query().sql(),
                correctAnswer.result().rows().size());
        return CorrectionDeliveryStatus.POSTED;
    }

    private String describeAnswer(ChatTurn answer) {
        return chatPlatformRegistry
                        .getPlatform(answer.requester().getWorkspaceId())
                        .getMemberProfile(answer.requester())
                        .name()
                + ", "
                + DATE_FORMAT.format(answer.askedAt())
                + (answer.isPrivate() ? ", in a direct chat: " : ", in a channel: ")
                + KnowledgeEntryFormatter.quoteText(answer.question());
    }

    private static boolean hasSameQuestion(ChatTurn answer, QueryVerificationProposal correction) {
        return VerifiedQuestion.normalizeQuestion(answer.question())
                .equals(correction.verified().getNormalizedKey());
    }
}
