package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// The actions of the knowledge buttons and forms. Each action's argument has the form `subject:databaseId`. The
/// constant names determine the action ids in posted messages.
public enum KnowledgeScreenAction {
    DEFINITIONS,
    VERIFIED,
    REVIEW,
    APPROVE,
    CORRECT,
    REVISE,
    PREVIEW,
    SAVE,
    DISMISS,
    UNVERIFY,
    OFFER_CORRECTION,
    POST_CORRECTION,
    POST_TO_SAME_QUESTION,
    DROP_CORRECTION,
    EXPORT,
    OPEN_IMPORT,
    IMPORT,
    SEMANTIC_MODEL,
    LIST_ENTRIES,
    ADD_ENTRY,
    EDIT_ENTRY,
    PREVIEW_ENTRY,
    REVISE_ENTRY,
    SAVE_ENTRY,
    CONFIRM_DELETE_ENTRY,
    DELETE_ENTRY,
    PROPOSE,
    REVIEW_PROPOSAL,
    APPROVE_PROPOSAL;

    private final String actionId = "knowledge." + name().toLowerCase(Locale.ROOT);

    static Optional<KnowledgeScreenAction> of(ButtonAction action) {
        return Stream.of(values())
                .filter(candidate -> candidate.actionId.equals(action.name()))
                .findFirst();
    }

    boolean requiresAdmin() {
        return this != DEFINITIONS && this != VERIFIED;
    }

    /// Returns a button for this action. `subject` must not contain a colon.
    ActionButton createButton(String label, DatabaseGrant grant, Object subject) {
        return new ActionButton(label, new ButtonAction(actionId, subject + ":" + grant.getDatabaseId()));
    }

    public ActionButton createButton(String label, DatabaseGrant grant) {
        return createButton(label, grant, "");
    }
}
