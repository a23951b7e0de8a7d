package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.conversation.ChatOutcomePublisher;
import dev.tabletalk.bot.chat.conversation.ChatTurnStore;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.knowledge.KnowledgeProposalStore;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.bot.service.knowledge.QueryVerificationProposalStore;
import dev.tabletalk.bot.service.knowledge.SemanticEntryDraftStore;
import dev.tabletalk.bot.service.query.QueryService;
import java.time.Clock;

/// The knowledge screens that typed commands, buttons and Home share.
public final class KnowledgeScreens {
    final KnowledgeService knowledgeService;
    final TermDefinitionScreens definitionScreens;
    final VerifiedQuestionScreen verifiedQuestionScreen;
    final ReviewQueueScreen reviewQueueScreen;
    final QueryApprovalWorkflow approvalWorkflow;
    final AnswerCorrectionPublisher correctionPublisher;
    final KnowledgeImportExportHandler fileTransfer;
    final SemanticEntryListScreen entryListScreen;
    final SemanticEntryEditor entryEditor;
    final KnowledgeProposalWorkflow proposalWorkflow;

    /// The stores that the screens use in addition to the knowledge store.
    public record KnowledgeScreenStoreBundle(
            ChatTurnStore turns,
            FeedbackStore feedback,
            QueryVerificationProposalStore proposals,
            AnswerCorrectionStore corrections,
            SemanticEntryDraftStore entryDrafts,
            KnowledgeProposalStore knowledgeProposals) {}

    public KnowledgeScreens(
            QueryService queryService,
            KnowledgeService knowledgeService,
            KnowledgeScreenStoreBundle stores,
            DatabaseAuthorizer databaseAuthorizer,
            ChatOutcomePublisher publisher,
            RecurringQueryPauser recurringQueryPauser,
            AuditLog audit,
            ChatPlatformRegistry chatPlatformRegistry,
            Clock clock) {
        var candidateResolver = new QueryApprovalCandidateResolver(knowledgeService, stores.turns(), stores.feedback());
        this.knowledgeService = knowledgeService;
        definitionScreens = new TermDefinitionScreens(knowledgeService);
        verifiedQuestionScreen = new VerifiedQuestionScreen(knowledgeService, candidateResolver);
        reviewQueueScreen = new ReviewQueueScreen(
                knowledgeService, candidateResolver, stores.feedback(), stores.proposals(), audit);
        correctionPublisher = new AnswerCorrectionPublisher(
                queryService,
                knowledgeService,
                stores.proposals(),
                stores.corrections(),
                databaseAuthorizer,
                publisher,
                audit,
                chatPlatformRegistry,
                clock);
        approvalWorkflow = new QueryApprovalWorkflow(
                queryService,
                knowledgeService,
                candidateResolver,
                stores.proposals(),
                correctionPublisher,
                recurringQueryPauser,
                clock);
        fileTransfer = new KnowledgeImportExportHandler(knowledgeService, audit, chatPlatformRegistry);
        proposalWorkflow =
                new KnowledgeProposalWorkflow(queryService, knowledgeService, stores.knowledgeProposals(), clock);
        entryListScreen = new SemanticEntryListScreen(knowledgeService);
        entryEditor = new SemanticEntryEditor(
                knowledgeService, stores.entryDrafts(), new SemanticEntryPreviewer(queryService, clock), clock);
    }
}
