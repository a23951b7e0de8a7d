package dev.tabletalk.core.semantic;

import static dev.tabletalk.core.schema.TablePreference.NORMAL;

import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.semantic.model.TableDefinition.ColumnDefinition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Converts between a [KnowledgeBase] and its [SemanticEntry] list.
public final class SemanticEntryConverter {
    private SemanticEntryConverter() {}

    /// Returns the entries of the semantic model of `knowledge`, and its scoped definitions.
    public static List<SemanticEntry> splitKnowledge(KnowledgeBase knowledge) {
        SemanticModel model = knowledge.getSemanticModel();
        List<SemanticEntry> entries = new ArrayList<>();
        for (String instruction : model.instructions()) {
            var fragment = new SemanticModel(List.of(instruction), List.of(), List.of(), List.of(), List.of());
            entries.add(createEntry(SemanticEntryKind.INSTRUCTION, instruction, List.of(), fragment));
        }
        model.tables().forEach(table -> entries.addAll(splitTable(table)));
        for (JoinDefinition join : model.joins()) {
            var fragment = new SemanticModel(List.of(), List.of(), List.of(join), List.of(), List.of());
            entries.add(createEntry(SemanticEntryKind.JOIN, join.from() + " → " + join.to(), List.of(), fragment));
        }
        for (MetricDefinition metric : model.metrics()) {
            var fragment = new SemanticModel(List.of(), List.of(), List.of(), List.of(metric), List.of());
            entries.add(createEntry(SemanticEntryKind.METRIC, metric.name(), metric.channels(), fragment));
        }
        for (DimensionDefinition dimension : model.dimensions()) {
            var fragment = new SemanticModel(List.of(), List.of(), List.of(), List.of(), List.of(dimension));
            entries.add(createEntry(SemanticEntryKind.DIMENSION, dimension.name(), dimension.channels(), fragment));
        }
        for (TermDefinition definition : knowledge.getDefinitions()) {
            if (!definition.channels().isEmpty()) {
                entries.add(new SemanticEntry(
                        SemanticEntryKind.SCOPED_DEFINITION,
                        definition.term(),
                        definition.channels(),
                        new KnowledgeBase(List.of(definition), List.of())));
            }
        }
        return List.copyOf(entries);
    }

    /// The inverse of [#splitKnowledge].
    public static KnowledgeBase combineEntries(List<SemanticEntry> entries) {
        List<SemanticModel> models =
                entries.stream().map(SemanticEntry::getModel).toList();
        return new KnowledgeBase(
                concatenateLists(entries, entry -> entry.fragment().getDefinitions()),
                List.of(),
                new SemanticModel(
                        concatenateLists(models, SemanticModel::instructions),
                        combineTables(concatenateLists(models, SemanticModel::tables)),
                        concatenateLists(models, SemanticModel::joins),
                        concatenateLists(models, SemanticModel::metrics),
                        concatenateLists(models, SemanticModel::dimensions)));
    }

    public static List<SemanticEntry> splitTable(TableDefinition table) {
        String name = table.name();
        List<SemanticEntry> entries = new ArrayList<>();
        if (!table.description().isEmpty()) {
            entries.add(createTableEntry(
                    SemanticEntryKind.DESCRIPTION,
                    name,
                    createUnfilteredTable(name, table.description(), NORMAL, List.of(), List.of())));
        }
        if (table.filter().isPresent()) {
            entries.add(createTableEntry(
                    SemanticEntryKind.TABLE_FILTER,
                    name,
                    new TableDefinition(name, "", table.filter(), table.cascade(), NORMAL, List.of(), List.of())));
        }
        if (table.preference() != NORMAL) {
            entries.add(createTableEntry(
                    SemanticEntryKind.TABLE_PREFERENCE,
                    name,
                    createUnfilteredTable(name, "", table.preference(), List.of(), List.of())));
        }
        for (List<String> key : table.uniqueKeys()) {
            entries.add(createTableEntry(
                    SemanticEntryKind.UNIQUE_KEY,
                    name + " (" + String.join(", ", key) + ")",
                    createUnfilteredTable(name, "", NORMAL, List.of(key), List.of())));
        }
        for (ColumnDefinition column : table.columns()) {
            entries.add(createTableEntry(
                    SemanticEntryKind.DESCRIPTION,
                    name + "." + column.name(),
                    createUnfilteredTable(name, "", NORMAL, List.of(), List.of(column))));
        }
        return entries;
    }

    /// Returns one definition per table name, and one more for each further filter on that table.
    private static List<TableDefinition> combineTables(List<TableDefinition> fragments) {
        Map<String, List<TableDefinition>> fragmentsByName = fragments.stream()
                .collect(Collectors.groupingBy(
                        table -> TermDefinition.normalizeTerm(table.name()), LinkedHashMap::new, Collectors.toList()));
        List<TableDefinition> tables = new ArrayList<>();
        for (List<TableDefinition> parts : fragmentsByName.values()) {
            List<TableDefinition> filters =
                    parts.stream().filter(part -> part.filter().isPresent()).toList();
            TableDefinition firstFilter = filters.isEmpty() ? parts.getFirst() : filters.getFirst();
            tables.add(new TableDefinition(
                    firstFilter.name(),
                    parts.stream().map(TableDefinition::description).collect(Collectors.joining()),
                    firstFilter.filter(),
                    firstFilter.cascade(),
                    parts.stream()
                            .map(TableDefinition::preference)
                            .filter(preference -> preference != NORMAL)
                            .findFirst()
                            .orElse(NORMAL),
                    concatenateLists(parts, TableDefinition::uniqueKeys),
                    concatenateLists(parts, TableDefinition::columns)));
            tables.addAll(filters.stream().skip(1).toList());
        }
        return List.copyOf(tables);
    }

    private static TableDefinition createUnfilteredTable(
            String name,
            String description,
            TablePreference preference,
            List<List<String>> uniqueKeys,
            List<ColumnDefinition> columns) {
        return new TableDefinition(name, description, Optional.empty(), true, preference, uniqueKeys, columns);
    }

    private static SemanticEntry createTableEntry(SemanticEntryKind kind, String name, TableDefinition table) {
        return createEntry(
                kind, name, List.of(), new SemanticModel(List.of(), List.of(table), List.of(), List.of(), List.of()));
    }

    private static SemanticEntry createEntry(
            SemanticEntryKind kind, String name, List<String> channels, SemanticModel fragment) {
        return new SemanticEntry(kind, name, channels, KnowledgeBase.NONE.withSemanticModel(fragment));
    }

    private static <S, T> List<T> concatenateLists(List<S> sources, Function<S, List<T>> accessor) {
        return sources.stream().map(accessor).flatMap(List::stream).toList();
    }
}
