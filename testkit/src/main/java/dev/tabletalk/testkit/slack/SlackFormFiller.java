package dev.tabletalk.testkit.slack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Fills in a modal's inputs and builds the view state that Slack sends on submission.
final class SlackFormFiller {
    private SlackFormFiller() {}

    /// Returns the state of `form` after entering `valuesByLabel`. Any other input retains its previously entered
    /// value, or else its initial value.
    static ObjectNode buildFormState(RecordedSlackContent form, Map<String, List<String>> valuesByLabel) {
        List<String> labels =
                form.findBlocks("input").map(SlackFormFiller::getInputLabel).toList();
        if (!labels.containsAll(valuesByLabel.keySet())) {
            throw new AssertionError("The form has the fields " + labels + ", not " + valuesByLabel.keySet());
        }
        ObjectNode state = SlackJsonUtils.createObject();
        form.findBlocks("input").forEach(input -> {
            String blockId = input.path("block_id").asText();
            JsonNode element = input.path("element");
            JsonNode previousState = form.getContent().at("/state/values").path(blockId);
            List<String> enteredValues = valuesByLabel.get(getInputLabel(input));
            state.set(
                    blockId,
                    enteredValues == null && previousState.isObject()
                            ? previousState
                            : SlackJsonUtils.createObject(
                                    element.path("action_id").asText(),
                                    buildElementState(
                                            element,
                                            enteredValues == null ? getInitialValues(element) : enteredValues)));
        });
        return state;
    }

    /// Returns an error for each empty required input. Slack's client reports these without calling the app.
    static ObjectNode validateRequiredFields(RecordedSlackContent form, JsonNode state) {
        ObjectNode errors = SlackJsonUtils.createObject();
        form.findBlocks("input")
                .filter(input -> !input.path("optional").asBoolean())
                .map(input -> input.path("block_id").asText())
                .filter(blockId -> state.path(blockId).valueStream().allMatch(value -> value.size() == 1))
                .forEach(blockId -> errors.put(blockId, "Please complete this required field."));
        return errors;
    }

    static List<JsonNode> listOptions(JsonNode select) {
        return select.findValues("options").stream()
                .flatMap(JsonNode::valueStream)
                .toList();
    }

    private static String getInputLabel(JsonNode input) {
        return input.at("/label/text").asText();
    }

    private static List<String> getInitialValues(JsonNode element) {
        return Stream.of(
                        "/initial_value",
                        "/initial_option/value",
                        "/initial_options/0/value",
                        "/initial_users",
                        "/initial_conversations")
                .map(element::at)
                .flatMap(value -> value.isTextual() ? Stream.of(value) : value.valueStream())
                .map(JsonNode::asText)
                .toList();
    }

    private static JsonNode buildElementState(JsonNode element, List<String> values) {
        String type = element.path("type").asText();
        if (values.stream().allMatch(String::isEmpty)) {
            return SlackJsonUtils.createObject("type", type);
        }
        return switch (type) {
            case "plain_text_input" -> SlackJsonUtils.createObject("type", type, "value", String.join("\n", values));
            case "static_select" ->
                SlackJsonUtils.createObject("type", type, "selected_option", findOption(element, values.getFirst()));
            case "checkboxes" ->
                SlackJsonUtils.createObject(
                        "type",
                        type,
                        "selected_options",
                        listOptions(element).stream()
                                .filter(option ->
                                        values.contains(option.path("value").asText()))
                                .toList());
            case "multi_users_select" -> SlackJsonUtils.createObject("type", type, "selected_users", values);
            case "multi_conversations_select" ->
                SlackJsonUtils.createObject("type", type, "selected_conversations", values);
            default -> throw new AssertionError("Unsupported input element type: " + type);
        };
    }

    private static JsonNode findOption(JsonNode select, String labelOrValue) {
        return listOptions(select).stream()
                .filter(option -> option.at("/text/text").asText().equals(labelOrValue)
                        || option.path("value").asText().equals(labelOrValue))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No option \"" + labelOrValue + "\" in " + listOptions(select)));
    }
}
