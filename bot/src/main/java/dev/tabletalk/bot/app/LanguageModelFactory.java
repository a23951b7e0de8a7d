package dev.tabletalk.bot.app;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.core.llm.FallbackModel;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.llm.ModelGateway;
import dev.tabletalk.core.llm.ModelProviderClient;
import dev.tabletalk.core.llm.ModelRateLimiter;
import dev.tabletalk.core.llm.ModelSettings;
import java.util.Optional;
import java.util.function.BiFunction;

/// Creates the configured language model, with its gateway and its fallback model.
public final class LanguageModelFactory {
    private LanguageModelFactory() {}

    /// Creates the model for a standalone process, which shares no rate budget with other replicas.
    public static Optional<LanguageModel> createModel(ApplicationSettings settings) {
        return createModel(
                settings, (_, model) -> new ModelGateway(new ModelProviderClient(model), ModelRateLimiter.UNLIMITED));
    }

    static Optional<LanguageModel> createModel(
            ApplicationSettings settings, BiFunction<String, ModelSettings, LanguageModel> modelFactory) {
        Optional<LanguageModel> fallback =
                settings.fallbackModel().map(model -> modelFactory.apply("fallback_model", model));
        return settings.model()
                .map(model -> modelFactory.apply("model", model))
                .map(primary -> fallback.<LanguageModel>map(secondary -> new FallbackModel(primary, secondary))
                        .orElse(primary));
    }
}
