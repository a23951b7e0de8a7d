package dev.tabletalk.core.semantic;

import java.util.List;

/// A company-specific definition of a business term.
///
/// @param channels the ids of the channels in which the term has this meaning, or empty for all channels
public record TermDefinition(String term, String meaning, List<String> channels) {
    public TermDefinition(String term, String meaning) {
        this(term, meaning, List.of());
    }

    /// Returns a key that is equal for terms that differ only in case, whitespace or quote style.
    public static String normalizeTerm(String term) {
        return VerifiedQuestion.normalizeQuestion(term);
    }

    public String getNormalizedKey() {
        return normalizeTerm(term);
    }
}
