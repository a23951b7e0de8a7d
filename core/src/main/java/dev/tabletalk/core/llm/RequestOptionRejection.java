package dev.tabletalk.core.llm;

import static dev.tabletalk.core.llm.ModelRequestOption.CACHE_BREAKPOINT;
import static dev.tabletalk.core.llm.ModelRequestOption.EFFORT;
import static dev.tabletalk.core.llm.ModelRequestOption.REPLY_SCHEMA;
import static dev.tabletalk.core.llm.ModelRequestOption.STORE;
import static java.util.stream.Collectors.toSet;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// The options that may have caused an HTTP error, and that the next request omits.
///
/// @param permanent whether the server stated that it does not support `options`, so that later calls omit them too
record RequestOptionRejection(Set<ModelRequestOption> options, boolean permanent) {
    private static final Set<Integer> VALIDATION_STATUS_CODES = Set.of(400, 422);

    /// Some local servers report an unsupported parameter as a server error.
    private static final Set<Integer> UNSUPPORTED_FEATURE_STATUS_CODES = Set.of(500, 501);

    /// Matches an error about one generated reply, such as Groq's `json_validate_failed`.
    private static final String GENERATION_FAILED =
            "(json_validate|output_parse|tool_use)_failed|failed.generation|failed to generate|generated (json|output)";

    private static final String UNSUPPORTED = "unsupported|(not|n't) (\\w+ )?(support|permit|allow|availab|implement"
            + "|enabled)|unavailable|unknown|unrecogni[sz]ed|extra.(input|forbidden)|must be|should be"
            + "|invalid (parameter|value|schema)";

    /// Returns the members of `sentOptions` to omit after `failure`, or empty if omitting options cannot help.
    static Optional<RequestOptionRejection> fromFailure(
            ModelProviderHttpException failure, Set<ModelRequestOption> sentOptions) {
        boolean validationError = VALIDATION_STATUS_CODES.contains(failure.getStatusCode());
        if ((!validationError && !UNSUPPORTED_FEATURE_STATUS_CODES.contains(failure.getStatusCode()))
                || failure.isContentFiltered()) {
            return Optional.empty();
        }
        if (failure.matchesErrorText(GENERATION_FAILED)) {
            return createTemporaryRejection(sentOptions, REPLY_SCHEMA);
        }
        Optional<RequestOptionRejection> namedRejection = sentOptions.stream()
                .sorted()
                .filter(option -> option.isMentionedInError(failure))
                .findFirst()
                .map(option -> new RequestOptionRejection(
                        Set.of(option),
                        !failure.isPromptTooLong()
                                && (option != REPLY_SCHEMA || failure.matchesErrorText(UNSUPPORTED))));
        if (namedRejection.isPresent() || !validationError || failure.isPromptTooLong()) {
            return namedRejection;
        }
        // The error names no option. Structured output is omitted last, because replies are worse without it.
        return createTemporaryRejection(sentOptions, STORE, CACHE_BREAKPOINT, EFFORT)
                .or(() -> createTemporaryRejection(sentOptions, REPLY_SCHEMA));
    }

    private static Optional<RequestOptionRejection> createTemporaryRejection(
            Set<ModelRequestOption> sentOptions, ModelRequestOption... candidates) {
        Set<ModelRequestOption> options =
                Stream.of(candidates).filter(sentOptions::contains).collect(toSet());
        return options.isEmpty() ? Optional.empty() : Optional.of(new RequestOptionRejection(options, false));
    }
}
