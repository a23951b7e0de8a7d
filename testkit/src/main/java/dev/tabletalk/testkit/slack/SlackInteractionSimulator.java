package dev.tabletalk.testkit.slack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.slack.RecordedSlackContent.SlackContentKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/// Simulates slash commands, clicks and form submissions in one workspace, and returns what each displays to the user.
final class SlackInteractionSimulator {
    private final FakeSlackWorkspace workspace;
    private final FakeSlackServer server;

    SlackInteractionSimulator(FakeSlackWorkspace workspace, FakeSlackServer server) {
        this.workspace = workspace;
        this.server = server;
    }

    void sendCommand(String userId, FakeSlackChannel channel, String command, String text) {
        Consumer<JsonNode> ephemeralSink = content -> workspace.recorder.recordEphemeralMessage(
                userId,
                RecordedSlackContent.createMessage(workspace, SlackContentKind.EPHEMERAL_MESSAGE, channel.id, content));
        JsonNode ack = server.eventSender.sendCommand(SlackJsonUtils.createObject(
                "command",
                command,
                "text",
                text,
                "team_id",
                workspace.id,
                "channel_id",
                channel.id,
                "channel_name",
                channel.name,
                "user_id",
                userId,
                "api_app_id",
                "A0LOOPBACK",
                "trigger_id",
                workspace.issueTriggerId(userId),
                "response_url",
                server.issueResponseUrl(workspace, ephemeralSink)));
        if (ack.has("text")) {
            ephemeralSink.accept(ack);
        }
    }

    Optional<RenderedChatContent> clickButton(String userId, RecordedSlackContent target, String label) {
        ObjectNode action =
                target.getButton(label).<ObjectNode>deepCopy().put("action_ts", SlackIdGenerator.generateTimestamp());
        ObjectNode payload = buildInteractionPayload("block_actions", userId)
                .set("actions", SlackJsonUtils.createObject().arrayNode().add(action));
        var notice = new AtomicReference<RecordedSlackContent>();
        if (target.getKind() == SlackContentKind.VIEW) {
            payload.setAll(SlackJsonUtils.createObject(
                    "container",
                    SlackJsonUtils.createObject("type", "view", "view_id", target.getId()),
                    "view",
                    buildViewPayload(target, SlackFormFiller.buildFormState(target, Map.of()))));
        } else {
            payload.setAll(buildMessageSource(target));
            payload.put(
                    "response_url",
                    server.issueResponseUrl(
                            workspace,
                            content -> notice.set(RecordedSlackContent.createMessage(
                                    workspace,
                                    SlackContentKind.EPHEMERAL_MESSAGE,
                                    target.getAddress().channel(),
                                    content))));
        }
        boolean inModal = target.getContent().path("type").asText().equals("modal");
        if (inModal) {
            workspace.recorder.recordModal(userId, target.withContent(target.getContent()));
        }
        Optional<JsonNode> previousContent =
                workspace.recorder.findModal(userId).map(RecordedSlackContent::getContent);
        server.eventSender.sendInteraction(payload);
        return Optional.<RenderedChatContent>ofNullable(notice.get())
                .or(() -> workspace
                        .recorder
                        .findModal(userId)
                        .filter(modal -> !isSameInstance(modal.getContent(), previousContent))
                        .map(this::awaitModalContent));
    }

    Optional<RenderedChatContent> submitForm(
            String userId, RecordedSlackContent form, Map<String, List<String>> values) {
        ObjectNode state = SlackFormFiller.buildFormState(form, values);
        ObjectNode view = buildViewPayload(form, state);
        ObjectNode requiredFieldErrors = SlackFormFiller.validateRequiredFields(form, state);
        if (!requiredFieldErrors.isEmpty()) {
            return Optional.of(form.withContent(view.set("errors", requiredFieldErrors)));
        }
        JsonNode ack = server.eventSender.sendInteraction(
                buildInteractionPayload("view_submission", userId).set("view", view));
        return switch (ack.path("response_action").asText()) {
            case "errors" -> {
                ack.path("errors").fieldNames().forEachRemaining(blockId -> {
                    if (!state.has(blockId)) {
                        throw new AssertionError("Slack cannot show an error for \"" + blockId + "\": no such input");
                    }
                });
                yield Optional.of(form.withContent(view.set("errors", ack.path("errors"))));
            }
            case "update", "push" -> {
                RecordedSlackContent nextView = RecordedSlackContent.createView(
                        workspace, server.createWebApi(workspace).requireValidView(ack.path("view")));
                workspace.recorder.recordModal(userId, nextView);
                yield Optional.of(awaitModalContent(nextView));
            }
            default -> Optional.empty();
        };
    }

    /// Waits until `modal` is no longer a progress placeholder, and returns a snapshot of it.
    private RecordedSlackContent awaitModalContent(RecordedSlackContent modal) {
        return workspace.recorder.awaitLookupResult(
                "the modal's content",
                () -> modal.isPlaceholder() ? Optional.empty() : Optional.of(modal.withContent(modal.getContent())));
    }

    /// Compares by identity, because reopening a modal with equal content still counts as a change.
    @SuppressWarnings("ReferenceEquality")
    private static boolean isSameInstance(JsonNode content, Optional<JsonNode> previousContent) {
        return previousContent.isPresent() && previousContent.get() == content;
    }

    private ObjectNode buildInteractionPayload(String type, String userId) {
        return SlackJsonUtils.createObject(
                "type",
                type,
                "api_app_id",
                "A0LOOPBACK",
                "trigger_id",
                workspace.issueTriggerId(userId),
                "team",
                SlackJsonUtils.createObject("id", workspace.id),
                "user",
                SlackJsonUtils.createObject(
                        "id", userId, "team_id", workspace.getUser(userId).path("team_id")));
    }

    private ObjectNode buildViewPayload(RecordedSlackContent recordedView, JsonNode state) {
        ObjectNode view = recordedView.getContent().deepCopy();
        view.remove("errors");
        return view.setAll(SlackJsonUtils.createObject(
                "id",
                recordedView.getId(),
                "team_id",
                workspace.id,
                "app_installed_team_id",
                workspace.id,
                "state",
                SlackJsonUtils.createObject("values", state)));
    }

    /// Returns the payload fields that identify the clicked `message`. Slack includes the message itself unless it
    /// is ephemeral.
    private static ObjectNode buildMessageSource(RecordedSlackContent message) {
        boolean isEphemeral = message.getKind() == SlackContentKind.EPHEMERAL_MESSAGE;
        ObjectNode container = SlackJsonUtils.createObject(
                "type",
                "message",
                "message_ts",
                message.getId(),
                "channel_id",
                message.getAddress().channel(),
                "is_ephemeral",
                isEphemeral);
        ObjectNode messageCopy = SlackJsonUtils.createObject(
                "type",
                "message",
                "ts",
                message.getId(),
                "blocks",
                message.getContent().path("blocks"));
        if (!message.getAddress().thread().isEmpty()) {
            container.put("thread_ts", message.getAddress().thread());
            messageCopy.put("thread_ts", message.getAddress().thread());
        }
        ObjectNode source = SlackJsonUtils.createObject(
                "container",
                container,
                "channel",
                SlackJsonUtils.createObject("id", message.getAddress().channel()));
        return isEphemeral ? source : source.set("message", messageCopy);
    }
}
