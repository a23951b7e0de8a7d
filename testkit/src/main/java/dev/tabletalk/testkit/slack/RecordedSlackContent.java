package dev.tabletalk.testkit.slack;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;

/// The current state of a message or view. It changes when the bot updates that message or view.
final class RecordedSlackContent implements RenderedChatContent {
    private static final ChatThreadAddress NO_ADDRESS = new ChatThreadAddress("", "");

    enum SlackContentKind {
        MESSAGE,
        EPHEMERAL_MESSAGE,
        VIEW
    }

    private final FakeSlackWorkspace workspace;
    private final SlackContentKind kind;
    private final String id;
    private final ChatThreadAddress address;
    private final AtomicBoolean claimed = new AtomicBoolean();
    private volatile JsonNode content;

    private RecordedSlackContent(
            FakeSlackWorkspace workspace,
            SlackContentKind kind,
            String id,
            ChatThreadAddress address,
            JsonNode content) {
        this.workspace = workspace;
        this.kind = kind;
        this.id = id;
        this.address = address;
        this.content = content;
    }

    static RecordedSlackContent createMessage(
            FakeSlackWorkspace workspace, SlackContentKind kind, String channel, JsonNode content) {
        return new RecordedSlackContent(
                workspace,
                kind,
                SlackIdGenerator.generateTimestamp(),
                new ChatThreadAddress(channel, content.path("thread_ts").asText()),
                content);
    }

    static RecordedSlackContent createView(FakeSlackWorkspace workspace, JsonNode content) {
        return new RecordedSlackContent(
                workspace, SlackContentKind.VIEW, SlackIdGenerator.generateId("V"), NO_ADDRESS, content);
    }

    /// Returns a snapshot with the same id and `newContent`, such as the view with its entered values.
    RecordedSlackContent withContent(JsonNode newContent) {
        return new RecordedSlackContent(workspace, kind, id, address, newContent);
    }

    SlackContentKind getKind() {
        return kind;
    }

    String getId() {
        return id;
    }

    ChatThreadAddress getAddress() {
        return address;
    }

    JsonNode getContent() {
        return content;
    }

    void replaceContent(JsonNode newContent) {
        content = newContent;
    }

    /// Claims the message and returns true at most once, so that only one waiting test receives it. Returns false
    /// for a placeholder.
    boolean tryClaimMessage() {
        return !isPlaceholder() && claimed.compareAndSet(false, true);
    }

    /// Returns whether this is a progress placeholder.
    boolean isPlaceholder() {
        return content.at("/blocks/0/block_id").asText().equals("working");
    }

    Stream<JsonNode> findBlocks(String type) {
        return content.path("blocks")
                .valueStream()
                .filter(block -> block.path("type").asText().equals(type));
    }

    Optional<String> findChartFileId() {
        return findBlocks("image")
                .map(image -> image.at("/slack_file/id").asText())
                .findFirst();
    }

    JsonNode getButton(String label) {
        return getButtonElements()
                .filter(button -> button.at("/text/text").asText().equals(label))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No button \"" + label + "\" among " + getButtonLabels()));
    }

    @Override
    public String getText() {
        JsonNode currentContent = content;
        if (currentContent.path("blocks").isEmpty() && currentContent.has("text")) {
            return currentContent
                    .path("text")
                    .asText()
                    .replace("&lt;", "<")
                    .replace("&gt;", ">")
                    .replace("&amp;", "&");
        }
        return Stream.of(
                        Stream.of(currentContent.at("/title/text").asText()),
                        currentContent.path("blocks").valueStream().flatMap(RecordedSlackContent::extractTextLines),
                        currentContent.path("errors").valueStream().map(JsonNode::asText))
                .flatMap(Function.identity())
                .filter(line -> !line.isEmpty())
                .collect(joining("\n"));
    }

    @Override
    public List<List<String>> getTable() {
        return findBlocks("table")
                .flatMap(table -> table.path("rows").valueStream())
                .map(row -> extractTexts(row).toList())
                .toList();
    }

    @Override
    public List<String> getButtonLabels() {
        return getButtonElements()
                .map(button -> button.at("/text/text").asText())
                .toList();
    }

    @Override
    public byte[] awaitChart() {
        return workspace.getFile(workspace.recorder.awaitLookupResult("a chart", this::findChartFileId)).bytes;
    }

    @Override
    public Optional<byte[]> getFileContent() {
        return content.has("file")
                ? Optional.of(workspace.getFile(content.path("file").asText()).bytes)
                : Optional.empty();
    }

    @Override
    public String getRawPayload() {
        return content.toString();
    }

    @Override
    public String toString() {
        return getText();
    }

    private Stream<JsonNode> getButtonElements() {
        return findBlocks("actions").flatMap(block -> block.path("elements").valueStream());
    }

    private static Stream<String> extractTextLines(JsonNode block) {
        return switch (block.path("type").asText()) {
            case "header", "section" ->
                Stream.concat(Stream.of(block.at("/text/text").asText()), extractTexts(block.path("fields")));
            case "context" -> extractTexts(block.path("elements"));
            case "rich_text" ->
                block.path("elements")
                        .valueStream()
                        .map(paragraph ->
                                extractTexts(paragraph.path("elements")).collect(joining()));
            case "input" ->
                Stream.of("/label/text", "/element/initial_value", "/element/initial_option/text/text", "/hint/text")
                        .map(pointer -> block.at(pointer).asText());
            default -> Stream.empty();
        };
    }

    private static Stream<String> extractTexts(JsonNode textObjects) {
        return textObjects.valueStream().map(text -> text.path("text").asText());
    }
}
