package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The knowledge files of the operator's databases. Thread-safe.
public final class KnowledgeFileRegistry {
    private final Map<String, ReloadingKnowledgeFile> filesByDatabaseId = new HashMap<>();

    /// Reads the knowledge file of each of `databases`. Throws [OperatorConfigurationException] if one
    /// is missing or malformed.
    public KnowledgeFileRegistry(List<DatabaseSettings> databases) {
        for (DatabaseSettings database : databases) {
            OperatorKnowledgeSource source = OperatorKnowledgeSource.of(database);
            if (source.hasFiles()) {
                filesByDatabaseId.put(database.id(), new ReloadingKnowledgeFile(source));
            }
        }
    }

    /// Returns the ids of the databases that have a knowledge file or a dbt project.
    public Set<String> getDatabaseIds() {
        return Set.copyOf(filesByDatabaseId.keySet());
    }

    /// Checks a new version of the file of the database of `grant` against that database. Call it
    /// before [#loadCurrentVersion] to answer a question. Throws `OutageException` if no question may
    /// be answered.
    public void validateLatestVersion(DatabaseGrant grant) {
        ReloadingKnowledgeFile file = filesByDatabaseId.get(grant.getDatabaseId());
        if (file != null) {
            file.validateLatestVersion(grant::getQueryEngine);
        }
    }

    public KnowledgeFileVersion loadCurrentVersion(String databaseId) {
        ReloadingKnowledgeFile file = filesByDatabaseId.get(databaseId);
        return file == null ? KnowledgeFileVersion.NONE : file.loadCurrentVersion();
    }
}
