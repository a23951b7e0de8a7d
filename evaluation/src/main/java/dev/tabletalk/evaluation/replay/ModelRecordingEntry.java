package dev.tabletalk.evaluation.replay;

import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.llm.ModelMessage;
import dev.tabletalk.core.llm.ModelPrompt;
import dev.tabletalk.evaluation.replay.EvaluationModel.ModelRecordingKey;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;

/// One line of a recording: all model replies for one question.
record ModelRecordingEntry(ModelRecordingKey topic, String model, String moment, List<RecordedModelCall> calls) {
    /// One reply and the hash of its prompt. The prompt itself is not recorded, because it may contain stored
    /// values.
    record RecordedModelCall(UUID prompt, ModelCompletion reply) {}

    static UUID hashPrompt(ModelPrompt prompt) {
        List<String> texts = prompt.messages().stream().map(ModelMessage::text).toList();
        return UUID.nameUUIDFromBytes(
                (prompt.instructions() + texts + prompt.randomized()).getBytes(StandardCharsets.UTF_8));
    }
}
