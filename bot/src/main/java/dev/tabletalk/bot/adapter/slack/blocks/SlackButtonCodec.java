package dev.tabletalk.bot.adapter.slack.blocks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import org.jspecify.annotations.Nullable;

/// Encodes a [ButtonAction] in a Block Kit button and decodes it from the click payload.
public final class SlackButtonCodec {
    private SlackButtonCodec() {}

    /// Returns the button element. `index` keeps `action_id` unique when buttons in one block have the same action
    /// name.
    static ObjectNode encodeButton(ActionButton button, int index) {
        ObjectNode element = SlackBlockFactory.createNodeWithType("button")
                .put("action_id", button.action().name() + "#" + index);
        element.set("text", SlackBlockFactory.createPlainText(button.label(), SlackBlockFactory.MAX_LABEL_LENGTH));
        String argument = button.action().argument();
        return argument.isEmpty() ? element : element.put("value", argument);
    }

    public static ButtonAction decodeAction(String actionId, @Nullable String value) {
        return new ButtonAction(actionId.replaceFirst("#\\d+$", ""), value == null ? "" : value);
    }
}
