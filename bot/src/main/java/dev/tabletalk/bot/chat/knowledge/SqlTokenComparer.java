package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.guard.TableFilterComments;
import dev.tabletalk.core.sql.lexer.SqlLexer;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import java.util.List;
import java.util.stream.Collectors;

/// Compares queries by their tokens.
public final class SqlTokenComparer {
    private static final String REDACTED_VALUE = "…";

    private SqlTokenComparer() {}

    /// Returns a digest that is equal for queries that differ only in whitespace, keyword case and
    /// comments other than those that lift a table filter.
    static String computeDigest(String sql) {
        return KnowledgeEntryFormatter.computeDigest(SqlLexer.tokenizeSql(sql).stream()
                .filter(token -> !token.matchesText(";"))
                .map(token -> token.kind() + " " + token.value().length() + " " + token.value())
                .collect(Collectors.joining("", "", String.join(" ", TableFilterComments.parseLiftedTables(sql)))));
    }

    public static boolean hasSameTokens(String leftSql, String rightSql) {
        return computeDigest(leftSql).equals(computeDigest(rightSql));
    }

    /// Returns `editedSql` in a form that a prompt may contain. An admin edits the executed SQL of `original`, in
    /// which stored database values replaced the typed literals, so any stored values that remain are replaced
    /// again.
    static String redactStoredValues(String editedSql, ReplayableQuery original) {
        List<String> executedLiterals = extractStringLiterals(original.sql());
        List<String> draftedLiterals = extractStringLiterals(original.draftedSql());
        List<String> storedValues = executedLiterals.stream()
                .filter(value -> !draftedLiterals.contains(value))
                .toList();
        List<String> typedValues = draftedLiterals.stream()
                .filter(value -> !executedLiterals.contains(value))
                .toList();
        var sql = new StringBuilder(editedSql);
        for (Token token : SqlLexer.tokenizeSql(editedSql).reversed()) {
            int index = token.kind() == TokenKind.STRING ? storedValues.indexOf(token.value()) : -1;
            if (index >= 0) {
                String replacement = typedValues.size() == storedValues.size()
                        ? typedValues.get(index)
                        : typedValues.size() == 1 ? typedValues.getFirst() : REDACTED_VALUE;
                sql.replace(token.start(), token.end(), SqlQuoter.quoteLiteral(replacement));
            }
        }
        return sql.toString();
    }

    private static List<String> extractStringLiterals(String sql) {
        return SqlLexer.tokenizeSql(sql).stream()
                .filter(token -> token.kind() == TokenKind.STRING)
                .map(Token::value)
                .distinct()
                .toList();
    }
}
