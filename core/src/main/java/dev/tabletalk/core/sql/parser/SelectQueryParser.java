package dev.tabletalk.core.sql.parser;

import dev.tabletalk.core.sql.ast.CommonTableExpression;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.GroupingSet;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Expression.RowConstructor;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation.SetOperator;
import dev.tabletalk.core.sql.ast.QueryBody.ValuesClause;
import dev.tabletalk.core.sql.ast.SelectItem;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.ast.WindowSpecification;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlKeywords;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Parses queries and their clauses. The grammar has no statement other than `SELECT`, and no clause that writes or
/// locks.
public final class SelectQueryParser {
    private static final Set<String> ROW_KEYWORDS = WordSetParser.parseWords("row rows");
    private static final Set<String> FETCH_KEYWORDS = WordSetParser.parseWords("first next");
    private static final Set<String> NULL_ORDERINGS = WordSetParser.parseWords("first last");
    private static final Set<String> SEARCH_ORDERS = WordSetParser.parseWords("depth breadth");
    private static final Set<String> QUANTIFIERS = WordSetParser.parseWords("all distinct");
    private static final Set<String> GROUPING_KEYWORDS = WordSetParser.parseWords("rollup cube");
    private static final Set<String> SELECT_ITEM_TERMINATORS = WordSetParser.parseWords(
            ", ) from where group having window union intersect except order limit offset fetch");

    private SelectQueryParser() {}

    public static SelectQuery parseStatement(String sql, List<Token> tokens) {
        var cursor = new TokenCursor(sql, tokens);
        SelectQuery query = parseQuery(cursor);
        if (!cursor.isAtEnd()) {
            throw cursor.createSyntaxError("the end of the query");
        }
        if (tokens.size() > SqlStatementSizeLimits.MAX_HEIGHT / 2) {
            SqlStatementSizeLimits.validateTreeHeight(query);
        }
        return query;
    }

    static SelectQuery parseParenthesizedQuery(TokenCursor cursor) {
        return cursor.parseParenthesizedContent(() -> parseQuery(cursor));
    }

    static SelectQuery parseQuery(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        boolean hasWith = cursor.acceptToken("with");
        boolean recursive = hasWith && cursor.acceptToken("recursive");
        List<CommonTableExpression> ctes =
                hasWith ? cursor.parseCommaSeparatedList(() -> parseCommonTableExpression(cursor)) : List.of();
        QueryBody body = parseUnionOrExcept(cursor);
        List<SortKey> orderBy = parseOrderByClause(cursor);
        Optional<Expression> offset = parseOffsetClause(cursor);
        Optional<Expression> limit = Optional.empty();
        boolean withTies = false;
        if (cursor.acceptToken("fetch")) {
            limit = Optional.of(parseFetchCount(cursor));
            withTies = cursor.acceptTokens("with", "ties");
            if (!withTies) {
                cursor.expectToken("only");
            }
        } else if (!cursor.acceptTokens("limit", "all")) {
            limit = cursor.parseOptionalClause("limit", () -> ExpressionParser.parseExpression(cursor));
        }
        offset = offset.or(() -> parseOffsetClause(cursor));
        return new SelectQuery(
                cursor.createSpanFromOffset(start), recursive, ctes, body, orderBy, limit, withTies, offset);
    }

    static List<SortKey> parseOrderByClause(TokenCursor cursor) {
        return cursor.acceptTokens("order", "by")
                ? cursor.parseCommaSeparatedList(() -> parseSortKey(cursor))
                : List.of();
    }

    private static SortKey parseSortKey(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        Expression key = ExpressionParser.parseExpression(cursor);
        boolean descending = cursor.acceptToken("using")
                ? cursor.consumeToken(TokenKind.OPERATOR, "an operator").value().contains(">")
                : !cursor.acceptToken("asc") && cursor.acceptToken("desc");
        boolean nullsFirst = cursor.acceptToken("nulls")
                ? cursor.expectAnyToken(NULL_ORDERINGS).equals("first")
                : descending;
        return new SortKey(cursor.createSpanFromOffset(start), key, descending, nullsFirst);
    }

