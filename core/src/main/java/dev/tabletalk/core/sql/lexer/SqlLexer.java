package dev.tabletalk.core.sql.lexer;

import dev.tabletalk.core.sql.lexer.Token.TokenKind;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Splits text into tokens by PostgreSQL's rules, with `standard_conforming_strings` on. It never throws: invalid
/// input becomes a [TokenKind#INVALID] token, so that the remaining text can still be validated or highlighted.
///
/// It differs from PostgreSQL in one respect. No-break and zero-width spaces, which are common in pasted text,
/// separate tokens, whereas PostgreSQL treats them as part of an identifier.
public final class SqlLexer {
    private static final int MAX_IDENTIFIER_BYTES = 63;
    private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|?";
    private static final String CURLY_QUOTES = "‘’“”";
    private static final Pattern NUMBER_PATTERN = Pattern.compile("0[xX][0-9a-fA-F_]++|0[oO][0-7_]++|0[bB][01_]++"
            + "|(?:\\d[\\d_]*+(?:\\.(?!\\.)[\\d_]*+)?|\\.[\\d_]++)(?:[eE][-+]?\\d[\\d_]*+)?");
    private static final Pattern BIT_STRING_PATTERN = Pattern.compile("b[01]*|x[0-9a-fA-F]*");

    private final String sql;
    private final List<Token> tokens = new ArrayList<>();
    private int tokenStart;
    private int offset;

    private SqlLexer(String sql) {
        this.sql = sql;
    }

    public static List<Token> tokenizeSql(String sql) {
        var lexer = new SqlLexer(sql);
        while (lexer.offset < sql.length()) {
            lexer.scanToken();
        }
        return Collections.unmodifiableList(lexer.tokens);
    }

    private void scanToken() {
        tokenStart = offset;
        char c = sql.charAt(offset);
        char nextChar = peekCharacter(offset + 1);
        if (isWhitespace(c)) {
            offset++;
        } else if (c == '-' && nextChar == '-') {
            offset = findEndOfLine(offset);
        } else if (c == '/' && nextChar == '*') {
            skipBlockComment();
        } else if (c == '\'') {
            scanString(false, UnaryOperator.identity());
        } else if (c == '"') {
            scanQuotedIdentifier(UnaryOperator.identity());
        } else if (c == '$') {
            scanDollarQuotedString();
        } else if (isDigit(c) || (c == '.' && isDigit(nextChar))) {
            scanNumber();
        } else if (isIdentifierStart(c)) {
            scanWord();
        } else if (OPERATOR_CHARACTERS.indexOf(c) >= 0) {
            scanOperator();
        } else {
            scanPunctuation(c, nextChar);
        }
    }

    private void skipBlockComment() {
        int depth = 0;
        while (offset < sql.length()) {
            if (skipText("/*")) {
                depth++;
            } else if (!skipText("*/")) {
                offset++;
            } else if (--depth == 0) {
                return;
            }
        }
        addToken(TokenKind.INVALID, "A comment is never closed.");
    }

    private void scanWord() {
        do {
            offset++;
        } while (isIdentifierStart(peekCharacter(offset))
                || isDigit(peekCharacter(offset))
                || peekCharacter(offset) == '$');
        String word = foldAsciiCase(sql.substring(tokenStart, offset));
        if (word.length() > 1 || !tryScanPrefixedQuote(word)) {
            addToken(TokenKind.WORD, truncateIdentifier(word));
        }
    }

    /// Scans the quoted text that the one-letter `prefix` introduces. Returns false if `prefix` introduces none.
    private boolean tryScanPrefixedQuote(String prefix) {
        boolean beforeString = peekCharacter(offset) == '\'';
        if (prefix.equals("e") && beforeString) {
            scanString(true, EscapeSequenceDecoder::decodeBackslashEscapes);
        } else if (prefix.equals("n") && beforeString) {
            addToken(TokenKind.WORD, "nchar");
        } else if ((prefix.equals("b") || prefix.equals("x")) && beforeString) {
            String bits = prefix + scanStringBody(false).orElse("'");
            boolean valid = BIT_STRING_PATTERN.matcher(bits).matches();
            addToken(
                    valid ? TokenKind.BIT_STRING : TokenKind.INVALID,
                    valid ? bits : "A bit string holds something other than digits.");
        } else if (prefix.equals("u") && sql.startsWith("&'", offset)) {
            offset++;
            scanString(false, EscapeSequenceDecoder::decodeUnicodeEscapes);
        } else if (prefix.equals("u") && sql.startsWith("&\"", offset)) {
            offset++;
            scanQuotedIdentifier(EscapeSequenceDecoder::decodeUnicodeEscapes);
        } else {
            return false;
        }
        return true;
    }

