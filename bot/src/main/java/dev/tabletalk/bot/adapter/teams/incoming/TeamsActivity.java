package dev.tabletalk.bot.adapter.teams.incoming;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.microsoft.bot.schema.teams.FileDownloadInfo;
import dev.tabletalk.bot.adapter.teams.web.BotConnectorClient;
import dev.tabletalk.bot.adapter.teams.web.TeamsTenantAllowList;
import dev.tabletalk.bot.adapter.teams.web.TeamsUserAccount;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAttachment;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// A Bot Framework activity. It is read as a JSON tree, because the SDK's class fails on some timestamps and lacks
/// newer fields.
record TeamsActivity(JsonNode json) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static TeamsActivity parse(byte[] body) throws TeamsRequestRejectedException {
        try {
            return new TeamsActivity(JSON.readTree(body));
        } catch (IOException _) {
            throw TeamsRequestRejectedException.forMalformedRequest("not_json");
        }
    }

    String getType() {
        return getTextAtPointer("/type");
    }

    String getId() {
        return getTextAtPointer("/id");
    }

    /// Returns the id of the message whose card was clicked.
    String getReplyToId() {
        return getTextAtPointer("/replyToId");
    }

    String getChannelId() {
        return getTextAtPointer("/channelId");
    }

    String getServiceUrl() {
        return getTextAtPointer("/serviceUrl");
    }

    /// Returns the distinct tenants that the activity names. A valid activity names exactly one.
    List<WorkspaceId> listTenants() {
        return Stream.of(getTextAtPointer("/conversation/tenantId"), getTextAtPointer("/channelData/tenant/id"))
                .filter(id -> !id.isEmpty())
                .map(TeamsTenantAllowList::toWorkspaceId)
                .distinct()
                .toList();
    }

    WorkspaceId getWorkspaceId() {
        return listTenants().getFirst();
    }

    TeamsUserAccount getSenderAccount() {
        return TeamsUserAccount.fromJson(json.path("from"));
    }

    boolean isFromPerson() {
        return !getSenderAccount().objectId().isEmpty()
                && !getSenderAccount().isBot()
                && !getTextAtPointer("/from/role").equals("bot")
                && !getTextAtPointer("/conversation/id").isEmpty();
    }

    MessageSender getSender() {
        return new MessageSender(getSenderAccount().objectId(), getConversationAddress());
    }

    /// Returns the conversation of the activity. Any conversation type other than `personal` is treated as shared.
    ConversationAddress getConversationAddress() {
        String route = getServiceUrl().replaceFirst("/$", "");
        String conversationId = getTextAtPointer("/conversation/id");
        String conversationType = getTextAtPointer("/conversation/conversationType");
        if (conversationType.equals("channel")) {
            String[] ids = conversationId.split(BotConnectorClient.THREAD_ID_SEPARATOR, 2);
            String rootMessageId = ids.length == 2 ? ids[1] : getType().equals("message") ? getId() : getReplyToId();
            return new ConversationAddress(
                    getWorkspaceId(),
                    ConversationKind.SHARED,
                    ids[0],
                    Optional.of(rootMessageId).filter(id -> !id.isEmpty()),
                    route);
        }
        return new ConversationAddress(
                getWorkspaceId(),
                conversationType.equals("personal") ? ConversationKind.DIRECT : ConversationKind.SHARED,
                conversationId,
                Optional.empty(),
                route);
    }

    /// Returns true for a shared channel, which other teams can read, and for a meeting chat, which anyone with
    /// the link can read.
    boolean isInExternallyAccessibleConversation() {
        return getTextAtPointer("/channelData/channel/type").equalsIgnoreCase("shared")
                || getTextAtPointer("/conversation/id").startsWith("19:meeting_");
    }

    Optional<ZoneId> findTimeZone() {
        return Stream.concat(
                        Stream.of(getTextAtPointer("/localTimezone")),
                        streamEntities("clientInfo")
                                .map(client -> client.path("timezone").asText()))
                .flatMap(id -> parseZoneId(id).stream())
                .findFirst();
    }

    List<MessageAttachment> listAttachments() {
        return json.path("attachments")
                .valueStream()
                .filter(attachment -> attachment.path("contentType").asText().equals(FileDownloadInfo.CONTENT_TYPE))
                .map(file -> new MessageAttachment(
                        file.path("name").asText(),
                        file.at("/content/downloadUrl").asText()))
                .toList();
    }

    Stream<JsonNode> streamEntities(String type) {
        return json.path("entities")
                .valueStream()
                .filter(entity -> entity.path("type").asText().equals(type));
    }

    /// Returns the text at the JSON `pointer`, or an empty string if it is missing.
    String getTextAtPointer(String pointer) {
        return json.at(pointer).asText("");
    }

    private static Optional<ZoneId> parseZoneId(String id) {
        try {
            return Optional.of(ZoneId.of(id));
        } catch (DateTimeException _) {
            return Optional.empty();
        }
    }

    /// Omits the content, which may contain a password.
    @Override
    public String toString() {
        return "Activity[" + getType() + "]";
    }
}
