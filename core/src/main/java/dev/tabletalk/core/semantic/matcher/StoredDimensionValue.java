package dev.tabletalk.core.semantic.matcher;

import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension.DimensionSource;

/// A value of `dimension` as it is stored in `source`.
record StoredDimensionValue(ResolvedDimension dimension, DimensionSource source, String value) {
    /// Returns whether the value names an event, as "shipped" does.
    boolean isParticiple() {
        String text = PhraseNormalizer.normalizePhrase(value);
        return !text.contains(" ") && MetricLexicon.startsWithParticiple(text);
    }

    /// Returns whether the value is a state that a row passes through.
    boolean isStatus() {
        return isParticiple()
                || PhraseNormalizer.normalizePhrase(dimension.getName()).matches(".*(status|stage)");
    }

    /// Returns whether `token` names the dimension or a row of its table, as the last word of "the web
    /// channel" and of "web orders" does.
    boolean isDescribedBy(QuestionToken token) {
        String rowNoun = PhraseNormalizer.toRowNoun(source.table());
        return PhraseNormalizer.toSingular(token.text()).equals(rowNoun)
                || token.dimension()
                        .map(ResolvedDimension::getName)
                        .filter(name -> name.equals(dimension.getName()) || name.equalsIgnoreCase(rowNoun))
                        .isPresent();
    }
}