    private static Optional<Expression> parseOffsetClause(TokenCursor cursor) {
        return cursor.parseOptionalClause("offset", () -> {
            Expression count = ExpressionParser.parseExpression(cursor);
            cursor.acceptAnyToken(ROW_KEYWORDS);
            return count;
        });
    }

    private static Expression parseFetchCount(TokenCursor cursor) {
        cursor.expectAnyToken(FETCH_KEYWORDS);
        Expression count = cursor.peekToken().matchesAnyText(ROW_KEYWORDS)
                ? new Literal(cursor.peekToken().getSpan(), LiteralKind.INTEGER, "1")
                : ExpressionParser.parseExpression(cursor);
        cursor.expectAnyToken(ROW_KEYWORDS);
        return count;
    }

    private static CommonTableExpression parseCommonTableExpression(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        Identifier identifier = cursor.parseIdentifier();
        List<Identifier> columns = cursor.parseOptionalIdentifierList();
        cursor.expectToken("as");
        if (!cursor.acceptTokens("not", "materialized")) {
            cursor.acceptToken("materialized");
        }
        SelectQuery query = parseParenthesizedQuery(cursor);
        List<Identifier> addedColumns = new ArrayList<>();
        List<Expression> cycleMarks = new ArrayList<>();
        if (cursor.acceptToken("search")) {
            cursor.expectAnyToken(SEARCH_ORDERS);
            cursor.expectToken("first");
            cursor.expectToken("by");
            addedColumns.add(parseAddedCteColumn(cursor));
        }
        if (cursor.acceptToken("cycle")) {
            addedColumns.add(parseAddedCteColumn(cursor));
            cursor.parseOptionalClause("to", () -> OperandParser.parseOperand(cursor))
                    .ifPresent(cycleMarks::add);
            cursor.parseOptionalClause("default", () -> OperandParser.parseOperand(cursor))
                    .ifPresent(cycleMarks::add);
            cursor.expectToken("using");
            addedColumns.add(cursor.parseIdentifier());
        }
        return new CommonTableExpression(
                cursor.createSpanFromOffset(start),
                identifier,
                columns,
                query,
                List.copyOf(addedColumns),
                List.copyOf(cycleMarks));
    }

    private static Identifier parseAddedCteColumn(TokenCursor cursor) {
        cursor.parseCommaSeparatedList(cursor::parseIdentifier);
        cursor.expectToken("set");
        return cursor.parseIdentifier();
    }

    private static QueryBody parseUnionOrExcept(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        QueryBody left = parseIntersection(cursor);
        while (cursor.matchesToken("union") || cursor.matchesToken("except")) {
            var operator = cursor.consumeToken().matchesText("union") ? SetOperator.UNION : SetOperator.EXCEPT;
            boolean all = parseAllQuantifier(cursor);
            QueryBody right = parseIntersection(cursor);
            left = new SetOperation(cursor.createSpanFromOffset(start), left, operator, all, right);
        }
        return left;
    }

    private static QueryBody parseIntersection(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        QueryBody left = parseQueryTerm(cursor);
        while (cursor.acceptToken("intersect")) {
            boolean all = parseAllQuantifier(cursor);
            QueryBody right = parseQueryTerm(cursor);
            left = new SetOperation(cursor.createSpanFromOffset(start), left, SetOperator.INTERSECT, all, right);
        }
        return left;
    }

    private static boolean parseAllQuantifier(TokenCursor cursor) {
        return !cursor.acceptToken("distinct") && cursor.acceptToken("all");
    }

    private static QueryBody parseQueryTerm(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        if (cursor.matchesToken("(")) {
            return parseParenthesizedQuery(cursor);
        }
        if (cursor.acceptToken("values")) {
            List<RowConstructor> rows = cursor.parseCommaSeparatedList(() -> parseValuesRow(cursor));
            return new ValuesClause(cursor.createSpanFromOffset(start), rows);
        }
        return cursor.matchesToken("table") ? parseTableCommand(cursor) : parseSimpleSelect(cursor);
    }

    private static RowConstructor parseValuesRow(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        List<Expression> values = ExpressionParser.parseParenthesizedList(cursor);
        return new RowConstructor(cursor.createSpanFromOffset(start), values);
    }

