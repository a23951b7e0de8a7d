package dev.tabletalk.core.llm;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/// A model server returned a non-2xx status.
///
/// `body` may quote the prompt, so it is excluded from the exception message.
final class ModelProviderHttpException extends RuntimeException {
    private static final ObjectMapper JSON = new ObjectMapper();

    /// The fields in which servers quote the request or the generated text, whose words do not describe
    /// the error.
    private static final List<String> QUOTING_FIELDS = List.of("input", "failed_generation", "messages");

    private final int status;
    private final String errorText;
    private final transient Optional<Duration> retryAfter;

    ModelProviderHttpException(int status, String body, Optional<Duration> retryAfter) {
        super("HTTP " + status);
        this.status = status;
        this.errorText = removeEchoedRequestFields(body);
        this.retryAfter = retryAfter;
    }

    int getStatusCode() {
        return status;
    }

    boolean matchesErrorText(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE)
                .matcher(errorText)
                .find();
    }

    boolean isPromptTooLong() {
        return matchesErrorText("context[ _](length|size|window|limit)|too long");
    }

    boolean isContentFiltered() {
        return status == 400 && matchesErrorText("content_filter|content_policy_violation");
    }

    Optional<Duration> getRetryAfter() {
        return retryAfter;
    }

    private static String removeEchoedRequestFields(String body) {
        try {
            JsonNode error = JSON.readTree(body);
            QUOTING_FIELDS.forEach(
                    field -> error.findParents(field).forEach(parent -> ((ObjectNode) parent).remove(field)));
            return error.toString();
        } catch (JsonProcessingException _) {
            return body;
        }
    }
}
