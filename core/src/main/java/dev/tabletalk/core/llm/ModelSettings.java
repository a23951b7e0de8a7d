package dev.tabletalk.core.llm;

import dev.tabletalk.core.secrets.Secret;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;

/// The connection settings and usage limits of one model.
public record ModelSettings(
        ModelProvider provider,
        URI baseUrl,
        String name,
        Optional<Secret> apiKey,
        int maxOutputTokens,
        Optional<String> reasoningEffort,
        Duration timeout,
        OptionalInt requestsPerMinute,
        OptionalInt tokensPerMinute) {
    public enum ModelProvider {
        /// Any server that implements the OpenAI chat completions API.
        OPENAI,
        ANTHROPIC
    }
}
