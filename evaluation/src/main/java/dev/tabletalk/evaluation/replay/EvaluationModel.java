package dev.tabletalk.evaluation.replay;

import dev.tabletalk.core.llm.LanguageModel;
import java.util.List;
import java.util.function.Supplier;

/// A language model that associates each call with the question being evaluated.
public interface EvaluationModel extends LanguageModel {
    String getModelName();

    /// Runs `action` and associates all model calls that it makes with `key`.
    <T> T runWithRecordingKey(ModelRecordingKey key, Supplier<T> action);

    /// Identifies a question across runs. The prompt cannot be the key, because it contains the date.
    ///
    /// @param thread the earlier questions, followed by this one
    record ModelRecordingKey(String method, String database, List<String> thread, String evidence) {}
}
