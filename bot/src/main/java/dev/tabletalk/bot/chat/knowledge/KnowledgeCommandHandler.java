package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.conversation.DatabaseRouter;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.DefineTermCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.ListEntriesCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.LookUpTermCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.RemoveDefinitionCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.TypedScreenActionCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.UnverifyQuestionCommand;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ProblemMessageFormatter;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.access.AdminDirectory;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.access.DatabaseSelection;
import dev.tabletalk.bot.service.access.DatabaseSelection.AmbiguousDatabaseSelection;
import dev.tabletalk.bot.service.access.DatabaseSelection.DeniedDatabaseSelection;
import dev.tabletalk.bot.service.access.DatabaseSelection.SelectedDatabase;
import dev.tabletalk.bot.service.access.ReplyDestination;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.knowledge.KnowledgeChangeRejectedException;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/// Resolves the database of a typed knowledge command, authorizes the sender, and posts the reply where access rules
/// permit.
public final class KnowledgeCommandHandler {
    private final KnowledgeScreens screens;
    private final DatabaseRouter databaseRouter;
    private final DatabaseAuthorizer databaseAuthorizer;
    private final AdminDirectory adminDirectory;
    private final AuditLog audit;
    private final ChatPlatformRegistry chatPlatformRegistry;

    public KnowledgeCommandHandler(
            KnowledgeScreens screens,
            DatabaseRouter databaseRouter,
            DatabaseAuthorizer databaseAuthorizer,
            AdminDirectory adminDirectory,
            AuditLog audit,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.screens = screens;
        this.databaseRouter = databaseRouter;
        this.databaseAuthorizer = databaseAuthorizer;
        this.adminDirectory = adminDirectory;
        this.audit = audit;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    /// Runs the command in `message`. Returns false if it contains none or is not addressed to the bot.
    boolean tryHandleCommand(IncomingMessage message) {
        if (message.isNotAddressedToBot()) {
            return false;
        }
        Optional<KnowledgeCommand> command = KnowledgeCommandParser.parseCommand(message.text());
        if (command.isPresent()) {
            return authorizeAndRunCommand(message, command.get(), selectDatabase(message, command.get()));
        }
        return databaseRouter
                .matchDatabasePrefix(message.sender(), message.text())
                .flatMap(databasePrefixMatch -> KnowledgeCommandParser.parseCommand(databasePrefixMatch.remainingText())
                        .map(prefixedCommand -> authorizeAndRunCommand(
                                message, prefixedCommand, new SelectedDatabase(databasePrefixMatch.grant()))))
                .orElse(false);
    }

    private boolean authorizeAndRunCommand(
            IncomingMessage message, KnowledgeCommand command, DatabaseSelection selection) {
        MessageSender sender = message.sender();
        if (command instanceof LookUpTermCommand(String term)) {
            Optional<DatabaseGrant> grant = selection instanceof SelectedDatabase(DatabaseGrant selectedGrant)
                    ? Optional.of(selectedGrant)
                    : Optional.empty();
            Optional<Reply> definitionReply =
                    grant.flatMap(selectedGrant -> screens.definitionScreens.lookUpTerm(selectedGrant, term));
            definitionReply.ifPresent(reply -> sendReply(message, grant.orElseThrow(), reply));
            return definitionReply.isPresent();
        }
        if (command.requiresAdmin()) {
            Principal principal = chatPlatformRegistry.resolvePrincipal(sender);
            if (!adminDirectory.isAdmin(principal)) {
                denyCommand(message, KnowledgeAuthorizer.ADMINS_ONLY);
                return true;
            }
            adminDirectory.recordAdminContact(principal);
        }
        try {
            switch (selection) {
                case DeniedDatabaseSelection(String reason) -> denyCommand(message, reason);
                case SelectedDatabase(DatabaseGrant grant) -> runCommand(message, command, grant);
                case AmbiguousDatabaseSelection(List<DatabaseGrant> grants)
                when isReviewCommand(command) -> grants.forEach(grant -> runCommand(message, command, grant));
                case AmbiguousDatabaseSelection(List<DatabaseGrant> grants) ->
                    sendEphemeralMessage(
                            sender,
                            "Which database is that about? Put its name first: "
                                    + grants.stream()
                                            .map(grant -> "“" + grant.getDatabaseName() + ": …”")
                                            .collect(Collectors.joining(" or "))
                                    + ".");
            }
        } catch (KnowledgeChangeRejectedException e) {
            sendEphemeralMessage(sender, String.valueOf(e.getMessage()));
        } catch (OutageException e) {
            sendEphemeralMessage(sender, ProblemMessageFormatter.formatProblem(e.toProblem()));
        }
        return true;
    }

    private void runCommand(IncomingMessage message, KnowledgeCommand command, DatabaseGrant grant) {
        switch (command) {
            case DefineTermCommand(String term, String definitionReply) ->
                sendReply(message, grant, screens.definitionScreens.defineTerm(grant, term, definitionReply));
            case RemoveDefinitionCommand(String term) ->
                sendReply(message, grant, screens.definitionScreens.removeDefinition(grant, term));
            case UnverifyQuestionCommand(String question) ->
                sendReply(message, grant, screens.verifiedQuestionScreen.unverifyQuestion(grant, question));
            case ListEntriesCommand(SemanticEntryKind kind)
            when adminDirectory.isAdmin(grant.getPrincipal()) ->
                sendPrivateReply(
                        message,
                        new Reply(screens.entryListScreen
                                .renderEntryList(grant, kind, "")
                                .parts()));
            case ListEntriesCommand _ -> sendReply(message, grant, screens.entryListScreen.renderTermNames(grant));
            case TypedScreenActionCommand(KnowledgeScreenAction action) -> runAction(message, action, grant);
            case LookUpTermCommand _ ->
                throw new IllegalArgumentException(
                        "command must not be a LookUpTermCommand: authorizeAndRunCommand handles it");
        }
    }

    private void runAction(IncomingMessage message, KnowledgeScreenAction action, DatabaseGrant grant) {
        switch (action) {
            case DEFINITIONS ->
                sendReply(
                        message,
                        grant,
                        new Reply(screens.definitionScreens
                                .renderDefinitionList(grant, "")
                                .parts()));
            case VERIFIED ->
                sendPrivateReply(
                        message,
                        new Reply(screens.verifiedQuestionScreen
                                .renderQuestionList(grant, adminDirectory.isAdmin(grant.getPrincipal()), "")
                                .parts()));
            case REVIEW ->
                sendPrivateReply(
                        message,
                        new Reply(screens.reviewQueueScreen
                                .renderReviewQueue(grant, "")
                                .parts()));
            case EXPORT -> sendPrivateReply(message, screens.fileTransfer.exportKnowledge(grant));
            case OPEN_IMPORT ->
                sendPrivateReply(
                        message,
                        message.attachments().isEmpty()
                                ? KnowledgeImportExportHandler.renderImportInstructions(grant)
                                : screens.fileTransfer.importAttachment(grant, message.attachments()));
            default ->
                throw new IllegalArgumentException(
                        action + " is not a KnowledgeScreenAction that can be typed as a command");
        }
    }

    /// Selects the database of the conversation, or else the one that a question would be routed to. For a review
    /// command, selects all accessible databases with pending items, if any.
    private DatabaseSelection selectDatabase(IncomingMessage message, KnowledgeCommand command) {
        if (isReviewCommand(command)) {
            List<DatabaseGrant> grantsWithPendingItems =
                    databaseAuthorizer.listGrants(chatPlatformRegistry.resolvePrincipal(message.sender())).stream()
                            .filter(grant -> screens.reviewQueueScreen.countPendingItems(grant) > 0)
                            .toList();
            if (!grantsWithPendingItems.isEmpty()) {
                return new AmbiguousDatabaseSelection(grantsWithPendingItems);
            }
        }
        return databaseRouter.selectDatabase(message);
    }

    private static boolean isReviewCommand(KnowledgeCommand command) {
        return command.equals(new TypedScreenActionCommand(KnowledgeScreenAction.REVIEW));
    }

    /// Sends `reply` to the conversation of `message` if the database's answers may appear there, otherwise to the
    /// direct chat.
    private void sendReply(IncomingMessage message, DatabaseGrant grant, Reply reply) {
        MessageSender sender = message.sender();
        if (databaseAuthorizer.getExpectedReplyDestination(grant) != ReplyDestination.ORIGINAL_CONVERSATION) {
            sendPrivateReply(message, reply);
        } else if (message.addressing() == MessageAddressingMode.COMMAND) {
            chatPlatformRegistry.getPlatform(sender.getWorkspaceId()).sendEphemeralMessage(sender, reply);
        } else {
            chatPlatformRegistry.getPlatform(sender.getWorkspaceId()).postMessage(sender.address(), reply);
        }
    }

    private void sendPrivateReply(IncomingMessage message, Reply reply) {
        MessageSender sender = message.sender();
        ChatPlatform platform = chatPlatformRegistry.getPlatform(sender.getWorkspaceId());
        if (sender.address().kind() == ConversationKind.DIRECT) {
            platform.postMessage(sender.address(), reply);
        } else {
            platform.postMessage(platform.resolveDirectChat(sender), reply);
            sendEphemeralMessage(sender, "I've replied in our direct chat.");
        }
    }

    private void denyCommand(IncomingMessage message, String reason) {
        audit.recordAccessDenied(chatPlatformRegistry.resolvePrincipal(message.sender()), message.text());
        sendEphemeralMessage(message.sender(), reason);
    }

    private void sendEphemeralMessage(MessageSender sender, String text) {
        chatPlatformRegistry.getPlatform(sender.getWorkspaceId()).sendEphemeralMessage(sender, Reply.ofText(text));
    }
}
