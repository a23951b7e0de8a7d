package dev.tabletalk.bot.adapter.slack.incoming;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.bot.adapter.slack.outgoing.SlackAddressMapper;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallation;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAttachment;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Converts Slack message events from users to [IncomingMessage]s.
final class SlackMessageListener {
    /// Other subtypes, such as edits, deletions and joins, are ignored. An edited mention also arrives as
    /// `app_mention`.
    private static final Set<String> USER_MESSAGE_SUBTYPES = Set.of("", "thread_broadcast", "file_share");

    private final ChatEventHandler chatEventHandler;

    SlackMessageListener(ChatEventHandler chatEventHandler) {
        this.chatEventHandler = chatEventHandler;
    }

    /// Passes a user's message to the chat layer. A mention arrives as both `app_mention` and `message`, with the
    /// same id.
    void handleMessageEvent(SlackInstallation installation, JsonNode event) {
        String userId = event.path("user").asText("");
        boolean isFromUser = !userId.isEmpty()
                && !userId.equals(installation.botUser())
                && !userId.equals("USLACKBOT")
                && !event.hasNonNull("bot_id");
        if (!isFromUser || !USER_MESSAGE_SUBTYPES.contains(event.path("subtype").asText(""))) {
            return;
        }
        String ts = event.path("ts").asText();
        Optional<String> thread = Optional.ofNullable(event.path("thread_ts").textValue());
        ConversationAddress address = SlackAddressMapper.createAddress(
                installation.workspace(), event.path("channel").asText(), thread);
        var markup = new SlackMessageMarkup(event.path("text").asText(""));
        boolean isAddressedToBot = address.kind() == ConversationKind.DIRECT
                || event.path("type").asText().equals("app_mention")
                || markup.mentionsUser(installation.botUser());
        if (thread.isEmpty() && address.kind() == ConversationKind.SHARED) {
            if (!isAddressedToBot) {
                return;
            }
            address = SlackAddressMapper.createThreadAddress(address.workspace(), address.channel(), ts);
        }
        MessageAddressingMode addressing = isAddressedToBot
                ? MessageAddressingMode.TO_BOT
                : markup.containsMention() ? MessageAddressingMode.TO_OTHERS : MessageAddressingMode.TO_NOBODY;
        List<MessageAttachment> files = event.path("files")
                .valueStream()
                .map(file -> new MessageAttachment(
                        file.path("name").asText(), file.path("id").asText()))
                .toList();
        chatEventHandler.receiveMessage(new IncomingMessage(
                new MessageSender(userId, address), ts, markup.toPlainText(installation.botUser()), addressing, files));
    }
}
