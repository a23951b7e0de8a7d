package dev.tabletalk.core.sql.parser;

import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.AndExpression;
import dev.tabletalk.core.sql.ast.Expression.BetweenPredicate;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.CollateExpression;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.InSubqueryPredicate;
import dev.tabletalk.core.sql.ast.Expression.IsPredicate;
import dev.tabletalk.core.sql.ast.Expression.LikePredicate;
import dev.tabletalk.core.sql.ast.Expression.OrExpression;
import dev.tabletalk.core.sql.ast.Expression.QuantifiedComparison;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Parses expressions with PostgreSQL's operator precedence.
final class ExpressionParser {
    /// Ordered from lowest to highest precedence.
    private enum OperatorPrecedence {
        NONE,
        OR,
        AND,
        NOT,
        IS,
        COMPARISON,
        PATTERN,
        OTHER,
        ADDITIVE,
        MULTIPLICATIVE,
        POWER,
        TIME_ZONE,
        COLLATE,
        SIGN
    }

    private static final Set<String> PATTERN_KEYWORDS = WordSetParser.parseWords("between in like ilike similar");
    private static final Set<String> QUANTIFIERS = WordSetParser.parseWords("any some all");
    private static final Set<String> IS_TEST_KEYWORDS =
            WordSetParser.parseWords("null true false unknown normalized json");
    private static final Set<String> NORMAL_FORMS = WordSetParser.parseWords("nfc nfd nfkc nfkd");

    private ExpressionParser() {}

    static Expression parseExpression(TokenCursor cursor) {
        return parseExpressionAbovePrecedence(OperatorPrecedence.NONE, cursor);
    }

    /// Parses an expression that ends before `IN`, `SIMILAR`, `AND` or any other operator at or below `PATTERN`
    /// precedence.
    static Expression parseArithmeticExpression(TokenCursor cursor) {
        return parseExpressionAbovePrecedence(OperatorPrecedence.PATTERN, cursor);
    }

    static List<Expression> parseExpressionList(TokenCursor cursor) {
        return cursor.parseCommaSeparatedList(() -> parseExpression(cursor));
    }

    static List<Expression> parseParenthesizedList(TokenCursor cursor) {
        return cursor.parseParenthesizedContent(() -> parseExpressionList(cursor));
    }

    private static Expression parseExpressionAbovePrecedence(OperatorPrecedence minPrecedence, TokenCursor cursor) {
        int start = cursor.getStartOffset();
        Expression left = parsePrefixExpression(cursor);
        for (OperatorPrecedence precedence = peekPrecedence(cursor);
                precedence.compareTo(minPrecedence) > 0;
                precedence = peekPrecedence(cursor)) {
            left = switch (precedence) {
                case OR, AND -> parseLogicalExpression(cursor, start, left, precedence);
                case IS -> parseIsPredicate(cursor, start, left);
                case PATTERN -> parsePatternPredicate(cursor, start, left);
                case TIME_ZONE -> parseTimeZoneConversion(cursor, start, left);
                case COLLATE -> parseCollateExpression(cursor, start, left);
                default -> parseBinaryOperation(cursor, start, left, precedence);
            };
        }
        return left;
    }

    private static Expression parsePrefixExpression(TokenCursor cursor) {
        OperatorPrecedence precedence;
        if (cursor.matchesToken("not")) {
            precedence = OperatorPrecedence.NOT;
        } else if (cursor.matchesToken("-") || cursor.matchesToken("+")) {
            precedence = OperatorPrecedence.SIGN;
        } else if (cursor.peekToken().kind() == TokenKind.OPERATOR
                && peekPrecedence(cursor) == OperatorPrecedence.OTHER) {
            precedence = OperatorPrecedence.OTHER;
        } else {
            return OperandParser.parseOperand(cursor);
        }
        Token operator = cursor.consumeToken();
        Expression operand = cursor.parseWithDepthLimit(() -> parseExpressionAbovePrecedence(precedence, cursor));
        return new UnaryOperation(cursor.createSpanFromOffset(operator.start()), operator.value(), operand);
    }

