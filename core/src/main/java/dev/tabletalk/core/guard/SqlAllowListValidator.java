package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.CommonTableExpression;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.GroupingSet;
import dev.tabletalk.core.sql.ast.Expression.SessionValueFunction;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.FromItem.TableSampleClause;
import dev.tabletalk.core.sql.ast.TypeName;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlKeywords;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Validates every function, operator, type and sampling method of a query against the allow-list, and qualifies each
/// name with the schema in which it was allowed.
final class SqlAllowListValidator {
    private static final Set<String> SAMPLING_METHODS = WordSetParser.parseWords("system bernoulli");

    private final SqlAllowList allowList;
    private final ResolvedQuery resolvedQuery;
    private final TokenRewriter rewriter;

    /// The source offsets of identifiers that the AST accounts for. The token check skips them, even before a
    /// parenthesis or after a dot.
    private final BitSet validatedOffsets = new BitSet();

    SqlAllowListValidator(SqlAllowList allowList, ResolvedQuery resolvedQuery, TokenRewriter rewriter) {
        this.allowList = allowList;
        this.resolvedQuery = resolvedQuery;
        this.rewriter = rewriter;
    }

    void validateQuery(List<AstNode> nodes, List<Token> tokens) {
        nodes.forEach(this::validateNode);
        for (int index = 0; index < tokens.size(); index++) {
            validateToken(tokens, index);
        }
    }

    private void validateNode(AstNode node) {
        switch (node) {
            case ColumnReference column -> markColumnValidated(column);
            case FunctionCall call -> {
                allowList
                        .resolveFunctionSchema(call.schema(), call.function())
                        .filter(_ -> !hasKeywordSyntax(call))
                        .ifPresent(schema -> prependSchema(call.span(), schema));
                markSpanValidated(call.function().span());
            }
            case TypeName type -> {
                allowList.resolveTypeSchema(type).ifPresent(schema -> prependSchema(type.span(), schema));
                markSpanValidated(type.span());
            }
            case SessionValueFunction value
            when !SqlKeywords.CLOCK_KEYWORDS.contains(value.keyword()) ->
                throw new SqlException(
                        ProblemCode.CATALOG_ACCESS,
                        value.keyword().toUpperCase(Locale.ROOT)
                                + " tells of the database login, not of the data or the asker.");
            case FromItem item -> validateFromItem(item);
            case CommonTableExpression cte -> markSpanValidated(cte.name().span());
            case ColumnWildcard wildcard -> markSpanValidated(wildcard.span());
            case GroupingSet groupingSet ->
                validatedOffsets.set(groupingSet.span().start());
            default -> {}
        }
    }

    private void validateFromItem(FromItem item) {
        item.alias().ifPresent(alias -> markSpanValidated(alias.name().span()));
        if (item instanceof TableReference table) {
            table.path().forEach(identifier -> markSpanValidated(identifier.span()));
            table.sample().map(TableSampleClause::method).ifPresent(method -> {
                if (!SAMPLING_METHODS.contains(method.value())) {
                    throw new SqlException(ProblemCode.UNSUPPORTED_SYNTAX, "TABLESAMPLE takes SYSTEM or BERNOULLI.");
                }
                markSpanValidated(method.span());
            });
        }
    }

    /// Marks `column` only if it is certain to be a column, because PostgreSQL parses `x.name` as the call
    /// `name(x)` if there is no such column.
    private void markColumnValidated(ColumnReference column) {
        if (resolvedQuery
                .findField(column)
                .map(ResolvedField::getDefiningField)
                .filter(field -> field instanceof TableField || resolvedQuery.isFullyResolved())
                .isPresent()) {
            markSpanValidated(column.span());
        }
    }

    /// Returns whether `call` separates its arguments with keywords, as in `substring(x FROM 2)`. That syntax
    /// accepts no schema and needs none, because the grammar binds it to the built-in function.
    private boolean hasKeywordSyntax(FunctionCall call) {
        List<Expression> arguments = call.arguments();
        return arguments.size() > 1
                && !new SourceSpan(
                                /* start= */ arguments.get(0).span().end(),
                                /* end= */ arguments.get(1).span().start())
                        .extractText(resolvedQuery.getSql())
                        .contains(",");
    }

    private void markSpanValidated(SourceSpan span) {
        validatedOffsets.set(span.start(), span.end());
    }

    private void prependSchema(SourceSpan nameSpan, String schema) {
        rewriter.prependText(nameSpan, SqlQuoter.quoteIdentifier(schema) + ".");
    }

    /// Validates the token at `index`. An operator must be allowed. An identifier that could call a function, and
    /// that the AST does not account for, is validated as a call.
    private void validateToken(List<Token> tokens, int index) {
        Token token = tokens.get(index);
        if (token.kind() == TokenKind.OPERATOR) {
            allowList.requireAllowedOperator(token.value());
        } else if (token.isIdentifier() && !validatedOffsets.get(token.start())) {
            boolean beforeParenthesis =
                    index + 1 < tokens.size() && tokens.get(index + 1).matchesText("(");
            if (beforeParenthesis && token.matchesText("operator")) {
                throw new SqlException(
                        ProblemCode.UNSUPPORTED_SYNTAX, "Write the operator itself, without OPERATOR().");
            }
            if ((beforeParenthesis && !token.isKeyword())
                    || (index > 0 && tokens.get(index - 1).matchesText("."))) {
                allowList.requireNoForbiddenFunction(token.value());
            }
        }
    }
}
