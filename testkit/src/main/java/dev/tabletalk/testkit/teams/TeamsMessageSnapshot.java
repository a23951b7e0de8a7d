package dev.tabletalk.testkit.teams;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// A snapshot of one of the bot's messages.
///
/// @param footerText text shown under the message, such as a client-side validation error
/// @param inputValues the values of a form's inputs, by input id
/// @param fileAcceptor accepts the file if this message is a file consent card, and returns its content
record TeamsMessageSnapshot(
        ChatThreadAddress address,
        String id,
        JsonNode message,
        String footerText,
        ObjectNode inputValues,
        Supplier<Optional<byte[]>> fileAcceptor)
        implements RenderedChatContent {
    static final String ADAPTIVE_CARD = "application/vnd.microsoft.card.adaptive";
    static final String FILE_CONSENT_CARD = "application/vnd.microsoft.teams.card.file.consent";
    static final String FILE_INFO_CARD = "application/vnd.microsoft.teams.card.file.info";

    TeamsMessageSnapshot(ChatThreadAddress address, String id, JsonNode message) {
        this(address, id, message, "", TeamsJsonUtils.createObject(), Optional::empty);
    }

    /// Creates the text response that only the user who clicked sees.
    static TeamsMessageSnapshot createNotice(ChatThreadAddress address, String text) {
        return new TeamsMessageSnapshot(
                address,
                "",
                TeamsJsonUtils.createObject("notice", text),
                text,
                TeamsJsonUtils.createObject(),
                Optional::empty);
    }

    boolean hasContentType(String contentType) {
        return message.at("/attachments/0/contentType").asText().equals(contentType);
    }

    JsonNode getCardContent() {
        return message.at("/attachments/0/content");
    }

    boolean isPlaceholder() {
        return getCardContent().path("body").size() == 1 && getText().equals("Working on it…");
    }

    boolean hasChart() {
        return streamBodyElements()
                .anyMatch(element -> element.path("type").asText().equals("Image"));
    }

    Stream<JsonNode> streamActions() {
        return TeamsJsonUtils.findElementsByType(getCardContent(), "Action.");
    }

    List<JsonNode> listInputs() {
        return TeamsJsonUtils.findElementsByType(getCardContent(), "Input.").toList();
    }

    @Override
    public String getText() {
        return Stream.of(
                        streamBodyElements().flatMap(TeamsMessageSnapshot::extractLines),
                        Stream.of(message.at("/attachments/0/name").asText(), footerText))
                .flatMap(Function.identity())
                .filter(line -> !line.isBlank())
                .collect(joining("\n"));
    }

    @Override
    public List<List<String>> getTable() {
        return TeamsJsonUtils.findElementsByType(getCardContent(), "Table")
                .limit(1)
                .flatMap(table -> table.path("rows").valueStream())
                .map(row -> row.path("cells")
                        .valueStream()
                        .map(TeamsMessageSnapshot::extractText)
                        .toList())
                .toList();
    }

    /// Returns the button labels, omitting a form's submit and cancel buttons as the fake Slack does.
    @Override
    public List<String> getButtonLabels() {
        return streamActions()
                .filter(action -> !action.path("data").has("form"))
                .map(action -> action.path("title").asText())
                .toList();
    }

    @Override
    public byte[] awaitChart() {
        String url = TeamsJsonUtils.findElementsByType(getCardContent(), "Image")
                .findFirst()
                .orElseThrow(() -> new AssertionError("No chart in: " + getText()))
                .path("url")
                .asText();
        return Base64.getDecoder().decode(url.substring(url.indexOf(',') + 1));
    }

    @Override
    public Optional<byte[]> getFileContent() {
        return fileAcceptor.get();
    }

    @Override
    public String getRawPayload() {
        return message.toString();
    }

    private Stream<JsonNode> streamBodyElements() {
        return getCardContent().path("body").valueStream();
    }

    private static Stream<String> extractLines(JsonNode element) {
        return switch (element.path("type").asText()) {
            case "RichTextBlock" -> Stream.of(extractText(element));
            case "Container" -> element.path("items").valueStream().flatMap(TeamsMessageSnapshot::extractLines);
            case "ColumnSet" ->
                Stream.of(element.path("columns")
                        .valueStream()
                        .map(TeamsMessageSnapshot::extractText)
                        .collect(joining(": ")));
            default -> Stream.of(element.path("label").asText());
        };
    }

    private static String extractText(JsonNode element) {
        return TeamsJsonUtils.findElementsByType(element, "TextRun")
                .map(run -> run.path("text").asText())
                .collect(joining());
    }
}
