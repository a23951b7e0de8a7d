package dev.tabletalk.bot.adapter.cli;

import dev.tabletalk.core.sql.lexer.SqlLexer;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import java.util.regex.Pattern;
import picocli.CommandLine.Help.Ansi;

/// Applies ANSI styles if the terminal supports colour. Control characters in the text are replaced, so data cannot
/// inject escape sequences.
public enum AnsiTextStyle {
    BOLD("1"),
    FAINT("2"),
    WARNING("33"),
    KEYWORD("34"),
    LITERAL("32");

    private static final Pattern CONTROL_CHARACTERS =
            Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\t]]");
    private static final boolean ANSI_ENABLED = Ansi.AUTO.enabled();

    private final String sgrCode;

    AnsiTextStyle(String sgrCode) {
        this.sgrCode = sgrCode;
    }

    public static String sanitizeText(String text) {
        return CONTROL_CHARACTERS.matcher(text).replaceAll("\uFFFD");
    }

    public String applyStyle(String text) {
        return ANSI_ENABLED ? "\033[" + sgrCode + "m" + sanitizeText(text) + "\033[0m" : sanitizeText(text);
    }

    static String highlightSql(String sql) {
        var highlighted = new StringBuilder();
        int offset = 0;
        for (Token token : SqlLexer.tokenizeSql(sql)) {
            String text = sql.substring(token.start(), token.end());
            boolean literal = token.kind() == TokenKind.STRING || token.kind() == TokenKind.NUMBER;
            highlighted
                    .append(sanitizeText(sql.substring(offset, token.start())))
                    .append(
                            token.isKeyword()
                                    ? KEYWORD.applyStyle(text)
                                    : literal ? LITERAL.applyStyle(text) : sanitizeText(text));
            offset = token.end();
        }
        return highlighted + sanitizeText(sql.substring(offset));
    }
}
