package dev.tabletalk.core.semantic;

import dev.tabletalk.core.presentation.ResultLabels;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/// A question with SQL that a person approved.
///
/// @param draftedSql the SQL before literals were replaced with stored values; the only version that a prompt may
///     include
/// @param uses the terms whose definitions applied when the SQL was written
public record VerifiedQuestion(
        String question, String sql, String draftedSql, ResultLabels labels, List<String> uses, String verifiedBy) {
    private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}]+");
    private static final Pattern QUOTES = Pattern.compile("[\"`‘’‚“”„«»]");
    private static final String TRAILING_PUNCTUATION = " ?.!？。！";

    public VerifiedQuestion(String question, String sql, ResultLabels labels, String verifiedBy) {
        this(question, sql, sql, labels, List.of(), verifiedBy);
    }

    public String getNormalizedKey() {
        return normalizeQuestion(question);
    }

    /// Returns a key that is equal for questions that differ only in case, whitespace, quote style or trailing
    /// `?.!`.
    public static String normalizeQuestion(String question) {
        String text = Normalizer.normalize(question, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
        text = QUOTES.matcher(SPACES.matcher(text).replaceAll(" "))
                .replaceAll("'")
                .strip();
        int end = text.length();
        while (end > 0 && TRAILING_PUNCTUATION.indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return text.substring(0, end);
    }

    /// Returns this question with `verifier` as its verifier if it names none.
    public VerifiedQuestion withDefaultVerifier(String verifier) {
        return verifiedBy.isBlank() ? new VerifiedQuestion(question, sql, draftedSql, labels, uses, verifier) : this;
    }
}
