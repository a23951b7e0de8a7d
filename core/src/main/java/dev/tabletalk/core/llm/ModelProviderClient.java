package dev.tabletalk.core.llm;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.anthropic.AnthropicTokenUsage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ResponseFormat;
import dev.langchain4j.model.chat.request.ResponseFormatType;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.langchain4j.model.chat.request.json.JsonSchema;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiChatRequestParameters;
import dev.langchain4j.model.openai.OpenAiPromptCacheBreakpoint;
import dev.langchain4j.model.openai.OpenAiTokenUsage;
import dev.langchain4j.model.output.FinishReason;
import dev.langchain4j.model.output.TokenUsage;
import dev.tabletalk.core.secrets.Secret;
import dev.tabletalk.core.trace.ModelUsage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Calls one model at one provider, in a single attempt with a timeout. [ModelGateway] adds retries.
public final class ModelProviderClient implements LanguageModel {
    private static final Logger LOG = LoggerFactory.getLogger(ModelProviderClient.class);
    private static final double RANDOMIZED_TEMPERATURE = 0.8;
    private static final ExecutorService CALL_EXECUTOR = Executors.newVirtualThreadPerTaskExecutor();

    private final ModelSettings settings;
    private final ChatModel model;
    private final ChatModel modelWithEffort;
    private final Set<ModelRequestOption> supportedOptions = ConcurrentHashMap.newKeySet();

    public ModelProviderClient(ModelSettings settings) {
        this.settings = settings;
        supportedOptions.addAll(ModelRequestOption.selectInitialOptions(settings));
        model = createChatModel(settings, Optional.empty());
        modelWithEffort = supportedOptions.contains(ModelRequestOption.EFFORT)
                ? createChatModel(settings, settings.reasoningEffort())
                : model;
    }

    private static ChatModel createChatModel(ModelSettings settings, Optional<String> anthropicEffort) {
        String key = settings.apiKey().map(Secret::plaintext).orElse("none");
        var transport = new ModelProviderHttpClient(settings.baseUrl(), anthropicEffort);
        String baseUrlWithoutQuery = settings.baseUrl().toString().replaceFirst("[?#].*", "");
        return switch (settings.provider()) {
            case OPENAI ->
                OpenAiChatModel.builder()
                        .httpClientBuilder(transport)
                        .baseUrl(baseUrlWithoutQuery)
                        .apiKey(key)
                        .modelName(settings.name())
                        .reasoningEffort(settings.reasoningEffort().orElse(null))
                        .strictJsonSchema(true)
                        .maxRetries(0)
                        .build();
            case ANTHROPIC ->
                AnthropicChatModel.builder()
                        .httpClientBuilder(transport)
                        .baseUrl(baseUrlWithoutQuery)
                        .apiKey(key)
                        .modelName(settings.name())
                        .maxTokens(settings.maxOutputTokens())
                        .cacheSystemMessages(true)
                        .maxRetries(0)
                        .build();
        };
    }

