package dev.tabletalk.core.sql.parser;

import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Expression.NamedArgument;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.ast.TypeName;
import dev.tabletalk.core.sql.ast.WindowSpecification;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/// Parses function calls, the standard SQL forms with keyword-separated arguments, and window specifications.
final class FunctionCallParser {
    private static final Set<String> TRIM_SIDES = WordSetParser.parseWords("both leading trailing");
    private static final Set<String> ARGUMENT_SEPARATORS =
            WordSetParser.parseWords(", from for placing similar escape");
    private static final Set<String> FRAME_UNITS = WordSetParser.parseWords("rows range groups");
    private static final Set<String> FRAME_DIRECTIONS = WordSetParser.parseWords("preceding following");
    private static final Set<String> FRAME_EXCLUSIONS = WordSetParser.parseWords("group ties");

    /// The content between the parentheses of a function call.
    record FunctionArguments(
            boolean distinct, List<Expression> values, List<SortKey> orderBy, Optional<TypeName> returning) {
        FunctionArguments(List<Expression> values) {
            this(false, List.copyOf(values), List.of(), Optional.empty());
        }
    }

    private FunctionCallParser() {}

    static Expression parseFunctionCall(TokenCursor cursor, List<Identifier> path) {
        Optional<Identifier> schema = TypeNameParser.extractSchemaQualifier(path);
        Identifier function = path.getLast();
        String specialForm = schema.isPresent() || function.quoted() ? "" : function.value();
        FunctionArguments arguments = cursor.parseParenthesizedContent(() -> parseArguments(cursor, specialForm));
        List<SortKey> orderBy = arguments.orderBy().isEmpty() && cursor.acceptTokens("within", "group")
                ? cursor.parseParenthesizedContent(() -> SelectQueryParser.parseOrderByClause(cursor))
                : arguments.orderBy();
        Optional<Expression> filter = cursor.parseOptionalClause(
                "filter",
                () -> cursor.parseParenthesizedContent(() -> {
                    cursor.expectToken("where");
                    return ExpressionParser.parseExpression(cursor);
                }));
        Optional<WindowSpecification> window = cursor.parseOptionalClause(
                "over", () -> parseWindowSpecification(cursor, cursor.getStartOffset(), Optional.empty()));
        SourceSpan span = cursor.createSpanFromOffset(path.getFirst().span().start());
        Expression call = new FunctionCall(
                span, schema, function, arguments.distinct(), arguments.values(), orderBy, filter, window);
        return arguments
                .returning()
                .<Expression>map(type -> new TypeCast(span, call, type))
                .orElse(call);
    }

    private static FunctionArguments parseArguments(TokenCursor cursor, String specialForm) {
        if (cursor.matchesToken(")") || cursor.acceptToken("*")) {
            return new FunctionArguments(List.of());
        }
        return switch (specialForm) {
            case "extract" ->
                new FunctionArguments(
                        List.of(parseKeywordLiteral(cursor), parseExpressionAfterKeyword("from", cursor)));
            case "position" ->
                new FunctionArguments(List.of(
                        ExpressionParser.parseArithmeticExpression(cursor), parseExpressionAfterKeyword("in", cursor)));
            case "substring", "overlay" -> parseKeywordSeparatedArguments(cursor);
            case "trim" -> {
                cursor.acceptAnyToken(TRIM_SIDES);
                cursor.acceptToken("from");
                yield parseKeywordSeparatedArguments(cursor);
            }
            case "normalize" -> {
                Expression text = ExpressionParser.parseExpression(cursor);
                yield new FunctionArguments(
                        cursor.acceptToken(",") ? List.of(text, parseKeywordLiteral(cursor)) : List.of(text));
            }
            default ->
                JsonFunctionParser.FUNCTION_NAMES.contains(specialForm)
                        ? JsonFunctionParser.parseJsonArguments(cursor)
                        : parseStandardArguments(cursor);
        };
    }

    private static FunctionArguments parseStandardArguments(TokenCursor cursor) {
        boolean distinct = !cursor.acceptToken("all") && cursor.acceptToken("distinct");
        return new FunctionArguments(
                distinct,
                cursor.parseCommaSeparatedList(() -> parseArgument(cursor)),
                SelectQueryParser.parseOrderByClause(cursor),
                Optional.empty());
    }

