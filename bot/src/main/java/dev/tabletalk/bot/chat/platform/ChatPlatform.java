package dev.tabletalk.bot.chat.platform;

import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAttachment;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.identity.ChannelAudience;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.MemberProfile;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/// The operations that the bot performs on Slack or Teams. Implementations cache lookups, retry calls that the
/// platform marks as retryable, and throw [MessageDeliveryException] if nothing could be sent.
public interface ChatPlatform {
    /// Returns whether the credentials of `workspace` come from the operator's settings file rather than from an
    /// OAuth installation.
    boolean isOperatorWorkspace(WorkspaceId workspace);

    /// Returns the profile of `sender` from a cache, so it may be a few minutes old.
    MemberProfile getMemberProfile(MessageSender sender);

    /// Fetches the profile of `sender` without the cache, for decisions about admin permissions.
    MemberProfile fetchMemberProfile(MessageSender sender);

    ChannelAudience getAudience(ConversationAddress address);

    /// Returns the address of the direct chat between `sender` and the bot.
    ConversationAddress resolveDirectChat(MessageSender sender);

    /// Posts `firstMessage` to start a thread for a slash command. Returns the thread's address, or `address` if
    /// the conversation does not support threads.
    ConversationAddress startThread(ConversationAddress address, Reply firstMessage);

    /// Returns the timestamp of the root message of `thread`, on a platform whose direct chats have threads.
    default Optional<Instant> findThreadRootTimestamp(ConversationAddress thread) {
        return Optional.empty();
    }

    /// Shows a progress indicator at `address`, without waiting for the platform's response.
    ProgressIndicator showProgressIndicator(ConversationAddress address);

    void postMessage(ConversationAddress address, Reply reply);

    /// Sends `reply` to `sender` only: in the current conversation if the platform supports that, otherwise in the
    /// direct chat.
    void sendEphemeralMessage(MessageSender sender, Reply reply);

    boolean acceptsFiles(ConversationAddress address);

    void sendFile(ConversationAddress address, String name, Path content);

    /// Downloads `attachment`. Rejects a file larger than `maxBytes`.
    byte[] downloadAttachment(ConversationAddress address, MessageAttachment attachment, int maxBytes);

    /// A status or placeholder message that is shown until the reply is ready.
    interface ProgressIndicator {
        /// Replaces the indicator with `reply`.
        void replaceWithReply(Reply reply);

        /// Removes the indicator without posting a reply.
        void cancelIndicator();
    }
}
