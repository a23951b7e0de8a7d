package dev.tabletalk.core.semantic.dbt;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Imports `manifest.json` and, if it exists, `semantic_manifest.json`.
public final class DbtProjectImporter {
    private static final String MANIFEST = "manifest.json";
    private static final String SEMANTIC_MANIFEST = "semantic_manifest.json";

    private DbtProjectImporter() {}

    /// Returns the files in `targetDirectory` on which the import depends.
    public static List<Path> listArtifactPaths(Path targetDirectory) {
        return List.of(targetDirectory.resolve(MANIFEST), targetDirectory.resolve(SEMANTIC_MANIFEST));
    }

    /// Imports the project whose artifacts are in `targetDirectory`. Throws [DbtArtifactException] if
    /// one cannot be read.
    public static DbtImportResult importProject(Path targetDirectory) {
        Map<String, JsonNode> nodesById = DbtArtifactReader.readManifestNodes(targetDirectory.resolve(MANIFEST));
        Path semanticPath = targetDirectory.resolve(SEMANTIC_MANIFEST);
        JsonNode semanticManifest = Files.notExists(semanticPath)
                ? MissingNode.getInstance()
                : DbtArtifactReader.readSemanticManifest(semanticPath);
        List<DbtSemanticModel> models = semanticManifest
                .path("semantic_models")
                .valueStream()
                .map(DbtSemanticModel::from)
                .toList();

        List<SkippedDbtEntry> skippedEntries = new ArrayList<>();
        var graph = new DbtEntityGraph(models);
        var tableImporter = new DbtTableImporter(nodesById, models);
        List<MetricDefinition> metrics =
                new DbtMetricImporter(semanticManifest.path("metrics"), graph).importMetrics(skippedEntries::add);
        List<DimensionDefinition> dimensions = new DbtDimensionImporter(graph).importDimensions(skippedEntries::add);
        List<JoinDefinition> joins = Stream.concat(
                        graph.importJoins(skippedEntries::add).stream(),
                        tableImporter.importJoins(skippedEntries::add).stream())
                .distinct()
                .toList();
        List<TableDefinition> tables = tableImporter.importTables(skippedEntries::add);
        return new DbtImportResult(
                new SemanticModel(List.of(), tables, joins, metrics, dimensions), List.copyOf(skippedEntries));
    }
}
