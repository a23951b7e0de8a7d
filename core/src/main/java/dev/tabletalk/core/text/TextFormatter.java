package dev.tabletalk.core.text;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Static helpers that format identifiers, lists, counts and other short text.
public final class TextFormatter {
    /// The placeholder for NULL in every language.
    public static final String NULL_PLACEHOLDER = "—";

    private static final Pattern CAPITALIZED_WORD = Pattern.compile("\\p{Lu}\\p{Ll}+");
    private static final Set<String> ACRONYMS = Set.of(
            "id", "co2", "gdp", "ghg", "sku", "url", "usd", "eur", "gbp", "iso", "mrr", "arr", "aov", "nps", "vat",
            "ytd", "crm");
    private static final Map<String, String> EXPANSION_BY_ABBREVIATION = Map.of(
            "avg", "average", "qty", "quantity", "cnt", "count", "amt", "amount", "pct", "percent", "num", "number");

    private static final int MAX_QUOTE_LENGTH = 80;

    private TextFormatter() {}

    /// Converts an identifier to readable words, such as `avg_co2` to "average CO2".
    public static String humanizeIdentifier(String name) {
        return IdentifierSplitter.splitIdentifier(name.replaceFirst("^num_(?!of_)", "number_of_")).stream()
                .map(word -> ACRONYMS.contains(word)
                        ? word.toUpperCase(Locale.ROOT)
                        : EXPANSION_BY_ABBREVIATION.getOrDefault(word, word))
                .collect(Collectors.joining(" "));
    }

    public static String quoteText(String text) {
        return "“" + TextTruncator.truncateToSingleLine(text, MAX_QUOTE_LENGTH) + "”";
    }

    public static String capitalizeFirstLetter(String text) {
        return text.isEmpty() ? text : text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }

    /// Lower-cases `heading` for use inside a sentence. Acronyms such as "GDP", and the "Spain" of "Sales in
    /// Spain", keep their capitals.
    public static String toMidSentenceCase(String heading) {
        List<String> words = List.of(heading.split(" ", -1));
        boolean titleCase = words.stream().noneMatch(word -> !word.isEmpty() && Character.isLowerCase(word.charAt(0)));
        return IntStream.range(0, words.size())
                .mapToObj(index -> (index == 0 || titleCase)
                                && CAPITALIZED_WORD.matcher(words.get(index)).matches()
                        ? words.get(index).toLowerCase(Locale.ROOT)
                        : words.get(index))
                .collect(Collectors.joining(" "));
    }

    /// Joins `items` as an English list: "a, b and c".
    public static String formatList(List<String> items) {
        int lastIndex = items.size() - 1;
        return lastIndex < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, lastIndex)) + " and " + items.get(lastIndex);
    }

    /// Joins `items` as an English list of at most `limit` elements: "a, b and 7 more".
    public static String formatList(List<String> items, int limit) {
        if (items.size() <= limit) {
            return formatList(items);
        }
        return String.join(", ", items.subList(0, limit - 1)) + " and " + formatCount(items.size() - limit + 1)
                + " more";
    }

    public static String formatCount(long count) {
        return String.format(Locale.ENGLISH, "%,d", count);
    }

    /// Formats `count` with `noun`, pluralized as needed: "1 row", "1,000 rows".
    public static String formatCount(long count, String noun) {
        return formatCount(count) + " " + noun + (count == 1 ? "" : "s");
    }
}
