package dev.tabletalk.bot.adapter.slack.web;

import com.slack.api.Slack;
import com.slack.api.methods.SlackApiException;
import dev.tabletalk.bot.adapter.slack.web.SlackException.SlackFailureKind;
import dev.tabletalk.core.secrets.Secret;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;

/// Sends requests to Slack through its SDK. Every request honours `Retry-After`, and every failure, including
/// a response with `"ok": false`, is a [SlackException].
public final class SlackWebApiClient {
    private static final HttpUrl FILE_HOST_URL = HttpUrl.get("https://files.slack.com");
    private static final HttpUrl GOVSLACK_FILE_HOST_URL = HttpUrl.get("https://files.slack-gov.com");
    private static final Duration TRANSFER_TIMEOUT = Duration.ofMinutes(5);
    private static final int MAX_UPLOAD_RESPONSE_BYTES = 1 << 20;

    private final HttpUrl apiUrl;
    private final Slack sdk;
    private final OkHttpClient transferClient;

    @FunctionalInterface
    private interface SlackHttpExchange<T> {
        T sendRequest() throws IOException, SlackApiException;
    }

    public SlackWebApiClient(URI apiUrl) {
        this.apiUrl = HttpUrl.get(apiUrl.toString());
        sdk = SlackSdkFactory.createSdk(apiUrl);
        transferClient = sdk.getHttpClient()
                .getOkHttpClient()
                .newBuilder()
                .callTimeout(TRANSFER_TIMEOUT)
                .build();
    }

    public Slack getSdk() {
        return sdk;
    }

    /// Makes `call` and retries after a transient failure. Use it only for methods that are safe to run twice.
    public <T> T callMethodWithRetry(Secret token, SlackMethodCall<T> call) {
        return SlackRetryPolicies.TRANSIENT_FAILURE.executeSupplier(() -> callWithoutRetry(token, call));
    }

    /// Makes `call`, and repeats it only after HTTP status 429, which means that it had no effect.
    public <T> T callWithoutRetry(Secret token, SlackMethodCall<T> call) {
        return sendWithRateLimitRetry(
                () -> call.callWebApiMethod(new SharedGsonSlackApiClient(sdk, token.plaintext())));
    }

    public <T> T callWithoutToken(SlackMethodCall<T> call) {
        return sendWithRateLimitRetry(() -> call.callWebApiMethod(new SharedGsonSlackApiClient(sdk, null)));
    }

    /// Posts the message `json` to the `responseUrl` of a slash command or click.
    public void postToResponseUrl(URI responseUrl, String json) {
        sendRequestWithRetry(() -> {
            SlackResponseParser.checkResponseUrlResult(sdk.getHttpClient().postJsonBody(responseUrl.toString(), json));
            return true;
        });
    }

    void uploadFileBytes(String uploadUrl, RequestBody content) {
        transferFileBytes(new Request.Builder().url(uploadUrl).post(content).build(), MAX_UPLOAD_RESPONSE_BYTES);
    }

    /// Downloads at most `maxBytes` from `fileUrl`, which receives `token` and so must be on Slack's file host or
    /// the API's host.
    byte[] downloadFileBytes(Secret token, String fileUrl, int maxBytes) {
        HttpUrl url = HttpUrl.parse(fileUrl);
        if (url == null || !isAllowedFileUrl(url)) {
            throw new SlackException("file_host_not_allowed", SlackFailureKind.REJECTED);
        }
        return transferFileBytes(
                new Request.Builder()
                        .url(url)
                        .header("Authorization", "Bearer " + token.plaintext())
                        .build(),
                maxBytes);
    }

    boolean isAllowedFileUrl(HttpUrl url) {
        return Stream.of(FILE_HOST_URL, GOVSLACK_FILE_HOST_URL, apiUrl)
                .anyMatch(origin -> origin.scheme().equals(url.scheme())
                        && origin.host().equals(url.host())
                        && origin.port() == url.port());
    }

    private byte[] transferFileBytes(Request request, int maxResponseBytes) {
        return sendRequestWithRetry(() -> SlackResponseParser.readFileBytes(
                transferClient.newCall(request).execute(), maxResponseBytes));
    }

    private static <T> T sendRequestWithRetry(SlackHttpExchange<T> exchange) {
        return SlackRetryPolicies.TRANSIENT_FAILURE.executeSupplier(() -> sendWithRateLimitRetry(exchange));
    }

    private static <T> T sendWithRateLimitRetry(SlackHttpExchange<T> exchange) {
        return SlackRetryPolicies.createRateLimitPolicy().executeSupplier(() -> {
            try {
                return exchange.sendRequest();
            } catch (ConnectException | NoRouteToHostException | UnknownHostException _) {
                throw new SlackException("unreachable", SlackFailureKind.TRANSIENT);
            } catch (IOException | SlackApiException _) {
                throw new SlackException(
                        Thread.currentThread().isInterrupted() ? "interrupted" : "no_response",
                        SlackFailureKind.UNCONFIRMED);
            }
        });
    }
}
