package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.knowledge.FeedbackStore.FeedbackVote;
import dev.tabletalk.bot.chat.knowledge.FeedbackStore.TurnWithFeedback;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.DividerPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot.VerifiedQuestionEntry;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.bot.service.knowledge.QueryVerificationProposal;
import dev.tabletalk.bot.service.knowledge.QueryVerificationProposalStore;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The review queue of one database: unposted corrections, suspended questions, and answers with feedback.
final class ReviewQueueScreen {
    private static final int PAGE_SIZE = 5;
    private static final int MAX_TEXT_LENGTH = 800;
    private static final int MAX_LISTED_VOTES = 5;

    private final KnowledgeService knowledgeService;
    private final QueryApprovalCandidateResolver candidateResolver;
    private final FeedbackStore feedback;
    private final QueryVerificationProposalStore proposals;
    private final AuditLog audit;

    ReviewQueueScreen(
            KnowledgeService knowledgeService,
            QueryApprovalCandidateResolver candidateResolver,
            FeedbackStore feedback,
            QueryVerificationProposalStore proposals,
            AuditLog audit) {
        this.knowledgeService = knowledgeService;
        this.candidateResolver = candidateResolver;
        this.feedback = feedback;
        this.proposals = proposals;
        this.audit = audit;
    }

    int countPendingItems(DatabaseGrant admin) {
        return renderNonFeedbackItems(admin).size() + feedback.countTurnsWithFeedback(KnowledgeService.getScope(admin));
    }

    View renderReviewQueue(DatabaseGrant admin, String offset) {
        List<List<ReplyPart>> nonFeedbackItems = renderNonFeedbackItems(admin);
        int totalCount = nonFeedbackItems.size() + feedback.countTurnsWithFeedback(KnowledgeService.getScope(admin));
        PaginatedListPage page = PaginatedListPage.fromOffset(offset, PAGE_SIZE, totalCount);
        List<List<ReplyPart>> items = new ArrayList<>(page.selectPageItems(nonFeedbackItems));
        feedback.findFeedbackPage(
                        KnowledgeService.getScope(admin),
                        Math.max(0, page.offset() - nonFeedbackItems.size()),
                        PAGE_SIZE - items.size())
                .forEach(turnWithFeedback -> items.add(renderFeedbackItem(admin, turnWithFeedback)));
        List<ReplyPart> parts = new ArrayList<>();
        parts.add(ReplyPart.createParagraph(
                (totalCount == 0 ? "Nothing" : TextFormatter.formatCount(totalCount, "answer")) + " to review on "
                        + admin.getDatabaseName() + "."));
        for (List<ReplyPart> item : items) {
            parts.add(new DividerPart());
            parts.addAll(item);
        }
        parts.addAll(page.renderFooter(totalCount, KnowledgeScreenAction.REVIEW, admin));
        return new View("Review", parts);
    }

    ClickResponse dismissFeedback(DatabaseGrant admin, String origin) {
        candidateResolver.findCandidate(admin, origin).stream()
                .flatMap(candidate -> candidate.answers().stream())
                .forEach(answer -> {
                    if (feedback.deleteFeedback(answer.id())) {
                        audit.recordAdminChange(
                                admin.getPrincipal(),
                                admin.getDatabaseName(),
                                "Dismissed the feedback on " + KnowledgeEntryFormatter.quoteText(answer.question()));
                    }
                });
        return new ShowViewResponse(renderReviewQueue(admin, ""));
    }

    /// Returns the items for unposted corrections and suspended questions.
    private List<List<ReplyPart>> renderNonFeedbackItems(DatabaseGrant admin) {
        return Stream.concat(
                        proposals.listSavedProposals(KnowledgeService.getScope(admin)).stream()
                                .map(correction -> renderCorrectionItem(admin, correction)),
                        knowledgeService.loadSnapshot(admin).entries().stream()
                                .filter(entry -> !entry.isActive())
                                .map(entry -> renderSuspendedItem(admin, entry)))
                .toList();
    }

    private static List<ReplyPart> renderCorrectionItem(DatabaseGrant admin, QueryVerificationProposal correction) {
        return List.of(
                ReplyPart.createParagraph(
                        KnowledgeEntryFormatter.quoteText(correction.verified().question())
                                + " was corrected, and those who got the wrong answer have not all been told."),
                ReplyPart.createButtonGroup(
                        KnowledgeScreenAction.OFFER_CORRECTION.createButton("See who got it", admin, correction.id())));
    }

