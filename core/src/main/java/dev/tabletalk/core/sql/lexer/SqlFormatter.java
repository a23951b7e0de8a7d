package dev.tabletalk.core.sql.lexer;

import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/// Formats a token list as [FormattedSql] by choosing the whitespace between tokens.
final class SqlFormatter {
    private static final int LINE_WIDTH = 80;
    private static final String INDENT = "  ";

    /// Subqueries nested deeper than this are not broken onto new lines, or the indentation would exceed the size
    /// of the query.
    private static final int MAX_INDENT = 12;

    private static final Set<String> QUERY_STARTS = WordSetParser.parseWords("select with");
    private static final Set<String> CLAUSE_KEYWORDS = WordSetParser.parseWords(
            "select from where group having window order limit offset fetch union intersect except natural cross inner left right full join");
    private static final Set<String> CLAUSE_SUPPRESSING_TOKENS =
            WordSetParser.parseWords(". as within natural cross inner left right full outer");
    private static final Set<String> NO_SPACE_AFTER = WordSetParser.parseWords("( [");
    private static final Set<String> NO_SPACE_BEFORE = WordSetParser.parseWords(") ] ,");

    private final String source;
    private final List<Token> tokens;
    private final StringBuilder output = new StringBuilder();
    private final List<Token> outputTokens = new ArrayList<>();
    private String pendingBreak = "";
    private int index;

    SqlFormatter(String source, List<Token> tokens) {
        this.source = source;
        this.tokens = tokens;
    }

    FormattedSql formatStatement() {
        formatQuery(0);
        while (index < tokens.size()) {
            emitToken();
        }
        return new FormattedSql(output.toString(), Collections.unmodifiableList(outputTokens));
    }

    /// Emits tokens at the level `indent`, up to the parenthesis that closes the current query.
    private void formatQuery(int indent) {
        int depth = 0;
        boolean wrapClause = false;
        boolean inBetween = false;
        boolean inWith = index < tokens.size() && tokens.get(index).matchesText("with");
        while (index < tokens.size() && !(depth == 0 && tokens.get(index).matchesText(")"))) {
            Token token = tokens.get(index);
            if (depth == 0 && startsClause(index)) {
                requestLineBreak(indent);
                wrapClause = exceedsLineWidth(index);
                inWith = false;
            } else if (depth == 0
                    && wrapClause
                    && !inBetween
                    && (token.matchesText("and") || token.matchesText("or"))) {
                requestLineBreak(indent + 1);
            }
            inBetween = token.matchesText("between") || (inBetween && !token.matchesText("and"));
            emitToken();
            if (token.matchesText("(")
                    && index < tokens.size()
                    && tokens.get(index).matchesAnyText(QUERY_STARTS)
                    && indent < MAX_INDENT) {
                formatSubquery(wrapClause ? indent + 1 : indent);
            } else if (token.matchesText(",") && depth == 0 && (wrapClause || inWith)) {
                requestLineBreak(inWith ? indent : indent + 1);
            } else {
                depth = Math.max(0, depth + getDepthDelta(token));
            }
        }
    }

    private void formatSubquery(int indent) {
        requestLineBreak(indent + 1);
        formatQuery(indent + 1);
        if (index < tokens.size()) {
            requestLineBreak(indent);
            emitToken();
        }
    }

    private boolean startsClause(int tokenIndex) {
        Token token = tokens.get(tokenIndex);
        if (!token.matchesAnyText(CLAUSE_KEYWORDS) || tokenIndex == 0) {
            return tokenIndex == 0 && token.matchesText("select");
        }
        Token previous = tokens.get(tokenIndex - 1);
        boolean isFunctionCall = (token.matchesText("left") || token.matchesText("right"))
                && tokenIndex + 1 < tokens.size()
                && tokens.get(tokenIndex + 1).matchesText("(");
        return !isFunctionCall
                && !previous.matchesAnyText(CLAUSE_SUPPRESSING_TOKENS)
                && !(token.matchesText("from") && previous.matchesText("distinct"));
    }

    /// Returns whether the clause at `clauseIndex` is wider than `LINE_WIDTH`, excluding its subqueries, which get
    /// their own lines.
    private boolean exceedsLineWidth(int clauseIndex) {
        int width = 0;
        int depth = 0;
        int subqueryDepth = Integer.MAX_VALUE;
        for (int tokenIndex = clauseIndex;
                tokenIndex < tokens.size() && depth >= 0 && width <= LINE_WIDTH;
                tokenIndex++) {
            Token token = tokens.get(tokenIndex);
            if (tokenIndex > clauseIndex && startsClause(tokenIndex)) {
                if (depth == 0) {
                    break;
                }
                subqueryDepth = token.matchesText("select") ? Math.min(depth, subqueryDepth) : subqueryDepth;
            }
            if (depth < subqueryDepth) {
                subqueryDepth = Integer.MAX_VALUE;
                width += token.value().length() + (token.kind() == TokenKind.PUNCTUATION ? 0 : 1);
            }
            depth += getDepthDelta(token);
        }
        return width > LINE_WIDTH;
    }

    private static int getDepthDelta(Token token) {
        if (token.matchesText("(") || token.matchesText("[") || token.matchesText("case")) {
            return 1;
        }
        return token.matchesText(")") || token.matchesText("]") || token.matchesText("end") ? -1 : 0;
    }

    private void requestLineBreak(int indent) {
        pendingBreak = "\n" + INDENT.repeat(indent);
    }

    private void emitToken() {
        Token token = tokens.get(index);
        if (index > 0) {
            output.append(pendingBreak.isEmpty() ? getSeparator(tokens.get(index - 1), token) : pendingBreak);
        }
        int start = output.length();
        if (token.kind() == TokenKind.STRING
                && token.getSpan().extractText(source).lines().count() > 1) {
            output.append(
                    SqlQuoter.formatToken(token)); // a multi-line string may consist of segments separated by comments
        } else {
            output.append(source, token.start(), token.end());
        }
        outputTokens.add(new Token(token.kind(), token.value(), start, output.length()));
        pendingBreak = "";
        index++;
    }

    private static String getSeparator(Token previous, Token current) {
        boolean needsSpace = previous.end() < current.start() || previous.matchesText(",");
        return needsSpace && !previous.matchesAnyText(NO_SPACE_AFTER) && !current.matchesAnyText(NO_SPACE_BEFORE)
                ? " "
                : "";
    }
}
