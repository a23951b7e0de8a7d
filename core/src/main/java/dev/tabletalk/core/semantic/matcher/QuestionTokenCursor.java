package dev.tabletalk.core.semantic.matcher;

import java.util.List;

/// A position in the tokens of a question. Positions outside the question hold an `UNKNOWN` token.
final class QuestionTokenCursor {
    private static final QuestionToken BOUNDARY = QuestionToken.of(QuestionTokenType.UNKNOWN, "", false);

    private final List<QuestionToken> tokens;
    private int index;

    QuestionTokenCursor(List<QuestionToken> tokens) {
        this.tokens = tokens;
    }

    boolean hasNext() {
        return index < tokens.size();
    }

    /// Returns the token `offset` positions after the next one. -1 is the token that was read last.
    QuestionToken peekToken(int offset) {
        return index + offset >= 0 && index + offset < tokens.size() ? tokens.get(index + offset) : BOUNDARY;
    }

    QuestionToken readToken() {
        index++;
        return peekToken(-1);
    }

    /// Reads the next token if it has one of `types`.
    boolean acceptToken(QuestionTokenType... types) {
        boolean isAccepted = peekToken(0).hasType(types);
        index += isAccepted ? 1 : 0;
        return isAccepted;
    }

    /// Returns the offset of the first token from `offset` on that has none of `types`.
    int findOffsetAfter(int offset, QuestionTokenType... types) {
        int end = offset;
        while (peekToken(end).hasType(types)) {
            end++;
        }
        return end;
    }

    void skipTokens(int count) {
        index += count;
    }
}