    /// Parses `TABLE orders` as `SELECT * FROM orders`. The wildcard has the span of the `TABLE` keyword.
    private static SimpleSelect parseTableCommand(TokenCursor cursor) {
        SourceSpan keyword = cursor.consumeToken().getSpan();
        var wildcardItem = new SelectItem(keyword, new ColumnWildcard(keyword, List.of()), Optional.empty());
        FromItem table = FromClauseParser.parseTableReference(cursor);
        return new SimpleSelect(
                cursor.createSpanFromOffset(keyword.start()),
                false,
                List.of(),
                List.of(wildcardItem),
                List.of(table),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                List.of());
    }

    private static SimpleSelect parseSimpleSelect(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        cursor.expectToken("select");
        boolean distinct = !cursor.acceptToken("all") && cursor.acceptToken("distinct");
        List<Expression> distinctOn =
                distinct && cursor.acceptToken("on") ? ExpressionParser.parseParenthesizedList(cursor) : List.of();
        List<SelectItem> items =
                isSelectItemEnd(cursor, 0) ? List.of() : cursor.parseCommaSeparatedList(() -> parseSelectItem(cursor));
        List<FromItem> from = cursor.acceptToken("from")
                ? cursor.parseCommaSeparatedList(() -> FromClauseParser.parseFromItem(cursor))
                : List.of();
        Optional<Expression> where =
                cursor.parseOptionalClause("where", () -> ExpressionParser.parseExpression(cursor));
        List<Expression> groupBy = parseGroupByClause(cursor);
        Optional<Expression> having =
                cursor.parseOptionalClause("having", () -> ExpressionParser.parseExpression(cursor));
        List<WindowSpecification> windows = cursor.acceptToken("window")
                ? cursor.parseCommaSeparatedList(() -> FunctionCallParser.parseNamedWindow(cursor))
                : List.of();
        return new SimpleSelect(
                cursor.createSpanFromOffset(start), distinct, distinctOn, items, from, where, groupBy, having, windows);
    }

    /// Returns whether a select item can end before the token at `lookahead`.
    static boolean isSelectItemEnd(TokenCursor cursor, int lookahead) {
        return cursor.peekToken(lookahead).matchesAnyText(SELECT_ITEM_TERMINATORS)
                || cursor.peekToken(lookahead).kind() == TokenKind.INVALID;
    }

    private static SelectItem parseSelectItem(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        Expression expression = cursor.acceptToken("*")
                ? new ColumnWildcard(cursor.createSpanFromOffset(start), List.of())
                : ExpressionParser.parseExpression(cursor);
        boolean hasAlias = cursor.acceptToken("as")
                || (cursor.peekToken().isIdentifier()
                        && !cursor.peekToken().matchesAnyText(SqlKeywords.LABELS_NEEDING_AS));
        Optional<Identifier> alias = hasAlias ? Optional.of(cursor.parseIdentifierOrKeyword()) : Optional.empty();
        return new SelectItem(cursor.createSpanFromOffset(start), expression, alias);
    }

    private static List<Expression> parseGroupByClause(TokenCursor cursor) {
        if (!cursor.acceptTokens("group", "by")) {
            return List.of();
        }
        cursor.acceptAnyToken(QUANTIFIERS);
        return cursor.parseCommaSeparatedList(() -> parseGroupingElement(cursor));
    }

    private static Expression parseGroupingElement(TokenCursor cursor) {
        int start = cursor.getStartOffset();
        if (cursor.acceptTokens("(", ")")) {
            return new RowConstructor(cursor.createSpanFromOffset(start), List.of());
        }
        if (cursor.matchesTokens("grouping", "sets")
                || (cursor.peekToken().matchesAnyText(GROUPING_KEYWORDS)
                        && cursor.peekToken(1).matchesText("("))) {
            cursor.acceptToken("grouping");
            String kind = cursor.consumeToken().value();
            List<Expression> elements = cursor.parseParenthesizedContent(
                    () -> cursor.parseCommaSeparatedList(() -> parseGroupingElement(cursor)));
            return new GroupingSet(cursor.createSpanFromOffset(start), kind, elements);
        }
        return ExpressionParser.parseExpression(cursor);
    }
}
