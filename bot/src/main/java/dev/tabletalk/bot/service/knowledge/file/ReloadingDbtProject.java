package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.telemetry.LogSafeValue;
import dev.tabletalk.core.semantic.dbt.DbtProjectImporter;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The semantic model of a dbt project, imported again when its artifacts change. Not thread-safe.
final class ReloadingDbtProject {
    private static final Logger LOG = LoggerFactory.getLogger(ReloadingDbtProject.class);

    private final OperatorKnowledgeSource source;
    private final List<Path> artifactPaths;
    private List<Optional<FileFingerprint>> lastFingerprints;
    private SemanticModel model;

    /// Imports the project of `source`, if it has one. Throws [OperatorConfigurationException] if an
    /// artifact is missing or malformed.
    ReloadingDbtProject(OperatorKnowledgeSource source) {
        this.source = source;
        artifactPaths = source.dbtTargetDirectory()
                .map(DbtProjectImporter::listArtifactPaths)
                .orElse(List.of());
        lastFingerprints = FileFingerprint.readFingerprints(artifactPaths);
        model = source.importDbtProject().model();
    }

    /// Returns the last model that could be imported.
    SemanticModel getModel() {
        return model;
    }

    /// Imports the artifacts if they have changed, and returns whether that changed the model.
    boolean reloadChangedArtifacts() {
        List<Optional<FileFingerprint>> fingerprints = FileFingerprint.readFingerprints(artifactPaths);
        if (fingerprints.equals(lastFingerprints)) {
            return false;
        }
        lastFingerprints = fingerprints;
        // After `dbt clean`, the manifest is written before the semantic manifest.
        if (fingerprints.getLast().isEmpty() && !model.metrics().isEmpty()) {
            LOG.warn(
                    "{} is missing, so the last imported dbt project stays in use.",
                    new LogSafeValue(artifactPaths.getLast().toString()));
            return false;
        }
        try {
            SemanticModel previousModel = model;
            model = source.importDbtProject().model();
            return !model.equals(previousModel);
        } catch (OperatorConfigurationException e) {
            LOG.warn(
                    "The last imported dbt project stays in use. {}", new LogSafeValue(String.valueOf(e.getMessage())));
            return false;
        }
    }
}
