package dev.tabletalk.core.guard;

import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.Token;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Builds the executable SQL by editing a token list. The text starts as the statement's tokens in canonical form, so
/// the server receives nothing that was not validated.
final class TokenRewriter {
    /// Encloses the name of a placeholder. No token can contain this character.
    static final String PLACEHOLDER_DELIMITER = "\0";

    /// SQL text with one of `clockParameters` between each two adjacent `parts`.
    record ExecutableSqlTemplate(List<String> parts, List<ClockParameter> clockParameters) {
        /// Splits `sql` at its clock placeholders.
        static ExecutableSqlTemplate parse(String sql) {
            List<String> segments = List.of(sql.split(PLACEHOLDER_DELIMITER, -1));
            List<String> parts = new ArrayList<>(List.of(segments.getFirst()));
            List<ClockParameter> parameters = new ArrayList<>();
            for (int i = 1; i < segments.size(); i += 2) {
                parameters.add(ClockParameter.valueOf(segments.get(i)));
                parts.add(segments.get(i + 1));
            }
            return new ExecutableSqlTemplate(List.copyOf(parts), List.copyOf(parameters));
        }

        String renderSql(ZonedDateTime now) {
            var sql = new StringBuilder(parts.getFirst());
            for (int i = 0; i < clockParameters.size(); i++) {
                sql.append(clockParameters.get(i).formatValue(now)).append(parts.get(i + 1));
            }
            return sql.toString();
        }
    }

    /// Text that encloses `span`.
    private record SpanEnclosure(SourceSpan span, String prefix, String suffix) {}

    private final List<Token> tokens;
    private final int[] startOffsets;
    private final String[] tokenTexts;

    /// The text appended after each token. It is retained when the token is replaced.
    private final String[] suffixes;

    private final List<SpanEnclosure> enclosures = new ArrayList<>();
    private final Map<SourceSpan, String> aliasesBySpan = new LinkedHashMap<>();
    private boolean clockUsed;

    TokenRewriter(List<Token> tokens) {
        this.tokens = tokens;
        startOffsets = new int[tokens.size()];
        tokenTexts = new String[tokens.size()];
        suffixes = new String[tokens.size()];
        Arrays.fill(suffixes, "");
        for (int i = 0; i < tokenTexts.length; i++) {
            startOffsets[i] = tokens.get(i).start();
            tokenTexts[i] = SqlQuoter.formatToken(tokens.get(i));
        }
    }

    /// Returns the placeholder of `parameter`, which may be inserted at any position.
    String createClockPlaceholder(ClockParameter parameter) {
        clockUsed = true;
        return PLACEHOLDER_DELIMITER + parameter.name() + PLACEHOLDER_DELIMITER;
    }

    boolean usesClock() {
        return clockUsed;
    }

    /// Encloses `span`, together with every edit inside it, in `prefix` and `suffix`.
    void encloseSpan(SourceSpan span, String prefix, String suffix) {
        enclosures.add(new SpanEnclosure(span, prefix, suffix));
    }

    /// Gives the select item or table function at `span` the alias `name`.
    void setAlias(SourceSpan span, String name) {
        aliasesBySpan.put(span, name);
    }

    void replaceSpan(SourceSpan span, String text) {
        int firstIndex = findTokenIndex(span.start());
        Arrays.fill(tokenTexts, firstIndex, findTokenIndex(span.end()), "");
        tokenTexts[firstIndex] = text;
    }

    void prependText(SourceSpan span, String text) {
        int firstIndex = findTokenIndex(span.start());
        tokenTexts[firstIndex] = text + tokenTexts[firstIndex];
    }

    /// Inserts `text` before `span` and before any opening parentheses that directly precede it.
    void insertBeforeParentheses(SourceSpan span, String text) {
        int previousIndex = findTokenIndex(span.start()) - 1;
        while (tokens.get(previousIndex).matchesText("(")) {
            previousIndex--;
        }
        suffixes[previousIndex] += " " + text;
    }

    void appendText(SourceSpan span, String text) {
        int lastIndex = findTokenIndex(span.end()) - 1;
        suffixes[lastIndex] = text + suffixes[lastIndex];
    }

    /// Removes `span` and returns its text with the edits made so far, for insertion elsewhere.
    String extractSpan(SourceSpan span) {
        String text = renderSpan(span);
        enclosures.removeIf(enclosure -> span.containsSpan(enclosure.span()));
        aliasesBySpan.keySet().removeIf(span::containsSpan);
        replaceSpan(span, "");
        Arrays.fill(suffixes, findTokenIndex(span.start()), findTokenIndex(span.end()), "");
        return text;
    }

    /// Returns the edited statement, with placeholders.
    String renderStatement() {
        return renderSpan(new SourceSpan(0, tokens.getLast().end()));
    }

    /// Joins the edited tokens of `span` with spaces, so that adjacent tokens cannot merge. The space
    /// is omitted only inside parentheses, before a comma, and between an identifier and a dot.
    String renderSpan(SourceSpan span) {
        String[] texts = applyEnclosures(span);
        var sql = new StringBuilder();
        int endIndex = findTokenIndex(span.end());
        for (int i = findTokenIndex(span.start()); i < endIndex; i++) {
            if (!texts[i].isEmpty()) {
                boolean omitSpace =
                        sql.isEmpty() || (!texts[i - 1].isEmpty() && canOmitSpace(tokens.get(i - 1), tokens.get(i)));
                sql.append(omitSpace ? "" : " ").append(texts[i]);
            }
            sql.append(suffixes[i]);
        }
        return sql.toString();
    }

    /// Returns the token texts with the enclosures and aliases inside `span` applied, innermost first.
    private String[] applyEnclosures(SourceSpan span) {
        String[] texts = tokenTexts.clone();
        Stream.concat(
                        enclosures.stream(),
                        aliasesBySpan.entrySet().stream()
                                .map(alias -> new SpanEnclosure(
                                        alias.getKey(), "", " AS " + SqlQuoter.quoteIdentifier(alias.getValue()))))
                .filter(enclosure -> span.containsSpan(enclosure.span()))
                .sorted(Comparator.comparingInt(
                        enclosure -> enclosure.span().end() - enclosure.span().start()))
                .forEachOrdered(enclosure -> {
                    int firstIndex = findTokenIndex(enclosure.span().start());
                    texts[firstIndex] = enclosure.prefix() + texts[firstIndex];
                    texts[findTokenIndex(enclosure.span().end()) - 1] += enclosure.suffix();
                });
        return texts;
    }

    private static boolean canOmitSpace(Token left, Token right) {
        return left.matchesText("(")
                || right.matchesText(")")
                || right.matchesText(",")
                || (left.isIdentifier() && right.matchesText("."))
                || (left.matchesText(".") && right.isIdentifier());
    }

    /// Returns the index of the first token that starts at or after `offset`.
    private int findTokenIndex(int offset) {
        int searchResult = Arrays.binarySearch(startOffsets, offset);
        return searchResult >= 0 ? searchResult : -searchResult - 1;
    }
}