    private static Expression parseArgument(TokenCursor cursor) {
        cursor.acceptToken("variadic");
        if (!cursor.peekToken(1).matchesText("=>") && !cursor.peekToken(1).matchesText(":=")) {
            return ExpressionParser.parseExpression(cursor);
        }
        Identifier identifier = cursor.parseIdentifierOrKeyword();
        cursor.consumeToken();
        Expression value = ExpressionParser.parseExpression(cursor);
        return new NamedArgument(cursor.createSpanFromOffset(identifier.span().start()), identifier, value);
    }

    private static FunctionArguments parseKeywordSeparatedArguments(TokenCursor cursor) {
        List<Expression> values = new ArrayList<>();
        do {
            values.add(ExpressionParser.parseExpression(cursor));
        } while (cursor.acceptAnyToken(ARGUMENT_SEPARATORS));
        return new FunctionArguments(values);
    }

    private static Expression parseExpressionAfterKeyword(String keyword, TokenCursor cursor) {
        cursor.expectToken(keyword);
        return ExpressionParser.parseExpression(cursor);
    }

    /// Parses a keyword argument, such as the unit in `EXTRACT`, as a string literal.
    private static Literal parseKeywordLiteral(TokenCursor cursor) {
        Token token = cursor.peekToken().isIdentifier()
                ? cursor.consumeToken()
                : cursor.consumeToken(TokenKind.STRING, "a unit");
        return new Literal(token.getSpan(), LiteralKind.STRING, token.value().toLowerCase(Locale.ROOT));
    }

    static WindowSpecification parseNamedWindow(TokenCursor cursor) {
        Identifier identifier = cursor.parseIdentifier();
        cursor.expectToken("as");
        return parseWindowSpecification(cursor, identifier.span().start(), Optional.of(identifier));
    }

    private static WindowSpecification parseWindowSpecification(
            TokenCursor cursor, int start, Optional<Identifier> name) {
        if (!cursor.acceptToken("(")) {
            Identifier base = cursor.parseIdentifier();
            return new WindowSpecification(
                    cursor.createSpanFromOffset(start), name, Optional.of(base), List.of(), List.of(), List.of());
        }
        boolean hasBaseWindow = cursor.isAtIdentifier()
                && !cursor.matchesToken("partition")
                && !cursor.peekToken().matchesAnyText(FRAME_UNITS);
        Optional<Identifier> base = hasBaseWindow ? Optional.of(cursor.parseIdentifier()) : Optional.empty();
        List<Expression> partitionBy = cursor.acceptTokens("partition", "by")
                ? cursor.parseWithDepthLimit(() -> ExpressionParser.parseExpressionList(cursor))
                : List.of();
        List<SortKey> orderBy = cursor.parseWithDepthLimit(() -> SelectQueryParser.parseOrderByClause(cursor));
        List<Expression> offsets = cursor.acceptAnyToken(FRAME_UNITS)
                ? cursor.parseWithDepthLimit(() -> parseWindowFrame(cursor))
                : List.of();
        cursor.expectToken(")");
        return new WindowSpecification(cursor.createSpanFromOffset(start), name, base, partitionBy, orderBy, offsets);
    }

    private static List<Expression> parseWindowFrame(TokenCursor cursor) {
        List<Expression> offsets = new ArrayList<>();
        if (cursor.acceptToken("between")) {
            parseFrameBound(cursor).ifPresent(offsets::add);
            cursor.expectToken("and");
        }
        parseFrameBound(cursor).ifPresent(offsets::add);
        if (cursor.acceptToken("exclude")
                && !cursor.acceptTokens("current", "row")
                && !cursor.acceptTokens("no", "others")) {
            cursor.expectAnyToken(FRAME_EXCLUSIONS);
        }
        return List.copyOf(offsets);
    }

    private static Optional<Expression> parseFrameBound(TokenCursor cursor) {
        if (cursor.acceptTokens("current", "row")) {
            return Optional.empty();
        }
        Optional<Expression> offset = cursor.acceptToken("unbounded")
                ? Optional.empty()
                : Optional.of(ExpressionParser.parseExpression(cursor));
        cursor.expectAnyToken(FRAME_DIRECTIONS);
        return offset;
    }
}
