package dev.tabletalk.core.text.period;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.text.period.PeriodReference.RelativePeriod;
import java.time.LocalDate;
import java.time.Month;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class PeriodPhraseParserTest {
    private static final LocalDate TODAY = LocalDate.of(2026, 8, 12);

    @ParameterizedTest
    @CsvFileSource(resources = "/periods/phrases.txt", delimiter = '|', quoteCharacter = '\'')
    void parsesPhraseAndItsDescription(Month fiscalYearStart, String phrase, @Nullable String expectedDates) {
        var parser = new PeriodPhraseParser(TODAY, fiscalYearStart);
        var calendar = new PeriodCalendar(TODAY.atTime(15, 30), fiscalYearStart);

        Optional<PeriodReference> period = parser.parse(phrase);

        assertThat(period.map(calendar::describeDates)).isEqualTo(Optional.ofNullable(expectedDates));
        assertThat(period.map(calendar::describePeriod).flatMap(parser::parse).map(calendar::resolveBounds))
                .isEqualTo(period.map(calendar::resolveBounds));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Revenue in Q3 2025 vs the last 7 days?      | [Q3 2025, the last 7 days]
            Last month's orders between 2010 and 2019   | [Last month, between 2010 and 2019]
            May I see the top 2000 orders over $1999?   | []
            Orders in May by region                     | [May]
            Orders in the past fortnight                | [the past fortnight?]
            Orders in the last month, or the past week  | [the last month?, the past week?]
            Orders on Dec 26 and on Dec 26th            | [Dec 26?, Dec 26th]
            """)
    void findsPhrasesAndMarksAmbiguousOnes(String text, String expectedPhrases) {
        assertThat(new PeriodPhraseParser(TODAY, Month.JANUARY)
                        .findPhrases(text).stream()
                                .map(phrase -> text.substring(phrase.startIndex(), phrase.endIndex())
                                        + (phrase.ambiguous() ? "?" : ""))
                                .toList()
                                .toString())
                .isEqualTo(expectedPhrases);
    }

    @Test
    void resolvesHoursFromStartOfCurrentHour() {
        var calendar = new PeriodCalendar(TODAY.atTime(15, 30), Month.JANUARY);

        assertThat(calendar.resolveBounds(new RelativePeriod(PeriodUnit.HOUR, -2, 2)))
                .isEqualTo(new PeriodBounds(Optional.of(TODAY.atTime(13, 0)), Optional.of(TODAY.atTime(15, 0))));
    }
}
