package dev.tabletalk.core.engine;

import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.overlay.SemanticSchemaOverlay;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/// Holds the [QuestionPipelineStages] of the most recently used semantic models, for the current schema
/// profile. Thread-safe.
final class PipelineStageCache {
    private static final int MAX_ENTRIES = 64;

    private final Function<Schema, QuestionPipelineStages> stageFactory;
    private final ReentrantLock lock = new ReentrantLock();

    /// The most recently used entry comes first. This is not a map, because hashing a model reads all
    /// of it, whereas comparing two stops at a shared instance or at the first difference.
    private final List<CachedStages> entries = new ArrayList<>();

    private record CachedStages(Schema profile, SemanticModel model, QuestionPipelineStages stages) {}

    /// @param stageFactory builds the stages for a schema to which a model has been applied
    PipelineStageCache(Function<Schema, QuestionPipelineStages> stageFactory) {
        this.stageFactory = stageFactory;
    }

    QuestionPipelineStages getOrBuildStages(Schema profile, SemanticModel model) {
        lock.lock();
        try {
            entries.removeIf(entry -> !entry.profile().equals(profile));
            int index = 0;
            while (index < entries.size() && !entries.get(index).model().equals(model)) {
                index++;
            }
            QuestionPipelineStages stages =
                    index < entries.size() ? entries.remove(index).stages() : buildStages(profile, model);
            entries.addFirst(new CachedStages(profile, model, stages));
            if (entries.size() > MAX_ENTRIES) {
                entries.removeLast();
            }
            return stages;
        } finally {
            lock.unlock();
        }
    }

    /// Models that differ only in metrics and dimensions, as those of two channels do, share all other
    /// stages.
    private QuestionPipelineStages buildStages(Schema profile, SemanticModel model) {
        return entries.stream()
                .filter(entry -> entry.model().tables().equals(model.tables())
                        && entry.model().joins().equals(model.joins()))
                .map(CachedStages::stages)
                .findFirst()
                .orElseGet(() -> stageFactory.apply(SemanticSchemaOverlay.applyModel(model, profile)))
                .withMetricsOf(model);
    }
}
