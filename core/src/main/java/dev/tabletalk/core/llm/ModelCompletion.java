package dev.tabletalk.core.llm;

import dev.tabletalk.core.trace.ModelUsage;

/// The text that a model generated.
///
/// @param truncated whether the output token limit was reached, in which case the SQL may be incomplete
public record ModelCompletion(String text, boolean truncated, ModelUsage usage) {}
