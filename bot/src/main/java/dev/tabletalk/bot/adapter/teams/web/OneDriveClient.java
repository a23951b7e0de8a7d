package dev.tabletalk.bot.adapter.teams.web;

import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.regex.Pattern;

/// Uploads and downloads the files of a one-to-one chat. OneDrive URLs are pre-authenticated, so the bot's access
/// token is never sent. The URLs come from a user's client, so only Microsoft's hosts and the conversation's service
/// URL are allowed.
public final class OneDriveClient {
    private static final Pattern SHAREPOINT_HOST =
            Pattern.compile("([a-z0-9-]+\\.)+sharepoint(\\.com|\\.us|-mil\\.us|\\.cn)", Pattern.CASE_INSENSITIVE);
    private static final Duration TRANSFER_TIMEOUT = Duration.ofMinutes(2);

    private final TeamsHttpClient httpClient;

    public OneDriveClient(TeamsHttpClient httpClient) {
        this.httpClient = httpClient;
    }

    /// Uploads `chunk`, which starts at `offset` in a file of `totalBytes`.
    public void uploadChunk(ConversationAddress chat, String url, byte[] chunk, long offset, long totalBytes) {
        httpClient.sendRequestWithRetries(createRequestBuilder(chat, url)
                .header("Content-Range", "bytes %d-%d/%d".formatted(offset, offset + chunk.length - 1, totalBytes))
                .PUT(BodyPublishers.ofByteArray(chunk))
                .build());
    }

    public byte[] downloadFile(ConversationAddress chat, String url, int maxBytes) {
        HttpResponse<InputStream> response =
                httpClient.sendRequest(createRequestBuilder(chat, url).build(), BodyHandlers.ofInputStream());
        try (InputStream body = response.body()) {
            if (response.statusCode() != 200) {
                throw new TeamsHttpStatusException(response, TeamsHttpClient.JSON.missingNode()).toDeliveryException();
            }
            byte[] content = body.readNBytes(maxBytes);
            if (body.read() >= 0) {
                throw new MessageDeliveryException("file_too_large", false);
            }
            return content;
        } catch (IOException _) {
            throw new MessageDeliveryException("no_response", true);
        }
    }

    private static HttpRequest.Builder createRequestBuilder(ConversationAddress chat, String url) {
        try {
            var uri = new URI(url);
            boolean isMicrosoftHost = "https".equals(uri.getScheme())
                    && SHAREPOINT_HOST
                            .matcher(String.valueOf(uri.getRawAuthority()))
                            .matches();
            if (isMicrosoftHost || url.startsWith(chat.route() + "/")) {
                return TeamsHttpClient.createRequestBuilder(uri).timeout(TRANSFER_TIMEOUT);
            }
            throw new MessageDeliveryException("file_host_not_allowed", false);
        } catch (URISyntaxException _) {
            throw new MessageDeliveryException("file_host_not_allowed", false);
        }
    }
}
