package dev.tabletalk.core.semantic;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tabletalk.core.retrieval.SearchTermAnalyzer;
import java.time.Duration;
import java.util.Set;

/// Caches analyzed terms by text. The knowledge base is supplied with each question, and analyzing thousands of
/// entries each time would dominate the latency.
public final class SearchTermCache {
    private static final int MAX_CHARACTERS = 2_000_000;
    private static final LoadingCache<String, Set<String>> TERMS = Caffeine.newBuilder()
            .maximumWeight(MAX_CHARACTERS)
            .weigher((String text, Set<String> _) -> text.length())
            .expireAfterAccess(Duration.ofHours(1))
            .build(text -> Set.copyOf(SearchTermAnalyzer.extractTerms(text)));

    private SearchTermCache() {}

    public static Set<String> getTerms(String text) {
        return TERMS.get(text);
    }
}
