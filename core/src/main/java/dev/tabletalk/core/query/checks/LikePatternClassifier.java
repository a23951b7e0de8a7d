package dev.tabletalk.core.query.checks;

import java.util.regex.Pattern;

/// Distinguishes a `LIKE` pattern for a class of values from one for a name.
public final class LikePatternClassifier {
    /// The punctuation of an address, a path, a file extension or a code prefix.
    private static final Pattern STRUCTURE = Pattern.compile("[@/]|%[.(-]|[-:_]%|%_");

    private static final int MIN_NAME_LETTERS = 3;

    private LikePatternClassifier() {}

    /// Returns true for patterns such as `%@gmail.%`, `INV-%` and `A%`, and false for `%acme%`.
    public static boolean isClassPattern(String pattern) {
        return pattern.contains("%")
                && (STRUCTURE.matcher(pattern).find()
                        || (pattern.codePoints().filter(Character::isLetter).count() < MIN_NAME_LETTERS
                                && pattern.codePoints().noneMatch(Character::isIdeographic)));
    }
}
