package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.semantic.dbt.DbtArtifactException;
import dev.tabletalk.core.semantic.dbt.DbtImportResult;
import dev.tabletalk.core.semantic.dbt.DbtProjectImporter;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The files from which the operator's knowledge of one database is read. Each method that reads them
/// throws [OperatorConfigurationException] if one is missing or malformed.
public record OperatorKnowledgeSource(Optional<Path> knowledgeFile, Optional<Path> dbtTargetDirectory) {
    public static OperatorKnowledgeSource of(DatabaseSettings database) {
        return new OperatorKnowledgeSource(database.knowledgeFile(), database.dbtTargetDirectory());
    }

    public boolean hasFiles() {
        return knowledgeFile.isPresent() || dbtTargetDirectory.isPresent();
    }

    /// Reads the knowledge file, which adds to and overrides `baseModel`.
    public KnowledgeFileVersion readVersion(SemanticModel baseModel) {
        return knowledgeFile
                .map(KnowledgeFileVersion::readFile)
                .orElse(KnowledgeFileVersion.NONE)
                .withBaseModel(baseModel);
    }

    /// Imports the dbt project. The result is empty if there is none.
    public DbtImportResult importDbtProject() {
        try {
            return dbtTargetDirectory
                    .map(DbtProjectImporter::importProject)
                    .orElseGet(() -> new DbtImportResult(SemanticModel.NONE, List.of()));
        } catch (DbtArtifactException e) {
            throw new OperatorConfigurationException("Invalid dbt_target. " + e.getMessage());
        }
    }

    @Override
    public String toString() {
        return knowledgeFile.or(() -> dbtTargetDirectory).map(Path::toString).orElse("");
    }
}
