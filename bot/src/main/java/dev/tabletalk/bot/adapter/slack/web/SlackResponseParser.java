package dev.tabletalk.bot.adapter.slack.web;

import com.google.gson.ExclusionStrategy;
import com.google.gson.FieldAttributes;
import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.slack.api.methods.SlackApiErrorResponse;
import com.slack.api.methods.SlackApiTextResponse;
import com.slack.api.model.Latest;
import com.slack.api.model.Message;
import com.slack.api.model.User;
import com.slack.api.model.view.View;
import com.slack.api.util.json.GsonFactory;
import dev.tabletalk.bot.adapter.slack.web.SlackException.SlackFailureKind;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;

/// Reads and closes Slack's HTTP responses. Throws [SlackException] for each one that is not a success.
public final class SlackResponseParser {
    private static final Gson GSON = GsonFactory.createSnakeCase()
            .newBuilder()
            .setExclusionStrategies(new EchoedFieldExclusionStrategy())
            .create();
    private static final Pattern ERROR_CODE_PATTERN = Pattern.compile("\\w{1,60}");
    private static final Duration DEFAULT_RETRY_AFTER = Duration.ofSeconds(1);

    private SlackResponseParser() {}

    /// Parses the user object of an event.
    public static User parseUser(String json) {
        return GSON.fromJson(json, User.class);
    }

    static <T extends SlackApiTextResponse> T parseApiResponse(Response response, Class<T> responseType)
            throws IOException {
        return parseApiBody(readBodyText(response), response.code(), responseType);
    }

    /// Checks the response of a response URL, whose body is either JSON or a single word of plain text.
    static void checkResponseUrlResult(Response response) throws IOException {
        String body = readBodyText(response).strip();
        if (body.startsWith("{")) {
            parseApiBody(body, response.code(), SlackApiErrorResponse.class);
        } else if (response.code() != 200) {
            throw createSlackException(body, response.code());
        }
    }

    /// Returns the body of a file transfer. Stops reading and throws once it exceeds `maxBytes`.
    static byte[] readFileBytes(Response response, int maxBytes) throws IOException {
        try (InputStream body = getBody(response).byteStream()) {
            throwIfRateLimited(response);
            if (response.code() != 200) {
                throw createSlackException(null, response.code());
            }
            byte[] content = body.readNBytes(maxBytes);
            if (body.read() >= 0) {
                throw new SlackException("file_too_large", SlackFailureKind.REJECTED);
            }
            return content;
        }
    }

    private static String readBodyText(Response response) throws IOException {
        try (ResponseBody body = getBody(response)) {
            throwIfRateLimited(response);
            return body.string();
        }
    }

    private static ResponseBody getBody(Response response) {
        return Objects.requireNonNull(response.body());
    }

    private static void throwIfRateLimited(Response response) {
        if (response.code() == 429) {
            throw SlackException.forRateLimit(Optional.ofNullable(response.header("Retry-After"))
                    .filter(seconds -> seconds.matches("\\d{1,18}"))
                    .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                    .orElse(DEFAULT_RETRY_AFTER));
        }
    }

    private static <T extends SlackApiTextResponse> T parseApiBody(String body, int status, Class<T> responseType) {
        T result;
        try {
            result = GSON.fromJson(body, responseType);
        } catch (JsonParseException _) {
            throw createSlackException(null, status);
        }
        if (result == null) {
            throw createSlackException(null, status);
        }
        if (!result.isOk()) {
            throw createSlackException(
                    body.contains("invalid slack file") ? SlackException.FILE_NOT_READY : result.getError(), status);
        }
        return result;
    }

    private static SlackException createSlackException(@Nullable String error, int status) {
        if (error == null || !ERROR_CODE_PATTERN.matcher(error).matches()) {
            return new SlackException(
                    "http_" + status, status / 100 == 4 ? SlackFailureKind.REJECTED : SlackFailureKind.UNCONFIRMED);
        }
        return new SlackException(
                error,
                switch (error) {
                    case "internal_error", "fatal_error" -> SlackFailureKind.UNCONFIRMED;
                    case "service_unavailable", "request_timeout", SlackException.RATE_LIMITED, "rate_limited" ->
                        SlackFailureKind.TRANSIENT;
                    default -> SlackFailureKind.REJECTED;
                });
    }

    /// Skips the message or view that a response echoes. It is never read, and a block in it that the SDK cannot
    /// parse would turn a successful post into an unconfirmed one.
    private static final class EchoedFieldExclusionStrategy implements ExclusionStrategy {
        private static final Set<Class<?>> ECHOED_TYPES = Set.of(Message.class, View.class, Latest.class);

        @Override
        public boolean shouldSkipField(FieldAttributes field) {
            return ECHOED_TYPES.contains(field.getDeclaredClass());
        }

        @Override
        public boolean shouldSkipClass(Class<?> type) {
            return false;
        }
    }
}
