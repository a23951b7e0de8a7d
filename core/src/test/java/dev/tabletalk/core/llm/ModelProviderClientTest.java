package dev.tabletalk.core.llm;

import static dev.tabletalk.core.llm.ModelSettings.ModelProvider.ANTHROPIC;
import static dev.tabletalk.core.llm.ModelSettings.ModelProvider.OPENAI;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.llm.ModelSettings.ModelProvider;
import dev.tabletalk.core.secrets.Secret;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedHttpResponse;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTextResponse;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Replays the responses in which real providers differ from one another.
class ModelProviderClientTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final ModelPrompt PROMPT = createPrompt("rules");

    /// 20,400 characters, which is about 5,000 tokens.
    private static final ModelPrompt LONG_PROMPT =
            createPrompt("orders(id integer, customer_id integer, total numeric, status text)\n".repeat(300));

    private final ScriptedModelServer server = new ScriptedModelServer();

    @AfterEach
    void stopServer() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"prompt_tokens\": 1500}",
                "{\"prompt_tokens\": 2050}",
                "{\"prompt_tokens\": 2050, \"prompt_tokens_details\": {\"cached_tokens\": 2049}}"
            })
    void rejectsReplyToTruncatedPrompt(String usage) {
        server.enqueueResponses(createResponseWithUsage(usage));

        Problem problem = captureProblem(createModel(OPENAI), LONG_PROMPT);

        assertThat(problem.code()).isEqualTo(ProblemCode.MODEL_REJECTED);
        assertThat(problem.message()).contains("truncated the prompt", "OLLAMA_CONTEXT_LENGTH");
        assertThat(server.getCallCount()).isOne();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "{}",
                "{\"prompt_tokens\": 0}",
                "{\"prompt_tokens\": 12}",
                "{\"prompt_tokens\": 2900}",
                "{\"prompt_tokens\": 4096}",
                "{\"prompt_tokens\": 1024, \"prompt_tokens_details\": {\"cached_tokens\": 3500}}",
                "{\"prompt_tokens\": 1900, \"prompt_tokens_details\": {\"cached_tokens\": 1800}}",
                "{\"prompt_tokens\": 600, \"cache_read_input_tokens\": 4000}",
                "{\"prompt_tokens\": 600, \"cache_creation_input_tokens\": 4000}",
                "{\"prompt_tokens\": 600}, \"timings\": {\"cache_n\": 4000}"
            })
    void acceptsReplyWhenUsageIsMissingCachedOrEfficient(String usage) {
        server.enqueueResponses(createResponseWithUsage(usage));

        assertThat(createModel(OPENAI).generateCompletion(LONG_PROMPT, TIMEOUT).text())
                .isEqualTo("SELECT 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPENAI    | content_filter                | MALFORMED_REPLY   | refused           | 1
            OPENAI    | SAFETY                        | MALFORMED_REPLY   | refused           | 1
            OPENAI    | model_length                  | MODEL_REJECTED    | context window    | 1
            OPENAI    | tool_calls                    | MODEL_REJECTED    | tool_calls        | 1
            OPENAI    | Jane Doe, 555-0100            | MODEL_REJECTED    | reason unknown    | 1
            OPENAI    | insufficient_system_resource  | MODEL_UNAVAILABLE | aborted           | 3
            ANTHROPIC | refusal                       | MALFORMED_REPLY   | refused           | 1
            ANTHROPIC | model_context_window_exceeded | MODEL_REJECTED    | context window    | 1
            ANTHROPIC | pause_turn                    | MODEL_REJECTED    | pause_turn        | 1
            """)
    void discardsReplyAfterAbnormalStop(
            ModelProvider provider, String stopReason, ProblemCode expectedCode, String expectedText, int callCount) {
        server.setFallbackResponder(_ -> createResponseWithStopReason(provider, '"' + stopReason + '"'));

        Problem problem = captureProblem(createModel(provider), PROMPT);

        assertThat(problem.code()).isEqualTo(expectedCode);
        assertThat(problem.message()).contains(expectedText);
        assertThat(server.getCallCount()).isEqualTo(callCount);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPENAI    | null            | false
            OPENAI    | ""              | false
            OPENAI    | "eos"           | false
            OPENAI    | "STOP"          | false
            OPENAI    | "MAX_TOKENS"    | true
            ANTHROPIC | null            | false
            ANTHROPIC | "stop_sequence" | false
            """)
    void recognizesEachServersNameForNormalStopAndOutputLimit(
            ModelProvider provider, String stopReasonJson, boolean expectedTruncated) {
        server.enqueueResponses(createResponseWithStopReason(provider, stopReasonJson));

        ModelCompletion completion = createModel(provider).generateCompletion(PROMPT, TIMEOUT);

        assertThat(completion.text()).isEqualTo("SELECT 1");
        assertThat(completion.truncated()).isEqualTo(expectedTruncated);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | {"choices": [{"message": {"content": null, "refusal": "I cannot"}, "finish_reason": "stop"}]}
            400 | {"error": {"code": "content_filter", "message": "The prompt was filtered"}}
            """)
    void reportsRefusalWithoutRetry(int status, String body) {
        server.setFallbackResponder(_ -> new ScriptedHttpResponse(status, body));

        assertThat(captureProblem(createModel(OPENAI), PROMPT).message()).contains("refused");
        assertThat(server.getCallCount()).isOne();
    }

    @Test
    void readsOnlyTextPartsOfArrayContent() {
        server.enqueueResponses(new ScriptedHttpResponse(200, """
                {"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": [
                    {"type": "thinking", "thinking": [{"type": "text", "text": "SELECT 2"}]},
                    {"type": "text", "text": "SELECT"}, {"type": "text", "text": " 1"}]}}]}"""));

        assertThat(createModel(OPENAI).generateCompletion(PROMPT, TIMEOUT).text())
                .isEqualTo("SELECT 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"error\": {\"code\": \"json_validate_failed\", \"failed_generation\": \"temperature, store\"}}",
                "{\"error\": {\"message\": \"The output does not match json_schema\"}}",
                "{\"detail\": [{\"msg\": \"Bad text\", \"input\": \"temperature unsupported per store\"}]}",
                "bad request"
            })
    void keepsOptionsAfterRequestSpecificError(String errorBody) {
        server.setFallbackResponder(request -> request.body().has("response_format")
                ? new ScriptedHttpResponse(400, errorBody)
                : new ScriptedTextResponse("without schema"));
        LanguageModel model = createModel(OPENAI);

        assertThat(model.generateCompletion(PROMPT, TIMEOUT).text()).isEqualTo("without schema");
        server.enqueueReplies("next");
        model.generateCompletion(PROMPT, TIMEOUT);

        assertThat(getLastBody().fieldNames()).toIterable().contains("response_format", "temperature", "store");
    }

    @Test
    void sendsEffortAndLargeOutputLimitToClaudeAndSkipsThinking() {
        server.enqueueResponses(
                new ScriptedHttpResponse(400, "`temperature` is deprecated for this model."),
                new ScriptedHttpResponse(200, """
                        {"role": "assistant", "stop_reason": "end_turn", "usage": {"input_tokens": 9, "output_tokens": 9},
                         "content": [{"type": "thinking", "thinking": "SELECT 2", "signature": "s"},
                            {"type": "text", "text": "SELECT 1"}]}"""));

        assertThat(createClaudeModel().generateCompletion(PROMPT, TIMEOUT).text())
                .isEqualTo("SELECT 1");
        assertThat(getLastBody().at("/output_config/effort").asText()).isEqualTo("low");
        assertThat(getLastBody().at("/output_config/format/type").asText()).isEqualTo("json_schema");
        assertThat(getLastBody().path("max_tokens").asInt()).isEqualTo(16_000);
        assertThat(getLastBody().fieldNames()).toIterable().doesNotContain("temperature", "store");
    }

    @Test
    void adjustsOptionsRejectedByOlderClaudeModel() {
        server.enqueueResponses(
                new ScriptedHttpResponse(400, "max_tokens: 16000 > 8192, which is the maximum allowed"),
                new ScriptedHttpResponse(400, "output_config.effort: This model does not support effort"),
                new ScriptedTextResponse("one"),
                new ScriptedTextResponse("two"));
        LanguageModel model = createClaudeModel();

        model.generateCompletion(PROMPT, TIMEOUT);

        assertThat(model.generateCompletion(PROMPT, TIMEOUT).text()).isEqualTo("two");
        assertThat(getLastBody().path("max_tokens").asInt()).isEqualTo(4096);
        assertThat(getLastBody().path("output_config").fieldNames())
                .toIterable()
                .containsExactly("format");
    }

    @ParameterizedTest
    @CsvSource({
        "gpt-5.6, explicit",
        "openai/gpt-5.10-mini, explicit",
        "gpt-6, explicit",
        "gpt-5.5, ''",
        "gpt-35-turbo, ''",
        "gpt-oss-20b, ''",
        "llama3, ''"
    })
    void marksStablePrefixForBreakpointModelsAndDisablesStorage(String modelName, String expectedMode) {
        server.enqueueReplies("ok");

        createModel(OPENAI, server.getBaseUrl(), modelName, Optional.empty()).generateCompletion(PROMPT, TIMEOUT);

        assertThat(getLastBody()
                        .at("/messages/0/content/0/prompt_cache_breakpoint/mode")
                        .asText())
                .isEqualTo(expectedMode);
        assertThat(getLastBody().at("/messages/1/content").isTextual()).isTrue();
        assertThat(getLastBody().path("store").toString()).isEqualTo("false");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            store                   | 400 | Invalid JSON payload received. Unknown name "store"           | 3
            store                   | 422 | {"detail": [{"type": "extra_forbidden", "loc": ["store"]}]}   | 3
            store                   | 422 | unknown field `store`, expected `model` or `temperature`      | 3
            store                   | 400 | bad request                                                   | 4
            prompt_cache_breakpoint | 400 | prompt_cache_breakpoint is not supported on this model        | 3
            prompt_cache_breakpoint | 422 | content must be a string                                      | 4
            """)
    void keepsStructuredOutputWhenServerRejectsAnotherField(
            String field, int status, String errorBody, int expectedCallCount) {
        server.setFallbackResponder(request -> request.body().findValue(field) == null
                ? new ScriptedTextResponse("ok")
                : new ScriptedHttpResponse(status, errorBody));
        LanguageModel model = createModel(OPENAI, server.getBaseUrl(), "gpt-5.6", Optional.empty());

        model.generateCompletion(PROMPT, TIMEOUT);

        assertThat(model.generateCompletion(PROMPT, TIMEOUT).text()).isEqualTo("ok");
        assertThat(getLastBody().has("response_format")).isTrue();
        assertThat(server.getCallCount()).isEqualTo(expectedCallCount);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPENAI    | ?api-version=preview | /v1/chat/completions?api-version=preview
            OPENAI    | /?a=x%26y&b=c/d/#top | /v1/chat/completions?a=x%26y&b=c/d/
            ANTHROPIC | ?beta=true           | /v1/messages?beta=true
            """)
    void keepsQueryStringOfBaseUrl(ModelProvider provider, String urlSuffix, String expectedUri) {
        server.enqueueReplies("ok");

        createModel(provider, URI.create(server.getBaseUrl() + urlSuffix), "scripted", Optional.empty())
                .generateCompletion(PROMPT, TIMEOUT);

        assertThat(server.getLastRequest().uri()).hasToString(expectedUri);
    }

    private JsonNode getLastBody() {
        return server.getLastRequest().body();
    }

    private LanguageModel createClaudeModel() {
        return createModel(ANTHROPIC, server.getBaseUrl(), "claude", Optional.of("low"));
    }

    private LanguageModel createModel(ModelProvider provider) {
        return createModel(provider, server.getBaseUrl(), "scripted", Optional.empty());
    }

    private static LanguageModel createModel(
            ModelProvider provider, URI baseUrl, String name, Optional<String> reasoningEffort) {
        var settings = new ModelSettings(
                provider,
                baseUrl,
                name,
                Optional.of(new Secret("key")),
                16_000,
                reasoningEffort,
                TIMEOUT,
                OptionalInt.empty(),
                OptionalInt.empty());
        return new ModelGateway(new ModelProviderClient(settings), ModelRateLimiter.UNLIMITED);
    }

    private static ModelPrompt createPrompt(String instructions) {
        return new ModelPrompt(
                instructions,
                List.of(ModelMessage.fromUser("Question: how many?")),
                Optional.of("{\"type\": \"object\", \"properties\": {\"sql\": {\"type\": \"string\"}}}"),
                false);
    }

    private static ScriptedHttpResponse createResponseWithUsage(String usageJson) {
        return new ScriptedHttpResponse(200, """
                {"choices": [{"message": {"role": "assistant", "content": "SELECT 1"}}], "usage": %s}""".formatted(usageJson));
    }

    private static ScriptedHttpResponse createResponseWithStopReason(ModelProvider provider, String stopReasonJson) {
        String body = switch (provider) {
            case OPENAI -> """
                    {"choices": [{"message": {"role": "assistant", "content": "SELECT 1"}, "finish_reason": %s}]}""".formatted(stopReasonJson);
            case ANTHROPIC -> """
                    {"role": "assistant", "content": [{"type": "text", "text": "SELECT 1"}], "stop_reason": %s,
                     "usage": {"input_tokens": 9, "output_tokens": 9}}""".formatted(stopReasonJson);
        };
        return new ScriptedHttpResponse(200, body);
    }

    private static Problem captureProblem(LanguageModel model, ModelPrompt prompt) {
        return catchThrowableOfType(OutageException.class, () -> model.generateCompletion(prompt, TIMEOUT))
                .toProblem();
    }
}
