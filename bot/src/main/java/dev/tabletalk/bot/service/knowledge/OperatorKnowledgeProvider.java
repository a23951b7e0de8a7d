package dev.tabletalk.bot.service.knowledge;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileRegistry;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileVersion;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.util.Optional;

/// Provides only the operator's knowledge, for an interface that has no state database. Thread-safe.
public final class OperatorKnowledgeProvider implements KnowledgeBaseProvider {
    private final KnowledgeFileRegistry files;
    private final Cache<KnowledgeFileVersion, KnowledgeBase> knowledgeByVersion =
            Caffeine.newBuilder().weakKeys().build();

    public OperatorKnowledgeProvider(KnowledgeFileRegistry files) {
        this.files = files;
    }

    @Override
    public KnowledgeBase loadKnowledge(DatabaseGrant grant) {
        files.validateLatestVersion(grant);
        return knowledgeByVersion
                .get(files.loadCurrentVersion(grant.getDatabaseId()), KnowledgeFileVersion::toMergedKnowledge)
                .selectChannel(Optional.empty());
    }
}
