package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// Lists and unverifies the verified questions.
final class VerifiedQuestionScreen {
    private static final int PAGE_SIZE = 10;

    private final KnowledgeService knowledgeService;
    private final QueryApprovalCandidateResolver candidateResolver;

    VerifiedQuestionScreen(KnowledgeService knowledgeService, QueryApprovalCandidateResolver candidateResolver) {
        this.knowledgeService = knowledgeService;
        this.candidateResolver = candidateResolver;
    }

    View renderQuestionList(DatabaseGrant grant, boolean isAdmin, String offset) {
        List<VerifiedQuestion> questions =
                knowledgeService.loadSnapshot(grant).toActiveKnowledge().getVerifiedQuestions().stream()
                        .sorted(Comparator.comparing(VerifiedQuestion::getNormalizedKey))
                        .toList();
        PaginatedListPage page = PaginatedListPage.fromOffset(offset, PAGE_SIZE, questions.size());
        List<ReplyPart> parts = new ArrayList<>();
        parts.add(ReplyPart.createParagraph(grant.getDatabaseName() + " has "
                + (questions.isEmpty()
                        ? "no verified questions yet."
                        : TextFormatter.formatCount(questions.size(), "verified question") + ":")));
        for (VerifiedQuestion verified : page.selectPageItems(questions)) {
            boolean isFileQuestion = knowledgeService.isQuestionDefinedInFile(grant, verified.question());
            parts.add(ReplyPart.createParagraph(KnowledgeEntryFormatter.quoteText(verified.question())
                    + ", verified by " + verified.verifiedBy() + (isFileQuestion ? " (from the knowledge file)" : "")));
            if (isAdmin && !isFileQuestion) {
                String origin = QueryApprovalCandidateResolver.encodeVerifiedOrigin(verified);
                parts.add(ReplyPart.createButtonGroup(
                        KnowledgeScreenAction.CORRECT.createButton("Correct", grant, origin),
                        KnowledgeScreenAction.UNVERIFY.createButton("Unverify", grant, origin)));
            }
        }
        parts.addAll(page.renderFooter(questions.size(), KnowledgeScreenAction.VERIFIED, grant));
        return new View("Verified questions", parts);
    }

    ClickResponse handleUnverifyClick(DatabaseGrant admin, String origin) {
        return candidateResolver
                .findCandidate(admin, origin)
                .flatMap(QueryApprovalCandidate::replacedQuestion)
                .<ClickResponse>map(verified -> new ShowViewResponse(new View(
                        "Unverified",
                        unverifyQuestion(admin, verified.question()).parts())))
                .orElse(new NoticeResponse("That question is no longer verified."));
    }

    /// Removes `question` from the verified questions. The reply contains its SQL, so that an accidental removal
    /// can be undone.
    Reply unverifyQuestion(DatabaseGrant admin, String question) {
        return knowledgeService
                .applyKnowledgeEdit(
                        admin,
                        "Unverified " + KnowledgeEntryFormatter.quoteText(question),
                        before -> before.withoutQuestion(question))
                .before()
                .findVerifiedQuestionEntry(question)
                .map(entry -> new Reply(List.of(
                        ReplyPart.createParagraph(KnowledgeEntryFormatter.quoteText(
                                        entry.verified().question())
                                + " is no longer verified, so the model will answer it. Its SQL was:"),
                        ReplyPart.createCodeBlock(entry.verified().sql().strip()))))
                .orElse(Reply.ofText(admin.getDatabaseName()
                        + " has no such verified question. Say “verified questions” to see those it has."));
    }
}
