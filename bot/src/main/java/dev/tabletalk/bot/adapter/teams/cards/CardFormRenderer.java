package dev.tabletalk.bot.adapter.teams.cards;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.ChannelSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.CheckboxInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.MultilineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.PasswordInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleLineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.UserSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.chat.reply.ReplyPart.ReplyTextStyle;
import dev.tabletalk.core.text.TextTruncator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Renders the fields of a form and its submit and cancel buttons.
final class CardFormRenderer {
    private static final int MAX_CHOICE_LENGTH = 80;

    private final TeamsPickerOptionSource optionSource;
    private final CardActionPayload previousSubmission;
    private final Map<String, String> errors;

    /// Creates a renderer for a form that has not been submitted yet.
    CardFormRenderer(TeamsPickerOptionSource optionSource) {
        this(optionSource, new CardActionPayload("", AdaptiveCardElements.createObjectNode()), Map.of());
    }

    /// Creates a renderer for a form whose `previousSubmission` was rejected. `errors` maps field names to
    /// messages.
    CardFormRenderer(
            TeamsPickerOptionSource optionSource, CardActionPayload previousSubmission, Map<String, String> errors) {
        this.optionSource = optionSource;
        this.previousSubmission = previousSubmission;
        this.errors = errors;
    }

    List<ObjectNode> renderForm(InputForm form, ObjectNode data) {
        return Stream.concat(form.fields().stream().map(this::renderField), Stream.of(renderFormButtons(form, data)))
                .toList();
    }

    /// Renders `field` as one container, so that an error message does not change the indexes of later fields. A
    /// client may cache a list's choices by index.
    private ObjectNode renderField(FormField field) {
        List<ObjectNode> elements = new ArrayList<>(renderInputs(field));
        findErrorMessage(field)
                .ifPresent(text -> elements.add(
                        AdaptiveCardElements.createRichTextBlock(text, run -> run.put("color", "Attention"))
                                .put("spacing", "Small")));
        if (!field.hint().isEmpty()) {
            elements.add(AdaptiveCardElements.createStyledText(ReplyTextStyle.NOTE, field.hint()));
        }
        return AdaptiveCardElements.createContainer(elements).put("spacing", "Medium");
    }

    /// Returns the validation error of `field`, or a request to enter a cleared password again. An empty password
    /// can mean "keep the stored password", so the user must be told that the input was cleared.
    private Optional<String> findErrorMessage(FormField field) {
        boolean isPasswordCleared = field.input() instanceof PasswordInput
                && !previousSubmission
                        .getInputValue(CardInputKind.TEXT, field.name())
                        .isEmpty();
        return Optional.ofNullable(errors.get(field.name()))
                .or(() -> isPasswordCleared ? Optional.of("Please type this once more.") : Optional.empty());
    }

    private List<ObjectNode> renderInputs(FormField field) {
        return switch (field.input()) {
            case SingleLineInput(String initial) ->
                List.of(createTextInput(field).put("value", initial));
            case MultilineInput(String initial) ->
                List.of(createTextInput(field).put("value", initial).put("isMultiline", true));
            case PasswordInput() -> List.of(createTextInput(field).put("style", "password"));
            case SingleSelectInput(List<SelectOption> options, Optional<String> initial) ->
                List.of(applyRequiredFlag(field, createChoiceSet(CardInputKind.TEXT, field, options))
                        .put("value", initial.orElse("")));
            case CheckboxInput(String caption, boolean initial) ->
                List.of(addLabel(field, AdaptiveCardElements.createElement("Input.Toggle"))
                        .put("id", CardInputKind.TEXT.buildInputId(field.name()))
                        .put("title", AdaptiveCardElements.escapeMarkup(caption))
                        .put("value", String.valueOf(initial)));
            case UserSelectInput(List<String> selectedIds) ->
                renderMultiSelect(
                        field,
                        optionSource.listPeople(selectedIds),
                        selectedIds,
                        CardInputKind.MORE_PEOPLE,
                        "Add people by email address or Entra object id");
            case ChannelSelectInput(List<String> selectedIds) ->
                renderMultiSelect(
                        field,
                        optionSource.listChannels(selectedIds),
                        selectedIds,
                        CardInputKind.MORE_CHANNELS,
                        "Add channels by pasting their links");
        };
    }

    /// Renders a multi-select list and a text input for entries that are not in `options`. Teams has no channel
    /// picker and does not let a bot list all users.
    private List<ObjectNode> renderMultiSelect(
            FormField field,
            List<SelectOption> options,
            List<String> selectedIds,
            CardInputKind freeTextKind,
            String placeholder) {
        ObjectNode textInput = AdaptiveCardElements.createElement("Input.Text")
                .put("id", freeTextKind.buildInputId(field.name()))
                .put("placeholder", placeholder)
                .put("value", previousSubmission.getInputValue(freeTextKind, field.name()));
        if (options.isEmpty()) {
            return List.of(addLabel(field, textInput));
        }
        ObjectNode choiceSet = createChoiceSet(CardInputKind.PICKED, field, options)
                .put("isMultiSelect", true)
                .put("style", "compact")
                .put("placeholder", "Pick from the list")
                .put("value", String.join(",", selectedIds));
        return List.of(choiceSet, textInput.put("spacing", "Small"));
    }

    private static ObjectNode createTextInput(FormField field) {
        return applyRequiredFlag(
                field,
                addLabel(
                        field,
                        AdaptiveCardElements.createElement("Input.Text")
                                .put("id", CardInputKind.TEXT.buildInputId(field.name()))));
    }

    private static ObjectNode createChoiceSet(CardInputKind kind, FormField field, List<SelectOption> options) {
        ObjectNode input = addLabel(
                field,
                AdaptiveCardElements.createElement("Input.ChoiceSet").put("id", kind.buildInputId(field.name())));
        ArrayNode choices = input.putArray("choices");
        options.forEach(option -> choices.addObject()
                .put(
                        "title",
                        AdaptiveCardElements.escapeMarkup(
                                TextTruncator.truncateText(option.label(), MAX_CHOICE_LENGTH)))
                .put("value", option.value()));
        return input;
    }

    private static ObjectNode addLabel(FormField field, ObjectNode input) {
        return input.put("label", AdaptiveCardElements.escapeMarkup(field.label()));
    }

    private static ObjectNode applyRequiredFlag(FormField field, ObjectNode input) {
        return field.required() ? input.put("isRequired", true).put("errorMessage", "Please fill this in.") : input;
    }

    private static ObjectNode renderFormButtons(InputForm form, ObjectNode data) {
        ObjectNode buttonData = data.deepCopy()
                .put(CardActionPayload.FORM_TITLE_KEY, form.view().title());
        ObjectNode cancel = CardActionPayload.createExecuteAction(
                        new ActionButton("Cancel", new ButtonAction(CardActionPayload.CANCEL_VERB, "")), buttonData)
                .put("associatedInputs", "none");
        ObjectNode submit = CardActionPayload.createExecuteAction(
                form.submit(),
                buttonData.set(CardActionPayload.FORM_DEFINITION_KEY, TeamsFormDefinitionCodec.encodeDefinition(form)));
        return AdaptiveCardElements.createParentElement("ActionSet", "actions", List.of(submit, cancel))
                .put("spacing", "Medium");
    }
}
