package dev.tabletalk.core.sql.parser;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlKeywords;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/// The parser's position in the token list. The grammar needs no backtracking, so parsing takes linear time.
final class TokenCursor {
    private static final Set<String> QUERY_STARTS = WordSetParser.parseWords("select with table");
    private static final Set<String> QUERY_CONTINUATIONS =
            WordSetParser.parseWords("union intersect except order limit offset fetch )");

    private final String sql;
    private final List<Token> tokens;
    private final Token endToken;
    private int index;
    private int depth;

    TokenCursor(String sql, List<Token> tokens) {
        this.sql = sql;
        this.tokens = tokens;
        endToken = new Token(TokenKind.INVALID, "The query ends too early.", sql.length(), sql.length());
    }

    Token peekToken() {
        return peekToken(0);
    }

    Token peekToken(int lookahead) {
        return index + lookahead < tokens.size() ? tokens.get(index + lookahead) : endToken;
    }

    Token consumeToken() {
        if (peekToken().kind() == TokenKind.INVALID) {
            throw createSyntaxError("more");
        }
        return tokens.get(index++);
    }

    Token consumeToken(TokenKind kind, String description) {
        if (peekToken().kind() != kind) {
            throw createSyntaxError(description);
        }
        return consumeToken();
    }

    boolean isAtEnd() {
        return index == tokens.size();
    }

    boolean matchesToken(String text) {
        return peekToken().matchesText(text);
    }

    boolean matchesTokens(String first, String second) {
        return matchesToken(first) && peekToken(1).matchesText(second);
    }

    boolean acceptToken(String text) {
        return skipTokens(matchesToken(text) ? 1 : 0);
    }

    boolean acceptTokens(String first, String second) {
        return skipTokens(matchesTokens(first, second) ? 2 : 0);
    }

    boolean acceptAnyToken(Set<String> texts) {
        return skipTokens(peekToken().matchesAnyText(texts) ? 1 : 0);
    }

    void expectToken(String text) {
        if (!acceptToken(text)) {
            throw createSyntaxError(text.toUpperCase(Locale.ROOT));
        }
    }

    String expectAnyToken(Set<String> texts) {
        if (!peekToken().matchesAnyText(texts)) {
            throw createSyntaxError(String.join(" or ", texts).toUpperCase(Locale.ROOT));
        }
        return consumeToken().value();
    }

    boolean isAtIdentifier() {
        Token token = peekToken();
        return token.kind() == TokenKind.QUOTED_NAME
                || (token.kind() == TokenKind.WORD && SqlKeywords.isAllowedAsColumnName(token.value()));
    }

    Identifier parseIdentifier() {
        if (!isAtIdentifier()) {
            throw createSyntaxError(
                    peekToken().isIdentifier() ? "a name (a reserved word needs double quotes)" : "a name");
        }
        return parseIdentifierOrKeyword();
    }

    /// Parses an identifier at a position where reserved words are also valid.
    Identifier parseIdentifierOrKeyword() {
        if (!peekToken().isIdentifier()) {
            throw createSyntaxError("a name");
        }
        Token token = consumeToken();
        return new Identifier(token.getSpan(), token.value(), token.kind() == TokenKind.QUOTED_NAME);
    }

    /// Parses dot-separated identifiers.
    List<Identifier> parseQualifiedName() {
        List<Identifier> path = new ArrayList<>(3);
        do {
            path.add(parseIdentifierOrKeyword());
        } while (peekToken(1).isIdentifier() && acceptToken("."));
        return Collections.unmodifiableList(path);
    }

    /// Parses a parenthesized identifier list. Returns an empty list if the next token is not an opening
    /// parenthesis.
    List<Identifier> parseOptionalIdentifierList() {
        return matchesToken("(")
                ? parseParenthesizedContent(() -> parseCommaSeparatedList(this::parseIdentifier))
                : List.of();
    }

    <T> List<T> parseCommaSeparatedList(Supplier<T> elementParser) {
        List<T> elements = new ArrayList<>();
        do {
            elements.add(elementParser.get());
        } while (acceptToken(","));
        return Collections.unmodifiableList(elements);
    }

    <T> T parseParenthesizedContent(Supplier<T> contentParser) {
        expectToken("(");
        T result = parseWithDepthLimit(contentParser);
        expectToken(")");
        return result;
    }

    <T> Optional<T> parseOptionalClause(String keyword, Supplier<T> contentParser) {
        return acceptToken(keyword) ? Optional.of(contentParser.get()) : Optional.empty();
    }

    /// Runs `contentParser` one nesting level deeper. Every recursive grammar rule calls this method, which bounds
    /// the stack depth.
    <T> T parseWithDepthLimit(Supplier<T> contentParser) {
        if (++depth > SqlStatementSizeLimits.MAX_NESTING) {
            throw SqlStatementSizeLimits.createNestingLimitError();
        }
        T result = contentParser.get();
        depth--;
        return result;
    }

    /// Returns whether the next token is a parenthesis that encloses a query, as in `((SELECT 1) LIMIT 1)` but not
    /// `((SELECT 1) + 1)`.
    boolean isAtParenthesizedQuery() {
        int leadingParentheses = 0;
        while (peekToken(leadingParentheses).matchesText("(")) {
            leadingParentheses++;
        }
        Token firstToken = peekToken(leadingParentheses);
        if (leadingParentheses == 0
                || !(firstToken.matchesAnyText(QUERY_STARTS)
                        || (firstToken.matchesText("values")
                                && peekToken(leadingParentheses + 1).matchesText("(")))) {
            return false;
        }
        int openParentheses = leadingParentheses;
        for (int lookahead = leadingParentheses;
                leadingParentheses > 1 && index + lookahead < tokens.size();
                lookahead++) {
            if (peekToken(lookahead).matchesText("(")) {
                openParentheses++;
            } else if (peekToken(lookahead).matchesText(")") && --openParentheses < leadingParentheses) {
                leadingParentheses = openParentheses;
                if (!peekToken(lookahead + 1).matchesAnyText(QUERY_CONTINUATIONS)) {
                    return false;
                }
            }
        }
        return true;
    }

    int getStartOffset() {
        return peekToken().start();
    }

    /// Returns the span from the offset `start` to the end of the last consumed token.
    SourceSpan createSpanFromOffset(int start) {
        return new SourceSpan(start, Math.max(start, tokens.get(index - 1).end()));
    }

    SqlException createSyntaxError(String expected) {
        Token actual = peekToken();
        if (actual.kind() == TokenKind.INVALID) {
            return new SqlException(ProblemCode.SYNTAX_ERROR, actual.value());
        }
        String context = sql.substring(peekToken(-Math.min(index, 4)).start(), actual.end());
        return new SqlException(
                ProblemCode.SYNTAX_ERROR,
                "Syntax error at the end of \"%s\": expected %s.%s"
                        .formatted(
                                SyntaxErrorHints.createExcerpt(context),
                                expected,
                                SyntaxErrorHints.findSyntaxHint(context)));
    }

    private boolean skipTokens(int count) {
        index += count;
        return count > 0;
    }
}
