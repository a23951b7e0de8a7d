package dev.tabletalk.core.semantic.matcher;

import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// The phrases of one catalog, indexed by their normalized text. Immutable.
///
/// A metric's name or synonym that extends that of another metric, its base, relates the two:
///
/// - "country emissions" is a *variant* of "emissions" if the base cannot reach the dimension
///   "country".
/// - Otherwise the extra words are a *qualifier*, as in "net revenue", "CO2 per person" and "units
///   sold".
final class MetricLexicon {
    private static final Set<QuestionTokenType> POSSIBLE_VALUE_TYPES =
            Set.of(QuestionTokenType.GLOBAL, QuestionTokenType.NOW, QuestionTokenType.GRAIN);
    /// `metric` replaces its base in a question that uses `dimension`.
    record MetricVariant(ResolvedMetric base, ResolvedDimension dimension, ResolvedMetric metric) {}

    /// @param detachable whether the words may be anywhere in the question, not only before the base
    private record QualifierKey(String baseName, String text, boolean detachable) {}

    private static final Map<String, String> IRREGULAR_VERBS =
            Map.of("sold", "sell", "paid", "pay", "spent", "spend", "won", "win", "lost", "lose", "sent", "send");

    private final Map<String, QuestionTokenType> keywords = new HashMap<>();
    private final Map<String, Optional<ResolvedMetric>> metrics;
    private final Map<String, Optional<ResolvedDimension>> dimensions;
    private final Map<QualifierKey, Optional<ResolvedMetric>> qualifiers = new HashMap<>();
    private final Map<String, List<MetricVariant>> variantsByMetricName = new HashMap<>();
    private final Map<String, String> participlesByVerb = new HashMap<>();

    /// Maps "CO2 from coal" to "CO2", whose verbs it shares.
    private final Map<String, ResolvedMetric> basesByMetricName = new HashMap<>();

    MetricLexicon(MetricCatalog catalog) {
        for (QuestionTokenType type : QuestionTokenType.values()) {
            type.getPhrases().forEach(phrase -> keywords.put(PhraseNormalizer.normalizePhrase(phrase), type));
        }
        // Metrics keep their inflection: "the largest refund" is not the total of "refunds".
        metrics = indexPhrases(
                catalog.getMetrics(),
                ResolvedMetric::getName,
                metric -> metric.definition().synonyms(),
                text -> text);
        dimensions = indexPhrases(
                catalog.getDimensions(),
                ResolvedDimension::getName,
                ResolvedDimension::getSynonyms,
                PhraseNormalizer::toSingular);
        metrics.forEach((phrase, metric) -> metric.ifPresent(present -> indexExtensions(catalog, phrase, present)));
        Map.copyOf(metrics)
                .forEach((phrase, metric) -> metric.filter(MetricTraits::isCount)
                        .ifPresent(_ -> metrics.putIfAbsent(
                                PhraseNormalizer.toSingular(phrase.replace("number of ", "")) + " count", metric)));
    }

    /// Returns the token for `phrase`. A name takes precedence over a keyword, and a synonym of several
    /// entries yields a `NAME` that denotes nothing.
    Optional<QuestionToken> findToken(String phrase) {
        String singular = PhraseNormalizer.toSingular(phrase);
        if (metrics.containsKey(phrase) || dimensions.containsKey(singular)) {
            return Optional.of(QuestionToken.ofName(
                    phrase,
                    metrics.getOrDefault(phrase, Optional.empty()),
                    dimensions.getOrDefault(singular, Optional.empty())));
        }
        return Optional.ofNullable(keywords.get(phrase))
                .map(type -> QuestionToken.of(type, phrase, POSSIBLE_VALUE_TYPES.contains(type)));
    }

    /// Returns the metric that `base` becomes with the qualifier `text`, which may be `base` itself.
    ///
    /// @param acceptsPrefix whether `text` is in a position where a prefix of a name applies to `base`
    Optional<ResolvedMetric> findQualifiedMetric(ResolvedMetric base, String text, boolean acceptsPrefix) {
        Optional<ResolvedMetric> detached = findDetachedQualifier(base, text)
                .or(() -> Optional.ofNullable(basesByMetricName.get(base.getName()))
                        .filter(parent -> findDetachedQualifier(parent, text).equals(Optional.of(parent)))
                        .map(_ -> base));
        return acceptsPrefix
                ? qualifiers.getOrDefault(new QualifierKey(base.getName(), text, false), detached)
                : detached;
    }

