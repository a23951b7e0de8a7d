package dev.tabletalk.bot.adapter.slack.incoming;

import com.slack.api.app_backend.slash_commands.payload.SlashCommandPayload;
import dev.tabletalk.bot.adapter.slack.outgoing.SlackAddressMapper;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallation;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/// Converts a slash command to a [IncomingMessage].
final class SlackCommandListener {
    private final ChatEventHandler chatEventHandler;
    private final ChatPlatform platform;

    SlackCommandListener(ChatEventHandler chatEventHandler, ChatPlatform platform) {
        this.chatEventHandler = chatEventHandler;
        this.platform = platform;
    }

    void handleCommand(SlackInstallation installation, SlashCommandPayload command) {
        String userId = command.getUserId();
        ConversationAddress address =
                SlackAddressMapper.createAddress(installation.workspace(), command.getChannelId(), Optional.empty());
        // A direct chat between two users has the same id prefix as a chat with the bot, but is not private to the
        // sender.
        if (address.kind() == ConversationKind.DIRECT
                && !address.equals(platform.resolveDirectChat(new MessageSender(userId, address)))) {
            address = new ConversationAddress(
                    address.workspace(), ConversationKind.SHARED, address.channel(), address.thread(), address.route());
        }
        var sender = new MessageSender(userId, SlackAddressMapper.withResponseUrl(address, command.getResponseUrl()));
        String text = new SlackMessageMarkup(Objects.requireNonNullElse(command.getText(), ""))
                .toPlainText(installation.botUser());
        String deliveryId = SlackDeliveryIdGenerator.generateDeliveryId(
                command.getTriggerId(), userId, command.getChannelId(), text);
        chatEventHandler.receiveMessage(
                new IncomingMessage(sender, deliveryId, text, MessageAddressingMode.COMMAND, List.of()));
    }
}
