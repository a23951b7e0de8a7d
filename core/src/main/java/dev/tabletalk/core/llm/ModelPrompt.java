package dev.tabletalk.core.llm;

import java.util.List;
import java.util.Optional;

/// A request to a model.
///
/// @param instructions the system prompt; byte-identical across questions where possible, so that providers cache it
/// @param messages the conversation, starting and ending with a user message
/// @param replySchema a JSON schema for servers that support structured output; empty requests plain text
/// @param randomized whether to sample with a non-zero temperature, as additional candidates require
public record ModelPrompt(
        String instructions, List<ModelMessage> messages, Optional<String> replySchema, boolean randomized) {
    /// Returns a prompt with the single user message `text`, which requests a plain-text reply.
    public static ModelPrompt of(String instructions, String text) {
        return new ModelPrompt(instructions, List.of(ModelMessage.fromUser(text)), Optional.empty(), false);
    }
}
