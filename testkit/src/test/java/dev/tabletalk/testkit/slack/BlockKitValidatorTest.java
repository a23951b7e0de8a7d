package dev.tabletalk.testkit.slack;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/// Other tests rely on the fake server rejecting what Slack rejects, so each limit is tested at its maximum and one
/// above it.
class BlockKitValidatorTest {
    private final BlockKitValidator validator = new BlockKitValidator("FREADY0001"::equals, _ -> false);

    @Test
    void enforcesMessageLimits() {
        assertLimitEnforced(
                50,
                count -> validator.validateMessage(repeatNode(count, SlackJsonUtils.createObject("type", "divider"))));
        assertLimitEnforced(3000, length -> validator.validateMessage(repeatNode(1, createSectionBlock(length))));
        assertLimitEnforced(11, count -> validator.validateMessage(repeatNode(count, createSectionBlock(1000))));
        assertLimitEnforced(
                150,
                length -> validator.validateMessage(repeatNode(
                        1, SlackJsonUtils.createObject("type", "header", "text", createTextObject(length)))));
        assertLimitEnforced(25, count -> validator.validateMessage(repeatNode(1, createActionsBlock(count, 1))));
        assertLimitEnforced(75, length -> validator.validateMessage(repeatNode(1, createActionsBlock(1, length))));
    }

    @Test
    void enforcesTableLimits() {
        assertLimitEnforced(
                100, rowCount -> validator.validateMessage(repeatNode(1, createTableBlock(rowCount, 1, 1))));
        assertLimitEnforced(
                20, columnCount -> validator.validateMessage(repeatNode(1, createTableBlock(1, columnCount, 1))));
        assertLimitEnforced(100, length -> validator.validateMessage(repeatNode(1, createTableBlock(10, 10, length))));
        assertLimitEnforced(1, count -> validator.validateMessage(repeatNode(count, createTableBlock(1, 1, 1))));
        assertThatThrownBy(() -> validator.validateMessage(repeatNode(1, createTableBlock(1, 1, 0))))
                .hasMessage("invalid_blocks");
    }

    @Test
    void enforcesViewLimits() {
        assertLimitEnforced(
                100, count -> validator.validateView(createModalView(1, repeatNode(count, createSectionBlock(1)))));
        assertLimitEnforced(
                24, length -> validator.validateView(createModalView(length, repeatNode(1, createSectionBlock(1)))));
        assertLimitEnforced(
                0, count -> validator.validateView(createModalView(1, repeatNode(count, createTableBlock(1, 1, 1)))));
        assertThatThrownBy(() -> validator.validateView(createModalView(1, repeatNode(100, createSectionBlock(3000)))))
                .hasMessage("view_too_large");
    }

    @Test
    void rejectsUnprocessedImageFile() {
        Function<String, JsonNode> image = id -> repeatNode(
                1,
                SlackJsonUtils.createObject(
                        "type", "image", "alt_text", "x", "slack_file", SlackJsonUtils.createObject("id", id)));
        validator.validateMessage(image.apply("FREADY0001"));
        assertThatThrownBy(() -> validator.validateMessage(image.apply("FUNREADY01")))
                .hasMessage("invalid_blocks");
    }

    private static void assertLimitEnforced(int limit, Consumer<Integer> validation) {
        validation.accept(limit);
        assertThatThrownBy(() -> validation.accept(limit + 1)).isInstanceOf(FakeSlackApiException.class);
    }

    private static JsonNode repeatNode(int count, JsonNode block) {
        return SlackJsonUtils.createObject().arrayNode().addAll(Collections.nCopies(count, block));
    }

    private static JsonNode createTextObject(int length) {
        return SlackJsonUtils.createObject("text", "x".repeat(length));
    }

    private static JsonNode createSectionBlock(int length) {
        return SlackJsonUtils.createObject("type", "section", "text", createTextObject(length));
    }

    private static JsonNode createActionsBlock(int count, int length) {
        return SlackJsonUtils.createObject(
                "type",
                "actions",
                "elements",
                repeatNode(count, SlackJsonUtils.createObject("text", createTextObject(length))));
    }

    private static JsonNode createTableBlock(int rowCount, int columnCount, int length) {
        return SlackJsonUtils.createObject(
                "type", "table", "rows", repeatNode(rowCount, repeatNode(columnCount, createTextObject(length))));
    }

    private static JsonNode createModalView(int titleLength, JsonNode blocks) {
        return SlackJsonUtils.createObject("type", "modal", "title", createTextObject(titleLength), "blocks", blocks);
    }
}
