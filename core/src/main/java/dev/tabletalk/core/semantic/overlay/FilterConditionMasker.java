package dev.tabletalk.core.semantic.overlay;

import dev.tabletalk.core.masking.SensitiveTextMasker;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnMaskingRules;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.lexer.SqlLexer;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Masks the literals of a table filter that may be hidden values, as in `email <> 'ann@example.com'`.
/// It reads tokens, so that it also works for an invalid filter.
final class FilterConditionMasker {
    private static final Set<TokenKind> LITERAL_KINDS =
            Set.of(TokenKind.STRING, TokenKind.BIT_STRING, TokenKind.NUMBER, TokenKind.INVALID);

    private FilterConditionMasker() {}

    /// Returns `condition` without comments. All literals are masked if it names hidden or masked data,
    /// and otherwise those in a sensitive format.
    static String maskCondition(String condition, Table table, Schema schema) {
        List<Token> tokens = SqlLexer.tokenizeSql(condition);
        boolean readsHiddenData = namesHiddenData(tokens, table, schema);
        var text = new StringBuilder();
        int previousEnd = 0;
        for (Token token : tokens) {
            boolean isMasked = LITERAL_KINDS.contains(token.kind())
                    && (readsHiddenData || SensitiveTextMasker.containsSensitiveValue(token.value(), Set.of()));
            text.append(token.start() > previousEnd ? " " : "")
                    .append(isMasked ? ColumnMaskingRules.MARKER : condition.substring(token.start(), token.end()));
            previousEnd = token.end();
        }
        return text.toString().strip();
    }

    private static boolean namesHiddenData(List<Token> tokens, Table filteredTable, Schema schema) {
        Set<String> names =
                tokens.stream().filter(Token::isIdentifier).map(Token::value).collect(Collectors.toSet());
        return schema.getAllTables().stream()
                .filter(table -> table.name().equals(filteredTable.name())
                        || containsName(names, table.name().name()))
                .anyMatch(table -> table.isHidden()
                        || table.columns().stream()
                                .anyMatch(column -> isProtected(column) && containsName(names, column.name())));
    }

    private static boolean isProtected(Column column) {
        return column.isHidden() || !column.masking().keyMasks().isEmpty();
    }

    /// Ignores case, because the guard corrects it.
    private static boolean containsName(Set<String> names, String name) {
        return names.stream().anyMatch(name::equalsIgnoreCase);
    }
}
