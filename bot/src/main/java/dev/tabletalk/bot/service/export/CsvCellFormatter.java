package dev.tabletalk.bot.service.export;

import dev.tabletalk.core.schema.TypeFamily;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Converts PostgreSQL's text format to cells that a spreadsheet reads as the same value, and never as a formula.
final class CsvCellFormatter {
    private static final Pattern NEGATIVE_NUMBER =
            Pattern.compile("-\\p{Sc}?\\d[\\d,]*+(?:\\.\\d+)?(?:[eE][+-]?\\d+)?");
    /// Matches a formula at the start of a cell or after a semicolon, which Excel uses as the separator in locales
    /// with a decimal comma.
    private static final Pattern FORMULA_START =
            Pattern.compile("^(?=[\\t\\r\\n]|[\\s\\p{Z}\\p{C}]*+[=+@\\-＝＋＠－])|(?<=;)(?=\"*+[=+@\\-])");

    private static final Pattern TIMESTAMP =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d) (\\d\\d:\\d\\d:\\d\\d)(?:\\.\\d+)?([+-][\\d:]+)?");
    private static final DateTimeFormatter LOCAL_TIMESTAMP_FORMAT = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
    private static final Pattern PLAIN_NUMBER = Pattern.compile("-?\\d++(?:\\.\\d++)?");
    private static final int EXCEL_MAX_DIGITS = 15;

    private CsvCellFormatter() {}

    static String formatCell(String value, TypeFamily type, ZoneId zone) {
        return switch (type) {
            case BOOLEAN -> value.startsWith("t") ? "TRUE" : "FALSE";
            case TIMESTAMP, TIMESTAMP_WITH_ZONE -> formatLocalTimestamp(value, zone);
            default -> value;
        };
    }

    static boolean hasFractionalSeconds(String value, TypeFamily type) {
        return (type == TypeFamily.TIMESTAMP || type == TypeFamily.TIMESTAMP_WITH_ZONE) && value.contains(".");
    }

    /// Inserts an apostrophe, which marks what follows as text, wherever a formula could start in `value`.
    static String escapeFormula(String value) {
        return NEGATIVE_NUMBER.matcher(value).matches()
                ? value
                : FORMULA_START.matcher(value).replaceAll("'");
    }

    /// Returns whether Excel would alter `value`, such as an id or code, on opening: it keeps 15 digits and drops
    /// leading zeros.
    static boolean isAlteredByExcel(String value) {
        if (!PLAIN_NUMBER.matcher(value).matches()) {
            return false;
        }
        int decimalPointIndex = value.indexOf('.');
        int integerDigitCount =
                (decimalPointIndex < 0 ? value.length() : decimalPointIndex) - (value.startsWith("-") ? 1 : 0);
        return integerDigitCount > EXCEL_MAX_DIGITS || (integerDigitCount > 1 && value.startsWith("0"));
    }

    /// Formats a timestamp as local time in `zone`, without offset or fraction. Excel reads a timestamp with an
    /// offset as text, and shows one with a fraction as minutes and seconds only.
    private static String formatLocalTimestamp(String value, ZoneId zone) {
        Matcher matcher = TIMESTAMP.matcher(value);
        if (!matcher.matches()) {
            return value;
        }
        LocalDateTime time = LocalDateTime.parse(matcher.group(1) + "T" + matcher.group(2));
        String offset = matcher.group(3);
        return LOCAL_TIMESTAMP_FORMAT.format(
                offset == null ? time : time.atOffset(ZoneOffset.of(offset)).atZoneSameInstant(zone));
    }
}
