package dev.tabletalk.bot.adapter.slack.incoming;

import com.slack.api.app_backend.interactive_components.payload.BlockActionPayload;
import com.slack.api.app_backend.interactive_components.payload.BlockActionPayload.Container;
import com.slack.api.model.Message;
import com.slack.api.model.view.View;
import dev.tabletalk.bot.adapter.slack.outgoing.SlackAddressMapper;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.util.Objects;
import java.util.Optional;

/// The conversation in which a click originated. It is stored in the `private_metadata` of each opened view, because
/// Slack sends no channel for a click in a view.
///
/// @param argument the argument of a form's submit action, for which a view has no other field
record SlackInteractionOrigin(String channel, Optional<String> thread, boolean fromHomeTab, String argument) {
    static SlackInteractionOrigin of(ConversationAddress address, boolean fromHomeTab) {
        return new SlackInteractionOrigin(address.channel(), address.thread(), fromHomeTab, "");
    }

    static SlackInteractionOrigin of(View view) {
        String[] fields =
                Objects.requireNonNullElse(view.getPrivateMetadata(), "").split(" ", 4);
        if (fields.length < 4) {
            return new SlackInteractionOrigin("", Optional.empty(), "home".equals(view.getType()), "");
        }
        return new SlackInteractionOrigin(
                fields[0],
                Optional.of(fields[1]).filter(thread -> !thread.isEmpty()),
                Boolean.parseBoolean(fields[2]),
                fields[3]);
    }

    /// Returns the origin of a click on a message. For a top-level message in a channel, that is the thread under
    /// the message.
    static SlackInteractionOrigin fromMessageClick(BlockActionPayload click) {
        // Slack describes the message in both `container` and `message`, and documents each as optional.
        Optional<Container> container = Optional.ofNullable(click.getContainer());
        Optional<Message> message = Optional.ofNullable(click.getMessage());
        String channel = container
                .map(Container::getChannelId)
                .orElseGet(() -> click.getChannel().getId());
        boolean startsThread =
                !isEphemeral(click) && SlackAddressMapper.getConversationKind(channel) == ConversationKind.SHARED;
        Optional<String> thread = container
                .map(Container::getThreadTs)
                .or(() -> message.map(Message::getThreadTs))
                .or(() -> container
                        .map(Container::getMessageTs)
                        .or(() -> message.map(Message::getTs))
                        .filter(_ -> startsThread));
        return new SlackInteractionOrigin(channel, thread, false, "");
    }

    static boolean isEphemeral(BlockActionPayload click) {
        return click.getContainer() != null && click.getContainer().isEphemeral();
    }

    String toMetadata(String submitArgument) {
        return String.join(" ", channel, thread.orElse(""), Boolean.toString(fromHomeTab), submitArgument);
    }

    String toMetadata() {
        return toMetadata("");
    }

    ConversationAddress toConversationAddress(WorkspaceId workspace) {
        return SlackAddressMapper.createAddress(workspace, channel, thread);
    }
}
