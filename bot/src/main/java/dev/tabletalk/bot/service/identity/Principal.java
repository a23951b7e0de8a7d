package dev.tabletalk.bot.service.identity;

import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.bot.service.identity.RequestOrigin.NonChatOrigin;
import dev.tabletalk.core.query.Asker;
import java.time.ZoneId;
import java.util.Optional;
import java.util.Set;

/// The person or client on whose behalf a request runs, as resolved by the interface that received it.
///
/// @param id unique within `workspace` for a chat user; empty for an anonymous client
/// @param role the membership role that the chat platform reports; `UNKNOWN` outside chat
public record Principal(
        WorkspaceId workspace,
        String id,
        String name,
        Optional<String> email,
        Set<String> groups,
        Optional<ZoneId> timeZone,
        MemberRole role,
        RequestOrigin origin) {
    /// The user of the terminal.
    public static final Principal TERMINAL_USER = new Principal(
            WorkspaceId.TERMINAL,
            "",
            "",
            Optional.empty(),
            Set.of(),
            Optional.empty(),
            MemberRole.UNKNOWN,
            NonChatOrigin.TERMINAL);

    public Principal {
        groups = Set.copyOf(groups);
    }

    /// Returns the principal of the bot's own background tasks in `workspace`.
    public static Principal createSystemPrincipal(WorkspaceId workspace) {
        return new Principal(
                workspace,
                "",
                "Tabletalk",
                Optional.empty(),
                Set.of(),
                Optional.empty(),
                MemberRole.UNKNOWN,
                NonChatOrigin.BACKGROUND_TASK);
    }

    public static Principal fromMemberProfile(String userId, ConversationAddress address, MemberProfile profile) {
        return new Principal(
                address.workspace(),
                userId,
                profile.name(),
                Optional.empty(),
                Set.of(),
                profile.timeZone(),
                profile.role(),
                address);
    }

    /// Returns the address of a chat user's request. Throws [IllegalStateException] for any other `origin`.
    public ConversationAddress requireAddress() {
        return switch (origin) {
            case ConversationAddress address -> address;
            case NonChatOrigin _ ->
                throw new IllegalStateException("origin must be a ConversationAddress, got " + origin);
        };
    }

    public Principal withOrigin(RequestOrigin newOrigin) {
        return new Principal(workspace, id, name, email, groups, timeZone, role, newOrigin);
    }

    public Asker toAsker() {
        return new Asker(id, name, email, groups);
    }
}
