package dev.tabletalk.core.sql.parser;

import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ArrayConstructor;
import dev.tabletalk.core.sql.ast.Expression.ArraySubquery;
import dev.tabletalk.core.sql.ast.Expression.ArraySubscript;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.ExistsPredicate;
import dev.tabletalk.core.sql.ast.Expression.FieldAccess;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Expression.RowConstructor;
import dev.tabletalk.core.sql.ast.Expression.SessionValueFunction;
import dev.tabletalk.core.sql.ast.Expression.SubqueryExpression;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Expression.WhenClause;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.TypeName;
import dev.tabletalk.core.sql.lexer.SqlKeywords;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/// Parses operands: literals, identifiers, parenthesized expressions and `CASE`, with any trailing subscripts and
/// casts.
final class OperandParser {

    private static final Set<String> LOGIN_KEYWORDS = WordSetParser.parseWords(
            "user current_user current_role session_user system_user current_catalog current_schema");

    private OperandParser() {}

    static Expression parseOperand(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        Expression operand = parsePrimaryExpression(cursor);
        while (cursor.peekToken().kind() == TokenKind.PUNCTUATION) {
            if (cursor.acceptToken("::")) {
                TypeName type = TypeNameParser.parseTypeName(cursor);
                operand = new TypeCast(cursor.createSpanFromOffset(start), operand, type);
            } else if (cursor.acceptToken("[")) {
                operand = parseArraySubscript(cursor, start, operand);
            } else if (cursor.acceptToken(".")) {
                Optional<Identifier> field =
                        cursor.acceptToken("*") ? Optional.empty() : Optional.of(cursor.parseIdentifierOrKeyword());
                operand = new FieldAccess(cursor.createSpanFromOffset(start), operand, field);
            } else {
                break;
            }
        }
        return operand;
    }

    static SubqueryExpression parseSubquery(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        SelectQuery query = SelectQueryParser.parseParenthesizedQuery(cursor);
        return new SubqueryExpression(cursor.createSpanFromOffset(start), query);
    }

    static Literal parseStringLiteral(TokenCursor cursor) {
        Token token = cursor.consumeToken(TokenKind.STRING, "text in single quotes");
        return new Literal(token.getSpan(), LiteralKind.STRING, token.value());
    }

    private static Expression parsePrimaryExpression(TokenCursor cursor) {
        Token token = cursor.peekToken();
        return switch (token.kind()) {
            case STRING -> parseStringLiteral(cursor);
            case BIT_STRING -> parseLiteral(cursor, LiteralKind.BITS);
            case NUMBER ->
                parseLiteral(cursor, isIntegerLiteral(token.value()) ? LiteralKind.INTEGER : LiteralKind.DECIMAL);
            case WORD ->
                cursor.peekToken(1).matchesText(".")
                        ? parseIdentifierExpression(cursor)
                        : parseKeywordOrIdentifier(cursor);
            case QUOTED_NAME -> parseIdentifierExpression(cursor);
            case PUNCTUATION, OPERATOR, INVALID -> parseParenthesizedExpression(cursor);
        };
    }

    private static boolean isIntegerLiteral(String number) {
        String digits = number.toLowerCase(Locale.ROOT);
        return digits.startsWith("0x") || (digits.indexOf('.') < 0 && digits.indexOf('e') < 0);
    }

    private static Literal parseLiteral(TokenCursor cursor, LiteralKind kind) {
        Token token = cursor.consumeToken();
        return new Literal(token.getSpan(), kind, token.value());
    }

    private static Expression parseParenthesizedExpression(TokenCursor cursor) {
        if (!cursor.matchesToken("(")) {
            throw cursor.createSyntaxError("a value");
        }
        if (cursor.isAtParenthesizedQuery()) {
            return parseSubquery(cursor);
        }
        int start = cursor.getStartOffset();
        List<Expression> elements = ExpressionParser.parseParenthesizedList(cursor);
        return elements.size() == 1
                ? elements.getFirst()
                : new RowConstructor(cursor.createSpanFromOffset(start), elements);
    }

