package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.regex.Pattern;

/// How an [EncodedColumn] stores its numbers or dates.
public enum ValueEncoding {
    NUMBER_TEXT("a number stored as text", "-?(0|[1-9][0-9]*)([.][0-9]+)?", "%s::numeric"),
    FORMATTED_NUMBER_TEXT(
            "a formatted number stored as text",
            "-?[$€£]? ?(0|[1-9][0-9]*|[1-9][0-9]{0,2}(,[0-9]{3})+)([.][0-9]+)?( ?[%€]| [A-Za-z]{1,3})?",
            "regexp_replace(%s, '[^0-9.-]', '', 'g')::numeric"),
    DECIMAL_COMMA_TEXT(
            "a number stored as text with a decimal comma",
            "-?([0-9]+|[0-9]{1,3}([.][0-9]{3})+)(,[0-9]+)?",
            "replace(replace(%s, '.', ''), ',', '.')::numeric"),
    MONTH_FIRST_TEXT(
            "a date stored as text, month first",
            "(0?[1-9]|1[0-2])[/-][0-3]?[0-9][/-][0-9]{4}( [0-9:]+( [AP]M)?)?",
            "to_date(%s, 'MM/DD/YYYY')"),
    DAY_FIRST_TEXT(
            "a date stored as text, day first",
            "[0-3]?[0-9][/.-](0?[1-9]|1[0-2])[/.-][0-9]{4}( [0-9:]+)?",
            "to_date(%s, 'DD/MM/YYYY')"),
    DAY_AND_MONTH_NAME_TEXT(
            "a date stored as text", "[0-3]?[0-9][ -][A-Za-z]{3}[ -][0-9]{4}", "to_date(%s, 'DD Mon YYYY')"),
    MONTH_NAME_AND_DAY_TEXT(
            "a date stored as text", "[A-Za-z]{3} [0-3]?[0-9], [0-9]{4}", "to_date(%s, 'Mon DD, YYYY')"),
    DAY_AND_FULL_MONTH_TEXT(
            "a date stored as text", "[0-3]?[0-9] [A-Za-z]{3,9} [0-9]{4}", "to_date(%s, 'DD Month YYYY')"),
    FULL_MONTH_AND_DAY_TEXT(
            "a date stored as text", "[A-Za-z]{3,9} [0-3]?[0-9], [0-9]{4}", "to_date(%s, 'Month DD, YYYY')"),
    DATE_KEY(
            "a date stored as the integer YYYYMMDD",
            "(19|20)[0-9]{2}(0[1-9]|1[0-2])[0-3][0-9]",
            "to_date(%s::text, 'YYYYMMDD')"),
    EPOCH_SECONDS("a time stored as Unix seconds", "[12][0-9]{9}", "to_timestamp(%s)"),
    EPOCH_MILLISECONDS("a time stored as Unix milliseconds", "[12][0-9]{12}", "to_timestamp(%s / 1000.0)");

    private final String description;
    private final Pattern pattern;
    private final String decodingFormat;

    ValueEncoding(String description, String regex, String decodingFormat) {
        this.description = description;
        this.pattern = Pattern.compile(" *(" + regex + ") *");
        this.decodingFormat = decodingFormat;
    }

    public String getDescription() {
        return description;
    }

    public boolean isStoredAsText() {
        return this != DATE_KEY && this != EPOCH_SECONDS && this != EPOCH_MILLISECONDS;
    }

    public boolean isDate() {
        return decodingFormat.startsWith("to_");
    }

    public boolean matchesValue(String value) {
        return pattern.matcher(value).matches();
    }

    /// Returns the SQL that converts `valueSql` to a number or a date.
    public String formatDecodingSql(String valueSql) {
        return decodingFormat.formatted(valueSql);
    }

    /// Returns [#formatDecodingSql], but with the result NULL for a value that is not in this encoding.
    public String formatLenientDecodingSql(String valueSql) {
        return "(CASE WHEN %s::text ~ %s THEN %s END)"
                .formatted(valueSql, SqlQuoter.quoteLiteral("^" + pattern + "$"), formatDecodingSql(valueSql));
    }
}
