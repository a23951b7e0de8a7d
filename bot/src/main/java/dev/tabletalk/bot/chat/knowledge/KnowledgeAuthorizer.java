package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.EmptyClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.reply.ProblemMessageFormatter;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.access.AdminDirectory;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.knowledge.KnowledgeChangeRejectedException;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/// Checks the sender's current permissions before any knowledge screen is rendered or any knowledge action runs.
public final class KnowledgeAuthorizer implements ChatFeatureHandler {
    static final String ADMINS_ONLY = "Only an admin of this workspace can do that.";

    private final KnowledgeScreens screens;
    private final KnowledgeCommandHandler commandHandler;
    private final DatabaseAuthorizer databaseAuthorizer;
    private final AdminDirectory adminDirectory;
    private final AuditLog audit;
    private final Consumer<ClickEvent> inbox;
    private final ChatPlatformRegistry chatPlatformRegistry;

    /// Creates the authorizer. `inbox` queues a click for deferred processing.
    public KnowledgeAuthorizer(
            KnowledgeScreens screens,
            KnowledgeCommandHandler commandHandler,
            DatabaseAuthorizer databaseAuthorizer,
            AdminDirectory adminDirectory,
            AuditLog audit,
            Consumer<ClickEvent> inbox,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.screens = screens;
        this.commandHandler = commandHandler;
        this.databaseAuthorizer = databaseAuthorizer;
        this.adminDirectory = adminDirectory;
        this.audit = audit;
        this.inbox = inbox;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    @Override
    public boolean tryHandleCommand(IncomingMessage message) {
        return commandHandler.tryHandleCommand(message);
    }

    @Override
    public Optional<ClickResponse> handleClick(ClickEvent clickEvent) {
        return KnowledgeScreenAction.of(clickEvent.action())
                .map(action -> authorizeAndRunAction(
                        clickEvent, action, (grant, subject) -> dispatchAction(action, clickEvent, grant, subject)));
    }

    @Override
    public boolean handleDeferredClick(ClickEvent clickEvent) {
        Optional<KnowledgeScreenAction> deferredAction = KnowledgeScreenAction.of(clickEvent.action());
        deferredAction.ifPresent(action -> {
            ClickResponse response = authorizeAndRunAction(clickEvent, action, (grant, subject) -> {
                postReport(clickEvent, runDeferredAction(action, grant, subject));
                return new EmptyClickResponse();
            });
            if (response instanceof NoticeResponse(String refusal)) {
                postReport(clickEvent, Reply.ofText(refusal));
            }
        });
        return deferredAction.isPresent();
    }

    private ClickResponse authorizeAndRunAction(
            ClickEvent clickEvent,
            KnowledgeScreenAction action,
            BiFunction<DatabaseGrant, String, ClickResponse> handler) {
        Principal principal = chatPlatformRegistry.resolvePrincipal(clickEvent.sender());
        if (action.requiresAdmin()) {
            if (!adminDirectory.isAdmin(principal)) {
                audit.recordAccessDenied(principal, clickEvent.action().name());
                return new NoticeResponse(ADMINS_ONLY);
            }
            adminDirectory.recordAdminContact(principal);
        }
        String[] subjectAndDatabase = clickEvent.action().argument().split(":", 2);
        Optional<DatabaseGrant> grant = subjectAndDatabase.length == 2
                ? databaseAuthorizer.findGrant(principal, subjectAndDatabase[1])
                : Optional.empty();
        try {
            return grant.map(databaseGrant -> handler.apply(databaseGrant, subjectAndDatabase[0]))
                    .orElse(new NoticeResponse(DatabaseAuthorizer.ACCESS_DENIED_MESSAGE));
        } catch (KnowledgeChangeRejectedException e) {
            return new NoticeResponse(String.valueOf(e.getMessage()));
        } catch (OutageException e) {
            return new NoticeResponse(ProblemMessageFormatter.formatProblem(e.toProblem()));
        }
    }

    private ClickResponse dispatchAction(
            KnowledgeScreenAction action, ClickEvent clickEvent, DatabaseGrant grant, String subject) {
        return switch (action) {
            case DEFINITIONS -> new ShowViewResponse(screens.definitionScreens.renderDefinitionList(grant, subject));
            case VERIFIED ->
                new ShowViewResponse(screens.verifiedQuestionScreen.renderQuestionList(
                        grant, adminDirectory.isAdmin(grant.getPrincipal()), subject));
            case REVIEW -> new ShowViewResponse(screens.reviewQueueScreen.renderReviewQueue(grant, subject));
            case APPROVE -> screens.approvalWorkflow.approveCandidate(grant, subject);
            case CORRECT -> screens.approvalWorkflow.openCorrectionForm(grant, subject);
            case REVISE -> screens.approvalWorkflow.reviseProposal(grant, subject);
            case PREVIEW -> screens.approvalWorkflow.previewSubmittedForm(grant, subject, clickEvent);
            case SAVE -> screens.approvalWorkflow.saveProposal(grant, subject);
            case DISMISS -> screens.reviewQueueScreen.dismissFeedback(grant, subject);
            case UNVERIFY -> screens.verifiedQuestionScreen.handleUnverifyClick(grant, subject);
            case OFFER_CORRECTION -> screens.correctionPublisher.reopenCorrectionOffer(grant, subject);
            case POST_CORRECTION, POST_TO_SAME_QUESTION ->
                deferClick(clickEvent, "I am posting the correction, and will report in our direct chat.");
            case DROP_CORRECTION -> screens.correctionPublisher.discardCorrection(grant, subject);
            case EXPORT -> deferClick(clickEvent, "I will send the file to our direct chat.");
            case OPEN_IMPORT -> new ShowFormClickResponse(KnowledgeImportExportHandler.buildImportForm(grant));
            case IMPORT -> screens.fileTransfer.importPastedText(grant, clickEvent);
            case SEMANTIC_MODEL -> new ShowViewResponse(screens.entryListScreen.renderOverview(grant));
            case LIST_ENTRIES ->
                new ShowViewResponse(
                        screens.entryListScreen.renderEntryList(grant, parseKind(subject), removeKind(subject)));
            case ADD_ENTRY -> screens.entryEditor.openNewEntryForm(grant, parseKind(subject));
            case EDIT_ENTRY -> screens.entryEditor.openEditForm(grant, subject);
            case PREVIEW_ENTRY ->
                screens.entryEditor.previewEntry(grant, parseKind(subject), removeKind(subject), clickEvent);
            case REVISE_ENTRY -> screens.entryEditor.reopenDraftForm(grant, subject);
            case SAVE_ENTRY -> screens.entryEditor.saveDraft(grant, subject);
            case CONFIRM_DELETE_ENTRY -> screens.entryEditor.confirmDeletion(grant, subject);
            case PROPOSE ->
                deferClick(clickEvent, "I am looking at the tables, and will send a proposal to our direct chat.");
            case REVIEW_PROPOSAL -> screens.proposalWorkflow.openPage(grant, subject);
            case APPROVE_PROPOSAL -> screens.proposalWorkflow.approvePage(grant, subject, clickEvent);
            case DELETE_ENTRY -> screens.entryEditor.deleteEntry(grant, subject);
        };
    }

    /// Parses the kind of a `subject` of the form `KIND` or `KIND/argument`.
    private static SemanticEntryKind parseKind(String subject) {
        return SemanticEntryKind.valueOf(subject.split("/", -1)[0]);
    }

    private static String removeKind(String subject) {
        return subject.substring(subject.indexOf('/') + 1);
    }

    private Reply runDeferredAction(KnowledgeScreenAction action, DatabaseGrant admin, String subject) {
        return switch (action) {
            case PROPOSE -> screens.proposalWorkflow.createProposal(admin);
            case EXPORT ->
                Reply.ofText(screens.fileTransfer.exportKnowledge(admin).getFallbackText());
            default ->
                Reply.ofText(screens.correctionPublisher
                        .postCorrection(admin, subject, action == KnowledgeScreenAction.POST_TO_SAME_QUESTION)
                        .getFallbackText());
        };
    }

    private void postReport(ClickEvent clickEvent, Reply report) {
        ChatPlatform platform =
                chatPlatformRegistry.getPlatform(clickEvent.sender().getWorkspaceId());
        platform.postMessage(platform.resolveDirectChat(clickEvent.sender()), report);
    }

    private ClickResponse deferClick(ClickEvent clickEvent, String acknowledgement) {
        inbox.accept(clickEvent);
        return new NoticeResponse(acknowledgement);
    }
}
