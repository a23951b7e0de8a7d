package dev.tabletalk.bot.service.knowledge;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.audit.AuditEntry;
import dev.tabletalk.bot.service.audit.AuditStore;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot.VerifiedQuestionEntry;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileRegistry;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileVersion;
import dev.tabletalk.bot.service.state.WorkspaceRowStore;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/// Stores each database's knowledge, and merges it with its knowledge file.
/// Thread-safe.
public final class KnowledgeBaseStore {
    private static final long MAX_CACHED_CHARACTERS = 32_000_000;

    /// The revision of a scope that has no row. Stored revisions start at 1.
    private static final long UNSTORED_REVISION = 0;

    private final Jdbi jdbi;
    private final KnowledgeFileRegistry files;
    private final Map<String, KnowledgeBase> builtInKnowledge;
    private final Cache<KnowledgeBaseKey, CachedKnowledgeBase> cache = Caffeine.newBuilder()
            .maximumWeight(MAX_CACHED_CHARACTERS)
            .weigher((KnowledgeBaseKey _, CachedKnowledgeBase cacheEntry) -> cacheEntry.characterCount())
            .build();

    /// Creates the store. `builtInKnowledge` maps a database id to that database's initial knowledge.
    public KnowledgeBaseStore(Jdbi jdbi, Map<String, KnowledgeBase> builtInKnowledge, KnowledgeFileRegistry files) {
        this.jdbi = jdbi;
        this.files = files;
        this.builtInKnowledge = builtInKnowledge;
    }

    /// The key of one database's knowledge in one workspace.
    public record KnowledgeBaseKey(WorkspaceId workspace, String databaseId) {}

    public record KnowledgeBaseChange(KnowledgeBaseSnapshot before, KnowledgeBaseSnapshot after) {
        /// Returns the entries that this change suspended.
        public List<VerifiedQuestionEntry> findNewlySuspendedEntries() {
            Set<VerifiedQuestionEntry> previousEntries = new HashSet<>(before.entries());
            return after.entries().stream()
                    .filter(entry -> !entry.isActive() && !previousEntries.contains(entry))
                    .toList();
        }
    }

    /// The merge of the document at `revision` with `file`.
    private record CachedKnowledgeBase(
            long revision,
            int characterCount,
            KnowledgeFileVersion file,
            KnowledgeBaseSnapshot snapshot,
            KnowledgeBase activeKnowledge,
            boolean pendingSemanticChanges) {
        static CachedKnowledgeBase of(long revision, String json, KnowledgeFileVersion file) {
            KnowledgeBaseSnapshot snapshot =
                    StoredKnowledgeBase.deserializeDocument(json).mergeFileEntries(file);
            return new CachedKnowledgeBase(
                    revision,
                    json.length(),
                    file,
                    snapshot,
                    snapshot.toServedKnowledge(),
                    snapshot.hasPendingSemanticChanges());
        }
    }

    /// Returns the knowledge with which to answer questions in `scope`. If the cached revision is
    /// current, this costs one key lookup that transfers no content.
    ///
    /// @param semanticChangeHandler runs first if a change of the operator's model may suspend a
    ///     question
    KnowledgeBase loadActiveKnowledge(KnowledgeBaseKey scope, Runnable semanticChangeHandler) {
        CachedKnowledgeBase cacheEntry = refreshCacheEntry(scope);
        if (!cacheEntry.pendingSemanticChanges()) {
            return cacheEntry.activeKnowledge();
        }
        semanticChangeHandler.run();
        return refreshCacheEntry(scope).activeKnowledge();
    }

    /// See [KnowledgeFileRegistry#validateLatestVersion].
    void validateKnowledgeFile(DatabaseGrant grant) {
        files.validateLatestVersion(grant);
    }

    public KnowledgeBaseSnapshot loadSnapshot(KnowledgeBaseKey scope) {
        return refreshCacheEntry(scope).snapshot();
    }

    /// Returns the entries of the knowledge file of `databaseId`, including suspended ones.
    KnowledgeBase loadFileKnowledge(String databaseId) {
        return files.loadCurrentVersion(databaseId).knowledge();
    }

