package dev.tabletalk.core.sql.parser;

import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.DeclaredColumn;
import dev.tabletalk.core.sql.ast.FromItem.DerivedTable;
import dev.tabletalk.core.sql.ast.FromItem.FunctionTable;
import dev.tabletalk.core.sql.ast.FromItem.TableFunctionCall;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin.JoinKind;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.FromItem.TableSampleClause;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.TableAlias;
import dev.tabletalk.core.sql.lexer.SqlKeywords;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/// Parses the items of a `FROM` clause.
final class FromClauseParser {
    private static final Set<String> JOIN_KEYWORDS =
            WordSetParser.parseWords("join inner left right full cross natural");
    private static final Set<String> OUTER_JOIN_KEYWORDS = WordSetParser.parseWords("left right full");

    private FromClauseParser() {}

    static FromItem parseFromItem(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        return parseJoinChain(cursor, start, parsePrimaryFromItem(cursor));
    }

    private static FromItem parseJoinChain(TokenCursor cursor, int start, FromItem first) {
        FromItem joined = first;
        while (cursor.peekToken().matchesAnyText(JOIN_KEYWORDS)) {
            joined = parseJoin(cursor, start, joined);
        }
        return joined;
    }

    private static TableJoin parseJoin(TokenCursor cursor, int start, FromItem left) {
        boolean natural = cursor.acceptToken("natural");
        JoinKind kind = parseJoinKind(cursor);
        boolean requiresCondition = !natural && kind != JoinKind.CROSS;
        // In "a JOIN b JOIN c ON … ON …" the inner join is parsed completely before the condition of the outer join.
        FromItem right = requiresCondition
                ? cursor.parseWithDepthLimit(() -> parseFromItem(cursor))
                : parsePrimaryFromItem(cursor);
        Optional<Expression> on = Optional.empty();
        List<Identifier> using = List.of();
        Optional<Identifier> usingAlias = Optional.empty();
        if (requiresCondition && cursor.acceptToken("using")) {
            using = cursor.parseParenthesizedContent(() -> cursor.parseCommaSeparatedList(cursor::parseIdentifier));
            usingAlias = cursor.parseOptionalClause("as", cursor::parseIdentifier);
        } else if (requiresCondition) {
            cursor.expectToken("on");
            on = Optional.of(ExpressionParser.parseExpression(cursor));
        }
        return new TableJoin(
                cursor.createSpanFromOffset(start),
                left,
                kind,
                right,
                natural,
                on,
                using,
                usingAlias,
                Optional.empty());
    }

    private static JoinKind parseJoinKind(TokenCursor cursor) {
        JoinKind kind = JoinKind.INNER;
        if (cursor.peekToken().matchesAnyText(OUTER_JOIN_KEYWORDS)) {
            kind = JoinKind.valueOf(cursor.consumeToken().value().toUpperCase(Locale.ROOT));
            cursor.acceptToken("outer");
        } else if (cursor.acceptToken("cross")) {
            kind = JoinKind.CROSS;
        } else {
            cursor.acceptToken("inner");
        }
        cursor.expectToken("join");
        return kind;
    }

    private static FromItem parsePrimaryFromItem(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        boolean lateral = cursor.acceptToken("lateral");
        if (cursor.isAtParenthesizedQuery()) {
            SelectQuery query = SelectQueryParser.parseParenthesizedQuery(cursor);
            Optional<TableAlias> alias = parseOptionalAlias(cursor);
            return new DerivedTable(cursor.createSpanFromOffset(start), lateral, query, alias);
        }
        if (cursor.matchesToken("(")) {
            return parseParenthesizedJoin(cursor, start);
        }
        boolean isFunctionCall = cursor.peekToken(1).matchesText("(")
                ? !cursor.matchesToken("only")
                : cursor.peekToken(1).matchesText(".") && cursor.peekToken(3).matchesText("(");
        return lateral
                        || isFunctionCall
                        || cursor.matchesTokens("rows", "from")
                        || cursor.peekToken().matchesAnyText(SqlKeywords.CLOCK_KEYWORDS)
                ? parseFunctionTable(cursor, start)
                : parseTableReference(cursor);
    }

    private static TableJoin parseParenthesizedJoin(TokenCursor cursor, int start) {
        if (!(cursor.parseParenthesizedContent(() -> parseFromItem(cursor)) instanceof TableJoin join)) {
            throw cursor.createSyntaxError("a join inside the brackets");
        }
        Optional<TableAlias> alias = parseOptionalAlias(cursor);
        return alias.isEmpty()
                ? join
                : new TableJoin(
                        cursor.createSpanFromOffset(start),
                        join.left(),
                        join.kind(),
                        join.right(),
                        join.natural(),
                        join.on(),
                        join.using(),
                        join.usingAlias(),
                        alias);
    }

