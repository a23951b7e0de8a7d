package dev.tabletalk.testkit.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/// Validates Block Kit's limits. Where Slack's documentation is inconsistent or incomplete, the stricter
/// interpretation applies.
final class BlockKitValidator {
    private static final int MAX_MESSAGE_CHARACTERS = 11_000;
    private static final int MAX_TABLE_CHARACTERS = 10_000;
    private static final int MAX_VIEW_BYTES = 250_000;

    private final Predicate<String> fileIsReady;
    private final Predicate<String> typeIsRejected;

    BlockKitValidator(Predicate<String> fileIsReady, Predicate<String> typeIsRejected) {
        this.fileIsReady = fileIsReady;
        this.typeIsRejected = typeIsRejected;
    }

    void validateMessage(JsonNode blocks) {
        validateBlocks(blocks, 50);
        requireCondition(countBlocks(blocks, "table") <= 1, "only_one_table_allowed");
        requireCondition(countBlocks(blocks, "input") == 0, "no inputs in a message");
        if (countCharacters(blocks) > MAX_MESSAGE_CHARACTERS) {
            throw new FakeSlackApiException("msg_blocks_too_long");
        }
    }

    void validateView(JsonNode view) {
        if (view.toString().getBytes(UTF_8).length > MAX_VIEW_BYTES) {
            throw new FakeSlackApiException("view_too_large");
        }
        JsonNode blocks = view.path("blocks");
        validateBlocks(blocks, 100);
        requireCondition(countBlocks(blocks, "table") == 0, "no tables in a view");
        requireCondition(view.path("private_metadata").asText().length() <= 3000, "private_metadata is too long");
        requireCondition(view.path("callback_id").asText().length() <= 255, "callback_id is too long");
        if (view.path("type").asText().equals("modal")) {
            validateText(view.path("title"), 24);
            validateOptionalText(view.path("submit"), 24);
            validateOptionalText(view.path("close"), 24);
            requireCondition(view.has("submit") || countBlocks(blocks, "input") == 0, "an input needs a submit button");
        }
    }

    private void validateBlocks(JsonNode blocks, int maxBlocks) {
        requireCondition(blocks.size() <= maxBlocks, "no more than " + maxBlocks + " blocks");
        validateUniqueField(blocks, "block_id");
        for (JsonNode block : blocks) {
            String type = block.path("type").asText();
            requireCondition(!typeIsRejected.test(type), "unsupported type: " + type);
            switch (type) {
                case "header" -> validateText(block.path("text"), 150);
                case "section" -> validateSection(block);
                case "context" ->
                    requireArraySize(block.path("elements"), 10).forEach(element -> validateText(element, 3000));
                case "rich_text" -> validateRichText(block);
                case "actions" -> validateButtons(block.path("elements"));
                case "table" -> validateTable(block);
                case "image" -> validateImage(block);
                case "input" -> validateInput(block);
                default -> requireCondition(type.equals("divider"), "unsupported type: " + type);
            }
        }
    }

    private static void validateSection(JsonNode block) {
        requireCondition(block.has("text") || block.has("fields"), "a section needs text");
        validateOptionalText(block.path("text"), 3000);
        if (block.has("fields")) {
            requireArraySize(block.path("fields"), 10).forEach(field -> validateText(field, 2000));
        }
    }

    private static void validateRichText(JsonNode block) {
        for (JsonNode paragraph : requireArraySize(block.path("elements"), Integer.MAX_VALUE)) {
            requireArraySize(paragraph.path("elements"), Integer.MAX_VALUE)
                    .forEach(textElement -> validateText(textElement, Integer.MAX_VALUE));
        }
    }

    private static void validateButtons(JsonNode buttons) {
        validateUniqueField(buttons, "action_id");
        for (JsonNode button : requireArraySize(buttons, 25)) {
            validateText(button.path("text"), 75);
            if (button.has("value")) {
                validateLength(button.path("value"), 2000);
            }
        }
    }

    private static void validateTable(JsonNode block) {
        requireCondition(block.path("column_settings").size() <= 20, "no more than 20 column settings");
        block.path("column_settings")
                .forEach(setting -> requireCondition(setting.isObject(), "a setting must be an object"));
        for (JsonNode row : requireArraySize(block.path("rows"), 100)) {
            requireArraySize(row, 20).forEach(cell -> validateText(cell, MAX_TABLE_CHARACTERS));
        }
        requireCondition(countCharacters(block) <= MAX_TABLE_CHARACTERS, "table_character_count_must_not_exceed_10000");
    }

    private void validateImage(JsonNode block) {
        validateLength(block.path("alt_text"), 2000);
        validateOptionalText(block.path("title"), 2000);
        JsonNode file = block.path("slack_file");
        requireCondition(!file.has("url") && fileIsReady.test(file.path("id").asText()), "invalid slack file");
    }

    private static void validateInput(JsonNode block) {
        validateText(block.path("label"), 2000);
        validateOptionalText(block.path("hint"), 2000);
        JsonNode element = block.path("element");
        if (element.has("initial_value")) {
            validateLength(element.path("initial_value"), 3000);
        }
        if (element.path("type").asText().equals("static_select")) {
            List<JsonNode> options = SlackFormFiller.listOptions(element);
            if (element.has("option_groups")) {
                requireArraySize(element.path("option_groups"), 100)
                        .forEach(group -> requireArraySize(group.path("options"), 100));
            } else {
                requireArraySize(element.path("options"), 100);
            }
            for (JsonNode option : options) {
                validateText(option.path("text"), 75);
                validateLength(option.path("value"), 75);
            }
            requireCondition(
                    !element.has("initial_option") || options.contains(element.path("initial_option")),
                    "unknown initial_option");
        }
    }

    private static void validateUniqueField(JsonNode items, String field) {
        Set<String> seenValues = new HashSet<>();
        for (JsonNode item : items) {
            if (item.has(field)) {
                validateLength(item.path(field), 255);
                requireCondition(seenValues.add(item.path(field).asText()), field + " must be unique");
            }
        }
    }

    private static JsonNode requireArraySize(JsonNode array, int maxSize) {
        requireCondition(
                array.isArray() && !array.isEmpty() && array.size() <= maxSize, "must have 1 to " + maxSize + " items");
        return array;
    }

    private static void validateOptionalText(JsonNode textObject, int maxLength) {
        if (!textObject.isMissingNode()) {
            validateText(textObject, maxLength);
        }
    }

    private static void validateText(JsonNode textObject, int maxLength) {
        validateLength(textObject.path("text"), maxLength);
    }

    private static void validateLength(JsonNode string, int maxLength) {
        int length = string.asText().length();
        requireCondition(length >= 1 && length <= maxLength, "must have 1 to " + maxLength + " characters");
    }

    private static long countBlocks(JsonNode blocks, String type) {
        return blocks.valueStream()
                .filter(block -> block.path("type").asText().equals(type))
                .count();
    }

    private static int countCharacters(JsonNode node) {
        int ownLength =
                node.path("text").isTextual() ? node.path("text").asText().length() : 0;
        return ownLength
                + node.valueStream()
                        .mapToInt(BlockKitValidator::countCharacters)
                        .sum();
    }

    private static void requireCondition(boolean condition, String rule) {
        if (!condition) {
            throw new FakeSlackApiException("invalid_blocks", rule);
        }
    }
}
