package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntryConverter;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import java.util.List;

/// Finds the line of a knowledge file that declares a [SemanticEntry].
final class SemanticEntryLocator {
    private SemanticEntryLocator() {}

    /// Returns the one-based line number of `entry`, which must be an entry of `root`.
    static int findLineNumber(YamlMapping root, SemanticEntry entry) {
        SemanticModel model = new SemanticModelParser().parseModel(root);
        SemanticModel fragment = entry.getModel();
        return switch (entry.kind()) {
            case METRIC ->
                findMapping(root, "metrics", model.metrics(), fragment.metrics())
                        .getLineNumber("name");
            case DIMENSION ->
                findMapping(root, "dimensions", model.dimensions(), fragment.dimensions())
                        .getLineNumber("name");
            case JOIN ->
                findMapping(root, "joins", model.joins(), fragment.joins()).getLineNumber("from");
            case INSTRUCTION -> root.getLineNumber("instructions");
            case SCOPED_DEFINITION -> root.getLineNumber("definitions");
            case TABLE_FILTER, DESCRIPTION, UNIQUE_KEY, TABLE_PREFERENCE -> findTableLineNumber(root, model, entry);
        };
    }

    private static int findTableLineNumber(YamlMapping root, SemanticModel model, SemanticEntry entry) {
        TableDefinition table = model.tables().stream()
                .filter(candidate ->
                        SemanticEntryConverter.splitTable(candidate).contains(entry))
                .findFirst()
                .orElseThrow();
        YamlMapping mapping = findMapping(root, "tables", model.tables(), List.of(table));
        TableDefinition part = entry.getModel().tables().getFirst();
        if (!part.columns().isEmpty()) {
            return findMapping(mapping, "columns", table.columns(), part.columns())
                    .getLineNumber("name");
        }
        return mapping.getLineNumber(
                part.filter().isPresent() ? "filter" : part.uniqueKeys().isEmpty() ? "name" : "unique_keys");
    }

    /// Returns the mapping under `key` that was parsed into the only item of `fragment`.
    private static <T> YamlMapping findMapping(YamlMapping parent, String key, List<T> parsedItems, List<T> fragment) {
        return parent.getMappingList(key, parsedItems.size()).get(parsedItems.indexOf(fragment.getFirst()));
    }
}
