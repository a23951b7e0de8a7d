package dev.tabletalk.core.sql.lexer;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Decodes escape sequences in quoted text. Each method throws [IllegalArgumentException] for input that PostgreSQL
/// rejects.
final class EscapeSequenceDecoder {
    private static final Pattern BYTE_ESCAPE = Pattern.compile("\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2}))");
    private static final Pattern BACKSLASH_ESCAPE = Pattern.compile(
            "(?<bytes>(?:\\\\(?:[0-7]{1,3}|x\\p{XDigit}{1,2}))++)"
                    + "|\\\\(?:(?<hex>u\\p{XDigit}{4}|U\\p{XDigit}{8})|(?<other>.))",
            Pattern.DOTALL);
    private static final Pattern UNICODE_ESCAPE = Pattern.compile("\\\\(\\\\|\\p{XDigit}{4}|\\+\\p{XDigit}{6}|)");

    private EscapeSequenceDecoder() {}

    /// Decodes the `body` of an `E'…'` string.
    static String decodeBackslashEscapes(String body) {
        Matcher escape = BACKSLASH_ESCAPE.matcher(body);
        return escape.replaceAll(_ -> Matcher.quoteReplacement(decodeBackslashEscape(escape)));
    }

    /// Decodes the `body` of a `U&'…'` string or a `U&"…"` identifier.
    static String decodeUnicodeEscapes(String body) {
        return UNICODE_ESCAPE
                .matcher(body)
                .replaceAll(match ->
                        Matcher.quoteReplacement(match.group(1).equals("\\") ? "\\" : decodeCodePoint(match.group(1))));
    }

    /// Returns `text`, or throws if it contains NUL or an unpaired surrogate, which PostgreSQL cannot store.
    static String requireValidCharacters(String text) {
        if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
            throw new IllegalArgumentException("text contains NUL or an unpaired surrogate");
        }
        return text;
    }

    private static String decodeBackslashEscape(Matcher escape) {
        if (escape.group("bytes") != null) {
            return decodeByteEscapes(escape.group("bytes"));
        }
        if (escape.group("hex") != null) {
            return decodeCodePoint(escape.group("hex").substring(1));
        }
        return switch (escape.group("other")) {
            case "b" -> "\b";
            case "f" -> "\f";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "v" -> "\013";
            case "u", "U" ->
                throw new IllegalArgumentException(
                        "Incomplete Unicode escape: expected 4 hex digits after u or 8 after U");
            default -> escape.group("other");
        };
    }

    private static String decodeByteEscapes(String escapes) {
        var bytes = new ByteArrayOutputStream();
        BYTE_ESCAPE
                .matcher(escapes)
                .results()
                .forEach(match -> bytes.write(
                        match.group(1) != null
                                ? Integer.parseInt(match.group(1), 8)
                                : Integer.parseInt(match.group(2), 16)));
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes.toByteArray()))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static String decodeCodePoint(String hex) {
        return Character.toString(Integer.parseInt(hex, 16));
    }
}
