package dev.tabletalk.core.query.values;

import dev.tabletalk.core.query.checks.LikePatternClassifier;
import dev.tabletalk.core.query.values.spelling.NormalizedMatchText;
import dev.tabletalk.core.query.values.spelling.TextSimilarityLevel;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// One string literal that a query compares with a column.
///
/// @param operator `=`, `like` or `ilike`
/// @param negated whether the comparison is negated
/// @param literalText the text of the literal
/// @param value the literal's node, or the case conversion call around it, such as `lower`
/// @param comparison the comparison that contains the literal
record TextFilter(
        TextColumnOperand source,
        String operator,
        boolean negated,
        String literalText,
        Expression value,
        Expression comparison) {
    private static final Pattern LIKE_TOKEN = Pattern.compile("(?s)\\\\.|.");

    /// Returns an SQL condition on the source table that is true for the rows that the literal matches.
    String buildMatchCondition() {
        String literal = SqlQuoter.quoteLiteral(literalText);
        return "%s %s %s"
                .formatted(
                        source.comparisonSql(),
                        operator,
                        value instanceof FunctionCall call ? call.getFunctionName() + "(" + literal + ")" : literal);
    }

    /// Returns a key shared by filters that must be corrected identically; otherwise a `CASE` would no longer
    /// match its copy in `GROUP BY`.
    String getEquivalenceKey() {
        return source.buildProbeRelation() + " WHERE " + buildMatchCondition();
    }

    boolean isLikePattern() {
        return !operator.equals("=");
    }

    /// Returns whether the literal is a pattern for a class of values, such as `%@gmail.%`.
    boolean isClassPattern() {
        return isLikePattern() && LikePatternClassifier.isClassPattern(literalText);
    }

    TextFilter withOperator(String newOperator) {
        return new TextFilter(source, newOperator, negated, literalText, value, comparison);
    }

    boolean matchesProfiledValue() {
        return value instanceof Expression.Literal
                && source.getProfiledValues().stream()
                        .anyMatch(stored ->
                                isLikePattern() ? matchesLikePattern(literalText, stored) : stored.equals(literalText));
    }

    /// Returns `literalText` without `%` wildcards and escapes.
    String getTextWithoutWildcards() {
        return isLikePattern()
                ? literalText
                        .replaceAll("(?<!\\\\)%+", " ")
                        .replaceAll("\\\\(.)", "$1")
                        .strip()
                : literalText;
    }

    TextSimilarityLevel classifySimilarity(String stored) {
        if (isLikePattern()
                && matchesLikePattern(
                        NormalizedMatchText.foldCaseAndAccents(literalText),
                        NormalizedMatchText.foldCaseAndAccents(stored))) {
            return TextSimilarityLevel.SAME;
        }
        TextSimilarityLevel similarity = TextSimilarityLevel.classifySimilarity(getTextWithoutWildcards(), stored);
        // A negated pattern is usually precautionary: NOT LIKE '%test%' must not trigger a clarification about "Best
        // Buy".
        return isLikePattern() && negated && similarity == TextSimilarityLevel.FUZZY_MATCH
                ? TextSimilarityLevel.UNRELATED
                : similarity;
    }

    /// Returns the SQL literal that matches exactly the stored value `comparedValue`.
    String buildExactLiteral(String comparedValue) {
        return SqlQuoter.quoteLiteral(isLikePattern() ? comparedValue.replaceAll("[\\\\%_]", "\\\\$0") : comparedValue);
    }

    /// Returns whether `text` matches the `LIKE` pattern, in time proportional to the product of their lengths.
    private static boolean matchesLikePattern(String pattern, String text) {
        int[] codePoints = text.codePoints().toArray();
        boolean[] prefixMatches = new boolean[codePoints.length + 1];
        prefixMatches[0] = true;
        for (String token :
                LIKE_TOKEN.matcher(pattern).results().map(MatchResult::group).toList()) {
            boolean[] next = new boolean[prefixMatches.length];
            next[0] = prefixMatches[0] && token.equals("%");
            for (int end = 1; end < next.length; end++) {
                next[end] = token.equals("%")
                        ? prefixMatches[end] || next[end - 1]
                        : prefixMatches[end - 1]
                                && (token.equals("_") || token.codePointBefore(token.length()) == codePoints[end - 1]);
            }
            prefixMatches = next;
        }
        return prefixMatches[codePoints.length];
    }
}
