package dev.tabletalk.bot.chat.inbox;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tabletalk.bot.chat.inbox.InboxJob.ClickJob;
import dev.tabletalk.bot.chat.inbox.InboxJob.MessageJob;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAttachment;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.service.identity.StoredConversationAddress;
import dev.tabletalk.bot.service.state.StoredJsonCodec;
import java.util.List;
import java.util.Map;

/// The stored JSON format of an [InboxJob].
public record StoredInboxJob(String person, StoredConversationAddress place, String id, StoredJobPayload content) {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(name = "message", value = StoredMessagePayload.class),
        @JsonSubTypes.Type(name = "click", value = StoredClickPayload.class)
    })
    sealed interface StoredJobPayload {}

    record StoredMessagePayload(String text, String addressing, List<StoredAttachment> attachments)
            implements StoredJobPayload {}

    record StoredAttachment(String name, String handle) {}

    record StoredClickPayload(String action, String argument, Map<String, List<String>> fields)
            implements StoredJobPayload {}

    public static String serializeJob(InboxJob job) {
        String person = job.getSender().userId();
        StoredConversationAddress address =
                StoredConversationAddress.of(job.getSender().address());
        return StoredJsonCodec.serializeRecord(
                switch (job) {
                    case MessageJob(IncomingMessage message) -> {
                        List<StoredAttachment> files = message.attachments().stream()
                                .map(file -> new StoredAttachment(file.name(), file.handle()))
                                .toList();
                        yield new StoredInboxJob(
                                person,
                                address,
                                message.id(),
                                new StoredMessagePayload(
                                        message.text(), message.addressing().name(), files));
                    }
                    case ClickJob(ClickEvent clickEvent) ->
                        new StoredInboxJob(
                                person,
                                address,
                                clickEvent.id(),
                                new StoredClickPayload(
                                        clickEvent.action().name(),
                                        clickEvent.action().argument(),
                                        clickEvent.fields()));
                });
    }

    public static InboxJob deserializeJob(String json) {
        return StoredJsonCodec.deserializeRecord(json, StoredInboxJob.class).toInboxJob();
    }

    private InboxJob toInboxJob() {
        var sender = new MessageSender(person, place.toConversationAddress());
        return switch (content) {
            case StoredMessagePayload messagePayload -> {
                List<MessageAttachment> files = messagePayload.attachments().stream()
                        .map(file -> new MessageAttachment(file.name(), file.handle()))
                        .toList();
                yield new MessageJob(new IncomingMessage(
                        sender,
                        id,
                        messagePayload.text(),
                        MessageAddressingMode.valueOf(messagePayload.addressing()),
                        files));
            }
            case StoredClickPayload clickPayload ->
                new ClickJob(new ClickEvent(
                        sender,
                        id,
                        new ButtonAction(clickPayload.action(), clickPayload.argument()),
                        clickPayload.fields()));
        };
    }
}
