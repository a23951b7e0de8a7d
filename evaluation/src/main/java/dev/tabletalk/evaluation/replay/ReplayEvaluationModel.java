package dev.tabletalk.evaluation.replay;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.llm.ModelPrompt;
import dev.tabletalk.evaluation.jsonl.JsonLinesFile;
import dev.tabletalk.evaluation.replay.ModelRecordingEntry.RecordedModelCall;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/// Replays recorded model replies, so that any change except to the prompts can be evaluated without model calls.
public final class ReplayEvaluationModel implements EvaluationModel {
    private final Map<ModelRecordingKey, ModelRecordingEntry> entriesByKey = new HashMap<>();
    private final ModelRecordingEntry firstEntry;
    private final List<RecordedModelCall> remainingCalls = new ArrayList<>();
    private int changedPromptCount;

    public ReplayEvaluationModel(Path recording) {
        List<ModelRecordingEntry> entries = new JsonLinesFile<>(recording, ModelRecordingEntry.class).readRecords();
        if (entries.isEmpty()) {
            throw new OperatorConfigurationException(
                    recording + " contains no replies. Make a recording with --record.");
        }
        entries.forEach(entry -> entriesByKey.put(entry.topic(), entry));
        firstEntry = entries.getFirst();
    }

    /// Returns the time at which the recording began. A replay uses it as the current time, because the replies
    /// may contain literal dates.
    public Instant getReferenceTime() {
        return Instant.parse(firstEntry.moment());
    }

    /// Returns how many of the replies replayed so far were recorded for a different prompt.
    public synchronized int getChangedPromptCount() {
        return changedPromptCount;
    }

    @Override
    public String getModelName() {
        return firstEntry.model();
    }

    @Override
    public <T> T runWithRecordingKey(ModelRecordingKey key, Supplier<T> action) {
        loadRecordedCalls(key);
        return action.get();
    }

    private synchronized void loadRecordedCalls(ModelRecordingKey key) {
        remainingCalls.clear();
        Optional.ofNullable(entriesByKey.get(key)).ifPresent(entry -> remainingCalls.addAll(entry.calls()));
    }

    @Override
    public synchronized ModelCompletion generateCompletion(ModelPrompt prompt, Duration timeLeft) {
        if (remainingCalls.isEmpty()) {
            throw new OutageException(
                    ProblemCode.MODEL_UNAVAILABLE, "The recording has no reply for this call. Record the run again.");
        }
        int index = remainingCalls.stream()
                .map(RecordedModelCall::prompt)
                .toList()
                .indexOf(ModelRecordingEntry.hashPrompt(prompt));
        if (index < 0) {
            changedPromptCount++;
        }
        return remainingCalls.remove(Math.max(index, 0)).reply();
    }
}
