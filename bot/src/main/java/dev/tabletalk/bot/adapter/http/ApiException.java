package dev.tabletalk.bot.adapter.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tabletalk.bot.service.telemetry.RequestId;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import java.util.Map;

/// Signals that a request is answered with an HTTP error status instead of an [Outcome].
final class ApiException extends RuntimeException {
    private final int status;
    private final String code;

    ApiException(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
    }

    static ApiException createBadRequest(String message) {
        return new ApiException(400, "BAD_REQUEST", message);
    }

    void sendResponse(Context context) {
        context.status(status).contentType(ContentType.APPLICATION_JSON).result(serializeBody());
    }

    int getStatus() {
        return status;
    }

    byte[] serializeBody() {
        return OutcomeJsonSerializer.serializeToJson(Map.of(
                        "problem",
                        Map.of("code", code, "message", requireNonNull(getMessage())),
                        "request_id",
                        RequestId.getCurrentId().text()))
                .getBytes(UTF_8);
    }
}
