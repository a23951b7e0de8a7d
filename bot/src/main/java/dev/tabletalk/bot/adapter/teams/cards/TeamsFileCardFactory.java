package dev.tabletalk.bot.adapter.teams.cards;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.bot.schema.teams.FileConsentCard;
import com.microsoft.bot.schema.teams.FileInfoCard;
import java.util.List;
import java.util.UUID;

/// Creates the two Teams-specific cards with which a bot sends a file: the file consent card and the file info card.
public final class TeamsFileCardFactory {
    /// The field of a consent card's context that contains the file id.
    public static final String FILE_ID_FIELD = "file";

    private TeamsFileCardFactory() {}

    public static ObjectNode createConsentMessage(UUID fileId, String name, long sizeBytes, String description) {
        ObjectNode content = AdaptiveCardElements.createObjectNode()
                .put("description", description)
                .put("sizeInBytes", sizeBytes);
        content.putObject("acceptContext").put(FILE_ID_FIELD, fileId.toString());
        content.putObject("declineContext").put(FILE_ID_FIELD, fileId.toString());
        return createMessage(createAttachment(FileConsentCard.CONTENT_TYPE, name, content));
    }

    /// Returns a message with a card that opens the uploaded file. `uploadInfo` is the upload destination that
    /// Teams supplied with the consent.
    public static ObjectNode createFileInfoMessage(JsonNode uploadInfo) {
        ObjectNode content = AdaptiveCardElements.createObjectNode()
                .put("uniqueId", uploadInfo.path("uniqueId").asText())
                .put("fileType", uploadInfo.path("fileType").asText());
        return createMessage(createAttachment(
                        FileInfoCard.CONTENT_TYPE, uploadInfo.path("name").asText(), content)
                .put("contentUrl", uploadInfo.path("contentUrl").asText()));
    }

    private static ObjectNode createAttachment(String contentType, String name, ObjectNode content) {
        return AdaptiveCardElements.createObjectNode()
                .put("contentType", contentType)
                .put("name", name)
                .set("content", content);
    }

    private static ObjectNode createMessage(ObjectNode attachment) {
        return AdaptiveCardElements.createParentElement("message", "attachments", List.of(attachment));
    }
}
