package dev.tabletalk.core.llm;

import dev.tabletalk.core.llm.ModelSettings.ModelProvider;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/// A request parameter that some servers and models reject. A rejected request is sent again without it.
///
/// If an error names several options, the first one here is omitted. The least common ones come first, because
/// some servers list the parameters that they support after the one that they reject.
enum ModelRequestOption {
    /// Anthropic's `output_config.effort`.
    EFFORT("effort"),

    /// OpenAI's `store: false`, which keeps the request out of the provider's stored completions.
    STORE("\\bstore\\b"),

    /// Marks the end of the system prompt as the end of the cacheable prefix.
    CACHE_BREAKPOINT("prompt_?cache|breakpoint"),

    /// OpenAI's reasoning models require `max_completion_tokens`, which several other servers ignore.
    MAX_TOKENS("max_completion_tokens"),

    /// A `max_tokens` above [#PORTABLE_OUTPUT_TOKEN_LIMIT], which older Claude models reject.
    LARGE_OUTPUT_LIMIT("max_tokens"),

    TEMPERATURE("temperature"),

    REPLY_SCHEMA("response_format|json_schema|output_config|output_format|structured output|grammar");

    static final int PORTABLE_OUTPUT_TOKEN_LIMIT = 4096;

    /// Matches the names of GPT-5.6 and later, which cache a prefix only if it ends at a breakpoint.
    private static final Pattern BREAKPOINT_MODEL_NAME =
            Pattern.compile("(?i)(?<![a-z])gpt-(5\\.([6-9]|[1-9]\\d)|[6-9]|[12]\\d)(?![\\db])");

    private final String errorPattern;

    ModelRequestOption(String errorPattern) {
        this.errorPattern = errorPattern;
    }

    /// Returns the options to send to the model of `settings` until its server rejects them.
    static Set<ModelRequestOption> selectInitialOptions(ModelSettings settings) {
        Set<ModelRequestOption> options = EnumSet.of(TEMPERATURE, REPLY_SCHEMA);
        if (settings.provider() == ModelProvider.ANTHROPIC) {
            settings.reasoningEffort().ifPresent(_ -> options.add(EFFORT));
            if (settings.maxOutputTokens() > PORTABLE_OUTPUT_TOKEN_LIMIT) {
                options.add(LARGE_OUTPUT_LIMIT);
            }
        } else {
            options.add(MAX_TOKENS);
            options.add(STORE);
            // A breakpoint turns the system prompt into an array, which some chat templates misread without an
            // error, so other models get none. The name of an Azure deployment does not identify its model.
            if (BREAKPOINT_MODEL_NAME.matcher(settings.name()).find()
                    || Objects.toString(settings.baseUrl().getHost(), "").endsWith(".openai.azure.com")) {
                options.add(CACHE_BREAKPOINT);
            }
        }
        return options;
    }

    boolean isMentionedInError(ModelProviderHttpException failure) {
        return failure.matchesErrorText(errorPattern);
    }
}
