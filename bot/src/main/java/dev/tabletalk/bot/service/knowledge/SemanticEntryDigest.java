package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.semantic.SemanticModelSources;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import java.util.List;
import java.util.Optional;

/// Records what an unscoped metric, a dimension or a table filter computes, so that a change can be detected
/// without storing the operator's entries. Descriptions, units and synonyms do not affect `digest`.
///
/// @param name the name of the term, or of the table if `tableFilter` is true
/// @param cascade whether the table filter cascades
public record SemanticEntryDigest(
        String name, List<String> synonyms, boolean tableFilter, boolean cascade, String digest) {
    public static List<SemanticEntryDigest> computeDigests(SemanticModelSources sources) {
        return sources.mergeEntries().stream()
                .filter(entry -> entry.channels().isEmpty())
                .flatMap(entry -> computeEntryDigest(entry).stream())
                .toList();
    }

    private static Optional<SemanticEntryDigest> computeEntryDigest(SemanticEntry entry) {
        SemanticModel model = entry.getModel();
        return switch (entry.kind()) {
            case METRIC -> {
                MetricDefinition metric = model.metrics().getFirst();
                var calculation = new MetricDefinition("", metric.calculation(), "", List.of(), "", List.of());
                yield Optional.of(of(
                        entry,
                        metric.synonyms(),
                        new SemanticModel(List.of(), List.of(), List.of(), List.of(calculation), List.of())));
            }
            case DIMENSION -> {
                DimensionDefinition dimension = model.dimensions().getFirst();
                var calculation = new DimensionDefinition(
                        "", dimension.table(), dimension.expression(), List.of(), "", List.of());
                yield Optional.of(of(
                        entry,
                        dimension.synonyms(),
                        new SemanticModel(List.of(), List.of(), List.of(), List.of(), List.of(calculation))));
            }
            case TABLE_FILTER -> Optional.of(of(entry, List.of(), model));
            case DESCRIPTION, INSTRUCTION, SCOPED_DEFINITION, JOIN, UNIQUE_KEY, TABLE_PREFERENCE -> Optional.empty();
        };
    }

    /// Digests the file format, which is stable across releases.
    private static SemanticEntryDigest of(SemanticEntry entry, List<String> synonyms, SemanticModel calculation) {
        return new SemanticEntryDigest(
                entry.name(),
                synonyms,
                entry.kind() == SemanticEntryKind.TABLE_FILTER,
                calculation.tables().stream().anyMatch(TableDefinition::cascade),
                KnowledgeEntryFormatter.computeDigest(SemanticEntry.normalizeTermName(entry.name())
                        + KnowledgeFileCodec.serializeKnowledge(KnowledgeBase.NONE.withSemanticModel(calculation))));
    }
}
