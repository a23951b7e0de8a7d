package dev.tabletalk.core.trace;

/// The model calls and tokens used for a question. `inputTokens` includes `cachedTokens`.
public record ModelUsage(int modelCalls, long inputTokens, long cachedTokens, long outputTokens) {
    public static final ModelUsage NONE = new ModelUsage(0, 0, 0, 0);

    public ModelUsage addUsage(ModelUsage other) {
        return new ModelUsage(
                modelCalls + other.modelCalls,
                inputTokens + other.inputTokens,
                cachedTokens + other.cachedTokens,
                outputTokens + other.outputTokens);
    }
}
