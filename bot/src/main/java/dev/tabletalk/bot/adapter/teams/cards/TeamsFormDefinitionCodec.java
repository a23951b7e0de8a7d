package dev.tabletalk.bot.adapter.teams.cards;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.ChannelSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.CheckboxInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.MultilineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.PasswordInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleLineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.UserSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ReplyTextStyle;
import dev.tabletalk.bot.chat.reply.ReplyPart.TextPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.core.text.TextTruncator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/// Encodes a form's definition, without its values, into the data of its submit button. Any replica can then render
/// the form again with validation errors, with no stored state. The decoded form is shown only to the user who
/// submitted it.
final class TeamsFormDefinitionCodec {
    private static final int MAX_INTRODUCTION_LENGTH = 2_000;
    private static final Pattern COMMA = Pattern.compile(",");

    private TeamsFormDefinitionCodec() {}

    static ObjectNode encodeDefinition(InputForm form) {
        ObjectNode definition = AdaptiveCardElements.createObjectNode()
                .put("submit", form.submit().label());
        ArrayNode introduction = definition.putArray("introduction");
        for (ReplyPart part : form.view().parts()) {
            if (part instanceof TextPart(ReplyTextStyle style, String text) && style != ReplyTextStyle.WARNING) {
                introduction
                        .addObject()
                        .put("style", style.name())
                        .put("text", TextTruncator.truncateText(text, MAX_INTRODUCTION_LENGTH));
            }
        }
        definition
                .putArray("fields")
                .addAll(form.fields().stream()
                        .map(TeamsFormDefinitionCodec::encodeField)
                        .toList());
        return definition;
    }

    /// Returns the form that `payload` submitted, with the submitted values except for passwords.
    static InputForm decodeSubmittedForm(CardActionPayload payload) {
        JsonNode definition = payload.data().path(CardActionPayload.FORM_DEFINITION_KEY);
        List<ReplyPart> introduction = definition
                .path("introduction")
                .valueStream()
                .<ReplyPart>map(part -> new TextPart(
                        ReplyTextStyle.valueOf(part.path("style").asText()),
                        part.path("text").asText()))
                .toList();
        return new InputForm(
                new View(payload.getFormTitle().orElse(""), introduction),
                definition
                        .path("fields")
                        .valueStream()
                        .map(field -> decodeField(field, payload))
                        .toList(),
                new ActionButton(definition.path("submit").asText(), payload.toAction()));
    }

    private static ObjectNode encodeField(FormField field) {
        ObjectNode json = AdaptiveCardElements.createObjectNode()
                .put("name", field.name())
                .put("label", field.label())
                .put("hint", field.hint())
                .put("required", field.required());
        return json.put(
                "input",
                switch (field.input()) {
                    case SingleLineInput _ -> "line";
                    case MultilineInput _ -> "paragraph";
                    case PasswordInput _ -> "password";
                    case UserSelectInput _ -> "people";
                    case ChannelSelectInput _ -> "channels";
                    case CheckboxInput checkbox -> {
                        json.put("caption", checkbox.caption());
                        yield "checkbox";
                    }
                    case SingleSelectInput singleSelectInput -> {
                        ArrayNode options = json.putArray("options");
                        singleSelectInput
                                .options()
                                .forEach(option ->
                                        options.addArray().add(option.value()).add(option.label()));
                        yield "oneOf";
                    }
                });
    }

    private static FormField decodeField(JsonNode json, CardActionPayload payload) {
        String name = json.path("name").asText();
        String textValue = payload.getInputValue(CardInputKind.TEXT, name);
        List<String> selectedIds = COMMA.splitAsStream(payload.getInputValue(CardInputKind.PICKED, name))
                .filter(id -> !id.isEmpty())
                .toList();
        FormInput input = switch (json.path("input").asText()) {
            case "line" -> new SingleLineInput(textValue);
            case "paragraph" -> new MultilineInput(textValue);
            case "checkbox" ->
                new CheckboxInput(json.path("caption").asText(), textValue.equals(CheckboxInput.CHECKED));
            case "people" -> new UserSelectInput(selectedIds);
            case "channels" -> new ChannelSelectInput(selectedIds);
            case "oneOf" ->
                new SingleSelectInput(
                        json.path("options")
                                .valueStream()
                                .map(option -> new SelectOption(
                                        option.path(0).asText(), option.path(1).asText()))
                                .toList(),
                        Optional.of(textValue));
            default -> new PasswordInput();
        };
        return new FormField(
                name,
                json.path("label").asText(),
                json.path("hint").asText(),
                json.path("required").asBoolean(),
                input);
    }
}
