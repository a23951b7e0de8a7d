package dev.tabletalk.core.semantic.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/// Finds entries by name or synonym. A name takes precedence, and a synonym of several entries matches
/// none.
final class NameIndex<T> {
    private final Map<String, T> entriesByName = new HashMap<>();
    private final Map<String, Optional<T>> entriesBySynonym = new HashMap<>();

    NameIndex(List<T> entries, Function<T, String> nameGetter, Function<T, List<String>> synonymsGetter) {
        for (T entry : entries) {
            entriesByName.putIfAbsent(MetricCatalog.normalizeName(nameGetter.apply(entry)), entry);
            synonymsGetter.apply(entry).stream()
                    .map(MetricCatalog::normalizeName)
                    .distinct()
                    .forEach(key -> entriesBySynonym.merge(key, Optional.of(entry), (_, _) -> Optional.empty()));
        }
    }

    Optional<T> findEntry(String name) {
        String key = MetricCatalog.normalizeName(name);
        return Optional.ofNullable(entriesByName.get(key))
                .or(() -> entriesBySynonym.getOrDefault(key, Optional.empty()));
    }
}
