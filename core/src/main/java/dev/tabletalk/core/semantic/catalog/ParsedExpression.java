package dev.tabletalk.core.semantic.catalog;

import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlLexer;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.parser.SelectQueryParser;
import dev.tabletalk.core.sql.parser.SqlStatementSizeLimits;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;

/// One SQL expression without comments. The spans of `expression` index into `statement`.
record ParsedExpression(String statement, Expression expression) {
    private static final String PREFIX = "SELECT (";

    /// Parses `text`, which must be exactly one expression.
    static ParsedExpression parse(String text) {
        try {
            String statement = PREFIX + joinTokens(text, tokenizeExpression(text)) + ")";
            SelectQuery query = SelectQueryParser.parseStatement(statement, SqlLexer.tokenizeSql(statement));
            Expression expression =
                    ((SimpleSelect) query.body()).items().getFirst().expression();
            if (expression instanceof Expression.RowConstructor || expression instanceof Expression.ColumnWildcard) {
                throw new InvalidDefinitionException("Expected one value, got " + TextFormatter.quoteText(text) + ".");
            }
            return new ParsedExpression(statement, expression);
        } catch (SqlException e) {
            throw InvalidDefinitionException.from(e);
        }
    }

    /// Returns the tokens of `text`, none of which can close an enclosing parenthesis or end the
    /// statement.
    static List<Token> tokenizeExpression(String text) {
        List<Token> tokens;
        try {
            tokens = SqlStatementSizeLimits.tokenizeWithinLimits(text);
        } catch (SqlException e) {
            throw InvalidDefinitionException.from(e);
        }
        int depth = 0;
        for (Token token : tokens) {
            if (token.kind() == Token.TokenKind.INVALID) {
                throw new InvalidDefinitionException(token.value());
            }
            depth += token.matchesText("(") ? 1 : token.matchesText(")") ? -1 : 0;
            if (depth < 0 || token.matchesText(";")) {
                throw new InvalidDefinitionException(
                        "Unexpected \"" + token.value() + "\" in " + TextFormatter.quoteText(text) + ".");
            }
        }
        if (tokens.isEmpty() || depth > 0) {
            throw new InvalidDefinitionException(
                    "Expected a complete SQL expression, got " + TextFormatter.quoteText(text) + ".");
        }
        return tokens;
    }

    /// Returns the SQL of the whole expression.
    String getText() {
        return statement.substring(PREFIX.length(), statement.length() - 1);
    }

    String getSourceText(AstNode node) {
        return node.span().extractText(statement);
    }

    private static String joinTokens(String text, List<Token> tokens) {
        var sql = new StringBuilder();
        int previousEnd = tokens.getFirst().start();
        for (Token token : tokens) {
            sql.append(token.start() > previousEnd ? " " : "")
                    .append(
                            token.kind() == Token.TokenKind.STRING
                                    ? SqlQuoter.formatToken(token)
                                    : token.getSpan().extractText(text));
            previousEnd = token.end();
        }
        return sql.toString();
    }
}
