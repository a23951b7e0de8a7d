package dev.tabletalk.core.llm;

/// One message of the conversation in a [ModelPrompt].
public record ModelMessage(MessageRole role, String text) {
    public enum MessageRole {
        USER,
        ASSISTANT
    }

    public static ModelMessage fromUser(String text) {
        return new ModelMessage(MessageRole.USER, text);
    }

    public static ModelMessage fromAssistant(String text) {
        return new ModelMessage(MessageRole.ASSISTANT, text);
    }
}
