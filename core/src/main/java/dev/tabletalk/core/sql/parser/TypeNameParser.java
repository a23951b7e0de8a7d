package dev.tabletalk.core.sql.parser;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.TypeName;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlKeywords;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Parses type names and converts standard SQL names to their catalog names.
final class TypeNameParser {
    private static final Set<String> INTERVAL_UNITS = WordSetParser.parseWords("year month day hour minute second");
    private static final Set<String> CHARACTER_KEYWORDS = WordSetParser.parseWords("character char nchar");
    private static final Set<String> TYPE_NAME_CONTINUATIONS =
            WordSetParser.parseWords("precision varying character char with without time zone");

    private TypeNameParser() {}

    static TypeName parseTypeName(TokenCursor cursor) {
        TypeName elementType = parseElementType(cursor);
        boolean array = cursor.acceptToken("array");
        while (cursor.acceptToken("[")) {
            if (!cursor.matchesToken("]")) {
                cursor.consumeToken(TokenKind.NUMBER, "]");
            }
            cursor.expectToken("]");
            array = true;
        }
        return new TypeName(
                cursor.createSpanFromOffset(elementType.span().start()),
                elementType.schema(),
                elementType.name(),
                elementType.modifiers(),
                array);
    }

    /// Returns whether the next tokens are a type name and a string, as in `timestamp(0) with time zone '…'`.
    static boolean isAtTypedLiteral(TokenCursor cursor) {
        int lookahead = cursor.peekToken(1).matchesText(".") ? 3 : 1;
        while (cursor.peekToken(lookahead).matchesAnyText(TYPE_NAME_CONTINUATIONS)
                || (cursor.peekToken(lookahead).matchesText("(")
                        && cursor.peekToken(lookahead + 1).kind() == TokenKind.NUMBER)) {
            if (cursor.peekToken(lookahead).matchesText("(")) {
                lookahead += cursor.peekToken(lookahead + 2).matchesText(",") ? 4 : 2;
                if (!cursor.peekToken(lookahead).matchesText(")")) {
                    return false;
                }
            }
            lookahead++;
        }
        return cursor.peekToken(lookahead).kind() == TokenKind.STRING;
    }

    static TypeCast parseTypedLiteral(TokenCursor cursor) {
        TypeName type = parseElementType(cursor);
        Literal literal = OperandParser.parseStringLiteral(cursor);
        if (type.name().equals("interval") && cursor.peekToken().matchesAnyText(INTERVAL_UNITS)) {
            type = new TypeName(type.span(), type.schema(), type.name(), parseIntervalUnits(cursor), false);
        }
        return new TypeCast(cursor.createSpanFromOffset(type.span().start()), literal, type);
    }

    static Optional<Identifier> extractSchemaQualifier(List<Identifier> path) {
        if (path.size() > 2) {
            throw new SqlException(ProblemCode.CATALOG_ACCESS, "A function or type cannot be named with its database.");
        }
        return path.size() == 2 ? Optional.of(path.getFirst()) : Optional.empty();
    }

    private static TypeName parseElementType(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        if (cursor.peekToken().matchesAnyText(SqlKeywords.RESERVED)) {
            throw cursor.createSyntaxError("a type");
        }
        List<Identifier> path = cursor.parseQualifiedName();
        boolean isStandardName = path.size() == 1 && !path.getFirst().quoted();
        String name = isStandardName
                ? parseCatalogTypeName(cursor, path.getFirst().value())
                : path.getLast().value();
        List<String> modifiers = name.equals("interval") && cursor.peekToken().matchesAnyText(INTERVAL_UNITS)
                ? parseIntervalUnits(cursor)
                : parseTypeModifiers(cursor);
        if ((name.equals("time") || name.equals("timestamp"))
                && cursor.peekToken(1).matchesText("time")
                && (cursor.matchesToken("with") || cursor.matchesToken("without"))) {
            name += cursor.consumeToken().matchesText("with") ? "tz" : "";
            cursor.expectToken("time");
            cursor.expectToken("zone");
        }
        return new TypeName(cursor.createSpanFromOffset(start), extractSchemaQualifier(path), name, modifiers, false);
    }

    private static String parseCatalogTypeName(TokenCursor cursor, String word) {
        return switch (word) {
            case "int", "integer" -> "int4";
            case "smallint" -> "int2";
            case "bigint" -> "int8";
            case "real" -> "float4";
            case "float" -> "float8";
            case "double" -> cursor.acceptToken("precision") ? "float8" : word;
            case "decimal", "dec" -> "numeric";
            case "boolean" -> "bool";
            case "bit" -> cursor.acceptToken("varying") ? "varbit" : word;
            case "national" -> parseCatalogTypeName(cursor, cursor.expectAnyToken(CHARACTER_KEYWORDS));
            case "character", "char", "nchar" -> cursor.acceptToken("varying") ? "varchar" : "bpchar";
            default -> word;
        };
    }

    private static List<String> parseTypeModifiers(TokenCursor cursor) {
        return cursor.matchesToken("(")
                ? cursor.parseParenthesizedContent(() ->
                        cursor.parseCommaSeparatedList(() -> (cursor.acceptToken("-") ? "-" : "")
                                + (cursor.isAtIdentifier()
                                        ? cursor.parseIdentifier().value()
                                        : cursor.consumeToken(TokenKind.NUMBER, "a number")
                                                .value())))
                : List.of();
    }

    private static List<String> parseIntervalUnits(TokenCursor cursor) {
        String firstUnit = cursor.expectAnyToken(INTERVAL_UNITS);
        List<String> units = cursor.acceptToken("to")
                ? List.of(firstUnit, cursor.expectAnyToken(INTERVAL_UNITS))
                : List.of(firstUnit);
        parseTypeModifiers(cursor);
        return units;
    }
}
