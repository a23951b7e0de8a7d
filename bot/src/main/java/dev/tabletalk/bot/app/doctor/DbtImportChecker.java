package dev.tabletalk.bot.app.doctor;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileVersion;
import dev.tabletalk.bot.service.knowledge.file.OperatorKnowledgeSource;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.SemanticModelProblem;
import dev.tabletalk.core.semantic.dbt.DbtImportResult;
import dev.tabletalk.core.semantic.dbt.SkippedDbtEntry;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Reports what a database's dbt project contributes, and each entry that is not in use.
final class DbtImportChecker {
    private DbtImportChecker() {}

    /// Returns the counts of what was imported, and one line for each entry that was not. Throws
    /// [OperatorConfigurationException] if the database has none of the project's tables.
    static String checkImport(OperatorKnowledgeSource source, QueryEngine engine) {
        DbtImportResult result = source.importDbtProject();
        SemanticModel dbtModel = result.model();
        Schema profile = engine.getSchema();
        long tableCount = dbtModel.tables().stream()
                .flatMap(table -> profile.findTablesByDeclaredName(table.name()).stream())
                .filter(table -> !table.isHidden())
                .count();
        if (tableCount == 0 && !dbtModel.tables().isEmpty()) {
            throw new OperatorConfigurationException(
                    "The login sees none of the project's tables, such as %s. Use the artifacts of the dbt target that builds this database."
                            .formatted(dbtModel.tables().getFirst().name()));
        }

        // A dbt formula reads the knowledge file's metric of the same name, so both are resolved together.
        KnowledgeFileVersion version = source.readVersion(dbtModel);
        SemanticModel mergedModel =
                version.toMergedKnowledge().selectChannel(Optional.empty()).getSemanticModel();
        MetricCatalog catalog = engine.withSemanticModel(mergedModel).getMetricCatalog();
        Stream<SkippedDbtEntry> invalidEntries = catalog.getProblems().stream()
                .flatMap(problem -> findSkippedEntry(problem, mergedModel, dbtModel).stream());
        List<SkippedDbtEntry> skippedEntries = Stream.concat(result.skippedEntries().stream(), invalidEntries)
                .distinct()
                .toList();
        SemanticModel validModel = catalog.getValidModel();
        return "tables: %d, joins: %d, metrics: %d, dimensions: %d, not imported: %d"
                        .formatted(
                                tableCount,
                                countSharedEntries(validModel.joins(), dbtModel.joins()),
                                countSharedEntries(validModel.metrics(), dbtModel.metrics()),
                                countSharedEntries(validModel.dimensions(), dbtModel.dimensions()),
                                skippedEntries.size())
                + skippedEntries.stream()
                        .map(entry -> "\n         " + entry.toString().replaceAll("\\s+", " "))
                        .collect(Collectors.joining());
    }

    /// Returns empty if the entry with `problem` is not from dbt.
    private static Optional<SkippedDbtEntry> findSkippedEntry(
            SemanticModelProblem problem, SemanticModel mergedModel, SemanticModel dbtModel) {
        int index = problem.index();
        String kind = switch (problem.section()) {
            case INSTRUCTIONS -> null;
            case TABLES ->
                dbtModel.tables().stream().anyMatch(table -> table.name().equals(problem.name())) ? "table" : null;
            case JOINS -> dbtModel.joins().contains(mergedModel.joins().get(index)) ? "join" : null;
            case METRICS -> dbtModel.metrics().contains(mergedModel.metrics().get(index)) ? "metric" : null;
            case DIMENSIONS ->
                dbtModel.dimensions().contains(mergedModel.dimensions().get(index)) ? "dimension" : null;
        };
        return kind == null
                ? Optional.empty()
                : Optional.of(new SkippedDbtEntry(kind, problem.name(), problem.cause()));
    }

    private static <T> long countSharedEntries(List<T> entries, List<T> dbtEntries) {
        return entries.stream().filter(Set.copyOf(dbtEntries)::contains).count();
    }
}
