package dev.tabletalk.bot.adapter.teams.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/// Sends HTTP requests with the retry policy that Microsoft recommends. Every failure is a
/// [MessageDeliveryException], and
/// redirects are not followed.
///
/// The SDK's client is not used: it does not retry status 429, retries status 502 with no delay, and sends on a small
/// thread pool.
public final class TeamsHttpClient {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(15);
    private static final int MAX_ATTEMPTS = 5;
    /// 200 to 400 ms before the first retry, doubled for each further one.
    private static final IntervalFunction BACKOFF =
            IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(300), 2, 1.0 / 3);

    private static final Duration MAX_RETRY_DELAY = Duration.ofSeconds(35);
    private static final Retry RETRY = Retry.of(
            "teams",
            RetryConfig.custom()
                    .maxAttempts(MAX_ATTEMPTS)
                    .retryOnException(failure -> failure instanceof TeamsHttpStatusException error
                            && error.hasRetryableStatus()
                            && error.getRetryAfter().orElse(Duration.ZERO).compareTo(MAX_RETRY_DELAY) <= 0)
                    .intervalBiFunction((attemptCount, result) -> ((TeamsHttpStatusException) result.getLeft())
                            .getRetryAfter()
                            .map(Duration::toMillis)
                            .orElseGet(() -> BACKOFF.apply(attemptCount)))
                    .build());
    private static final Pattern LOOPBACK_HOST = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build();

    public static boolean hasHttpStatus(MessageDeliveryException failure, int status) {
        return failure.getCause() instanceof TeamsHttpStatusException error && error.getStatus() == status;
    }

    /// Returns the error code in the body of the response that caused `failure`, such as `AADSTS700016`.
    public static Optional<String> findServiceErrorCode(MessageDeliveryException failure) {
        return failure.getCause() instanceof TeamsHttpStatusException error
                ? error.getServiceErrorCode()
                : Optional.empty();
    }

    public static boolean isLoopback(URI uri) {
        return uri.getHost() != null && LOOPBACK_HOST.matcher(uri.getHost()).matches();
    }

    static HttpRequest.Builder createRequestBuilder(URI uri) {
        return HttpRequest.newBuilder(uri).timeout(REQUEST_TIMEOUT);
    }

    /// Sends `request` and returns the JSON body of the successful response, or a missing node if it has none.
    JsonNode sendRequestWithRetries(HttpRequest request) {
        try {
            return RETRY.executeSupplier(() -> {
                HttpResponse<byte[]> response = sendRequest(request, BodyHandlers.ofByteArray());
                JsonNode body = parseJson(response.body());
                if (response.statusCode() / 100 != 2) {
                    throw new TeamsHttpStatusException(response, body);
                }
                return body;
            });
        } catch (TeamsHttpStatusException e) {
            throw e.toDeliveryException();
        }
    }

    <T> HttpResponse<T> sendRequest(HttpRequest request, BodyHandler<T> bodyHandler) {
        try {
            return client.send(request, bodyHandler);
        } catch (IOException _) {
            throw new MessageDeliveryException("no_response", true);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new MessageDeliveryException("interrupted", true);
        }
    }

    private static JsonNode parseJson(byte[] body) {
        try {
            return JSON.readTree(body);
        } catch (IOException _) {
            return JSON.missingNode();
        }
    }
}
