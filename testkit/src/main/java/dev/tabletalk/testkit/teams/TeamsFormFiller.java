package dev.tabletalk.testkit.teams;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Fills in the inputs of a card as a user would.
final class TeamsFormFiller {
    private TeamsFormFiller() {}

    /// Returns the value of each input by its id. An input whose label is not in `valuesByLabel` keeps its current
    /// value.
    static ObjectNode fillForm(TeamsMessageSnapshot form, Map<String, List<String>> valuesByLabel) {
        List<JsonNode> inputs = form.listInputs();
        ObjectNode inputValues = TeamsJsonUtils.createObject();
        inputs.forEach(
                input -> inputValues.put(getInputId(input), input.path("value").asText()));
        inputValues.setAll(form.inputValues());
        valuesByLabel.forEach((label, values) -> {
            JsonNode input = inputs.stream()
                    .filter(candidate -> candidate.path("label").asText().equals(label))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("No field \"" + label + "\" in: " + form.getText()));
            if (input.path("isMultiSelect").asBoolean()) {
                // Values that are not in the list go into the text input that follows it.
                inputValues.put(
                        getInputId(input),
                        values.stream()
                                .flatMap(value -> findChoiceValue(input, value).stream())
                                .collect(joining(",")));
                inputValues.put(
                        getInputId(inputs.get(inputs.indexOf(input) + 1)),
                        values.stream()
                                .filter(value -> findChoiceValue(input, value).isEmpty())
                                .collect(joining("; ")));
            } else if (input.has("choices")) {
                inputValues.put(
                        getInputId(input),
                        findChoiceValue(input, values.getFirst())
                                .orElseThrow(() ->
                                        new AssertionError("No option " + values + " in " + input.path("choices"))));
            } else {
                inputValues.put(getInputId(input), String.join("\n", values));
            }
        });
        return inputValues;
    }

    /// Returns the error message of the first empty required input. The Teams client validates this without
    /// calling the bot.
    static Optional<String> findRequiredFieldError(TeamsMessageSnapshot form, JsonNode inputValues) {
        return form.listInputs().stream()
                .filter(input -> input.path("isRequired").asBoolean()
                        && inputValues.path(getInputId(input)).asText().isEmpty())
                .map(input -> input.path("errorMessage").asText())
                .findFirst();
    }

    private static Optional<String> findChoiceValue(JsonNode input, String titleOrValue) {
        return input.path("choices")
                .valueStream()
                .filter(choice -> choice.path("title").asText().equals(titleOrValue)
                        || choice.path("value").asText().equals(titleOrValue))
                .map(choice -> choice.path("value").asText())
                .findFirst();
    }

    private static String getInputId(JsonNode input) {
        return input.path("id").asText();
    }
}
