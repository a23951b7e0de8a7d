package dev.tabletalk.testkit.slack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.slack.RecordedSlackContent.SlackContentKind;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/// The Web API methods that a bot token may call in one workspace.
final class FakeSlackWebApi {
    private static final int MAX_PAGE_SIZE = 200;
    private static final Pattern UNESCAPED_MARKUP = Pattern.compile("<(?:[!@#]|\\w+:)");

    private final FakeSlackWorkspace workspace;
    private final SlackFaultInjector faultInjector;
    private final String baseUrl;
    private final BlockKitValidator validator;

    FakeSlackWebApi(FakeSlackWorkspace workspace, SlackFaultInjector faultInjector, String baseUrl) {
        this.workspace = workspace;
        this.faultInjector = faultInjector;
        this.baseUrl = baseUrl;
        this.validator = new BlockKitValidator(
                id -> workspace.files.containsKey(id) && isFileReady(workspace.getFile(id)),
                faultInjector::isBlockTypeRejected);
    }

    ObjectNode handleWebApiCall(String method, ObjectNode arguments) {
        for (String jsonArgumentName : List.of("blocks", "view", "files")) {
            if (arguments.path(jsonArgumentName).isTextual()) {
                arguments.set(
                        jsonArgumentName,
                        SlackJsonUtils.parse(arguments.path(jsonArgumentName).asText()));
            }
        }
        Function<String, String> argument = name -> arguments.path(name).asText();
        return switch (method) {
            case "auth.test" ->
                SlackJsonUtils.createObject(
                        "team_id",
                        workspace.id,
                        "team",
                        "Loopback",
                        "user_id",
                        workspace.botUserId,
                        "bot_id",
                        "B" + workspace.botUserId,
                        "enterprise_id",
                        workspace.enterpriseId);
            case "auth.revoke" -> runWithEmptyResponse(() -> workspace.botToken = "");
            case "users.info" -> SlackJsonUtils.createObject("user", workspace.getUser(argument.apply("user")));
            case "users.list" -> buildPaginatedResponse("members", listWorkspaceUsers(), arguments);
            case "conversations.info" ->
                SlackJsonUtils.createObject(
                        "channel", serializeChannel(workspace.getVisibleChannel(argument.apply("channel"))));
            case "conversations.members" ->
                buildPaginatedResponse(
                        "members",
                        workspace.getVisibleChannel(argument.apply("channel")).members.stream()
                                .sorted()
                                .toList(),
                        arguments);
            case "conversations.open" ->
                SlackJsonUtils.createObject(
                        "channel", serializeChannel(workspace.getOrCreateDirectChat(argument.apply("users"))));
            case "conversations.history", "conversations.replies" ->
                getHistory(new ChatThreadAddress(argument.apply("channel"), argument.apply("ts")));
            case "chat.postMessage" -> postMessage(resolveDestinationChannel(argument.apply("channel")), arguments);
            case "chat.postEphemeral" ->
                postEphemeral(workspace.getJoinedChannel(argument.apply("channel")), argument.apply("user"), arguments);
            case "chat.update" ->
                updateMessage(getRecordedContent(argument.apply("ts"), "message_not_found"), arguments);
            case "chat.delete" ->
                runWithEmptyResponse(() -> workspace.recorder.deleteMessage(
                        getRecordedContent(argument.apply("ts"), "message_not_found")));
            case "assistant.threads.setStatus" ->
                setThreadStatus(
                        new ChatThreadAddress(argument.apply("channel_id"), argument.apply("thread_ts")),
                        argument.apply("status"));
            case "files.getUploadURLExternal" ->
                startUpload(new FakeSlackFile(
                        argument.apply("filename"), arguments.path("length").asInt()));
            case "files.completeUploadExternal" ->
                completeUpload(workspace.getFile(arguments.at("/files/0/id").asText()), arguments);
            case "files.info" ->
                SlackJsonUtils.createObject("file", serializeFile(workspace.getFile(argument.apply("file"))));
            case "views.open" -> openView(argument.apply("trigger_id"), requireValidView(arguments.path("view")));
            case "views.update" ->
                runWithEmptyResponse(() -> workspace.recorder.updateContent(
                        getRecordedContent(argument.apply("view_id") + argument.apply("external_id"), "not_found"),
                        requireValidView(arguments.path("view"))));
            case "views.publish" ->
                runWithEmptyResponse(() -> workspace.recorder.recordHomeTab(
                        argument.apply("user_id"),
                        RecordedSlackContent.createView(workspace, requireValidView(arguments.path("view")))));
            default -> throw new FakeSlackApiException("unknown_method");
        };
    }

    JsonNode requireValidView(JsonNode view) {
        validator.validateView(view);
        return view;
    }

    void validateMessage(JsonNode message) {
        validator.validateMessage(message.path("blocks"));
        String text = message.path("text").asText();
        if (text.isEmpty() && message.path("blocks").isEmpty()) {
            throw new FakeSlackApiException("no_text");
        }
        // Slack would accept this text and render a mention or link. Rejecting it makes the test fail instead.
        if (UNESCAPED_MARKUP.matcher(text).find()) {
            throw new FakeSlackApiException("live_markup_in_text");
        }
    }

    private ObjectNode postMessage(FakeSlackChannel channel, JsonNode content) {
        validateMessage(content);
        RecordedSlackContent message =
                RecordedSlackContent.createMessage(workspace, SlackContentKind.MESSAGE, channel.id, content);
        workspace.recorder.recordMessage(message);
        return SlackJsonUtils.createObject("channel", channel.id, "ts", message.getId());
    }