    @Override
    public ModelCompletion generateCompletion(ModelPrompt prompt, Duration timeout) {
        long timeoutMillis = Math.min(timeout.toMillis(), settings.timeout().toMillis());
        Future<ModelCompletion> call = CALL_EXECUTOR.submit(() -> requestCompletion(prompt));
        try {
            return call.get(timeoutMillis, TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw ModelOutageException.fromFailure(e);
        } catch (TimeoutException _) {
            throw ModelOutageException.forTimeout();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw ModelOutageException.forInterrupt();
        } finally {
            call.cancel(true);
        }
    }

    private ModelCompletion requestCompletion(ModelPrompt prompt) {
        Set<ModelRequestOption> options = new HashSet<>(supportedOptions);
        if (prompt.replySchema().isEmpty()) {
            options.remove(ModelRequestOption.REPLY_SCHEMA);
        }
        ModelCompletion completion = toCompletion(sendRequestWithOptionFallback(prompt, options));
        if (PromptTruncationDetector.isPromptTruncated(prompt, completion.usage())) {
            throw ModelOutageException.forTruncatedPrompt(completion.usage().inputTokens());
        }
        return completion;
    }

    /// Sends `prompt`, omitting more of `options` after each rejection. Once a request succeeds,
    /// permanently rejected options are removed from `supportedOptions`.
    private ChatResponse sendRequestWithOptionFallback(ModelPrompt prompt, Set<ModelRequestOption> options) {
        try {
            return (options.contains(ModelRequestOption.EFFORT) ? modelWithEffort : model)
                    .chat(buildChatRequest(prompt, options));
        } catch (ModelProviderHttpException failure) {
            RequestOptionRejection rejection =
                    RequestOptionRejection.fromFailure(failure, options).orElseThrow(() -> failure);
            Set<ModelRequestOption> remainingOptions = new HashSet<>(options);
            remainingOptions.removeAll(rejection.options());
            ChatResponse response = sendRequestWithOptionFallback(prompt, remainingOptions);
            if (rejection.permanent() && supportedOptions.removeAll(rejection.options())) {
                rejection
                        .options()
                        .forEach(option ->
                                LOG.info("The model server does not support {}; later requests omit it", option));
            }
            return response;
        }
    }

    private ChatRequest buildChatRequest(ModelPrompt prompt, Set<ModelRequestOption> options) {
        SystemMessage instructions = SystemMessage.from(prompt.instructions());
        List<ChatMessage> messages = new ArrayList<>();
        messages.add(
                options.contains(ModelRequestOption.CACHE_BREAKPOINT)
                        ? OpenAiPromptCacheBreakpoint.mark(instructions)
                        : instructions);
        for (ModelMessage message : prompt.messages()) {
            messages.add(
                    switch (message.role()) {
                        case USER -> UserMessage.from(message.text());
                        case ASSISTANT -> AiMessage.from(message.text());
                    });
        }
        var parameters = OpenAiChatRequestParameters.builder();
        if (options.contains(ModelRequestOption.MAX_TOKENS)
                || options.contains(ModelRequestOption.LARGE_OUTPUT_LIMIT)) {
            parameters.maxOutputTokens(settings.maxOutputTokens());
        } else if (settings.provider() == ModelSettings.ModelProvider.OPENAI) {
            parameters.maxCompletionTokens(settings.maxOutputTokens());
        } else {
            parameters.maxOutputTokens(
                    Math.min(settings.maxOutputTokens(), ModelRequestOption.PORTABLE_OUTPUT_TOKEN_LIMIT));
        }
        if (options.contains(ModelRequestOption.STORE)) {
            parameters.store(false);
        }
        if (options.contains(ModelRequestOption.TEMPERATURE)) {
            parameters.temperature(prompt.randomized() ? RANDOMIZED_TEMPERATURE : 0);
        }
        if (options.contains(ModelRequestOption.REPLY_SCHEMA)) {
            prompt.replySchema().map(ModelProviderClient::buildResponseFormat).ifPresent(parameters::responseFormat);
        }
        return ChatRequest.builder()
                .messages(messages)
                .parameters(parameters.build())
                .build();
    }

    private static ResponseFormat buildResponseFormat(String schema) {
        return ResponseFormat.builder()
                .type(ResponseFormatType.JSON)
                .jsonSchema(JsonSchema.builder()
                        .name("reply")
                        .rootElement(JsonRawSchema.from(schema))
                        .build())
                .build();
    }

    private static ModelCompletion toCompletion(ChatResponse response) {
        return new ModelCompletion(
                Objects.requireNonNullElse(response.aiMessage().text(), ""),
                response.finishReason() == FinishReason.LENGTH,
                toModelUsage(response.tokenUsage()));
    }

    private static ModelUsage toModelUsage(@Nullable TokenUsage tokens) {
        if (tokens == null) {
            return new ModelUsage(1, 0, 0, 0);
        }
        long inputTokens = getCountOrZero(tokens.inputTokenCount());
        long cachedTokens = 0;
        if (tokens instanceof OpenAiTokenUsage openAi && openAi.inputTokensDetails() != null) {
            cachedTokens = getCountOrZero(openAi.inputTokensDetails().cachedTokens());
        } else if (tokens instanceof AnthropicTokenUsage anthropic) {
            // Anthropic reports cached tokens separately from input tokens; OpenAI includes them.
            cachedTokens = getCountOrZero(anthropic.cacheReadInputTokens());
            inputTokens += cachedTokens + getCountOrZero(anthropic.cacheCreationInputTokens());
        }
        return new ModelUsage(1, inputTokens, cachedTokens, getCountOrZero(tokens.outputTokenCount()));
    }

    private static long getCountOrZero(@Nullable Integer tokens) {
        return tokens == null ? 0 : tokens;
    }
}
