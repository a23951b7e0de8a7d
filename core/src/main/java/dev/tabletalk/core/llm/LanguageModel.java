package dev.tabletalk.core.llm;

import java.time.Duration;

/// Generates one completion for a prompt within `timeout`. Throws `OutageException` on failure.
public interface LanguageModel {
    ModelCompletion generateCompletion(ModelPrompt prompt, Duration timeout);
}
