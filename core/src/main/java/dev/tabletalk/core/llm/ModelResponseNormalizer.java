package dev.tabletalk.core.llm;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.stream.Stream;

/// Rewrites a server's response to the form that LangChain4j reads, and rejects a reply that did not stop normally.
/// LangChain4j discards the stop reasons that it does not know, and cannot read `content` that is an array.
final class ModelResponseNormalizer {
    private ModelResponseNormalizer() {}

    /// Edits `response` in place.
    ///
    /// @throws ModelOutageException unless the model finished its reply or reached the output token limit
    static void normalizeResponse(JsonNode response) {
        if (response.at("/choices/0") instanceof ObjectNode choice) {
            if (!choice.at("/message/refusal").asText("").isBlank()) {
                throw ModelOutageException.forRefusal();
            }
            choice.put(
                    "finish_reason",
                    classifyStopReason(choice.path("finish_reason")) == ModelStopReason.COMPLETE ? "stop" : "length");
            if (choice.path("message") instanceof ObjectNode message
                    && message.path("content").isArray()) {
                message.put("content", joinTextParts(message.path("content")));
            }
            normalizeCachedTokens(response);
        } else if (response instanceof ObjectNode message) {
            message.put(
                    "stop_reason",
                    classifyStopReason(message.path("stop_reason")) == ModelStopReason.COMPLETE
                            ? "end_turn"
                            : "max_tokens");
        }
    }

    private enum ModelStopReason {
        COMPLETE,
        OUTPUT_LIMIT
    }

    /// Classifies `stopReason`, or throws if the reply is unusable. Some servers omit the reason from
    /// every reply.
    private static ModelStopReason classifyStopReason(JsonNode stopReason) {
        String reason = stopReason.asText("").toLowerCase(Locale.ROOT);
        return switch (reason) {
            case "",
                    "stop",
                    "end_turn",
                    "stop_sequence",
                    "eos",
                    "eos_token",
                    "eot",
                    "end",
                    "normal",
                    "complete",
                    "completed",
                    "finished" -> ModelStopReason.COMPLETE;
            case "length", "max_tokens", "max_output_tokens" -> ModelStopReason.OUTPUT_LIMIT;
            case "model_context_window_exceeded", "model_length" -> throw ModelOutageException.forFullContextWindow();
            case "refusal",
                    "content_filter",
                    "content_filtered",
                    "guardrail_intervened",
                    "safety",
                    "sensitive",
                    "recitation",
                    "prohibited_content",
                    "blocklist",
                    "spii" -> throw ModelOutageException.forRefusal();
            case "error", "abort", "network_error", "insufficient_system_resource" ->
                throw ModelOutageException.forAbortedGeneration(reason);
            default -> throw ModelOutageException.forUnexpectedStop(reason);
        };
    }

    /// Concatenates the text parts of `content`. Other parts, such as reasoning, may contain discarded SQL.
    private static String joinTextParts(JsonNode content) {
        return content.valueStream()
                .filter(part -> part.path("type").asText("text").matches("(output_)?text"))
                .map(part ->
                        part.isTextual() ? part.asText() : part.path("text").asText(""))
                .collect(joining());
    }

    /// Moves the cached token count to OpenAI's field, and adds it to `prompt_tokens` if that evidently
    /// excludes it.
    private static void normalizeCachedTokens(JsonNode response) {
        if (!(response.path("usage") instanceof ObjectNode usage)) {
            return;
        }
        int readTokens = Stream.of(
                        "/usage/prompt_tokens_details/cached_tokens",
                        "/usage/cached_tokens",
                        "/usage/cache_read_input_tokens",
                        "/usage/prompt_cache_hit_tokens",
                        "/timings/cache_n")
                .mapToInt(pointer -> response.at(pointer).asInt())
                .max()
                .orElseThrow();
        int cacheTokens = readTokens + usage.path("cache_creation_input_tokens").asInt();
        int promptTokens = usage.path("prompt_tokens").asInt();
        usage.putObject("prompt_tokens_details").put("cached_tokens", readTokens);
        if (cacheTokens > promptTokens) {
            usage.put("prompt_tokens", promptTokens + cacheTokens);
        }
    }
}