    /// Applies `edit` to the latest knowledge of `scope`, serialized across replicas. If it changes anything, the
    /// entries from `auditEntryFactory` are stored in the same transaction. If it throws, nothing is stored.
    public KnowledgeBaseChange updateKnowledge(
            KnowledgeBaseKey scope,
            UnaryOperator<KnowledgeBaseSnapshot> edit,
            Function<KnowledgeBaseChange, List<AuditEntry>> auditEntryFactory) {
        String workspace = scope.workspace().toStorageKey();
        KnowledgeFileVersion file = files.loadCurrentVersion(scope.databaseId());
        return jdbi.inTransaction(handle -> {
            WorkspaceRowStore.ensureWorkspaceRowExists(handle, scope.workspace());
            handle.execute(
                    "INSERT INTO knowledge (workspace, database_id, body) VALUES (?, ?, ?::json) ON CONFLICT DO NOTHING",
                    workspace,
                    scope.databaseId(),
                    serializeInitialDocument(scope));
            KnowledgeBaseState document = StoredKnowledgeBase.deserializeDocument(handle.select(
                            "SELECT body FROM knowledge WHERE workspace = ? AND database_id = ? FOR UPDATE",
                            workspace,
                            scope.databaseId())
                    .mapTo(String.class)
                    .one());
            KnowledgeBaseSnapshot before = document.mergeFileEntries(file);
            KnowledgeBaseState updatedDocument = document.withMergedSnapshot(edit.apply(before), file);
            var change = new KnowledgeBaseChange(before, updatedDocument.mergeFileEntries(file));
            if (!change.after().equals(before)) {
                handle.execute(
                        "UPDATE knowledge SET body = ?::json, revision = DEFAULT WHERE workspace = ? AND database_id = ?",
                        StoredKnowledgeBase.serializeDocument(updatedDocument),
                        workspace,
                        scope.databaseId());
                auditEntryFactory
                        .apply(change)
                        .forEach(entry -> AuditStore.appendEntry(handle, scope.workspace(), entry));
            }
            return change;
        });
    }

    /// Returns the scopes that have stored knowledge, and those of `workspaces` that have a knowledge file.
    List<KnowledgeBaseKey> listScopes(List<WorkspaceId> workspaces) {
        List<KnowledgeBaseKey> storedScopes =
                jdbi.withHandle(handle -> handle.select("SELECT workspace, database_id FROM knowledge")
                        .map((row, _) -> new KnowledgeBaseKey(
                                WorkspaceId.fromStorageKey(row.getString("workspace")), row.getString("database_id")))
                        .list());
        Stream<KnowledgeBaseKey> fileScopes = workspaces.stream()
                .flatMap(workspace ->
                        files.getDatabaseIds().stream().map(databaseId -> new KnowledgeBaseKey(workspace, databaseId)));
        return Stream.concat(storedScopes.stream(), fileScopes).distinct().toList();
    }

    public static void deleteKnowledge(Handle handle, WorkspaceId workspace, String databaseId) {
        handle.execute(
                "DELETE FROM knowledge WHERE workspace = ? AND database_id = ?", workspace.toStorageKey(), databaseId);
    }

    private CachedKnowledgeBase refreshCacheEntry(KnowledgeBaseKey scope) {
        KnowledgeFileVersion file = files.loadCurrentVersion(scope.databaseId());
        Optional<CachedKnowledgeBase> cachedEntry = Optional.ofNullable(cache.getIfPresent(scope))
                .filter(entry -> entry.file().equals(file));
        CachedKnowledgeBase currentEntry = jdbi.withHandle(handle -> handle.select(
                                "SELECT revision, CASE WHEN revision <> ? THEN body END AS body FROM knowledge WHERE workspace = ? AND database_id = ?",
                                cachedEntry.map(CachedKnowledgeBase::revision).orElse(UNSTORED_REVISION),
                                scope.workspace().toStorageKey(),
                                scope.databaseId())
                        .map((row, _) -> {
                            String changedJson = row.getString("body");
                            return changedJson == null
                                    ? cachedEntry.orElseThrow()
                                    : CachedKnowledgeBase.of(row.getLong("revision"), changedJson, file);
                        })
                        .findOne())
                .or(() -> cachedEntry.filter(entry -> entry.revision() == UNSTORED_REVISION))
                .orElseGet(() -> CachedKnowledgeBase.of(UNSTORED_REVISION, serializeInitialDocument(scope), file));
        cache.put(scope, currentEntry);
        return currentEntry;
    }

    private String serializeInitialDocument(KnowledgeBaseKey scope) {
        return StoredKnowledgeBase.serializeDocument(
                KnowledgeBaseState.of(builtInKnowledge.getOrDefault(scope.databaseId(), KnowledgeBase.NONE)));
    }
}
