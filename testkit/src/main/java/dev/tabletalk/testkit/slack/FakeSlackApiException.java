package dev.tabletalk.testkit.slack;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/// A Slack API error, which the fake server returns as `"ok": false`.
final class FakeSlackApiException extends RuntimeException {
    private final List<String> details;

    FakeSlackApiException(String error, String... details) {
        super(error, null, false, false);
        this.details = List.of(details);
    }

    JsonNode toResponseBody() {
        return SlackJsonUtils.createObject("ok", false, "error", requireNonNull(getMessage()), "errors", details);
    }
}