    private static OperatorPrecedence peekPrecedence(TokenCursor cursor) {
        Token token = cursor.peekToken();
        if (token.kind() == TokenKind.OPERATOR) {
            return switch (token.value()) {
                case "=", "<>", "<", ">", "<=", ">=" -> OperatorPrecedence.COMPARISON;
                case "+", "-" -> OperatorPrecedence.ADDITIVE;
                case "*", "/", "%" -> OperatorPrecedence.MULTIPLICATIVE;
                case "^" -> OperatorPrecedence.POWER;
                case "=>" -> OperatorPrecedence.NONE;
                default -> OperatorPrecedence.OTHER;
            };
        }
        if (token.kind() != TokenKind.WORD) {
            return OperatorPrecedence.NONE;
        }
        return switch (token.value()) {
            case "or" -> OperatorPrecedence.OR;
            case "and" -> OperatorPrecedence.AND;
            case "is", "isnull", "notnull" -> OperatorPrecedence.IS;
            case "between", "in", "like", "ilike" -> OperatorPrecedence.PATTERN;
            case "similar" ->
                cursor.peekToken(1).matchesText("to") ? OperatorPrecedence.PATTERN : OperatorPrecedence.NONE;
            case "not" ->
                cursor.peekToken(1).matchesAnyText(PATTERN_KEYWORDS)
                        ? OperatorPrecedence.PATTERN
                        : OperatorPrecedence.NONE;
            case "operator" ->
                cursor.peekToken(1).matchesText("(") ? OperatorPrecedence.OTHER : OperatorPrecedence.NONE;
            case "overlaps" -> OperatorPrecedence.OTHER;
            case "at" ->
                cursor.peekToken(1).matchesText("time") || cursor.peekToken(1).matchesText("local")
                        ? OperatorPrecedence.TIME_ZONE
                        : OperatorPrecedence.NONE;
            case "collate" -> OperatorPrecedence.COLLATE;
            default -> OperatorPrecedence.NONE;
        };
    }

    private static Expression parseLogicalExpression(
            TokenCursor cursor, int start, Expression first, OperatorPrecedence precedence) {
        List<Expression> operands = new ArrayList<>(List.of(first));
        while (cursor.acceptToken(precedence == OperatorPrecedence.AND ? "and" : "or")) {
            operands.add(parseExpressionAbovePrecedence(precedence, cursor));
        }
        return precedence == OperatorPrecedence.AND
                ? new AndExpression(cursor.createSpanFromOffset(start), List.copyOf(operands))
                : new OrExpression(cursor.createSpanFromOffset(start), List.copyOf(operands));
    }

    private static Expression parseBinaryOperation(
            TokenCursor cursor, int start, Expression left, OperatorPrecedence precedence) {
        String operator = cursor.acceptToken("operator")
                ? cursor.parseParenthesizedContent(() -> parseQualifiedOperator(cursor))
                : cursor.consumeToken().value();
        if (cursor.peekToken().matchesAnyText(QUANTIFIERS)) {
            return parseQuantifiedComparison(cursor, start, left, operator);
        }
        Expression right = parseExpressionAbovePrecedence(precedence, cursor);
        return new BinaryOperation(cursor.createSpanFromOffset(start), left, operator, right);
    }

    /// Parses the content of `OPERATOR(public.=)`, which is how a view definition references an extension's
    /// operator.
    private static String parseQualifiedOperator(TokenCursor cursor) {
        if (cursor.isAtIdentifier()) {
            cursor.parseIdentifier();
            cursor.expectToken(".");
        }
        return cursor.consumeToken(TokenKind.OPERATOR, "an operator").value();
    }

