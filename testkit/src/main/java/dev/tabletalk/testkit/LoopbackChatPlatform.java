package dev.tabletalk.testkit;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// A fake chat platform, driven as the users of one workspace would use it. Conversation tests are written against
/// this interface, so the same test runs on Slack and on Teams. The `await` methods fail after a long timeout.
public interface LoopbackChatPlatform extends AutoCloseable {
    /// Returns the TOML section that configures a bot to use this fake platform. Add admin users before calling
    /// it.
    String getSettingsToml();

    /// Sets the port on which the started bot listens.
    void connectToBot(int botPort);

    /// Adds a user and returns the user id.
    String addUser(String name, ChatUserRole role, ZoneId zone);

    /// Adds a channel whose members are `userIds` and the bot, and returns its id.
    String addChannel(String name, String... userIds);

    /// Mentions the bot in a new top-level message in `channel`, and returns its thread.
    ChatThreadAddress mentionBot(String userId, String channel, String text);

    /// Sends a message that mentions the bot to the existing thread or chat `address`.
    void sendFollowUp(String userId, ChatThreadAddress address, String text);

    /// Sends `text` in the user's direct chat with the bot.
    ChatThreadAddress sendDirectMessage(String userId, String text);

    /// Sends `text` with a file attachment in the user's direct chat with the bot.
    ChatThreadAddress sendAttachment(String userId, String text, String fileName, byte[] content);

    /// Delivers the last message again.
    void redeliverLastMessage();

    /// Waits for the bot's next final message at `address` that no earlier call has returned.
    RenderedChatContent awaitReply(ChatThreadAddress address);

    /// Waits for the bot's next final message that only `userId` can see: a direct message or an ephemeral
    /// message.
    RenderedChatContent awaitPrivateReply(String userId);

    /// Returns all of the bot's messages that the members of `channel` can see, including thread replies and
    /// files.
    List<RenderedChatContent> getChannelMessages(String channel);

    /// Clicks the button `label` on `target`, and returns the view or notice that opens for `userId`, if any.
    Optional<RenderedChatContent> clickButton(String userId, RenderedChatContent target, String label);

    /// Submits `form` with `values`, keyed by field label. Returns the next view, or the form with its validation
    /// errors.
    Optional<RenderedChatContent> submitForm(String userId, RenderedChatContent form, Map<String, List<String>> values);

    /// Returns Slack's Home tab, or Teams' reply to `help` in the direct chat.
    RenderedChatContent openHomeView(String userId);

    @Override
    void close();

    enum ChatUserRole {
        ADMIN,
        MEMBER,
        GUEST,
        OUTSIDER
    }

    /// A thread, or an unthreaded chat when `thread` is empty.
    record ChatThreadAddress(String channel, String thread) {}

    /// A message, view or file as displayed to a user.
    interface RenderedChatContent {
        /// Returns all text outside the table, one line per element.
        String getText();

        /// Returns the table's rows, starting with the header row, or an empty list if there is no table.
        List<List<String>> getTable();

        List<String> getButtonLabels();

        /// Waits for the chart, which may be added after the message is posted, and returns its bytes.
        byte[] awaitChart();

        Optional<byte[]> getFileContent();

        /// Returns the payload that the bot sent, for asserting that a value appears nowhere in it.
        String getRawPayload();
    }
}
