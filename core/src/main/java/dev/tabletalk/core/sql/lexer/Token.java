package dev.tabletalk.core.sql.lexer;

import java.util.Set;

/// A lexical token of SQL text. Comments and whitespace are not tokens.
///
/// @param value a word in lower case, an identifier or string without its quotes and escapes, or the error message of
///     an invalid token
public record Token(TokenKind kind, String value, int start, int end) {
    public enum TokenKind {
        /// A keyword or an unquoted name.
        WORD,
        QUOTED_NAME,
        STRING,
        /// A bit string such as `X'1F'`, whose value is `x1F`.
        BIT_STRING,
        NUMBER,
        OPERATOR,
        PUNCTUATION,
        INVALID
    }

    /// Returns whether this token is the unquoted word, operator or punctuation mark `text`, which must be in
    /// lower case.
    public boolean matchesText(String text) {
        return value.equals(text) && isWordOrSymbol();
    }

    public boolean matchesAnyText(Set<String> texts) {
        return isWordOrSymbol() && texts.contains(value);
    }

    public boolean isIdentifier() {
        return kind == TokenKind.WORD || kind == TokenKind.QUOTED_NAME;
    }

    /// Returns whether this token is a word that is normally SQL syntax, as needed for syntax highlighting.
    public boolean isKeyword() {
        return kind == TokenKind.WORD && SqlKeywords.isSyntaxKeyword(value);
    }

    public SourceSpan getSpan() {
        return new SourceSpan(start, end);
    }

    private boolean isWordOrSymbol() {
        return kind == TokenKind.WORD || kind == TokenKind.OPERATOR || kind == TokenKind.PUNCTUATION;
    }
}
