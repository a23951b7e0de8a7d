package dev.tabletalk.bot.service.schedule.recurrence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.MonthlyRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.NthWeekdayRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.NthWeekdayRecurrence.WeekOfMonth;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.WeeklyRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceParseResult.ParsedRecurrence;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecurrenceRuleTest {
    private static final int SAMPLE_COUNT = 2000;

    /// These zones cover transitions at midnight, of 30 minutes and of two hours, in both hemispheres, and no
    /// transitions.
    private static final List<ZoneId> ZONES = Stream.of(
                    "America/New_York",
                    "Europe/London",
                    "Australia/Lord_Howe",
                    "America/Santiago",
                    "America/Havana",
                    "America/Nuuk",
                    "Antarctica/Troll",
                    "Pacific/Chatham",
                    "Africa/Casablanca",
                    "Asia/Kathmandu",
                    "UTC")
            .map(ZoneId::of)
            .toList();

    private final Random random = new Random(20270308);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Mondays at 9                  | America/New_York | 2027-03-03T00:00:00Z | 2027-03-08T14:00:00Z 2027-03-15T13:00:00Z
            daily at 2:30am               | America/New_York | 2027-03-13T00:00:00Z | 2027-03-13T07:30:00Z 2027-03-14T07:30:00Z 2027-03-15T06:30:00Z
            daily at 1:30am               | America/New_York | 2027-11-07T00:00:00Z | 2027-11-07T05:30:00Z 2027-11-08T06:30:00Z
            daily at 9                    | Pacific/Apia     | 2011-12-29T00:00:00Z | 2011-12-29T19:00:00Z 2011-12-30T19:00:00Z 2011-12-31T19:00:00Z
            monthly on the 31st           | UTC              | 2027-01-31T09:00:00Z | 2027-02-28T09:00:00Z 2027-03-31T09:00:00Z 2027-04-30T09:00:00Z
            monthly on the 29th and 30th  | UTC              | 2028-02-01T00:00:00Z | 2028-02-29T09:00:00Z 2028-03-29T09:00:00Z 2028-03-30T09:00:00Z
            last Friday of each month     | UTC              | 2027-01-01T00:00:00Z | 2027-01-29T09:00:00Z 2027-02-26T09:00:00Z
            first Monday of each month    | Asia/Tokyo       | 2027-01-01T00:00:00Z | 2027-01-04T00:00:00Z 2027-02-01T00:00:00Z
            """)
    void computesExpectedRunTimes(String recurrenceText, ZoneId zone, Instant from, String expectedRuns) {
        RecurrenceRule rule =
                ((ParsedRecurrence) new RecurrenceRuleParser(recurrenceText).parseRule(zone)).recurrence();
        List<Instant> expected =
                Stream.of(expectedRuns.split(" ")).map(Instant::parse).toList();

        assertThat(streamSubsequentRuns(from, rule).limit(expected.size())).containsExactlyElementsOf(expected);
    }

    @Test
    void findsAdjacentRunsAroundAnyInstant() {
        for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
            RecurrenceRule rule = generateRandomRule();
            Instant instant = generateInstantNearTransition(rule.zone());
            Instant latest = rule.findLatestRun(instant).toInstant();
            Instant next = rule.findNextRun(instant).toInstant();

            assertThat(instant).as("%s", rule).isAfterOrEqualTo(latest).isBefore(next);
            assertThat(rule.findNextRun(latest).toInstant()).as("%s", rule).isEqualTo(next);
            assertThat(rule.findLatestRun(next.minusNanos(1)).toInstant())
                    .as("%s", rule)
                    .isEqualTo(latest);
            assertThat(rule.findLatestRun(next).toInstant()).as("%s", rule).isEqualTo(next);
        }
    }

    @Test
    void runsDailyRuleOncePerDayAcrossOffsetTransitions() {
        for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
            var rule = new RecurrenceRule(
                    new WeeklyRecurrence(WeeklyRecurrence.ALL_DAYS), generateRandomTime(), pickRandomElement(ZONES));
            ZoneId zone = rule.zone();
            LocalDate day = LocalDate.ofInstant(generateInstantNearTransition(zone), zone)
                    .minusDays(5);

            for (Instant run : streamSubsequentRuns(
                            day.atStartOfDay(zone).toInstant().minusNanos(1), rule)
                    .limit(10)
                    .toList()) {
                var expectedLocalTime = day.atTime(rule.time());
                List<ZoneOffset> offsets = zone.getRules().getValidOffsets(expectedLocalTime);
                ZoneOffset offset = offsets.isEmpty()
                        ? zone.getRules().getTransition(expectedLocalTime).getOffsetBefore()
                        : offsets.getFirst();
                assertThat(run).as("%s on %s", rule, day).isEqualTo(expectedLocalTime.toInstant(offset));
                day = day.plusDays(1);
            }
        }
    }

    @Test
    void runsMonthlyRuleInEveryMonth() {
        for (int day = 1; day <= 31; day++) {
            var rule = new RecurrenceRule(new MonthlyRecurrence(Set.of(day)), LocalTime.NOON, pickRandomElement(ZONES));
            YearMonth month = YearMonth.of(2027, 1);
            for (Instant run : streamSubsequentRuns(
                            month.atDay(1).atStartOfDay(rule.zone()).toInstant(), rule)
                    .limit(48)
                    .toList()) {
                assertThat(LocalDate.ofInstant(run, rule.zone()))
                        .isEqualTo(month.isValidDay(day) ? month.atDay(day) : month.atEndOfMonth());
                month = month.plusMonths(1);
            }
        }
    }

    @Test
    void parsesRuleDescriptionToEqualRule() {
        for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
            RecurrenceRule rule = generateRandomRule();
            assertThat(new RecurrenceRuleParser(rule.describeRecurrence()).parseRule(ZoneOffset.ofHours(3)))
                    .isEqualTo(new ParsedRecurrence(rule));
        }
    }

    @Test
    void parsesEveryFormattedZoneName() {
        Stream.concat(
                        ZoneId.getAvailableZoneIds().stream().map(ZoneId::of),
                        Stream.of(ZoneOffset.UTC, ZoneOffset.ofHoursMinutes(-3, -30)))
                .forEach(zone -> assertThat(RecurrenceRuleParser.parseZone(RecurrenceRule.formatZoneName(zone))
                                .map(ZoneId::getRules))
                        .as("%s", zone)
                        .contains(zone.getRules()));
    }

    private static Stream<Instant> streamSubsequentRuns(Instant start, RecurrenceRule rule) {
        return Stream.iterate(start, run -> rule.findNextRun(run).toInstant()).skip(1);
    }

    private RecurrenceRule generateRandomRule() {
        List<DayOfWeek> daysOfWeek = List.of(DayOfWeek.values());
        RecurrenceDays days = switch (random.nextInt(3)) {
            case 0 ->
                new WeeklyRecurrence(Set.copyOf(Stream.generate(() -> pickRandomElement(daysOfWeek))
                        .limit(random.nextInt(1, 12))
                        .toList()));
            case 1 ->
                new MonthlyRecurrence(Set.copyOf(
                        random.ints(random.nextInt(1, 4), 1, 32).boxed().toList()));
            default ->
                new NthWeekdayRecurrence(
                        pickRandomElement(List.of(WeekOfMonth.values())), pickRandomElement(daysOfWeek));
        };
        return new RecurrenceRule(days, generateRandomTime(), pickRandomElement(ZONES));
    }

    /// Returns a random time. Half of the samples are limited to 23:00 to 04:00, when offset transitions occur.
    private LocalTime generateRandomTime() {
        return LocalTime.of(23, 0).plusMinutes(5L * random.nextInt(random.nextBoolean() ? 60 : 288));
    }

    private Instant generateInstantNearTransition(ZoneId zone) {
        Instant randomInstant = Instant.parse("2027-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(3650)));
        Instant transitionInstant = Optional.ofNullable(zone.getRules().nextTransition(randomInstant))
                .map(transition -> transition.getInstant())
                .orElse(randomInstant);
        return transitionInstant.plus(Duration.ofMinutes(5L * random.nextInt(-300, 300)));
    }

    private <T> T pickRandomElement(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
