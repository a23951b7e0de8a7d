package dev.tabletalk.core.semantic.dbt;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlLexer;
import dev.tabletalk.core.sql.lexer.TextEdit;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.parser.SelectQueryParser;
import dev.tabletalk.core.sql.parser.SqlStatementSizeLimits;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// Inspects and edits the SQL expressions of a dbt project.
final class DbtSqlRewriter {
    private DbtSqlRewriter() {}

    /// Returns the name of the column if `sql` is nothing else.
    static Optional<String> findColumnName(String sql) {
        List<Token> tokens = SqlLexer.tokenizeSql(sql);
        return tokens.size() == 1 && tokens.getFirst().isIdentifier()
                ? Optional.of(tokens.getFirst().value())
                : Optional.empty();
    }

    /// Returns `sql` in parentheses, unless it is a name or a number.
    static String formatOperand(String sql) {
        String text = trimExpression(sql);
        return text.matches("[\\w.]+") ? text : "(" + text + ")";
    }

    /// Removes a trailing comment, which would swallow a closing parenthesis, and checks the
    /// parentheses.
    static String trimExpression(String sql) {
        List<Token> tokens = SqlLexer.tokenizeSql(sql);
        int depth = 0;
        for (Token token : tokens) {
            depth += token.matchesText("(") ? 1 : token.matchesText(")") ? -1 : 0;
            if (depth < 0) {
                break;
            }
        }
        if (depth != 0 || tokens.isEmpty()) {
            throw new UnsupportedEntryException(
                    "Expected a complete SQL expression, got " + TextFormatter.quoteText(sql) + ".");
        }
        return sql.substring(tokens.getFirst().start(), tokens.getLast().end());
    }

    /// Returns `sql` with each column replaced by the result of `mapper` for its name.
    static String replaceColumns(String sql, UnaryOperator<String> mapper) {
        String prefix = "SELECT (";
        String statement = prefix + trimExpression(sql) + ")";
        SelectQuery query;
        try {
            query = SelectQueryParser.parseStatement(statement, SqlStatementSizeLimits.tokenizeWithinLimits(statement));
        } catch (SqlException e) {
            throw new UnsupportedEntryException(requireNonNull(e.getMessage()));
        }
        if (!(query.body() instanceof SimpleSelect select)
                || select.items().size() != 1
                || select.items()
                        .getFirst()
                        .expression()
                        .findNodes(SelectQuery.class)
                        .findAny()
                        .isPresent()) {
            throw new UnsupportedEntryException(
                    "Expected an expression without a subquery, got " + TextFormatter.quoteText(sql) + ".");
        }
        List<TextEdit> edits = select.items()
                .getFirst()
                .expression()
                .findNodes(ColumnReference.class)
                .map(column ->
                        new TextEdit(column.span(), mapper.apply(column.name().value())))
                .toList();
        String edited = TextEdit.applyEdits(statement, edits);
        return edited.substring(prefix.length(), edited.length() - 1);
    }
}
