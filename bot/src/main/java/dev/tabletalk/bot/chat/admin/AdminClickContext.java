package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.service.access.AdminDirectory.AdminRole;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import java.util.List;

/// A click by a user whose admin role was just verified, with the current snapshot of the workspace.
record AdminClickContext(ClickEvent click, Principal admin, AdminRole role, WorkspaceSnapshot workspace) {
    private static final char FINGERPRINT_SEPARATOR = '@';

    /// Creates an action whose argument includes a fingerprint of `displayedState`, for optimistic locking.
    /// Without it, saving a stale form would silently restore a grant that another admin has revoked.
    static ButtonAction createFingerprintedAction(String name, String id, Object displayedState) {
        return new ButtonAction(name, id + FINGERPRINT_SEPARATOR + computeFingerprint(displayedState));
    }

    /// Returns whether the form of a [#createFingerprintedAction] action was rendered from `currentState`.
    boolean matchesFingerprint(Object currentState) {
        return click.action().argument().endsWith(FINGERPRINT_SEPARATOR + computeFingerprint(currentState));
    }

    /// Returns the action's argument without its fingerprint.
    String getActionArgument() {
        return click.action().argument().replaceFirst(FINGERPRINT_SEPARATOR + "\\p{XDigit}+$", "");
    }

    MessageSender getSender() {
        return click.sender();
    }

    String getFieldText(String field) {
        return click.getFieldText(field).strip();
    }

    List<String> getSelectedIds(String field) {
        return click.getFieldValues(field).stream()
                .map(String::strip)
                .filter(id -> !id.isEmpty())
                .distinct()
                .toList();
    }

    private static String computeFingerprint(Object displayedState) {
        return Integer.toHexString(displayedState.toString().hashCode());
    }
}
