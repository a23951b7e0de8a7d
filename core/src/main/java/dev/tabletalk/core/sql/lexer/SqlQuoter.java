package dev.tabletalk.core.sql.lexer;

import dev.tabletalk.core.schema.TableName;

/// Quotes identifiers and literals so that they cannot be parsed as other SQL syntax.
public final class SqlQuoter {
    private SqlQuoter() {}

    /// Returns `name` as an SQL identifier, double-quoted only if PostgreSQL requires it.
    public static String quoteIdentifier(String name) {
        boolean canOmitQuotes = isSimpleIdentifier(name)
                && SqlKeywords.isAllowedAsColumnName(name)
                && !SqlKeywords.COLUMN_NAME_KEYWORDS.contains(name);
        return canOmitQuotes ? name : wrapInDoubleQuotes(name);
    }

    /// Returns the schema-qualified name of `table`, quoted where necessary.
    public static String quoteTableName(TableName table) {
        return quoteIdentifier(table.schema()) + "." + quoteIdentifier(table.name());
    }

    /// Returns `value` as a string literal that is independent of the `standard_conforming_strings` setting.
    public static String quoteLiteral(String value) {
        String quoted = "'" + value.replace("'", "''") + "'";
        return value.indexOf('\\') < 0 ? quoted : "E" + quoted.replace("\\", "\\\\");
    }

    /// Returns `token` in a canonical form that is parsed identically with every driver and server setting.
    public static String formatToken(Token token) {
        String value = token.value();
        return switch (token.kind()) {
            case WORD -> isSimpleIdentifier(value) ? value : wrapInDoubleQuotes(value);
            case QUOTED_NAME -> wrapInDoubleQuotes(value);
            case STRING -> quoteLiteral(value);
            case BIT_STRING -> value.charAt(0) + quoteLiteral(value.substring(1));
            case NUMBER, OPERATOR, PUNCTUATION -> value;
            case INVALID ->
                throw new IllegalArgumentException("Cannot format a token of kind INVALID at offset " + token.start());
        };
    }

    private static String wrapInDoubleQuotes(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static boolean isSimpleIdentifier(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (!((c >= 'a' && c <= 'z') || c == '_' || (i > 0 && c >= '0' && c <= '9'))) {
                return false;
            }
        }
        return !name.isEmpty();
    }
}
