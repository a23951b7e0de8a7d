package dev.tabletalk.core.sql.parser;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlLexer;
import dev.tabletalk.core.sql.lexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// The size limits for one statement. Each is far above the size of queries that analysts and models write.
public final class SqlStatementSizeLimits {
    public static final int MAX_CHARACTERS = 100_000;
    public static final int MAX_TOKENS = 20_000;

    /// The maximum nesting depth of parentheses, `CASE` expressions and prefix operators.
    public static final int MAX_NESTING = 64;

    /// The maximum height of the AST. Each element in a chain of operators, joins, unions or CTEs adds to it.
    public static final int MAX_HEIGHT = 400;

    /// PostgreSQL's limit on the size of a select list.
    public static final int MAX_COLUMNS = 1664;

    /// The maximum total column count of all tables, subqueries and joins of a statement.
    public static final int MAX_FIELDS = 200_000;

    private SqlStatementSizeLimits() {}

    /// Returns the tokens of `sql` without trailing semicolons. Throws if `sql` exceeds `MAX_CHARACTERS` or
    /// `MAX_TOKENS`.
    public static List<Token> tokenizeWithinLimits(String sql) {
        validateLength(sql);
        List<Token> tokens = SqlLexer.tokenizeSql(sql);
        int tokenCount = tokens.size();
        while (tokenCount > 0 && tokens.get(tokenCount - 1).matchesText(";")) {
            tokenCount--;
        }
        if (tokenCount > MAX_TOKENS) {
            throw createLimitError("has more than %,d words and symbols", MAX_TOKENS);
        }
        return tokens.subList(0, tokenCount);
    }

    public static void validateLength(String sql) {
        if (sql.length() > MAX_CHARACTERS) {
            throw createLimitError("is longer than %,d characters", MAX_CHARACTERS);
        }
    }

    /// Throws if the tree at `root` is higher than `MAX_HEIGHT`, so that callers can recurse over it without a
    /// stack overflow.
    static void validateTreeHeight(AstNode root) {
        List<AstNode> level = List.of(root);
        for (int height = 0; !level.isEmpty(); height++) {
            if (height > MAX_HEIGHT) {
                throw createHeightLimitError();
            }
            List<AstNode> nextLevel = new ArrayList<>();
            level.forEach(node -> nextLevel.addAll(node.getChildren()));
            level = nextLevel;
        }
    }

    public static SqlException createHeightLimitError() {
        return createLimitError("chains more than %,d operators, joins, unions or CTEs", MAX_HEIGHT);
    }

    static SqlException createNestingLimitError() {
        return createLimitError("is nested more than %,d deep", MAX_NESTING);
    }

    public static SqlException createLimitError(String messageFormat, int limit) {
        return new SqlException(
                ProblemCode.SQL_TOO_LARGE, "The query " + String.format(Locale.ROOT, messageFormat, limit) + ".");
    }
}
