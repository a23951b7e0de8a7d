package dev.tabletalk.core.llm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.llm.ModelSettings.ModelProvider;
import dev.tabletalk.core.secrets.Secret;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedHttpResponse;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTextResponse;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTimeout;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ModelGatewayTest {
    private static final String SCHEMA = "{\"type\": \"object\", \"properties\": {\"sql\": {\"type\": \"string\"}}}";
    private static final ModelPrompt PROMPT =
            new ModelPrompt("rules", List.of(ModelMessage.fromUser("Question: how many?")), Optional.of(SCHEMA), false);
    private static final Duration LONG_TIMEOUT = Duration.ofSeconds(60);

    private final ScriptedModelServer server = new ScriptedModelServer();

    @AfterEach
    void stopServer() {
        server.close();
    }

    @ParameterizedTest
    @EnumSource
    void sendsSchemaAndCountsTokensForEachProvider(ModelProvider provider) {
        server.enqueueReplies("naïve 合同");
        ModelCompletion reply = new ModelProviderClient(createModelSettings(provider, LONG_TIMEOUT))
                .generateCompletion(PROMPT, LONG_TIMEOUT);
        assertThat(reply).isEqualTo(new ModelCompletion("naïve 合同", false, new ModelUsage(1, 100, 60, 20)));
        assertThat(server.getLastRequest()
                        .body()
                        .findPath("schema")
                        .at("/properties/sql/type")
                        .asText())
                .isEqualTo("string");
        assertThat(server.getLastRequest().getPromptText()).contains("rules", "how many?");
    }

    @ParameterizedTest
    @EnumSource
    void detectsTruncatedReply(ModelProvider provider) {
        server.enqueueResponses(new ScriptedTextResponse("SELECT", true));
        assertThat(new ModelProviderClient(createModelSettings(provider, LONG_TIMEOUT))
                        .generateCompletion(PROMPT, LONG_TIMEOUT)
                        .truncated())
                .isTrue();
    }

    @Test
    void omitsRejectedOptionsFromLaterRequests() {
        server.enqueueResponses(
                new ScriptedHttpResponse(400, "Use 'max_completion_tokens' instead"),
                new ScriptedHttpResponse(400, "temperature is not supported"),
                new ScriptedHttpResponse(400, "response_format is not supported"),
                new ScriptedTextResponse("one"),
                new ScriptedTextResponse("two"));
        LanguageModel model = createGateway();
        assertThat(model.generateCompletion(PROMPT, LONG_TIMEOUT).text()).isEqualTo("one");
        assertThat(model.generateCompletion(PROMPT, LONG_TIMEOUT).text()).isEqualTo("two");
        assertThat(server.getLastRequest().body().fieldNames())
                .toIterable()
                .contains("max_completion_tokens")
                .doesNotContain("max_tokens", "temperature", "response_format");
    }

    @Test
    void keepsStructuredOutputWhenPromptIsTooLong() {
        server.enqueueResponses(
                new ScriptedHttpResponse(400, "exceeds the context size"), new ScriptedTextResponse("ok"));
        LanguageModel model = createGateway();
        assertThat(captureOutageProblem(model).message()).contains("too long");
        model.generateCompletion(PROMPT, LONG_TIMEOUT);
        assertThat(server.getLastRequest().body().has("response_format")).isTrue();
    }

    @Test
    void reportsRejectedApiKeyWithoutRetryOrResponseBody() {
        server.enqueueResponses(new ScriptedHttpResponse(401, "Incorrect key sk-planted"));
        Problem problem = captureOutageProblem(createGateway());
        assertThat(problem.code()).isEqualTo(ProblemCode.MODEL_REJECTED);
        assertThat(problem.message()).contains("api_key").doesNotContain("sk-planted");
        assertThat(server.getCallCount()).isOne();
    }

    @Test
    void retriesServerErrorsAndMalformedResponses() {
        server.enqueueResponses(
                new ScriptedHttpResponse(500, "oops"),
                new ScriptedHttpResponse(200, "<html>"),
                new ScriptedTextResponse("ok"));
        assertThat(createGateway().generateCompletion(PROMPT, LONG_TIMEOUT).text())
                .isEqualTo("ok");
    }

    @Test
    void honorsRetryAfterHeader() {
        AtomicReference<Instant> allowedFrom = new AtomicReference<>();
        server.setFallbackResponder(_ -> {
            allowedFrom.compareAndSet(null, Instant.now().plusSeconds(1));
            return Instant.now().isBefore(allowedFrom.get())
                    ? new ScriptedHttpResponse(429, "", Map.of("Retry-After", "1"))
                    : new ScriptedTextResponse("ok");
        });
        assertThat(createGateway().generateCompletion(PROMPT, LONG_TIMEOUT).text())
                .isEqualTo("ok");
        assertThat(server.getCallCount()).isEqualTo(2);
    }

    @Test
    void failsImmediatelyOnLongRetryAfter() {
        server.enqueueResponses(new ScriptedHttpResponse(429, "", Map.of("Retry-After", "600")));
        assertThat(captureOutageProblem(createGateway()).code()).isEqualTo(ProblemCode.MODEL_BUSY);
        assertThat(server.getCallCount()).isOne();
    }

    @Test
    void sendsNoRequestWhenRateLimited() {
        var model = new ModelGateway(
                new ModelProviderClient(createModelSettings(ModelProvider.OPENAI, LONG_TIMEOUT)),
                _ -> Duration.ofSeconds(50));
        assertThat(captureOutageProblem(model).code()).isEqualTo(ProblemCode.MODEL_BUSY);
        assertThat(server.getCallCount()).isZero();
    }

    @Test
    void opensCircuitBreakerAfterRepeatedFailures() {
        AtomicInteger calls = new AtomicInteger();
        var model = new ModelGateway(
                (_, _) -> {
                    calls.incrementAndGet();
                    throw ModelOutageException.forTimeout();
                },
                ModelRateLimiter.UNLIMITED);
        IntStream.range(0, 20).forEach(_ -> captureOutageProblem(model));
        assertThat(calls).hasValue(5);
    }

    @Test
    void usesFallbackWhenPrimaryTimesOut() {
        server.enqueueResponses(new ScriptedTimeout());
        var hanging = new ModelProviderClient(createModelSettings(ModelProvider.OPENAI, Duration.ofMillis(300)));
        LanguageModel fallback = (_, _) -> new ModelCompletion("from the fallback", false, ModelUsage.NONE);
        assertThat(new FallbackModel(hanging, fallback)
                        .generateCompletion(PROMPT, LONG_TIMEOUT)
                        .text())
                .isEqualTo("from the fallback");
    }

    @Test
    void excludesInterruptsFromCircuitBreakerAndFallback() {
        CountDownLatch responseLatch = server.blockResponses();
        server.setFallbackResponder(_ -> new ScriptedTextResponse("ok"));
        var model = new FallbackModel(
                createGateway(), (_, _) -> new ModelCompletion("from the fallback", false, ModelUsage.NONE));
        for (int callIndex = 0; callIndex < 10; callIndex++) {
            Thread.currentThread().interrupt();
            Problem problem = captureOutageProblem(model);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(problem.message()).contains("interrupted");
        }
        responseLatch.countDown();

        assertThat(model.generateCompletion(PROMPT, LONG_TIMEOUT).text()).isEqualTo("ok");
    }

    private LanguageModel createGateway() {
        return new ModelGateway(
                new ModelProviderClient(createModelSettings(ModelProvider.OPENAI, LONG_TIMEOUT)),
                ModelRateLimiter.UNLIMITED);
    }

    private ModelSettings createModelSettings(ModelProvider provider, Duration timeout) {
        return new ModelSettings(
                provider,
                server.getBaseUrl(),
                "scripted",
                Optional.of(new Secret("key")),
                500,
                Optional.empty(),
                timeout,
                OptionalInt.empty(),
                OptionalInt.empty());
    }

    private static Problem captureOutageProblem(LanguageModel model) {
        return catchThrowableOfType(OutageException.class, () -> model.generateCompletion(PROMPT, LONG_TIMEOUT))
                .toProblem();
    }
}
