package dev.tabletalk.bot.adapter.teams.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/// An error response from Microsoft. It leaves this package as the cause of a [MessageDeliveryException].
final class TeamsHttpStatusException extends RuntimeException {
    private static final Set<Integer> RETRYABLE_STATUSES = Set.of(412, 429, 502, 503, 504);
    private static final Pattern ERROR_CODE_PATTERN = Pattern.compile("\\w{1,60}");

    private final int status;
    private final Optional<String> serviceErrorCode;
    private final Optional<Duration> retryAfter;

    /// Reads the error from `response` and its parsed `body`. The Bot Connector puts its error code in
    /// `error.code`, and Entra puts a number in `error_codes`.
    TeamsHttpStatusException(HttpResponse<?> response, JsonNode body) {
        status = response.statusCode();
        serviceErrorCode = Optional.of(
                        body.has("error_codes")
                                ? "AADSTS" + body.at("/error_codes/0").asText()
                                : body.at("/error/code").asText())
                .filter(ERROR_CODE_PATTERN.asMatchPredicate());
        retryAfter = response.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)));
    }

    int getStatus() {
        return status;
    }

    Optional<String> getServiceErrorCode() {
        return serviceErrorCode;
    }

    Optional<Duration> getRetryAfter() {
        return retryAfter;
    }

    boolean hasRetryableStatus() {
        return RETRYABLE_STATUSES.contains(status);
    }

    MessageDeliveryException toDeliveryException() {
        var failure = new MessageDeliveryException(
                "http_" + status + serviceErrorCode.map(code -> "_" + code).orElse(""),
                status >= 500 || hasRetryableStatus());
        failure.initCause(this);
        return failure;
    }
}