    private void scanString(boolean backslashEscapes, UnaryOperator<String> decoder) {
        addDecodedToken(TokenKind.STRING, scanStringBody(backslashEscapes), decoder);
    }

    /// Scans a string body, or returns empty if it is unterminated. Quoted segments are concatenated if only
    /// whitespace with a line break separates them.
    private Optional<String> scanStringBody(boolean backslashEscapes) {
        var body = new StringBuilder();
        do {
            if (!scanQuotedText('\'', backslashEscapes, body)) {
                return Optional.empty();
            }
        } while (trySkipToStringContinuation());
        return Optional.of(body.toString());
    }

    private boolean trySkipToStringContinuation() {
        boolean hasLineBreak = false;
        int nextOffset = offset;
        while (isWhitespace(peekCharacter(nextOffset)) || sql.startsWith("--", nextOffset)) {
            hasLineBreak |= isLineBreak(peekCharacter(nextOffset));
            nextOffset = peekCharacter(nextOffset) == '-' ? findEndOfLine(nextOffset) : nextOffset + 1;
        }
        if (!hasLineBreak || peekCharacter(nextOffset) != '\'') {
            return false;
        }
        offset = nextOffset;
        return true;
    }

    private void scanQuotedIdentifier(UnaryOperator<String> decoder) {
        var body = new StringBuilder();
        boolean closed = scanQuotedText('"', false, body);
        if (closed && body.isEmpty()) {
            addToken(TokenKind.INVALID, "A name in double quotes is empty. Text goes in single quotes.");
        } else {
            addDecodedToken(
                    TokenKind.QUOTED_NAME,
                    closed ? Optional.of(body.toString()) : Optional.empty(),
                    name -> truncateIdentifier(decoder.apply(name)));
        }
    }

    private boolean scanQuotedText(char quote, boolean backslashEscapes, StringBuilder body) {
        offset++;
        while (offset < sql.length()) {
            char c = sql.charAt(offset++);
            if (c == quote && peekCharacter(offset) != quote) {
                return true;
            }
            body.append(c);
            if (c == quote) {
                offset++;
            } else if (c == '\\' && backslashEscapes && offset < sql.length()) {
                body.append(sql.charAt(offset++));
            }
        }
        return false;
    }

    private void scanDollarQuotedString() {
        do {
            offset++;
        } while (isIdentifierStart(peekCharacter(offset)) || isDigit(peekCharacter(offset)));
        if (isDigit(peekCharacter(tokenStart + 1)) || !skipText("$")) {
            addToken(TokenKind.INVALID, "Parameters such as $1 have no value here. Write the value itself.");
            return;
        }
        String tag = sql.substring(tokenStart, offset);
        int closingTagOffset = sql.indexOf(tag, offset);
        Optional<String> body =
                closingTagOffset < 0 ? Optional.empty() : Optional.of(sql.substring(offset, closingTagOffset));
        offset = closingTagOffset < 0 ? sql.length() : closingTagOffset + tag.length();
        addDecodedToken(TokenKind.STRING, body, UnaryOperator.identity());
    }

    private void addDecodedToken(TokenKind kind, Optional<String> body, UnaryOperator<String> decoder) {
        if (body.isEmpty()) {
            addToken(TokenKind.INVALID, "A quote is never closed. Inside text, write an apostrophe twice: 'O''Neil'.");
            return;
        }
        try {
            addToken(kind, EscapeSequenceDecoder.requireValidCharacters(decoder.apply(body.get())));
        } catch (IllegalArgumentException _) {
            addToken(TokenKind.INVALID, "Quoted text holds an invalid escape or character.");
        }
    }