    /// Returns the variants of which `metric` is the base or the replacement.
    List<MetricVariant> getVariants(ResolvedMetric metric) {
        return variantsByMetricName.getOrDefault(metric.getName(), List.of());
    }

    /// Returns "sold" for "sell", if a metric's name or synonym has that participle.
    Optional<String> findParticiple(String verb) {
        return Optional.ofNullable(participlesByVerb.get(verb));
    }

    static boolean startsWithParticiple(String phrase) {
        String word = phrase.split(" ", 2)[0];
        return word.endsWith("ed") || IRREGULAR_VERBS.containsKey(word);
    }

    private Optional<ResolvedMetric> findDetachedQualifier(ResolvedMetric base, String text) {
        return qualifiers.getOrDefault(new QualifierKey(base.getName(), text, true), Optional.empty());
    }

    private void indexExtensions(MetricCatalog catalog, String phrase, ResolvedMetric metric) {
        indexVerb(phrase);
        for (int index = phrase.indexOf(' '); index > 0; index = phrase.indexOf(' ', index + 1)) {
            String head = phrase.substring(0, index);
            String tail = phrase.substring(index + 1);
            metrics.getOrDefault(tail, Optional.empty())
                    .ifPresent(tailMetric -> dimensions
                            .getOrDefault(head, Optional.empty())
                            .ifPresentOrElse(
                                    dimension ->
                                            indexVariant(catalog, new MetricVariant(tailMetric, dimension, metric)),
                                    () -> putUnique(
                                            qualifiers, new QualifierKey(tailMetric.getName(), head, false), metric)));
            boolean isPrepositional = tail.startsWith("per ") || tail.startsWith("from ");
            ResolvedMetric base = metrics.getOrDefault(head, Optional.empty()).orElse(null);
            if (base != null && (isPrepositional || startsWithParticiple(tail))) {
                indexVerb(tail);
                putUnique(qualifiers, new QualifierKey(base.getName(), tail, true), metric);
                if (isPrepositional) {
                    basesByMetricName.put(metric.getName(), base);
                }
            }
        }
    }

    private void indexVariant(MetricCatalog catalog, MetricVariant variant) {
        if (!catalog.canReachDimension(variant.base(), variant.dimension())) {
            for (ResolvedMetric metric : List.of(variant.base(), variant.metric())) {
                variantsByMetricName
                        .computeIfAbsent(metric.getName(), _ -> new ArrayList<>())
                        .add(variant);
            }
        }
    }

    /// Indexes each possible infinitive of a participle: "place", "open" and "emit" lack 1, 2 and 3
    /// letters.
    private void indexVerb(String phrase) {
        String word = phrase.split(" ", 2)[0];
        int length = word.length();
        if (IRREGULAR_VERBS.containsKey(word)) {
            participlesByVerb.put(IRREGULAR_VERBS.get(word), word);
        } else if (word.endsWith("ed") && length > 4) {
            participlesByVerb.put(word.substring(0, length - 1), word);
            participlesByVerb.put(
                    word.substring(0, length - (word.charAt(length - 3) == word.charAt(length - 4) ? 3 : 2)), word);
        }
    }

    private static <T> Map<String, Optional<T>> indexPhrases(
            List<T> entries,
            Function<T, String> nameGetter,
            Function<T, List<String>> synonymsGetter,
            UnaryOperator<String> inflector) {
        Function<String, String> keyMapper = inflector.compose(PhraseNormalizer::normalizePhrase);
        Map<String, Optional<T>> entriesBySynonym = new HashMap<>();
        Map<String, Optional<T>> entriesByName = new HashMap<>();
        for (T entry : entries) {
            putUnique(entriesByName, keyMapper.apply(nameGetter.apply(entry)), entry);
            synonymsGetter
                    .apply(entry)
                    .forEach(synonym -> putUnique(entriesBySynonym, keyMapper.apply(synonym), entry));
        }
        entriesBySynonym.putAll(entriesByName);
        return entriesBySynonym;
    }

    /// Maps `key` to `entry`, or to empty if it already maps to another entry.
    private static <K, T> void putUnique(Map<K, Optional<T>> map, K key, T entry) {
        map.merge(key, Optional.of(entry), (existing, added) -> existing.equals(added) ? existing : Optional.empty());
    }
}