    /// Parses a table reference. A reserved word is accepted as the name, so that `FROM user` can refer to a
    /// table.
    static TableReference parseTableReference(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        boolean only = cursor.acceptToken("only");
        List<Identifier> path = only && cursor.matchesToken("(")
                ? cursor.parseParenthesizedContent(cursor::parseQualifiedName)
                : cursor.parseQualifiedName();
        cursor.acceptToken("*");
        Optional<TableAlias> alias = parseOptionalAlias(cursor);
        Optional<TableSampleClause> sample =
                cursor.matchesToken("tablesample") ? Optional.of(parseTableSample(cursor)) : Optional.empty();
        return new TableReference(cursor.createSpanFromOffset(start), path, only, alias, sample);
    }

    private static TableSampleClause parseTableSample(TokenCursor cursor) {
        int start = cursor.consumeToken().start();
        Identifier method = cursor.parseIdentifier();
        List<Expression> arguments = new ArrayList<>(ExpressionParser.parseParenthesizedList(cursor));
        cursor.parseOptionalClause("repeatable", () -> ExpressionParser.parseParenthesizedList(cursor))
                .ifPresent(arguments::addAll);
        return new TableSampleClause(cursor.createSpanFromOffset(start), method, List.copyOf(arguments));
    }

    private static Optional<TableAlias> parseOptionalAlias(TokenCursor cursor) {
        return cursor.acceptToken("as") || cursor.isAtIdentifier()
                ? Optional.of(new TableAlias(cursor.parseIdentifier(), cursor.parseOptionalIdentifierList()))
                : Optional.empty();
    }

    private static FunctionTable parseFunctionTable(TokenCursor cursor, int start) {
        List<TableFunctionCall> sources = cursor.acceptTokens("rows", "from")
                ? cursor.parseParenthesizedContent(
                        () -> cursor.parseCommaSeparatedList(() -> parseRowsFromClauseItem(cursor)))
                : List.of(
                        cursor.matchesToken("json_table")
                                ? JsonFunctionParser.parseJsonTable(cursor)
                                : new TableFunctionCall(OperandParser.parseOperand(cursor), List.of()));
        boolean ordinality = cursor.acceptTokens("with", "ordinality");
        Optional<Identifier> name =
                !cursor.matchesTokens("as", "(") && (cursor.acceptToken("as") || cursor.isAtIdentifier())
                        ? Optional.of(cursor.parseIdentifier())
                        : Optional.empty();
        List<Identifier> columnAliases = List.of();
        if (name.isPresent()
                ? cursor.matchesToken("(") && cursor.peekToken(2).isIdentifier()
                : cursor.acceptToken("as")) {
            sources = List.of(new TableFunctionCall(
                    requireSingleUntypedFunction(cursor, sources).function(), parseDeclaredColumns(cursor)));
        } else if (name.isPresent()) {
            columnAliases = cursor.parseOptionalIdentifierList();
        }
        Optional<TableAlias> alias =
                name.isPresent() ? Optional.of(new TableAlias(name.get(), columnAliases)) : Optional.empty();
        return new FunctionTable(cursor.createSpanFromOffset(start), sources, ordinality, alias);
    }

    private static TableFunctionCall requireSingleUntypedFunction(TokenCursor cursor, List<TableFunctionCall> sources) {
        if (sources.size() > 1 || !sources.getFirst().declaredColumns().isEmpty()) {
            throw cursor.createSyntaxError("column names without types");
        }
        return sources.getFirst();
    }

    private static TableFunctionCall parseRowsFromClauseItem(TokenCursor cursor) {
        return new TableFunctionCall(
                OperandParser.parseOperand(cursor),
                cursor.acceptToken("as") ? parseDeclaredColumns(cursor) : List.of());
    }

    private static List<DeclaredColumn> parseDeclaredColumns(TokenCursor cursor) {
        return cursor.parseParenthesizedContent(() -> cursor.parseCommaSeparatedList(() -> {
            var column = new DeclaredColumn(cursor.parseIdentifier(), TypeNameParser.parseTypeName(cursor));
            cursor.parseOptionalClause("collate", cursor::parseQualifiedName);
            return column;
        }));
    }
}
