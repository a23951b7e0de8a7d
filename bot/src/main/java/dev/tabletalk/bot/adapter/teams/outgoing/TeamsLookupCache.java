package dev.tabletalk.bot.adapter.teams.outgoing;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/// Caches the results of Teams lookups by workspace and id for a fixed time. No lock is held while a value is loaded.
final class TeamsLookupCache<V> {
    private static final int MAX_ENTRIES = 50_000;

    private record TeamsLookupKey(WorkspaceId workspace, String id) {}

    private final Cache<TeamsLookupKey, V> cache;

    TeamsLookupCache(Duration ttl) {
        cache = Caffeine.newBuilder()
                .maximumSize(MAX_ENTRIES)
                .expireAfterWrite(ttl)
                .build();
    }

    /// Returns the cached value for `id`, or calls `loader` and caches its result. Exceptions are not cached.
    V getOrLoadCachedValue(WorkspaceId workspace, String id, Supplier<V> loader) {
        return Optional.ofNullable(cache.getIfPresent(new TeamsLookupKey(workspace, id)))
                .orElseGet(() -> {
                    V value = loader.get();
                    cache.put(new TeamsLookupKey(workspace, id), value);
                    return value;
                });
    }

    void invalidateEntry(WorkspaceId workspace, String id) {
        cache.invalidate(new TeamsLookupKey(workspace, id));
    }

    void invalidateWorkspace(WorkspaceId workspace) {
        cache.asMap().keySet().removeIf(key -> key.workspace().equals(workspace));
    }
}
