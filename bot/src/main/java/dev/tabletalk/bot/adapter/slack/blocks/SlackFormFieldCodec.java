package dev.tabletalk.bot.adapter.slack.blocks;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.slack.api.model.view.ViewState;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.ChannelSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.CheckboxInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.MultilineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.PasswordInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleLineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.UserSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Encodes form fields as input blocks and decodes their submitted values. A field's name is its `block_id`.
public final class SlackFormFieldCodec {
    private static final int MAX_LABEL_LENGTH = 2000;
    private static final int MAX_VALUE_LENGTH = 3000;
    private static final int OPTIONS_PER_GROUP = 100;
    private static final String EMPTY_OPTION = "(none)";

    /// Text longer than `MAX_VALUE_LENGTH` continues in the next input, because truncating it would lose data on
    /// save. Slack may trim an input's value, so the `action_id` records the separator at which the text was
    /// split.
    private static final Map<String, String> SEPARATOR_BY_ACTION_ID = Map.of("then_line", "\n", "then_space", " ");

    private SlackFormFieldCodec() {}

    static List<ObjectNode> encodeField(FormField field) {
        return switch (field.input()) {
            case SingleLineInput singleLineInput -> createTextInputBlocks(field, singleLineInput.initial(), false);
            case MultilineInput multilineInput -> createTextInputBlocks(field, multilineInput.initial(), true);
            case PasswordInput _ -> createTextInputBlocks(field, "", false);
            case SingleSelectInput choice ->
                choice.options().isEmpty() ? List.of() : List.of(createInputBlock(field, createSelectElement(choice)));
            case CheckboxInput checkbox -> List.of(createInputBlock(field, createCheckboxElement(checkbox)));
            case UserSelectInput userSelectInput ->
                List.of(createInputBlock(
                        field, createPickerElement("multi_users_select", "initial_users", userSelectInput.initial())));
            case ChannelSelectInput channelSelectInput -> {
                ObjectNode picker = createPickerElement(
                        "multi_conversations_select", "initial_conversations", channelSelectInput.initial());
                picker.putObject("filter").putArray("include").add("public").add("private");
                yield List.of(createInputBlock(field, picker));
            }
        };
    }

    public static Map<String, List<String>> decodeFieldValues(@Nullable ViewState state) {
        Map<String, List<String>> fields = new HashMap<>();
        if (state == null || state.getValues() == null) {
            return fields;
        }
        // Sorted by `block_id`, so that the chunks of a split text are joined in order.
        new TreeMap<>(state.getValues())
                .forEach((blockId, elements) -> elements.forEach((actionId, element) -> {
                    List<String> values = readElementValues(element, SEPARATOR_BY_ACTION_ID.getOrDefault(actionId, ""));
                    if (!values.isEmpty()) {
                        fields.merge(
                                blockId.replaceFirst("#\\d+$", ""),
                                values,
                                (previousValues, nextValues) ->
                                        List.of(previousValues.getFirst() + nextValues.getFirst()));
                    }
                }));
        return fields;
    }

    private static List<String> readElementValues(ViewState.Value element, String separator) {
        if (element.getSelectedOption() != null) {
            String value = element.getSelectedOption().getValue();
            return List.of(value.equals(EMPTY_OPTION) ? "" : value);
        }
        if (element.getSelectedOptions() != null) {
            return element.getSelectedOptions().stream()
                    .map(ViewState.SelectedOption::getValue)
                    .toList();
        }
        if (element.getValue() != null) {
            return List.of(element.getValue() + separator);
        }
        return Objects.requireNonNullElse(
                element.getSelectedUsers(), Objects.requireNonNullElse(element.getSelectedConversations(), List.of()));
    }

