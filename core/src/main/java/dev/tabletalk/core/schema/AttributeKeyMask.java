package dev.tabletalk.core.schema;

import java.util.List;
import java.util.regex.Pattern;

/// The keys whose values are withheld from a column that holds values of many kinds. A key that is in
/// neither list was not sampled.
///
/// @param hiddenKeys the sampled keys that are sensitive, sorted
/// @param harmlessKeys the sampled keys that are not sensitive, sorted
/// @param hidesUnsampledKeys whether every key that was not sampled is withheld, rather than only those
///     that end in [#SENSITIVE_SUFFIXES]
public record AttributeKeyMask(
        AttributeKeyLocation location, List<String> hiddenKeys, List<String> harmlessKeys, boolean hidesUnsampledKeys) {
    /// A case-insensitive regular expression for Java and PostgreSQL. It is short because PostgreSQL may
    /// evaluate it for every row.
    public static final String SENSITIVE_SUFFIXES = "(?:pass(?:wor)?d|pwd|password.?(?:hash|digest)|secret|token"
            + "|(?:api|private|access|secret|licen[cs]e).?key|ssn|(?:security|card|passport|phone).?number|salary|diagnosis"
            + "|birth.?da(?:te|y)|of.?birth|dob|iban|e.?mail(?:.?address)?|phone|street|line.?[12])";

    private static final Pattern SENSITIVE_KEY = Pattern.compile("(?i)" + SENSITIVE_SUFFIXES + "$");

    public static boolean hasSensitiveSuffix(String key) {
        return SENSITIVE_KEY.matcher(key).find();
    }

    public boolean hidesKey(String key) {
        return hiddenKeys.contains(key)
                || ((hidesUnsampledKeys || hasSensitiveSuffix(key)) && !harmlessKeys.contains(key));
    }

    /// Returns whether the column is known to hold sensitive data, so that the mask is more than a
    /// precaution.
    public boolean hidesListedOrUnsampledKeys() {
        return hidesUnsampledKeys || !hiddenKeys.isEmpty();
    }
}
