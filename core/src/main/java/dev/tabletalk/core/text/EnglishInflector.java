package dev.tabletalk.core.text;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Recognizes English plurals in lower-case names, and converts them to the singular.
public final class EnglishInflector {
    private static final Pattern PLURAL = Pattern.compile("\\p{L}{2,}[^sui']s|people");

    private record SuffixRule(Pattern pattern, String replacement) {
        SuffixRule(String regex, String replacement) {
            this(Pattern.compile(regex), replacement);
        }
    }

    /// The first rule that matches applies.
    private static final List<SuffixRule> SINGULAR_RULES = List.of(
            new SuffixRule("(?:(?<!\\p{L})(?:\\p{L}?s|gas|axis|tennis|alias)|series|species|news|ss|us|sis|'s)$", "$0"),
            new SuffixRule("people$", "person"),
            new SuffixRule("(movie|cookie|calorie|cache|niche|tranche)s$", "$1"),
            new SuffixRule("ies$", "y"),
            new SuffixRule("(ss|x|ch|sh|[ptn]us|alias)es$", "$1"),
            new SuffixRule("s$", ""));

    private EnglishInflector() {}

    public static boolean isPlural(String word) {
        return PLURAL.matcher(word).matches();
    }

    public static boolean endsWithPluralWord(String name) {
        return isPlural(name.substring(name.lastIndexOf(' ') + 1));
    }

    /// Returns `name`, whose last word is singular or uncountable, with that word in the plural.
    public static String pluralizeName(String name) {
        if (name.matches("(.* )?(staff|data|inventory|series|species|news)")) {
            return name;
        }
        if (name.endsWith("person")) {
            return name.replaceFirst("person$", "people");
        }
        return name.matches(".*(s|x|ch|sh)") ? name + "es" : name.replaceFirst("(?<=[^aeiou])y$", "ie") + "s";
    }

    /// Returns `name` with its last word in the singular. Words are separated by spaces or underscores.
    public static String singularizeName(String name) {
        for (SuffixRule rule : SINGULAR_RULES) {
            Matcher suffix = rule.pattern().matcher(name);
            if (suffix.find()) {
                return suffix.replaceFirst(rule.replacement());
            }
        }
        return name;
    }
}