    private ObjectNode postEphemeral(FakeSlackChannel channel, String userId, JsonNode content) {
        if (!channel.members.contains(userId)) {
            throw new FakeSlackApiException("user_not_in_channel");
        }
        validateMessage(content);
        return runWithEmptyResponse(() -> workspace.recorder.recordEphemeralMessage(
                userId,
                RecordedSlackContent.createMessage(
                        workspace, SlackContentKind.EPHEMERAL_MESSAGE, channel.id, content)));
    }

    private ObjectNode updateMessage(RecordedSlackContent message, JsonNode content) {
        if (content.path("text").asText().length() > 4000) {
            throw new FakeSlackApiException("msg_too_long");
        }
        validateMessage(content);
        return runWithEmptyResponse(() -> workspace.recorder.updateContent(message, content));
    }

    private ObjectNode getHistory(ChatThreadAddress address) {
        return SlackJsonUtils.createObject(
                "messages",
                workspace.recorder.getMessages(address.channel()).stream()
                        .filter(message -> message.getAddress().equals(address))
                        .map(message -> message.getContent()
                                .<ObjectNode>deepCopy()
                                .put("ts", message.getId())
                                .put("user", workspace.botUserId))
                        .toList());
    }

    private ObjectNode setThreadStatus(ChatThreadAddress address, String status) {
        if (address.thread().isEmpty()) {
            throw new FakeSlackApiException("invalid_thread_ts");
        }
        return runWithEmptyResponse(() -> workspace.recorder.setStatus(address, status));
    }

    private ObjectNode startUpload(FakeSlackFile file) {
        if (file.length < 1) {
            throw new FakeSlackApiException("invalid_arguments");
        }
        workspace.files.put(file.id, file);
        return SlackJsonUtils.createObject(
                "file_id", file.id, "upload_url", baseUrl + "upload/" + workspace.id + "/" + file.id);
    }

    private ObjectNode completeUpload(FakeSlackFile file, JsonNode arguments) {
        if (file.completed || file.bytes.length != file.length) {
            throw new FakeSlackApiException("file_not_found");
        }
        if (arguments.has("channel_id")) {
            FakeSlackChannel channel =
                    workspace.getJoinedChannel(arguments.path("channel_id").asText());
            workspace.recorder.recordMessage(RecordedSlackContent.createMessage(
                    workspace,
                    SlackContentKind.MESSAGE,
                    channel.id,
                    SlackJsonUtils.createObject(
                            "file",
                            file.id,
                            "text",
                            file.name,
                            "thread_ts",
                            arguments.path("thread_ts").asText())));
        }
        return runWithEmptyResponse(() -> file.completed = true);
    }

    private ObjectNode openView(String triggerId, JsonNode view) {
        if (!workspace.triggerIds.remove(triggerId)) {
            throw new FakeSlackApiException("exchanged_trigger_id");
        }
        RecordedSlackContent modal = RecordedSlackContent.createView(workspace, view);
        workspace.recorder.recordModal(triggerId.substring(0, triggerId.indexOf('.')), modal);
        return SlackJsonUtils.createObject("view", SlackJsonUtils.createObject("id", modal.getId()));
    }

    private List<ObjectNode> listWorkspaceUsers() {
        return new TreeMap<>(workspace.users)
                .values().stream()
                        .filter(user -> user.path("team_id").asText().equals(workspace.id))
                        .toList();
    }

    private JsonNode serializeChannel(FakeSlackChannel channel) {
        return SlackJsonUtils.createObject(
                "id",
                channel.id,
                "name",
                channel.name,
                "is_im",
                channel.isDirect(),
                "is_member",
                channel.members.contains(workspace.botUserId),
                "is_ext_shared",
                channel.sharedExternally);
    }

    private JsonNode serializeFile(FakeSlackFile file) {
        return SlackJsonUtils.createObject(
                "id",
                file.id,
                "name",
                file.name,
                "size",
                file.length,
                "filetype",
                isFileReady(file) ? file.name.substring(file.name.lastIndexOf('.') + 1) : "",
                "url_private_download",
                baseUrl + "download/" + workspace.id + "/" + file.id);
    }

    private boolean isFileReady(FakeSlackFile file) {
        return file.completed && faultInjector.areFilesReady();
    }

    private RecordedSlackContent getRecordedContent(String id, String error) {
        return workspace.recorder.findContent(id).orElseThrow(() -> new FakeSlackApiException(error));
    }

    /// Returns one page of `items` under the key `name`. Like Slack, it may return fewer items than the `limit`
    /// argument.
    private static ObjectNode buildPaginatedResponse(String name, List<?> items, JsonNode arguments) {
        int startIndex = arguments.path("cursor").asInt(0);
        int endIndex = Math.min(
                items.size(),
                startIndex + Math.min(MAX_PAGE_SIZE, arguments.path("limit").asInt(100)));
        return SlackJsonUtils.createObject(
                name,
                items.subList(startIndex, endIndex),
                "response_metadata",
                SlackJsonUtils.createObject("next_cursor", endIndex < items.size() ? Integer.toString(endIndex) : ""));
    }

    private static ObjectNode runWithEmptyResponse(Runnable action) {
        action.run();
        return SlackJsonUtils.createObject();
    }

    /// Returns the channel `id`. A user id denotes that user's direct chat with the bot.
    private FakeSlackChannel resolveDestinationChannel(String id) {
        return id.startsWith("U") ? workspace.getOrCreateDirectChat(id) : workspace.getJoinedChannel(id);
    }
}