    private static Expression parseQuantifiedComparison(
            TokenCursor cursor, int start, Expression left, String operator) {
        boolean all = cursor.consumeToken().matchesText("all");
        Expression candidates = cursor.isAtParenthesizedQuery()
                ? OperandParser.parseSubquery(cursor)
                : cursor.parseParenthesizedContent(() -> parseExpression(cursor));
        return new QuantifiedComparison(cursor.createSpanFromOffset(start), left, operator, all, candidates);
    }

    private static Expression parseIsPredicate(TokenCursor cursor, int start, Expression operand) {
        Token keyword = cursor.consumeToken();
        if (!keyword.matchesText("is")) {
            return new IsPredicate(cursor.createSpanFromOffset(start), operand, keyword.matchesText("notnull"), "null");
        }
        boolean negated = cursor.acceptToken("not");
        if (cursor.acceptTokens("distinct", "from")) {
            Expression right = parseExpressionAbovePrecedence(OperatorPrecedence.IS, cursor);
            return new BinaryOperation(
                    cursor.createSpanFromOffset(start),
                    operand,
                    negated ? "is not distinct from" : "is distinct from",
                    right);
        }
        cursor.acceptAnyToken(NORMAL_FORMS);
        String test = cursor.expectAnyToken(IS_TEST_KEYWORDS);
        if (test.equals("json")) {
            JsonFunctionParser.skipIsJsonOptions(cursor);
        }
        return new IsPredicate(cursor.createSpanFromOffset(start), operand, negated, test);
    }

    private static Expression parsePatternPredicate(TokenCursor cursor, int start, Expression operand) {
        boolean negated = cursor.acceptToken("not");
        if (cursor.acceptToken("between")) {
            boolean symmetric = !cursor.acceptToken("asymmetric") && cursor.acceptToken("symmetric");
            Expression low = parseArithmeticExpression(cursor);
            cursor.expectToken("and");
            Expression high = parseArithmeticExpression(cursor);
            return new BetweenPredicate(cursor.createSpanFromOffset(start), operand, negated, symmetric, low, high);
        }
        if (cursor.acceptToken("in")) {
            return parseInPredicate(cursor, start, operand, negated);
        }
        String operator = cursor.acceptTokens("similar", "to")
                ? "similar to"
                : cursor.consumeToken().value();
        if (cursor.peekToken().matchesAnyText(QUANTIFIERS)) {
            return parseQuantifiedComparison(cursor, start, operand, negated ? "not " + operator : operator);
        }
        Expression pattern = parseArithmeticExpression(cursor);
        Optional<Expression> escape = cursor.parseOptionalClause("escape", () -> parseArithmeticExpression(cursor));
        return new LikePredicate(cursor.createSpanFromOffset(start), operand, negated, operator, pattern, escape);
    }

    private static Expression parseInPredicate(TokenCursor cursor, int start, Expression operand, boolean negated) {
        if (cursor.isAtParenthesizedQuery()) {
            SelectQuery query = SelectQueryParser.parseParenthesizedQuery(cursor);
            return new InSubqueryPredicate(cursor.createSpanFromOffset(start), operand, negated, query);
        }
        List<Expression> values = parseParenthesizedList(cursor);
        return new InListPredicate(cursor.createSpanFromOffset(start), operand, negated, values);
    }

    private static Expression parseTimeZoneConversion(TokenCursor cursor, int start, Expression operand) {
        if (cursor.acceptTokens("at", "local")) {
            return new UnaryOperation(cursor.createSpanFromOffset(start), "at local", operand);
        }
        cursor.acceptTokens("at", "time");
        cursor.expectToken("zone");
        Expression zone = parseExpressionAbovePrecedence(OperatorPrecedence.TIME_ZONE, cursor);
        return new BinaryOperation(cursor.createSpanFromOffset(start), operand, "at time zone", zone);
    }

    private static Expression parseCollateExpression(TokenCursor cursor, int start, Expression operand) {
        cursor.expectToken("collate");
        List<Identifier> collation = cursor.parseQualifiedName();
        return new CollateExpression(cursor.createSpanFromOffset(start), operand, collation);
    }
}
