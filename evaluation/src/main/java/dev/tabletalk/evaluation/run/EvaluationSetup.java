package dev.tabletalk.evaluation.run;

import java.util.Locale;

/// The configuration being measured. Results of different setups are never aggregated.
///
/// @param model the model name; empty if there is no model
public record EvaluationSetup(boolean baseline, String model, boolean replayed) {
    String formatStrategyName() {
        return baseline ? "baseline" : "pipeline";
    }

    /// Returns whether the run calls a real model. Replayed, scripted and model-free runs test only the
    /// surrounding code.
    boolean measuresAccuracy() {
        return !replayed && !model.isEmpty() && !model.toLowerCase(Locale.ROOT).contains("scripted");
    }

    String formatDescription() {
        if (model.isEmpty()) {
            return "Approved SQL, with no model";
        }
        return (baseline ? "Baseline (schema and question only)" : "Full pipeline")
                + (replayed ? ", replaying " : ", model ")
                + model;
    }
}
