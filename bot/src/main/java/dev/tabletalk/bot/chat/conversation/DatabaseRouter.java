package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.access.DatabaseSelection;
import dev.tabletalk.bot.service.access.DatabaseSelection.DeniedDatabaseSelection;
import dev.tabletalk.bot.service.access.DatabaseSelection.SelectedDatabase;
import java.time.Clock;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Selects the database that a message refers to.
public final class DatabaseRouter {
    /// Matches a database name prefix, as in "finance: revenue by month".
    private static final Pattern DATABASE_PREFIX_PATTERN =
            Pattern.compile("([^:\\n]{1,80}):\\s++(\\S.*)", Pattern.DOTALL);

    private final ChatPlatformRegistry chatPlatformRegistry;
    private final DatabaseAuthorizer databaseAuthorizer;
    private final HistoryLoader historyLoader;
    private final Clock clock;

    public DatabaseRouter(
            ChatPlatformRegistry chatPlatformRegistry,
            DatabaseAuthorizer databaseAuthorizer,
            HistoryLoader historyLoader,
            Clock clock) {
        this.chatPlatformRegistry = chatPlatformRegistry;
        this.databaseAuthorizer = databaseAuthorizer;
        this.historyLoader = historyLoader;
        this.clock = clock;
    }

    /// The grant for the database that a prefix names, and the text after the prefix.
    public record DatabasePrefixMatch(DatabaseGrant grant, String remainingText) {}

    /// Returns a match if `text` starts with the name of a database that `sender` may use.
    public Optional<DatabasePrefixMatch> matchDatabasePrefix(MessageSender sender, String text) {
        Matcher matcher = DATABASE_PREFIX_PATTERN.matcher(text);
        return matcher.matches()
                ? findGrantByDatabaseName(sender, matcher.group(1))
                        .map(grant -> new DatabasePrefixMatch(grant, matcher.group(2)))
                : Optional.empty();
    }

    /// Selects the database that `message` would use if it were a question without a database prefix.
    public DatabaseSelection selectDatabase(IncomingMessage message) {
        return selectDatabase(message.sender(), historyLoader.loadHistory(message, clock.instant()));
    }

    /// Selects the database of `history`, if it has one. A follow-up never switches database, because readers
    /// would assume that its figures come from the same data.
    DatabaseSelection selectDatabase(MessageSender sender, ConversationHistory history) {
        Optional<String> currentDatabaseId = history.findDatabaseId();
        if (currentDatabaseId.isEmpty()) {
            return databaseAuthorizer.selectDatabase(chatPlatformRegistry.resolvePrincipal(sender));
        }
        return databaseAuthorizer
                .findGrant(chatPlatformRegistry.resolvePrincipal(sender), currentDatabaseId.get())
                .<DatabaseSelection>map(SelectedDatabase::new)
                .orElseGet(() -> {
                    boolean hasOtherDatabases = !databaseAuthorizer
                            .listGrants(chatPlatformRegistry.resolvePrincipal(sender))
                            .isEmpty();
                    return new DeniedDatabaseSelection(DatabaseAuthorizer.ACCESS_DENIED_MESSAGE
                            + (hasOtherDatabases
                                    ? " To ask about another, start a new thread or say “start over”."
                                    : ""));
                });
    }

    Optional<DatabaseGrant> findGrantByDatabaseName(MessageSender sender, String name) {
        return databaseAuthorizer.listGrants(chatPlatformRegistry.resolvePrincipal(sender)).stream()
                .filter(grant -> grant.getDatabaseName().equalsIgnoreCase(name.strip()))
                .findFirst();
    }
}
