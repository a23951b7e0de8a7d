package dev.tabletalk.core.llm;

import dev.tabletalk.core.trace.ModelUsage;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Detects from the reported token usage that a server dropped part of a prompt, as Ollama does without an error when
/// the prompt exceeds the context window.
final class PromptTruncationDetector {
    /// Matches a word with one leading character, up to three digits, or a run of punctuation.
    /// Tokenizers split text at these boundaries before they merge characters, so the match count is
    /// close to a lower bound on the token count, whatever the vocabulary.
    private static final Pattern TEXT_SEGMENT =
            Pattern.compile("[^\\n\\p{L}\\p{N}]?[\\p{L}\\p{M}]+|\\p{N}{1,3}| ?[^\\s\\p{L}\\p{N}]+");

    /// A lower count is a placeholder or omits cached tokens, because no context window is that small.
    private static final int MIN_CREDIBLE_TOKEN_COUNT = 500;

    private static final double MIN_TOKENS_PER_SEGMENT = 0.6;

    /// A stricter ratio, for a count that equals a usual context window size or half of one.
    private static final double MIN_TOKENS_PER_SEGMENT_AT_WINDOW_SIZE = 0.9;

    private static final int WINDOW_SIZE_TOLERANCE = 4;

    private PromptTruncationDetector() {}

    static boolean isPromptTruncated(ModelPrompt prompt, ModelUsage usage) {
        long inputTokens = usage.inputTokens();
        if (inputTokens < MIN_CREDIBLE_TOKEN_COUNT) {
            return false;
        }
        long segmentCount = Stream.concat(
                        Stream.of(prompt.instructions()),
                        prompt.messages().stream().map(ModelMessage::text))
                .mapToLong(text -> TEXT_SEGMENT.matcher(text).results().count())
                .sum();
        // Cached tokens are added because some servers exclude them from the input count.
        return inputTokens + usage.cachedTokens() < segmentCount * MIN_TOKENS_PER_SEGMENT
                || (isNearPowerOfTwo(inputTokens)
                        && inputTokens < segmentCount * MIN_TOKENS_PER_SEGMENT_AT_WINDOW_SIZE);
    }

    private static boolean isNearPowerOfTwo(long tokenCount) {
        return Math.abs(tokenCount - Long.highestOneBit(tokenCount + WINDOW_SIZE_TOLERANCE)) <= WINDOW_SIZE_TOLERANCE;
    }
}
