package dev.tabletalk.bot.chat.platform;

import dev.tabletalk.bot.chat.reply.ButtonAction;
import java.util.List;
import java.util.Map;

/// A button click or form submission.
///
/// @param id the same in every delivery of this click
/// @param fields a form's values by field name; an empty field may be absent
public record ClickEvent(MessageSender sender, String id, ButtonAction action, Map<String, List<String>> fields) {
    public String getFieldText(String field) {
        return getFieldValues(field).stream().findFirst().orElse("");
    }

    public List<String> getFieldValues(String field) {
        return fields.getOrDefault(field, List.of());
    }

    /// Omits `fields`, which may contain a password.
    @Override
    public String toString() {
        return "Click[" + action.name() + "]";
    }
}
