package dev.tabletalk.core.semantic;

import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.SemanticModelProblem;
import dev.tabletalk.core.semantic.catalog.SemanticModelProblem.ModelSection;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.overlay.SemanticSchemaOverlay;
import dev.tabletalk.core.text.TextFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/// Checks semantic entries against a database's schema, in every channel that has terms of its own.
public final class SemanticEntryValidator {
    private SemanticEntryValidator() {}

    /// The reason that `entry` cannot be used.
    ///
    /// @param hiddenData whether `entry` needs a table or column that the policy hides
    public record SemanticEntryProblem(SemanticEntry entry, String cause, boolean hiddenData) {}

    /// Returns at most one problem per entry, in the order of `entries`.
    ///
    /// @param profile a schema to which no semantic model has been applied
    /// @param filterValidator returns the error of a condition as the filter of a table
    public static List<SemanticEntryProblem> findProblems(
            List<SemanticEntry> entries,
            Schema profile,
            BiFunction<TableName, String, Optional<String>> filterValidator) {
        SemanticModel combinedModel =
                SemanticEntryConverter.combineEntries(entries).getSemanticModel();
        Schema schema = SemanticSchemaOverlay.applyModel(combinedModel, profile);
        // Tables stay split, so that a problem points to one filter or description.
        KnowledgeBase knowledge = KnowledgeBase.NONE.withSemanticModel(new SemanticModel(
                combinedModel.instructions(),
                entries.stream()
                        .flatMap(entry -> entry.getModel().tables().stream())
                        .toList(),
                combinedModel.joins(),
                combinedModel.metrics(),
                combinedModel.dimensions()));
        Map<Object, SemanticModelProblem> problemsByDeclaration = new HashMap<>();
        Stream.concat(
                        Stream.of(Optional.<String>empty()),
                        knowledge.getScopedChannelIds().stream().sorted().map(Optional::of))
                .map(channelId -> knowledge.selectChannel(channelId).getSemanticModel())
                .forEach(model -> MetricCatalog.of(model, schema)
                        .getProblems()
                        .forEach(problem -> problemsByDeclaration.putIfAbsent(
                                getSection(model, problem.section()).get(problem.index()), problem)));
        return entries.stream()
                .flatMap(entry -> (entry.kind() == SemanticEntryKind.TABLE_FILTER
                                ? findFilterProblem(entry, schema, filterValidator)
                                : findCatalogProblem(entry, problemsByDeclaration))
                        .stream())
                .toList();
    }

    /// Returns the problem of the table filter `entry`, whose condition `conditionValidator` validates.
    public static Optional<SemanticEntryProblem> findFilterProblem(
            SemanticEntry entry, Schema schema, BiFunction<TableName, String, Optional<String>> conditionValidator) {
        String condition = entry.getModel().tables().getFirst().filter().orElseThrow();
        List<Table> tables = schema.findTablesByDeclaredName(entry.name());
        Optional<String> cause = switch (tables.size()) {
            case 0 -> Optional.of("The database has no table " + TextFormatter.quoteText(entry.name()) + ".");
            case 1 -> conditionValidator.apply(tables.getFirst().name(), condition);
            default -> Optional.of("Several schemas have a table of this name. Write it as schema.table.");
        };
        return cause.map(text -> new SemanticEntryProblem(entry, text, false));
    }

    private static Optional<SemanticEntryProblem> findCatalogProblem(
            SemanticEntry entry, Map<Object, SemanticModelProblem> problemsByDeclaration) {
        return Stream.of(ModelSection.values())
                .flatMap(section -> getSection(entry.getModel(), section).stream())
                .flatMap(declaration -> Stream.ofNullable(problemsByDeclaration.get(declaration)))
                .findFirst()
                .map(problem -> new SemanticEntryProblem(entry, problem.cause(), problem.hiddenData()));
    }

    private static List<?> getSection(SemanticModel model, ModelSection section) {
        return switch (section) {
            case INSTRUCTIONS -> model.instructions();
            case TABLES -> model.tables();
            case JOINS -> model.joins();
            case METRICS -> model.metrics();
            case DIMENSIONS -> model.dimensions();
        };
    }
}