    private void scanNumber() {
        Matcher matcher = NUMBER_PATTERN.matcher(sql).region(offset, sql.length());
        offset = matcher.lookingAt() ? matcher.end() : offset + 1;
        if (isIdentifierStart(peekCharacter(offset))) {
            addToken(
                    TokenKind.INVALID,
                    "A number runs into a word. A name that starts with a digit goes in double quotes.");
        } else {
            addToken(TokenKind.NUMBER, sql.substring(tokenStart, offset));
        }
    }

    private void scanOperator() {
        boolean isStandardOperator = true;
        do {
            isStandardOperator &= "+-*/<>=".indexOf(sql.charAt(offset++)) >= 0;
        } while (OPERATOR_CHARACTERS.indexOf(peekCharacter(offset)) >= 0
                && !sql.startsWith("--", offset)
                && !sql.startsWith("/*", offset));
        // In "a<-1" the sign belongs to the number, unless the operator has a character that standard SQL lacks.
        int end = offset;
        while (isStandardOperator
                && offset > tokenStart + 1
                && (peekCharacter(offset - 1) == '+' || peekCharacter(offset - 1) == '-')) {
            offset--;
        }
        String operator = sql.substring(tokenStart, offset);
        addToken(TokenKind.OPERATOR, operator.equals("!=") ? "<>" : operator);
        while (offset < end) {
            tokenStart = offset++;
            addToken(TokenKind.OPERATOR, sql.substring(tokenStart, offset));
        }
    }

    private void scanPunctuation(char c, char nextChar) {
        offset += c == ':' && (nextChar == ':' || nextChar == '=') ? 2 : 1;
        if ("(),.;:[]".indexOf(c) >= 0) {
            addToken(TokenKind.PUNCTUATION, sql.substring(tokenStart, offset));
        } else if (c == '`') {
            addToken(TokenKind.INVALID, "PostgreSQL has no backticks. Put names in double quotes.");
        } else if (CURLY_QUOTES.indexOf(c) >= 0) {
            addToken(TokenKind.INVALID, "Curly quotes are not SQL. Put text in straight single quotes.");
        } else {
            addToken(
                    TokenKind.INVALID,
                    "The character U+%04X (%s) is not SQL.".formatted((int) c, Character.getName(c)));
        }
    }

    private void addToken(TokenKind kind, String value) {
        tokens.add(new Token(kind, value, tokenStart, offset));
    }

    private boolean skipText(String text) {
        boolean found = sql.startsWith(text, offset);
        offset += found ? text.length() : 0;
        return found;
    }

    private int findEndOfLine(int startOffset) {
        int end = startOffset;
        while (end < sql.length() && !isLineBreak(sql.charAt(end))) {
            end++;
        }
        return end;
    }

    private char peekCharacter(int index) {
        return index < sql.length() ? sql.charAt(index) : '\0';
    }

    /// Lower-cases only the ASCII letters of `word`, as PostgreSQL does. [String#toLowerCase] would also convert
    /// the Kelvin sign to `k`.
    private static String foldAsciiCase(String word) {
        char[] letters = word.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= 'A' && letters[i] <= 'Z') {
                letters[i] = Character.toLowerCase(letters[i]);
            }
        }
        return new String(letters);
    }

    private static String truncateIdentifier(String name) {
        if (name.length() * 3 <= MAX_IDENTIFIER_BYTES) {
            return name;
        }
        var characters = CharBuffer.wrap(name);
        StandardCharsets.UTF_8
                .newEncoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .encode(characters, ByteBuffer.allocate(MAX_IDENTIFIER_BYTES), true);
        return name.substring(0, characters.position());
    }

    private static boolean isIdentifierStart(char c) {
        return c < 0x80
                ? (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'
                : !isWhitespace(c) && CURLY_QUOTES.indexOf(c) < 0;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isWhitespace(char c) {
        return c < 0x80 ? c == ' ' || (c >= '\t' && c <= '\r') : Character.isSpaceChar(c) || c == 0x200B || c == 0xFEFF;
    }

    private static boolean isLineBreak(char c) {
        return c == '\n' || c == '\r';
    }
}
