package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/// Rejects statements that are unsafe by their tokens alone. It covers every clause and runs before parsing, so an
/// unsafe statement is never reported as a repairable syntax error.
final class SqlTokenValidator {
    private static final Set<String> NON_QUERY_KEYWORDS = WordSetParser.parseWords("""
            abort alter analyse analyze begin call checkpoint close cluster comment commit copy create deallocate declare
            delete discard do drop end exec execute explain fetch grant import insert listen load lock merge move notify
            prepare reassign refresh reindex release replace reset revoke rollback savepoint security set show start
            truncate unlisten update vacuum
            """);
    private static final Set<String> LOCK_KEYWORDS = WordSetParser.parseWords("update share no key");
    private static final Set<String> KEYWORDS_AFTER_LOCK =
            WordSetParser.parseWords("of nowait skip key share limit offset for");

    private static final int MAX_LOOKBEHIND_TOKENS = 200;

    private final List<Token> tokens;

    private SqlTokenValidator(List<Token> tokens) {
        this.tokens = tokens;
    }

    static void validateTokens(List<Token> tokens) {
        if (tokens.isEmpty()) {
            throw new SqlException(ProblemCode.SYNTAX_ERROR, "The query is empty.");
        }
        var validator = new SqlTokenValidator(tokens);
        validator.requireSingleReadStatement();
        for (int index = 0; index < tokens.size(); index++) {
            if (tokens.get(index).isIdentifier()) {
                validator.requireSafeIdentifier(index);
            }
        }
        for (Token token : tokens) {
            if (token.kind() == TokenKind.INVALID) {
                throw new SqlException(ProblemCode.SYNTAX_ERROR, token.value());
            }
        }
    }

    private void requireSingleReadStatement() {
        Token firstToken = tokens.stream()
                .filter(token -> !token.matchesText("("))
                .findFirst()
                .orElse(tokens.getFirst());
        if (firstToken.matchesAnyText(NON_QUERY_KEYWORDS)) {
            throw createNotReadQueryError(firstToken.value());
        }
        if (tokens.stream().anyMatch(token -> token.matchesText(";"))) {
            throw new SqlException(ProblemCode.MULTIPLE_STATEMENTS, "Only one statement can run at a time.");
        }
    }

    private void requireSafeIdentifier(int index) {
        String name = tokens.get(index).value();
        boolean afterDot = matchesToken(index - 1, ".");
        if (!afterDot && !matchesToken(index - 1, "as") && isWriteKeyword(index)) {
            throw createNotReadQueryError(name.equals("for") ? "a row lock" : name);
        }
        if ((matchesToken(index + 1, "(") || (afterDot && matchesToken(index - 2, ")") && name.startsWith("pg_")))
                && SqlAllowList.isUnsafeFunction(name)
                && !declaresColumns(index)) {
            throw SqlAllowList.createUnsafeFunctionError(name);
        }
        boolean catalogSchema =
                name.equals("information_schema") || name.equals("pg_toast") || name.startsWith("pg_temp");
        boolean catalogTable = afterDot
                && matchesToken(index - 2, "pg_catalog")
                && name.startsWith("pg_")
                && !matchesToken(index + 1, "(");
        if ((catalogSchema && matchesToken(index + 1, ".")) || catalogTable) {
            throw SqlException.forCatalogAccess();
        }
    }

    /// Returns whether the word at `index` starts a write or a row lock. These words are also valid identifiers,
    /// so the adjacent tokens decide.
    private boolean isWriteKeyword(int index) {
        if (tokens.get(index).kind() != TokenKind.WORD) {
            return false;
        }
        return switch (tokens.get(index).value()) {
            case "into" -> true;
            case "insert", "merge" -> matchesToken(index + 1, "into");
            case "delete" -> matchesToken(index + 1, "from") && isStatementStart(index);
            case "update" ->
                isStatementStart(index)
                        && IntStream.rangeClosed(index + 2, index + 8)
                                .anyMatch(otherIndex -> matchesToken(otherIndex, "set"));
            case "for" -> matchesAnyToken(index + 1, LOCK_KEYWORDS) && !isInSubstringCall(index);
            default -> false;
        };
    }

    /// Returns whether `index` is the start of a CTE body or of the statement after the CTEs.
    private boolean isStatementStart(int index) {
        return matchesToken(index - 1, "(")
                ? matchesToken(index - 2, "as") || matchesToken(index - 2, "materialized")
                : matchesToken(index - 1, ")") && matchesToken(0, "with");
    }

    /// Returns whether the `FOR` at `index` is inside `substring` or `overlay`. In
    /// `substring(x FROM 1 FOR share)`, `share` is a column.
    private boolean isInSubstringCall(int index) {
        if (matchesAnyToken(index + 2, KEYWORDS_AFTER_LOCK)) {
            return false;
        }
        int depth = 0;
        for (int otherIndex = index; otherIndex > Math.max(0, index - MAX_LOOKBEHIND_TOKENS); otherIndex--) {
            depth += matchesToken(otherIndex, ")") ? 1 : matchesToken(otherIndex, "(") ? -1 : 0;
            if (depth < 0) {
                return matchesToken(otherIndex - 1, "substring") || matchesToken(otherIndex - 1, "overlay");
            }
        }
        return false;
    }

    /// Returns whether the identifier at `index` precedes a column list, as in `WITH http (id) AS …` or
    /// `… AS http (id)`. The function `version` takes no arguments, so `version (id)` is a column list too.
    private boolean declaresColumns(int index) {
        return matchesToken(index - 1, "as")
                || matchesToken(index - 1, "with")
                || matchesToken(index - 1, "recursive")
                || (matchesToken(index, "version") && !matchesToken(index + 2, ")"));
    }

    private boolean matchesToken(int index, String text) {
        return index >= 0 && index < tokens.size() && tokens.get(index).matchesText(text);
    }

    private boolean matchesAnyToken(int index, Set<String> texts) {
        return index >= 0 && index < tokens.size() && tokens.get(index).matchesAnyText(texts);
    }

    private static SqlException createNotReadQueryError(String construct) {
        return new SqlException(
                ProblemCode.NOT_A_READ_QUERY,
                "Only a query that reads can run, and this one has "
                        + (construct.contains(" ") ? construct : construct.toUpperCase(Locale.ROOT)) + ".");
    }
}