    private List<ReplyPart> renderSuspendedItem(DatabaseGrant admin, VerifiedQuestionEntry suspendedEntry) {
        VerifiedQuestion verified = suspendedEntry.verified();
        String origin = QueryApprovalCandidateResolver.encodeVerifiedOrigin(verified);
        return List.of(
                ReplyPart.createParagraph(KnowledgeEntryFormatter.quoteText(verified.question()) + " is suspended. "
                        + suspendedEntry.suspensionReason().orElseThrow()
                        + (suspendedEntry.retryable() ? " I will use it again once its SQL works." : "")),
                renderSql(verified.sql()),
                knowledgeService.isQuestionDefinedInFile(admin, verified.question())
                        ? ReplyPart.createNote("It comes from the knowledge file"
                                + (suspendedEntry.retryable()
                                        ? "."
                                        : ", and I will use it again once that file has changed."))
                        : ReplyPart.createButtonGroup(
                                KnowledgeScreenAction.APPROVE.createButton("Approve", admin, origin),
                                KnowledgeScreenAction.CORRECT.createButton("Correct", admin, origin),
                                KnowledgeScreenAction.UNVERIFY.createButton("Unverify", admin, origin)));
    }

    private List<ReplyPart> renderFeedbackItem(DatabaseGrant admin, TurnWithFeedback turnWithFeedback) {
        ChatTurn answer = turnWithFeedback.turn();
        var wrongAnswerTurnFinder = new WrongAnswerTurnFinder(feedback.findAdjacentTurns(answer));
        String origin = QueryApprovalCandidateResolver.encodeAnswerOrigin(answer);
        List<ReplyPart> parts = new ArrayList<>();
        List<ActionButton> buttons = new ArrayList<>();
        parts.add(ReplyPart.createParagraph(KnowledgeEntryFormatter.quoteText(answer.question()) + "\n"
                + KnowledgeEntryFormatter.formatBulletList(
                        turnWithFeedback.votes().stream()
                                .map(ReviewQueueScreen::describeVote)
                                .toList(),
                        MAX_LISTED_VOTES)));
        wrongAnswerTurnFinder.getPrecedingQuestions(answer).reversed().stream()
                .findFirst()
                .ifPresent(precedingQuestion -> parts.add(ReplyPart.createNote(
                        "A follow-up to " + KnowledgeEntryFormatter.quoteText(precedingQuestion) + ".")));
        parts.add(renderSql(answer.getQuery().orElseThrow().sql()));
        Optional<ChatTurn> correctedAnswer = wrongAnswerTurnFinder.findCorrectedAnswer(answer);
        if (correctedAnswer.isPresent()) {
            parts.add(ReplyPart.createNote("The follow-up "
                    + KnowledgeEntryFormatter.quoteText(correctedAnswer.get().question()) + " was answered with:"));
            parts.add(renderSql(correctedAnswer.get().getQuery().orElseThrow().sql()));
            buttons.add(KnowledgeScreenAction.APPROVE.createButton(
                    "Approve the follow-up", admin, QueryApprovalCandidateResolver.encodeCorrectedOrigin(answer)));
        }
        buttons.add(KnowledgeScreenAction.APPROVE.createButton(
                correctedAnswer.isPresent() ? "Approve the first" : "Approve", admin, origin));
        buttons.add(KnowledgeScreenAction.CORRECT.createButton(
                "Correct",
                admin,
                correctedAnswer.isPresent() ? QueryApprovalCandidateResolver.encodeCorrectedOrigin(answer) : origin));
        buttons.add(KnowledgeScreenAction.DISMISS.createButton("Dismiss", admin, origin));
        parts.add(new ButtonGroupPart(buttons));
        return parts;
    }

    private static String describeVote(FeedbackVote vote) {
        return vote.personName()
                + (vote.wrong() ? " says it is wrong" : " says it is right")
                + (vote.comment().isEmpty() ? "." : ": " + TextTruncator.truncateText(vote.comment(), MAX_TEXT_LENGTH));
    }

    private static ReplyPart renderSql(String sql) {
        return ReplyPart.createCodeBlock(TextTruncator.truncateText(sql.strip(), MAX_TEXT_LENGTH));
    }
}
