package dev.tabletalk.bot.adapter.teams.cards;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/// The payload that a card's button sends. It comes from a client and is therefore untrusted.
///
/// @param data the button's data and the values of its form's inputs
public record CardActionPayload(String verb, JsonNode data) {
    /// The verb of the button that closes a form without submitting it.
    static final String CANCEL_VERB = "form.cancel";

    static final String ARGUMENT_KEY = "argument";
    static final String FORM_TITLE_KEY = "form";
    static final String FORM_DEFINITION_KEY = "outline";
    private static final String ORIGIN_KEY = "origin";

    /// Returns the data for each button of a view or form. The buttons of a plain reply do not have it.
    static ObjectNode createDataWithOrigin(String origin) {
        return AdaptiveCardElements.createObjectNode().put(ORIGIN_KEY, origin);
    }

    static ObjectNode createExecuteAction(ActionButton button, ObjectNode data) {
        ObjectNode action = AdaptiveCardElements.createElement("Action.Execute")
                .put("title", button.label())
                .put("verb", button.action().name());
        action.set("data", data.deepCopy().put(ARGUMENT_KEY, button.action().argument()));
        return action;
    }

    public ButtonAction toAction() {
        return new ButtonAction(verb, data.path(ARGUMENT_KEY).asText(""));
    }

    public boolean isCancelAction() {
        return verb.equals(CANCEL_VERB);
    }

    /// Returns true if the button is on a view or form, which may be replaced, and false if it is on a reply,
    /// which must be kept.
    public boolean hasOrigin() {
        return data.has(ORIGIN_KEY);
    }

    /// Returns the `origin` passed to [AdaptiveCardMessage], which identifies the conversation of the first click.
    public String getOrigin() {
        return data.path(ORIGIN_KEY).asText("");
    }

    /// Returns the title of the form that this action submits or cancels.
    public Optional<String> getFormTitle() {
        return Optional.ofNullable(data.path(FORM_TITLE_KEY).textValue());
    }

    String getInputValue(CardInputKind kind, String fieldName) {
        return data.path(kind.buildInputId(fieldName)).asText("");
    }

    /// Returns the values of the form's inputs of `kind`, by field name.
    public Map<String, String> getInputValues(CardInputKind kind) {
        Map<String, String> values = new LinkedHashMap<>();
        String prefix = kind.buildInputId("");
        data.forEachEntry((id, value) -> {
            if (id.startsWith(prefix)) {
                values.put(id.substring(prefix.length()), value.asText(""));
            }
        });
        return values;
    }

    /// Omits `data`, which may contain a password.
    @Override
    public String toString() {
        return "Press[" + verb + "]";
    }
}
