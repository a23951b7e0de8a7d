package dev.tabletalk.core.text.period;

/// A calendar or fiscal unit of time, from finest to coarsest. Weeks start on Monday.
public enum PeriodUnit {
    HOUR,
    DAY,
    WEEK,
    MONTH,
    QUARTER,
    FISCAL_QUARTER,
    YEAR,
    FISCAL_YEAR
}
