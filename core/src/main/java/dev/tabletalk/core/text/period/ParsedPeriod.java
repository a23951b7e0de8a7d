package dev.tabletalk.core.text.period;

/// The result of a rule of [PeriodGrammar].
///
/// @param endIndex the index of the first word after the period
/// @param yearless whether the words omit the year, as "March" does
record ParsedPeriod(PeriodReference period, int endIndex, boolean ambiguous, boolean yearless) {
    ParsedPeriod(PeriodReference period, int endIndex) {
        this(period, endIndex, false, false);
    }

    ParsedPeriod withAmbiguity(boolean isAmbiguous) {
        return new ParsedPeriod(period, endIndex, ambiguous || isAmbiguous, yearless);
    }
}
