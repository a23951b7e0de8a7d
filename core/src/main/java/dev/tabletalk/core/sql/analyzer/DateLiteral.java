package dev.tabletalk.core.sql.analyzer;

import java.util.OptionalInt;

/// A literal that denotes a fixed date or period, such as `'2026-12-01'` or the 2026 of `fiscal_year = 2026`.
///
/// @param year the year, if `text` is known to contain one
public record DateLiteral(String text, OptionalInt year) {
    /// A regular expression for a year from 1900 to 2099.
    public static final String YEAR_REGEX = "(?:19|20)\\d\\d";

    /// A regular expression for an English month name or its abbreviation, in lower case.
    public static final String MONTH_REGEX =
            "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
}
