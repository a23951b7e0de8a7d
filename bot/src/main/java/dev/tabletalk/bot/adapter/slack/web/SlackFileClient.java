package dev.tabletalk.bot.adapter.slack.web;

import com.slack.api.methods.request.files.FilesCompleteUploadExternalRequest;
import com.slack.api.methods.request.files.FilesCompleteUploadExternalRequest.FileDetails;
import com.slack.api.methods.response.files.FilesGetUploadURLExternalResponse;
import com.slack.api.methods.response.files.FilesInfoResponse;
import com.slack.api.model.File;
import dev.tabletalk.bot.adapter.slack.web.SlackException.SlackFailureKind;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import okhttp3.RequestBody;

/// Uploads files to and downloads files from a workspace.
public final class SlackFileClient {
    private SlackFileClient() {}

    /// Uploads a file that is invisible until a message references it, and returns its id. Slack processes the
    /// file asynchronously.
    public static String uploadPrivateFile(SlackWorkspaceClient client, String fileName, byte[] content) {
        return uploadFile(client, fileName, RequestBody.create(content), content.length, Optional.empty());
    }

    /// Uploads `content` and posts it at `address` as a separate message.
    public static void shareFile(
            SlackWorkspaceClient client, ConversationAddress address, String fileName, Path content) {
        try {
            uploadFile(
                    client,
                    fileName,
                    RequestBody.create(content.toFile(), null),
                    Math.toIntExact(Files.size(content)),
                    Optional.of(address));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Runs `action` once Slack has processed `fileId`. Polls `files.info` first, because its rate limit is twice
    /// that of `chat.update`. When the polls are exhausted, runs `action` regardless.
    public static void runAfterFileProcessing(SlackWorkspaceClient client, String fileId, Runnable action) {
        try {
            SlackRetryPolicies.FILE_NOT_READY.executeRunnable(() -> {
                if (isFileProcessing(client, fileId)) {
                    throw new SlackException(SlackException.FILE_NOT_READY, SlackFailureKind.REJECTED);
                }
                action.run();
            });
        } catch (SlackException e) {
            if (!e.isFileNotReady()) {
                throw e;
            }
            action.run();
        }
    }

    public static byte[] downloadFile(SlackWorkspaceClient client, String fileId, int maxBytes) {
        File file = client.callMethodWithRetry(createFileInfoCall(fileId)).getFile();
        if (file == null || file.isExternal() || file.getUrlPrivateDownload() == null) {
            throw new SlackException("file_not_in_slack", SlackFailureKind.REJECTED);
        }
        return client.api().downloadFileBytes(client.installation().token(), file.getUrlPrivateDownload(), maxBytes);
    }

    /// Returns whether Slack is still processing `fileId`. Returns false if Slack rejects the `files.info` call.
    private static boolean isFileProcessing(SlackWorkspaceClient client, String fileId) {
        return client.tryCallMethod(createFileInfoCall(fileId))
                .map(FilesInfoResponse::getFile)
                .map(File::getFiletype)
                .filter(String::isEmpty)
                .isPresent();
    }

    private static SlackMethodCall<FilesInfoResponse> createFileInfoCall(String fileId) {
        return methods -> methods.filesInfo(request -> request.file(fileId));
    }

    /// Makes the three requests of an upload. The SDK's `filesUploadV2` is not used, because it holds the file
    /// in memory and cannot retry a single step.
    private static String uploadFile(
            SlackWorkspaceClient client,
            String fileName,
            RequestBody content,
            int byteCount,
            Optional<ConversationAddress> destination) {
        FilesGetUploadURLExternalResponse uploadTarget =
                client.callMethodWithRetry(methods -> methods.filesGetUploadURLExternal(
                        request -> request.filename(fileName).length(byteCount)));
        client.api().uploadFileBytes(uploadTarget.getUploadUrl(), content);
        var completion = FilesCompleteUploadExternalRequest.builder()
                .files(List.of(FileDetails.builder()
                        .id(uploadTarget.getFileId())
                        .title(fileName)
                        .build()))
                .channelId(destination.map(ConversationAddress::channel).orElse(null))
                .threadTs(destination.flatMap(ConversationAddress::thread).orElse(null))
                .build();
        client.callMethodWithRetry(methods -> methods.filesCompleteUploadExternal(completion));
        return uploadTarget.getFileId();
    }
}
