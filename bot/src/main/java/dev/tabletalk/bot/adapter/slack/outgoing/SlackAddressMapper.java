package dev.tabletalk.bot.adapter.slack.outgoing;

import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.net.URI;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Maps Slack conversations to and from [ConversationAddress]. Only this class interprets the `route` of an address.
public final class SlackAddressMapper {
    private static final String NO_REPLIES_ROUTE = "no-replies";

    private static final Pattern TIMESTAMP_PATTERN = Pattern.compile("(\\d{1,12})\\.(\\d{6})");

    private SlackAddressMapper() {}

    public static ConversationAddress createAddress(WorkspaceId workspace, String channel, Optional<String> thread) {
        return new ConversationAddress(workspace, getConversationKind(channel), channel, thread, "");
    }

    /// Returns the address of the thread under the top-level message `messageTs`, which may have no replies yet.
    public static ConversationAddress createThreadAddress(WorkspaceId workspace, String channel, String messageTs) {
        return new ConversationAddress(
                workspace, getConversationKind(channel), channel, Optional.of(messageTs), NO_REPLIES_ROUTE);
    }

    /// Returns `address` with `responseUrl` attached, through which the bot can reply even if it is not a channel
    /// member.
    public static ConversationAddress withResponseUrl(ConversationAddress address, @Nullable String responseUrl) {
        return responseUrl == null
                ? address
                : new ConversationAddress(
                        address.workspace(), address.kind(), address.channel(), address.thread(), responseUrl);
    }

    /// Parses a message id, which is its creation time in epoch seconds and microseconds. Returns empty for any
    /// other format.
    static Optional<Instant> parseMessageTimestamp(String messageTs) {
        return Optional.of(TIMESTAMP_PATTERN.matcher(messageTs))
                .filter(Matcher::matches)
                .map(matcher -> Instant.ofEpochSecond(
                        Long.parseLong(matcher.group(1)), 1000 * Long.parseLong(matcher.group(2))));
    }

    static Optional<URI> findResponseUrl(ConversationAddress address) {
        return address.route().startsWith("http") ? Optional.of(URI.create(address.route())) : Optional.empty();
    }

    /// Returns the destination of an ephemeral message. Omits a thread without replies, where Slack never shows
    /// one.
    static ConversationAddress toEphemeralAddress(ConversationAddress address) {
        return address.route().equals(NO_REPLIES_ROUTE)
                ? createAddress(address.workspace(), address.channel(), Optional.empty())
                : address;
    }

    /// Returns the conversation kind from the prefix of `channel`. A user id denotes that user's direct chat with
    /// the bot.
    public static ConversationKind getConversationKind(String channel) {
        return channel.startsWith("D") || channel.startsWith("U") || channel.startsWith("W")
                ? ConversationKind.DIRECT
                : ConversationKind.SHARED;
    }
}
