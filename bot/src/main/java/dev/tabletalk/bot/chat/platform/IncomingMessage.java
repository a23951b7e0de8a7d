package dev.tabletalk.bot.chat.platform;

import java.util.List;

/// A message that a user sent.
///
/// @param id unique within the channel, and the same in every delivery of the message
/// @param text plain text, without the bot's mention or the platform's markup
public record IncomingMessage(
        MessageSender sender,
        String id,
        String text,
        MessageAddressingMode addressing,
        List<MessageAttachment> attachments) {
    public enum MessageAddressingMode {
        /// A mention of the bot, or any message in a direct chat.
        TO_BOT,
        /// A slash command, which no other user has seen and which has no thread yet.
        COMMAND,
        /// A thread reply that mentions nobody. It may be a follow-up.
        TO_NOBODY,
        /// A thread reply that mentions other users but not the bot.
        TO_OTHERS
    }

    /// A file attached to the message. `handle` is the platform's reference for downloading it.
    public record MessageAttachment(String name, String handle) {}

    /// Returns whether the message does not address the bot, which receives it only as a member of the channel.
    public boolean isNotAddressedToBot() {
        return addressing == MessageAddressingMode.TO_NOBODY || addressing == MessageAddressingMode.TO_OTHERS;
    }

    public IncomingMessage withText(String newText) {
        return new IncomingMessage(sender, id, newText, addressing, attachments);
    }
}
