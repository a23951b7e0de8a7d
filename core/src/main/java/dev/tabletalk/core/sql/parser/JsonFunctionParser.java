package dev.tabletalk.core.sql.parser;

import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ArraySubquery;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.FromItem.DeclaredColumn;
import dev.tabletalk.core.sql.ast.FromItem.TableFunctionCall;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.ast.TypeName;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import dev.tabletalk.core.sql.parser.FunctionCallParser.FunctionArguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Parses the SQL/JSON functions of PostgreSQL 16 and later. Every value and type is retained in the AST. Option
/// keywords are skipped and left for PostgreSQL to validate.
final class JsonFunctionParser {
    static final Set<String> FUNCTION_NAMES = WordSetParser.parseWords(
            "json json_array json_arrayagg json_exists json_object json_objectagg json_query json_serialize json_value");

    private static final Set<String> TOKENS_BEFORE_VALUE = WordSetParser.parseWords(": value passing default path");
    private static final Set<String> OPTION_KEYWORDS = WordSetParser.parseWords("""
            format json encoding utf8 null absent on with without unique keys conditional unconditional array object wrapper
            keep omit quotes scalar string error empty true false unknown exists
            """);
    private static final Set<String> JSON_ITEM_TYPES = WordSetParser.parseWords("value array object scalar");

    private final TokenCursor cursor;
    private final List<Expression> values = new ArrayList<>();
    private final List<SortKey> orderBy = new ArrayList<>();
    private final List<DeclaredColumn> columns = new ArrayList<>();
    private Optional<TypeName> returning = Optional.empty();

    private JsonFunctionParser(TokenCursor cursor) {
        this.cursor = cursor;
    }

    static FunctionArguments parseJsonArguments(TokenCursor cursor) {
        var parser = new JsonFunctionParser(cursor);
        parser.parseArgumentList();
        return new FunctionArguments(false, List.copyOf(parser.values), List.copyOf(parser.orderBy), parser.returning);
    }

    static TableFunctionCall parseJsonTable(TokenCursor cursor) {
        Identifier identifier = cursor.parseIdentifierOrKeyword();
        var parser = new JsonFunctionParser(cursor);
        cursor.parseParenthesizedContent(() -> {
            parser.parseArgumentList();
            return parser.parseColumnList();
        });
        var call = new FunctionCall(
                cursor.createSpanFromOffset(identifier.span().start()),
                Optional.empty(),
                identifier,
                false,
                List.copyOf(parser.values),
                List.copyOf(parser.orderBy),
                Optional.empty(),
                Optional.empty());
        return new TableFunctionCall(call, List.copyOf(parser.columns));
    }

    /// Skips the options that may follow `IS JSON`.
    static void skipIsJsonOptions(TokenCursor cursor) {
        cursor.acceptAnyToken(JSON_ITEM_TYPES);
        if (cursor.acceptTokens("with", "unique") || cursor.acceptTokens("without", "unique")) {
            cursor.acceptToken("keys");
        }
    }

    private void parseArgumentList() {
        do {
            if (cursor.matchesToken("select") || cursor.matchesToken("with")) {
                SelectQuery query = SelectQueryParser.parseQuery(cursor);
                values.add(new ArraySubquery(query.span(), query));
            } else if (!cursor.matchesToken("returning")) {
                values.add(ExpressionParser.parseExpression(cursor));
            }
            parseClauses();
        } while (cursor.acceptToken(","));
    }

    private void parseClauses() {
        while (true) {
            if (cursor.acceptAnyToken(TOKENS_BEFORE_VALUE)) {
                values.add(ExpressionParser.parseExpression(cursor));
            } else if (returning.isEmpty() && cursor.acceptToken("returning")) {
                returning = Optional.of(TypeNameParser.parseTypeName(cursor));
            } else if (cursor.matchesTokens("order", "by")) {
                orderBy.addAll(SelectQueryParser.parseOrderByClause(cursor));
            } else if (cursor.acceptToken("as")) {
                cursor.parseIdentifierOrKeyword();
            } else if (!cursor.acceptAnyToken(OPTION_KEYWORDS)) {
                return;
            }
        }
    }

    private JsonFunctionParser parseColumnList() {
        cursor.expectToken("columns");
        cursor.parseParenthesizedContent(() -> cursor.parseCommaSeparatedList(this::parseColumn));
        parseClauses();
        return this;
    }

    private JsonFunctionParser parseColumn() {
        if (cursor.acceptTokens("nested", "path")
                || (cursor.peekToken(1).kind() == TokenKind.STRING && cursor.acceptToken("nested"))) {
            values.add(OperandParser.parseStringLiteral(cursor));
            parseClauses();
            return parseColumnList();
        }
        Identifier identifier = cursor.parseIdentifier();
        TypeName type = cursor.acceptTokens("for", "ordinality")
                ? new TypeName(identifier.span(), Optional.empty(), "int4", List.of(), false)
                : TypeNameParser.parseTypeName(cursor);
        columns.add(new DeclaredColumn(identifier, type));
        parseClauses();
        return this;
    }
}