    private static List<ObjectNode> createTextInputBlocks(FormField field, String initial, boolean multiline) {
        List<String> chunks = SlackTextTruncator.splitIntoChunks(initial, MAX_VALUE_LENGTH);
        List<ObjectNode> inputBlocks = new ArrayList<>();
        for (int i = 0; i < chunks.size(); i++) {
            FormField chunkField = i == 0
                    ? field
                    : new FormField(
                            String.format(Locale.ROOT, "%s#%02d", field.name(), i),
                            field.label() + " (part " + (i + 1) + ")",
                            "",
                            false,
                            field.input());
            inputBlocks.add(createInputBlock(
                    chunkField,
                    createTextInputElement(chunks.get(i), i < chunks.size() - 1).put("multiline", multiline)));
        }
        return inputBlocks;
    }

    private static ObjectNode createTextInputElement(String text, boolean hasNextChunk) {
        ObjectNode textInput = createInputElement("plain_text_input");
        String initialValue = text;
        for (Map.Entry<String, String> separator : SEPARATOR_BY_ACTION_ID.entrySet()) {
            if (hasNextChunk && text.endsWith(separator.getValue())) {
                textInput.put("action_id", separator.getKey());
                initialValue = text.substring(0, text.length() - 1);
            }
        }
        return initialValue.isEmpty() ? textInput : textInput.put("initial_value", initialValue);
    }

    private static ObjectNode createSelectElement(SingleSelectInput choice) {
        ObjectNode select = createInputElement("static_select");
        if (choice.options().size() <= OPTIONS_PER_GROUP) {
            select.set("options", createOptionArray(choice.options()));
        } else {
            ArrayNode groups = select.putArray("option_groups");
            for (List<SelectOption> group : SlackTextTruncator.partitionList(choice.options(), OPTIONS_PER_GROUP)) {
                groups.addObject()
                        .<ObjectNode>set(
                                "label",
                                SlackBlockFactory.createPlainText(
                                        group.getFirst().label() + " to "
                                                + group.getLast().label(),
                                        SlackBlockFactory.MAX_LABEL_LENGTH))
                        .set("options", createOptionArray(group));
            }
        }
        choice.options().stream()
                .filter(option -> choice.initial().equals(Optional.of(option.value())))
                .findFirst()
                .ifPresent(option -> select.set("initial_option", createOptionNode(option)));
        return select;
    }

    private static ObjectNode createCheckboxElement(CheckboxInput checkbox) {
        ArrayNode options = createOptionArray(List.of(new SelectOption(CheckboxInput.CHECKED, checkbox.caption())));
        ObjectNode element = createInputElement("checkboxes").set("options", options);
        return checkbox.initial() ? element.set("initial_options", options) : element;
    }

    private static ArrayNode createOptionArray(List<SelectOption> options) {
        return SlackBlockFactory.createArrayNode(
                options.stream().map(SlackFormFieldCodec::createOptionNode).toList());
    }

    private static ObjectNode createOptionNode(SelectOption option) {
        return SlackBlockFactory.createObjectNode()
                .put("value", option.value().isEmpty() ? EMPTY_OPTION : option.value())
                .set("text", SlackBlockFactory.createPlainText(option.label(), SlackBlockFactory.MAX_LABEL_LENGTH));
    }

    private static ObjectNode createPickerElement(String type, String initialField, List<String> initial) {
        ObjectNode picker = createInputElement(type);
        initial.forEach(id -> picker.withArrayProperty(initialField).add(id));
        return picker;
    }

    private static ObjectNode createInputElement(String type) {
        return SlackBlockFactory.createNodeWithType(type).put("action_id", "value");
    }

    private static ObjectNode createInputBlock(FormField field, ObjectNode element) {
        ObjectNode input = SlackBlockFactory.createNodeWithType("input")
                .put("block_id", field.name())
                .put("optional", !field.required());
        input.set("label", SlackBlockFactory.createPlainText(field.label(), MAX_LABEL_LENGTH));
        String hint = field.input() instanceof PasswordInput
                ? (field.hint() + " Slack shows it as you type.").strip()
                : field.hint();
        if (!hint.isBlank()) {
            input.set("hint", SlackBlockFactory.createPlainText(hint, MAX_LABEL_LENGTH));
        }
        return input.set("element", element);
    }
}
