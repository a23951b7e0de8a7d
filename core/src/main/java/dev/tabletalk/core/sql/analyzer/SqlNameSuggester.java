package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.text.EditDistance;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/// Suggests known names for an unknown one, to help the model repair a draft.
public final class SqlNameSuggester {
    private static final int MAX_SUGGESTIONS = 3;

    private SqlNameSuggester() {}

    /// Returns " Did you mean …?" with the `names` closest to `unknownName`, or an empty string if none is within
    /// the edit distance threshold.
    public static String formatNameSuggestions(String unknownName, Collection<String> names) {
        record SqlNameSuggestion(String name, int distance) {}
        String normalizedName = normalizeName(unknownName);
        List<String> suggestions = names.stream()
                .distinct()
                .map(name -> new SqlNameSuggestion(name, computeNameDistance(normalizedName, normalizeName(name))))
                .filter(nameSuggestion -> nameSuggestion.distance() <= Math.max(1, normalizedName.length() / 3))
                .sorted(Comparator.comparingInt(SqlNameSuggestion::distance))
                .limit(MAX_SUGGESTIONS)
                .map(SqlNameSuggestion::name)
                .toList();
        return suggestions.isEmpty() ? "" : " Did you mean " + String.join(" or ", suggestions) + "?";
    }

    /// Returns the last segment of `name` in lower case, without quotes, underscores or spaces.
    private static String normalizeName(String name) {
        return name.substring(name.lastIndexOf('.') + 1)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[\"_ ]", "");
    }

    /// Returns the edit distance between `left` and `right`. If both are longer than 3 characters and one is a
    /// proper substring of the other, as with `total` and `order_total`, the distance is 1.
    private static int computeNameDistance(String left, String right) {
        if (Math.min(left.length(), right.length()) > 3
                && !left.equals(right)
                && (left.contains(right) || right.contains(left))) {
            return 1;
        }
        return EditDistance.computeEditDistance(left, right);
    }
}