    private static Expression parseKeywordOrIdentifier(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        String word = cursor.peekToken().value();
        if (cursor.matchesTokens("exists", "(") || cursor.matchesTokens("array", "(")) {
            cursor.consumeToken();
            SelectQuery query = SelectQueryParser.parseParenthesizedQuery(cursor);
            return word.equals("exists")
                    ? new ExistsPredicate(cursor.createSpanFromOffset(start), query)
                    : new ArraySubquery(cursor.createSpanFromOffset(start), query);
        }
        if (cursor.matchesTokens("row", "(")) {
            cursor.consumeToken();
            List<Expression> elements =
                    cursor.acceptTokens("(", ")") ? List.of() : ExpressionParser.parseParenthesizedList(cursor);
            return new RowConstructor(cursor.createSpanFromOffset(start), elements);
        }
        return switch (word) {
            case "null" -> parseLiteral(cursor, LiteralKind.NULL);
            case "true", "false" -> parseLiteral(cursor, LiteralKind.BOOLEAN);
            case "case" -> cursor.parseWithDepthLimit(() -> parseCaseExpression(cursor));
            case "cast" -> parseTypeCast(cursor);
            case "array" -> parseArrayConstructor(cursor);
            default -> {
                if (SqlKeywords.CLOCK_KEYWORDS.contains(word) || LOGIN_KEYWORDS.contains(word)) {
                    yield parseSessionValueFunction(cursor);
                }
                if (cursor.peekToken(1).matchesText("(")
                        ? SqlKeywords.RESERVED.contains(word)
                        : !cursor.isAtIdentifier()) {
                    throw cursor.createSyntaxError("a value (a reserved word needs double quotes to be a name)");
                }
                yield parseIdentifierExpression(cursor);
            }
        };
    }

    private static SessionValueFunction parseSessionValueFunction(TokenCursor cursor) {
        Token keyword = cursor.consumeToken();
        if (keyword.matchesAnyText(LOGIN_KEYWORDS)) {
            cursor.acceptTokens("(", ")");
        }
        Optional<String> precision = cursor.matchesToken("(") && !keyword.matchesText("current_date")
                ? Optional.of(cursor.parseParenthesizedContent(() ->
                        cursor.consumeToken(TokenKind.NUMBER, "a precision").value()))
                : Optional.empty();
        return new SessionValueFunction(cursor.createSpanFromOffset(keyword.start()), keyword.value(), precision);
    }

    private static Expression parseIdentifierExpression(TokenCursor cursor) {
        if (TypeNameParser.isAtTypedLiteral(cursor)) {
            return TypeNameParser.parseTypedLiteral(cursor);
        }
        int start = cursor.getStartOffset();
        List<Identifier> path = cursor.parseQualifiedName();
        if (cursor.acceptTokens(".", "*")) {
            return new ColumnWildcard(cursor.createSpanFromOffset(start), path);
        }
        return cursor.matchesToken("(")
                ? FunctionCallParser.parseFunctionCall(cursor, path)
                : new ColumnReference(
                        cursor.createSpanFromOffset(start), path.subList(0, path.size() - 1), path.getLast());
    }

    private static TypeCast parseTypeCast(TokenCursor cursor) {
        int start = cursor.consumeToken().start();
        cursor.expectToken("(");
        Expression operand = cursor.parseWithDepthLimit(() -> ExpressionParser.parseExpression(cursor));
        cursor.expectToken("as");
        TypeName type = TypeNameParser.parseTypeName(cursor);
        cursor.expectToken(")");
        return new TypeCast(cursor.createSpanFromOffset(start), operand, type);
    }

    private static CaseExpression parseCaseExpression(TokenCursor cursor) {
        int start = cursor.consumeToken().start();
        Optional<Expression> operand =
                cursor.matchesToken("when") ? Optional.empty() : Optional.of(ExpressionParser.parseExpression(cursor));
        List<WhenClause> branches = new ArrayList<>();
        do {
            cursor.expectToken("when");
            Expression condition = ExpressionParser.parseExpression(cursor);
            cursor.expectToken("then");
            branches.add(new WhenClause(condition, ExpressionParser.parseExpression(cursor)));
        } while (cursor.matchesToken("when"));
        Optional<Expression> elseResult =
                cursor.parseOptionalClause("else", () -> ExpressionParser.parseExpression(cursor));
        cursor.expectToken("end");
        return new CaseExpression(cursor.createSpanFromOffset(start), operand, List.copyOf(branches), elseResult);
    }

    private static ArrayConstructor parseArrayConstructor(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        cursor.acceptToken("array");
        cursor.expectToken("[");
        List<Expression> elements = cursor.matchesToken("]")
                ? List.of()
                : cursor.parseWithDepthLimit(() -> cursor.parseCommaSeparatedList(() -> cursor.matchesToken("[")
                        ? parseArrayConstructor(cursor)
                        : ExpressionParser.parseExpression(cursor)));
        cursor.expectToken("]");
        return new ArrayConstructor(cursor.createSpanFromOffset(start), elements);
    }

    private static ArraySubscript parseArraySubscript(TokenCursor cursor, int start, Expression container) {
        List<Expression> bounds = new ArrayList<>();
        if (!cursor.matchesToken(":")) {
            bounds.add(cursor.parseWithDepthLimit(() -> ExpressionParser.parseExpression(cursor)));
        }
        boolean slice = cursor.acceptToken(":");
        if (slice && !cursor.matchesToken("]")) {
            bounds.add(cursor.parseWithDepthLimit(() -> ExpressionParser.parseExpression(cursor)));
        }
        cursor.expectToken("]");
        return new ArraySubscript(cursor.createSpanFromOffset(start), container, slice, List.copyOf(bounds));
    }
}
