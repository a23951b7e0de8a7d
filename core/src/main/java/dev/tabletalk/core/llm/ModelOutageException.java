package dev.tabletalk.core.llm;

import static dev.tabletalk.core.error.ProblemCode.MALFORMED_REPLY;
import static dev.tabletalk.core.error.ProblemCode.MODEL_BUSY;
import static dev.tabletalk.core.error.ProblemCode.MODEL_REJECTED;
import static dev.tabletalk.core.error.ProblemCode.MODEL_UNAVAILABLE;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;

/// A model call failed. The message states the cause and the fix, and never quotes the server's response.
final class ModelOutageException extends OutageException {
    private static final String CONTEXT_ADVICE =
            "Give the model a larger context (for Ollama, set OLLAMA_CONTEXT_LENGTH), or lower limits.max_tables.";

    private final boolean retryable;
    private final transient Optional<Duration> retryAfter;

    private ModelOutageException(ProblemCode code, String message, boolean retryable, Optional<Duration> retryAfter) {
        super(code, message);
        this.retryable = retryable;
        this.retryAfter = retryAfter;
    }

    /// Creates a non-retryable exception, because retrying a hung model would consume the time reserved for the
    /// fallback.
    static ModelOutageException forTimeout() {
        return new ModelOutageException(
                MODEL_UNAVAILABLE,
                "The model did not reply in time. Try again, or raise model.timeout_seconds.",
                false,
                Optional.empty());
    }

    static ModelOutageException forInterrupt() {
        return forPermanentFailure(MODEL_UNAVAILABLE, "The model call was interrupted. Try again.");
    }

    /// Creates the exception for a refusal, which depends on the question and not on the server or its
    /// settings.
    static ModelOutageException forRefusal() {
        return forPermanentFailure(
                MALFORMED_REPLY,
                "The model, or its provider's content filter, refused to reply. Try rewording the question.");
    }

    static ModelOutageException forFullContextWindow() {
        return forPermanentFailure(
                MODEL_REJECTED, "The model's context window filled before the reply was complete. " + CONTEXT_ADVICE);
    }

    static ModelOutageException forTruncatedPrompt(long inputTokens) {
        return forPermanentFailure(
                MODEL_REJECTED,
                "The model server truncated the prompt to " + inputTokens + " tokens, so the reply was discarded. "
                        + CONTEXT_ADVICE);
    }

    static ModelOutageException forAbortedGeneration(String stopReason) {
        return forTransientFailure(
                "The model server aborted the reply (stop reason " + stopReason + "). Try again shortly.",
                Optional.empty());
    }

    static ModelOutageException forUnexpectedStop(String stopReason) {
        String quotableReason = stopReason.matches("[a-z_]{1,40}") ? stopReason : "unknown";
        return forPermanentFailure(
                MODEL_REJECTED,
                "The model did not stop normally (stop reason " + quotableReason
                        + "), so the reply was discarded. Check model.name and the server's settings.");
    }

    static ModelOutageException forRateLimit(Duration retryDelay) {
        return new ModelOutageException(
                MODEL_BUSY,
                "The per-minute rate limit for the model is exceeded. Try again shortly, or raise model.requests_per_minute or model.tokens_per_minute.",
                true,
                Optional.of(retryDelay));
    }

    static ModelOutageException fromFailure(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ModelOutageException outage) {
                return outage;
            }
            if (cause instanceof ModelProviderHttpException httpError) {
                return fromHttpStatus(httpError);
            }
            if (cause instanceof UncheckedIOException) {
                return forTransientFailure(
                        "The model server cannot be reached. Check that it is running and that model.base_url is right.",
                        Optional.empty());
            }
        }
        return forTransientFailure(
                "The model server returned a response that is not a chat completion. Check model.provider and model.base_url.",
                Optional.empty());
    }

    private static ModelOutageException fromHttpStatus(ModelProviderHttpException httpError) {
        int status = httpError.getStatusCode();
        if (status == 429) {
            return new ModelOutageException(
                    MODEL_BUSY,
                    "The model provider is limiting requests (HTTP 429). Try again shortly, or check the account's quota.",
                    true,
                    httpError.getRetryAfter());
        }
        if (status >= 500 || status == 408) {
            return forTransientFailure(
                    "The model server failed (HTTP " + status + "). Try again shortly.", httpError.getRetryAfter());
        }
        if (httpError.isContentFiltered()) {
            return forRefusal();
        }
        String cause = switch (status) {
            case 401, 403 -> "rejected the key (HTTP %d). Check model.api_key.";
            case 404 -> "has no such model or address (HTTP %d). Check model.name and model.base_url.";
            default ->
                httpError.isPromptTooLong()
                        ? "found the prompt too long (HTTP %d). " + CONTEXT_ADVICE
                        : "rejected the request (HTTP %d). Check the [model] settings and the account.";
        };
        return forPermanentFailure(MODEL_REJECTED, "The model server " + cause.formatted(status));
    }

    private static ModelOutageException forPermanentFailure(ProblemCode code, String message) {
        return new ModelOutageException(code, message, false, Optional.empty());
    }

    private static ModelOutageException forTransientFailure(String message, Optional<Duration> retryAfter) {
        return new ModelOutageException(MODEL_UNAVAILABLE, message, true, retryAfter);
    }

    boolean isRetryable() {
        return retryable;
    }

    Optional<Duration> getRetryAfter() {
        return retryAfter;
    }
}
