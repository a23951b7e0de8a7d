package dev.tabletalk.core.semantic.matcher;

import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.AND;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.COMMA;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.DETERMINER;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.OR;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.PREPOSITION;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.VALUE;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.VERSUS;
import static dev.tabletalk.core.semantic.matcher.UnmatchedQuestionException.declineIf;

import dev.tabletalk.core.semantic.matcher.QuestionClauses.ValueClause;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Parses the rule for filters.
///
/// ```
/// filter = ["not"] [preposition] [noun [preposition]] value {("," | "and" | "or" | "vs") value} [noun]
/// ```
///
/// A noun names the value's dimension or the rows of its table: "the web channel", "customers in
/// Germany".
final class ValueClauseParser {
    /// Values that need their dimension's name: "low satisfaction" is not about the priority "low".
    private static final Set<String> DEGREE_WORDS = Set.of(
            "high", "low", "medium", "normal", "large", "small", "big", "good", "bad", "best", "worst", "other", "all",
            "new");

    private final QuestionTokenCursor cursor;

    ValueClauseParser(QuestionTokenCursor cursor) {
        this.cursor = cursor;
    }

    /// Returns whether a value, or a noun that describes the value after it, is at `offset`.
    boolean startsAt(int offset) {
        QuestionToken first = cursor.peekToken(offset);
        QuestionToken value = cursor.peekToken(cursor.findOffsetAfter(offset + 1, PREPOSITION, DETERMINER));
        return first.hasType(VALUE) || value.values().stream().anyMatch(candidate -> candidate.isDescribedBy(first));
    }

    /// @param acceptsRowNoun whether a name after the values may be their noun although it could be a
    ///     metric or the subject of a ranking
    ValueClause parseClause(boolean negated, boolean acceptsRowNoun, boolean followsMetric) {
        declineIf(!startsAt(0), "expected a stored value");
        List<QuestionToken> nouns = new ArrayList<>();
        if (!cursor.peekToken(0).hasType(VALUE)) {
            nouns.add(cursor.readToken());
            cursor.skipTokens(cursor.findOffsetAfter(0, PREPOSITION, DETERMINER));
        }
        List<QuestionToken> values = new ArrayList<>(List.of(cursor.readToken()));
        Set<QuestionTokenType> connectors = EnumSet.noneOf(QuestionTokenType.class);
        for (int offset = findNextValue(); offset > 0; offset = findNextValue()) {
            connectors.add(cursor.peekToken(cursor.findOffsetAfter(0, COMMA, AND, OR, VERSUS) - 1)
                    .type());
            cursor.skipTokens(offset);
            values.add(cursor.readToken());
        }
        QuestionToken next = cursor.peekToken(0);
        if (values.getLast().values().stream()
                .anyMatch(value -> value.isDescribedBy(next)
                        && (acceptsRowNoun || next.dimension().equals(Optional.of(value.dimension()))))) {
            nouns.add(cursor.readToken());
        }
        declineIf(
                nouns.isEmpty() && values.stream().anyMatch(value -> DEGREE_WORDS.contains(value.text())),
                "a value that may be an ordinary adjective");
        return new ValueClause(
                values.stream().map(value -> selectCandidates(value, nouns)).toList(),
                connectors,
                negated,
                !nouns.isEmpty(),
                followsMetric);
    }

    /// Returns the offset of a value that continues the list, or 0.
    private int findNextValue() {
        int connectorCount = cursor.findOffsetAfter(0, COMMA, AND, OR, VERSUS);
        int offset = cursor.findOffsetAfter(connectorCount, PREPOSITION, DETERMINER);
        return connectorCount > 0 && cursor.peekToken(offset).hasType(VALUE) ? offset : 0;
    }

    private static List<StoredDimensionValue> selectCandidates(QuestionToken value, List<QuestionToken> nouns) {
        return value.values().stream()
                .filter(candidate -> nouns.stream().allMatch(candidate::isDescribedBy))
                .toList();
    }
}
