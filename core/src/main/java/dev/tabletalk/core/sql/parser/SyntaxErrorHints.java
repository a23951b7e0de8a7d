package dev.tabletalk.core.sql.parser;

import java.util.List;
import java.util.regex.Pattern;

/// Builds the hints in syntax errors that help the model repair a draft.
final class SyntaxErrorHints {
    private static final int EXCERPT_LENGTH = 80;

    private record SyntaxHintRule(Pattern pattern, String hint) {
        SyntaxHintRule(String pattern, String hint) {
            this(Pattern.compile(pattern, Pattern.CASE_INSENSITIVE), hint);
        }
    }

    private static final List<SyntaxHintRule> SYNTAX_HINT_RULES = List.of(
            new SyntaxHintRule("\\btop \\d+$", "PostgreSQL has LIMIT in place of TOP."),
            new SyntaxHintRule("\\blimit \\d+ ?,$", "Write LIMIT count OFFSET start."),
            new SyntaxHintRule("\\binterval -?\\d+$", "Write an interval as INTERVAL '7 days'."),
            new SyntaxHintRule(
                    "\\bqualify\\b", "PostgreSQL has no QUALIFY. Filter on the window function in an outer query."),
            new SyntaxHintRule("\\b(regexp|rlike)\\b", "Match a regular expression with ~."),
            new SyntaxHintRule("\\bseparator$", "Join text with string_agg(value, ', ')."),
            new SyntaxHintRule("\\[$|\\bas '[^']*'$", "Put names in double quotes."));

    private SyntaxErrorHints() {}

    static String createExcerpt(String sql) {
        String line = sql.replaceAll("\\s+", " ");
        int excessLength = line.codePointCount(0, line.length()) - EXCERPT_LENGTH;
        return excessLength <= 0 ? line : "…" + line.substring(line.offsetByCodePoints(0, excessLength));
    }

    static String findSyntaxHint(String context) {
        String line = createExcerpt(context);
        return SYNTAX_HINT_RULES.stream()
                .filter(rule -> rule.pattern().matcher(line).find())
                .map(rule -> " " + rule.hint())
                .findFirst()
                .orElse("");
    }
}
