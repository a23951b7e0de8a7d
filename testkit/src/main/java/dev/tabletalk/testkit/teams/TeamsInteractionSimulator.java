package dev.tabletalk.testkit.teams;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/// Simulates a user's interactions with a card: clicking a button, submitting a form and responding to a file consent
/// card.
final class TeamsInteractionSimulator {
    /// How long to wait for the result of a slow click. The click may produce no card.
    private static final Duration SLOW_CLICK_TIMEOUT = Duration.ofSeconds(20);

    private final FakeTeamsServer server;
    private final TeamsActivitySender activitySender;
    private final Map<String, byte[]> acceptedFiles = new ConcurrentHashMap<>();

    TeamsInteractionSimulator(FakeTeamsServer server, TeamsActivitySender activitySender) {
        this.server = server;
        this.activitySender = activitySender;
    }

    Optional<RenderedChatContent> clickButton(String userId, TeamsMessageSnapshot card, String label) {
        JsonNode button = card.streamActions()
                .filter(action -> action.path("title").asText().equals(label))
                .findFirst()
                .orElseThrow(() -> new AssertionError(
                        "No button \"" + label + "\" among " + card.getButtonLabels() + " on: " + card.getText()));
        return executeAction(userId, card, button, TeamsJsonUtils.createObject());
    }

    Optional<RenderedChatContent> submitForm(
            String userId, TeamsMessageSnapshot form, Map<String, List<String>> valuesByLabel) {
        ObjectNode inputValues = TeamsFormFiller.fillForm(form, valuesByLabel);
        Optional<String> validationError = TeamsFormFiller.findRequiredFieldError(form, inputValues);
        if (validationError.isPresent()) {
            return Optional.of(new TeamsMessageSnapshot(
                    form.address(), form.id(), form.message(), validationError.get(), inputValues, Optional::empty));
        }
        return executeAction(
                userId,
                form,
                form.streamActions()
                        .filter(action -> action.path("data").has("outline"))
                        .findFirst()
                        .orElseThrow(),
                inputValues);
    }

    /// Returns `message`, with a callback that accepts the file if it is a file consent card.
    RenderedChatContent attachFileAcceptor(TeamsMessageSnapshot message) {
        return message.hasContentType(TeamsMessageSnapshot.FILE_CONSENT_CARD)
                ? new TeamsMessageSnapshot(
                        message.address(),
                        message.id(),
                        message.message(),
                        "",
                        TeamsJsonUtils.createObject(),
                        () -> Optional.of(acceptFile(message)))
                : message;
    }

    /// Sends `action` in response to `consentCard`, as the user of the one-to-one `chat`.
    void sendConsentResponse(
            ChatThreadAddress chat, TeamsMessageSnapshot consentCard, String action, String uploadUrl) {
        String name = consentCard.message().at("/attachments/0/name").asText();
        ObjectNode uploadInfo = TeamsJsonUtils.createObject(
                "name",
                name,
                "uploadUrl",
                uploadUrl,
                "contentUrl",
                uploadUrl,
                "uniqueId",
                consentCard.id(),
                "fileType",
                name.replaceFirst(".*\\.", ""));
        String userId = server.tenant
                .getConversation(chat.channel())
                .members()
                .iterator()
                .next();
        activitySender.deliverActivity(buildInvokeActivity(
                "fileConsent/invoke",
                userId,
                chat,
                consentCard,
                TeamsJsonUtils.createObject(
                        "type",
                        "fileUpload",
                        "action",
                        action,
                        "context",
                        consentCard.getCardContent().path(action + "Context"),
                        "uploadInfo",
                        uploadInfo)));
    }

    private byte[] acceptFile(TeamsMessageSnapshot consentCard) {
        return acceptedFiles.computeIfAbsent(consentCard.id(), id -> {
            sendConsentResponse(consentCard.address(), consentCard, "accept", server.storeFile(id, new byte[0]));
            server.messageRecorder.awaitLookupResult(
                    "the file",
                    () -> server.messageRecorder.takeUnreadMessage(
                            consentCard.address().channel(),
                            message -> message.getCardContent()
                                    .path("uniqueId")
                                    .asText()
                                    .equals(id)));
            return Objects.requireNonNull(server.oneDriveFiles.remove(id)).toByteArray();
        });
    }

    private Optional<RenderedChatContent> executeAction(
            String userId, TeamsMessageSnapshot card, JsonNode button, ObjectNode inputValues) {
        String directChatId = server.tenant.getUser(userId).getDirectChatId();
        // A user cannot click in another user's one-to-one chat, but can send the same payload from their own.
        boolean isDirectChat =
                server.tenant.getConversation(card.address().channel()).kind().equals("personal");
        ChatThreadAddress chatThreadAddress = isDirectChat ? new ChatThreadAddress(directChatId, "") : card.address();
        ObjectNode data = inputValues.deepCopy().setAll((ObjectNode) button.path("data"));

        long versionBeforeClick = server.messageRecorder.getVersion();
        JsonNode response = activitySender.deliverActivity(buildInvokeActivity(
                "adaptiveCard/action",
                userId,
                chatThreadAddress,
                card,
                TeamsJsonUtils.createObject(
                        "trigger",
                        "manual",
                        "action",
                        TeamsJsonUtils.createObject(
                                "type", "Action.Execute", "verb", button.path("verb"), "data", data))));
        if (!response.path("type").asText().equals("application/vnd.microsoft.activity.message")) {
            throw new AssertionError(
                    "Expected a text response to a click, which only the clicking user sees, got: " + response);
        }
        String responseText = response.path("value").asText();
        Supplier<Optional<TeamsMessageSnapshot>> openedCardLookup =
                () -> server.messageRecorder.takeLatestCardSinceVersion(directChatId, versionBeforeClick);
        if (responseText.startsWith("Still working")) {
            return server.messageRecorder
                    .pollUntilTimeout(SLOW_CLICK_TIMEOUT, openedCardLookup)
                    .map(RenderedChatContent.class::cast);
        }
        return responseText.equals("Done.")
                ? Optional.empty()
                : Optional.of(openedCardLookup
                        .get()
                        .orElseGet(() -> TeamsMessageSnapshot.createNotice(chatThreadAddress, responseText)));
    }

    private ObjectNode buildInvokeActivity(
            String name,
            String userId,
            ChatThreadAddress chatThreadAddress,
            TeamsMessageSnapshot card,
            JsonNode value) {
        ChatThreadAddress threadAddress = chatThreadAddress.thread().isEmpty()
                ? new ChatThreadAddress(chatThreadAddress.channel(), card.id())
                : chatThreadAddress;
        return activitySender
                .buildActivity("invoke", userId, threadAddress)
                .put("name", name)
                .put("replyToId", card.id())
                .set("value", value);
    }
}
