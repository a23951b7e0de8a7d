package dev.tabletalk.evaluation.replay;

import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.llm.ModelPrompt;
import dev.tabletalk.evaluation.jsonl.JsonLinesFile;
import dev.tabletalk.evaluation.replay.ModelRecordingEntry.RecordedModelCall;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/// Calls a real model and appends its replies to the `recording` file, if one is given.
public final class LiveEvaluationModel implements EvaluationModel {
    private final LanguageModel model;
    private final String modelName;
    private final Instant referenceTime;
    private final Optional<JsonLinesFile<ModelRecordingEntry>> recording;
    private final List<RecordedModelCall> calls = new CopyOnWriteArrayList<>();

    public LiveEvaluationModel(LanguageModel model, String modelName, Instant referenceTime, Optional<Path> recording) {
        this.model = model;
        this.modelName = modelName;
        this.referenceTime = referenceTime;
        this.recording = recording.map(file -> new JsonLinesFile<>(file, ModelRecordingEntry.class));
        this.recording.ifPresent(JsonLinesFile::prepareForAppend);
    }

    @Override
    public String getModelName() {
        return modelName;
    }

    @Override
    public <T> T runWithRecordingKey(ModelRecordingKey key, Supplier<T> action) {
        calls.clear();
        T answer = action.get();
        recording.ifPresent(file -> file.appendRecord(
                new ModelRecordingEntry(key, modelName, referenceTime.toString(), List.copyOf(calls))));
        return answer;
    }

    @Override
    public ModelCompletion generateCompletion(ModelPrompt prompt, Duration timeLeft) {
        ModelCompletion reply = model.generateCompletion(prompt, timeLeft);
        calls.add(new RecordedModelCall(ModelRecordingEntry.hashPrompt(prompt), reply));
        return reply;
    }
}
