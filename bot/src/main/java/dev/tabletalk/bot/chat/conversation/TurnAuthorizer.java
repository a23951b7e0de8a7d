package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import java.util.Optional;

/// Loads the turn that a button refers to, if the user who clicked currently has access to it.
public final class TurnAuthorizer {
    static final String TURN_EXPIRED_MESSAGE = "I no longer have that answer. Ask the question again for a fresh one.";

    private final ChatPlatformRegistry chatPlatformRegistry;
    private final ChatTurnStore turnStore;
    private final DatabaseAuthorizer databaseAuthorizer;

    public TurnAuthorizer(
            ChatPlatformRegistry chatPlatformRegistry, ChatTurnStore turnStore, DatabaseAuthorizer databaseAuthorizer) {
        this.chatPlatformRegistry = chatPlatformRegistry;
        this.turnStore = turnStore;
        this.databaseAuthorizer = databaseAuthorizer;
    }

    public sealed interface TurnLookupResult {}

    /// `grant` is issued for the user who clicked, at the address where the turn was posted.
    public record AuthorizedTurn(ChatTurn turn, DatabaseGrant grant) implements TurnLookupResult {}

    /// `reason` must be shown only to the user who clicked.
    public record UnavailableTurn(String reason) implements TurnLookupResult {}

    public TurnLookupResult loadAuthorizedTurn(MessageSender sender, String turnId) {
        Optional<ChatTurn> found = turnStore.findTurn(sender.getWorkspaceId(), turnId);
        if (found.isEmpty()) {
            return new UnavailableTurn(TURN_EXPIRED_MESSAGE);
        }
        ChatTurn turn = found.get();
        return turn.getDatabaseId()
                .filter(_ -> turn.isVisibleToUser(sender.userId()))
                .flatMap(databaseId -> databaseAuthorizer.findGrant(
                        chatPlatformRegistry.resolvePrincipal(sender.userId(), turn.replyAddress()), databaseId))
                .<TurnLookupResult>map(grant -> new AuthorizedTurn(turn, grant))
                .orElse(new UnavailableTurn(DatabaseAuthorizer.ACCESS_DENIED_MESSAGE));
    }
}
