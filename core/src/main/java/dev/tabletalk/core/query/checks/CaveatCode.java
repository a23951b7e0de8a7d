package dev.tabletalk.core.query.checks;

/// The kinds of [Caveat], in descending order of severity. The names are part of the HTTP API.
public enum CaveatCode {
    JOIN_ON_UNRELATED_KEYS,
    JOIN_REPEATS_ROWS,
    UNMATCHED_ROW_COUNTED,
    SUM_OF_DISTINCT_VALUES,
    WHOLE_NUMBER_DIVISION,
    LAST_DAY_DROPPED,
    NOT_IN_OVER_NULLS,
    RANKING_LED_BY_NULL,

    MIXED_CURRENCIES,
    VALUE_MATCHED,
    VALUE_NOT_FOUND,
    VALUES_MASKED,
    DATA_ENDS_EARLY,
    BLANKS_LEFT_OUT,
    NO_ROWS,
    AGGREGATE_OVER_NOTHING,
    EMPTY_COLUMN,
    DUPLICATE_ROWS,
    TIE_AT_CUT_OFF,
    COLUMNS_GLUED,
    UNFINISHED_PERIOD,
    CUT_OFF,
    NOT_CHECKED
}
