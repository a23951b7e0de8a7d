package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.periods.DateFilter;
import dev.tabletalk.core.text.TimeGrain;
import dev.tabletalk.core.text.period.PeriodBounds;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodPhrase;
import dev.tabletalk.core.text.period.PeriodPhraseParser;
import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodReference.RelativePeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Decides whether a query's date filters are a fair reading of the periods that its question names.
final class PeriodFilterMatcher {
    /// A bound may differ by this much because of a time zone.
    private static final Duration ZONE_TOLERANCE = Duration.ofHours(14);

    /// Marks a question whose period is a reference point for other dates. NUL stands for the period.
    private static final Pattern REFERENCE_POINT = Pattern.compile(
            "(?i)\\b(before|after|later|earlier|prior|preced\\w+|following|since|until|till|through|onwards?|beyond|end|ending"
                    + "|start|starting|beginning|older|newer|same"
                    + "|compar\\w+|versus|vs|growth|gr[eo]w|change[ds]?|first|half|within)\\b"
                    + "|\\b(by|or|than|least|most|(weeks?|weekend|days?|season|holidays?)( of| in)?)\\W*\\x00");

    /// Marks a question whose filter may select the dates outside its period.
    private static final Pattern NEGATION =
            Pattern.compile("(?i)\\b(not|no|never|without|inactive|except|exclud\\w+|outside|other than)\\b|n['’]t\\b");

    private static final Pattern FISCAL_CALENDAR = Pattern.compile("(?i)\\b(fiscal|financial|academic|fy)");

    private final AskedQuestion question;
    private final PeriodCalendar calendar;
    private final List<DateFilter> filters;

    PeriodFilterMatcher(AskedQuestion question, PeriodCalendar calendar, List<DateFilter> filters) {
        this.question = question;
        this.calendar = calendar;
        this.filters = filters;
    }

    /// @param isExact whether the filter has to select the period and nothing else; otherwise it is
    ///     enough that they overlap
    boolean matchesAnyPhrase(List<PeriodPhrase> phrases, boolean isExact) {
        boolean hasOneRange = filters.stream()
                        .map(filter -> new PeriodBounds(filter.getInclusiveStart(), filter.getExclusiveEnd()))
                        .distinct()
                        .count()
                == 1;
        return phrases.stream()
                .anyMatch(phrase ->
                        filters.stream().anyMatch(filter -> matchesPhrase(filter, phrase, isExact && hasOneRange)));
    }

    private boolean matchesPhrase(DateFilter filter, PeriodPhrase phrase, boolean isExact) {
        PeriodBounds named = resolveNearestBounds(phrase, filter);
        LocalDateTime from = named.from().orElse(LocalDateTime.MIN);
        LocalDateTime until = named.until().orElse(LocalDateTime.MAX);
        LocalDateTime start = filter.getInclusiveStart().orElse(LocalDateTime.MIN);
        LocalDateTime end = filter.getExclusiveEnd().orElse(LocalDateTime.MAX);
        String textBefore = question.text().substring(0, phrase.startIndex());
        if (REFERENCE_POINT
                        .matcher(textBefore + '\0' + question.text().substring(phrase.endIndex()))
                        .find()
                || (question.getPhraseText(phrase).endsWith("ago") && textBefore.matches("(?is).*\\b(over|under) "))) {
            return !start.isAfter(until) && !end.isBefore(from);
        }
        if (NEGATION.matcher(question.text()).find()
                && (!isExact
                        || isNear(start, until, Duration.ofDays(1))
                        || matchesBounds(phrase, from, until, end, until))) {
            return true;
        }
        boolean overlaps = start.isBefore(until) && end.isAfter(from);
        if (!isExact || hasOtherCalendar(from, until) || from.isAfter(calendar.now())) {
            return overlaps;
        }
        // A balance is read on one day of the period, or from all rows up to its end.
        boolean isBalance = (overlaps && Duration.between(start, end).compareTo(Duration.ofDays(1)) == 0)
                || (filter.getInclusiveStart().isEmpty() && isNear(end, until, Duration.ofDays(1)));
        // Words that the parser does not know, as in "summer 2025", or the thread may narrow the period.
        boolean isNarrowed = !start.isBefore(from)
                && !end.isAfter(until)
                && (!question.earlierQuestions().isEmpty()
                        || (question.getPhraseText(phrase).matches("\\d{4}")
                                && !textBefore.matches("(?is).*\\b(in|for|during) ")));
        return isBalance || isNarrowed || matchesBounds(phrase, from, until, start, end);
    }

    private boolean matchesBounds(
            PeriodPhrase phrase, LocalDateTime from, LocalDateTime until, LocalDateTime start, LocalDateTime end) {
        LocalDateTime today = TimeGrain.DAY.getPeriodStart(calendar.now());
        Duration length = Duration.between(from, until);
        Duration tolerance = phrase.ambiguous() && phrase.period() instanceof RelativePeriod
                ? length
                : length.toDays() > 1 ? Duration.ofDays(1) : ZONE_TOLERANCE;
        // "The last 3 months" may end with the last whole month or now, and may count the current month.
        if (phrase.period() instanceof RelativePeriod(PeriodUnit unit, int offset, int count)
                && count > 1
                && offset == -count
                && !start.isBefore(from.minusDays(length.toDays() < 28 ? 1 : 2))
                && !start.isAfter(PeriodCalendar.addUnits(from, unit, 1).plusDays(1))) {
            return !end.isBefore(until.minusDays(1));
        }
        boolean bothReachToday = until.isAfter(today) && !end.isBefore(today) && end.isAfter(from);
        return isNear(start, from, tolerance)
                && (isNear(end, until, tolerance) || bothReachToday || (phrase.ambiguous() && end.isAfter(today)));
    }

    /// Moves a period without a year, such as "March", to the year of `filter`.
    private PeriodBounds resolveNearestBounds(PeriodPhrase phrase, DateFilter filter) {
        PeriodBounds bounds = calendar.resolveBounds(phrase.period());
        Optional<LocalDateTime> namedTime = bounds.from().or(bounds::until);
        Optional<LocalDateTime> filterTime = filter.getInclusiveStart().or(filter::getExclusiveEnd);
        if (!(phrase.period() instanceof FixedPeriod)
                || question.getPhraseText(phrase).matches("(?is).*(\\d{4}|year|ago|day|month|week|quarter\\b.).*")
                || namedTime.isEmpty()
                || filterTime.isEmpty()) {
            return bounds;
        }
        long yearCount =
                Math.round(Duration.between(namedTime.get(), filterTime.get()).toDays() / 365.25);
        return new PeriodBounds(
                bounds.from().map(from -> from.plusYears(yearCount)),
                bounds.until().map(until -> until.plusYears(yearCount)));
    }

    /// Returns whether a fiscal calendar or a definition may give the period other bounds.
    private boolean hasOtherCalendar(LocalDateTime from, LocalDateTime until) {
        boolean isFiscal = question.fiscalYearStart() != Month.JANUARY
                || Stream.concat(Stream.of(question.text()), question.definitions().stream())
                        .anyMatch(FISCAL_CALENDAR.asPredicate());
        var parser = new PeriodPhraseParser(calendar.now().toLocalDate(), question.fiscalYearStart());
        return (isFiscal && Duration.between(from, until).toDays() > 31)
                || question.findMentionedDefinitions().stream()
                        .anyMatch(definition -> !parser.findPhrases(definition).isEmpty());
    }

    private static boolean isNear(LocalDateTime time, LocalDateTime other, Duration tolerance) {
        return Duration.between(time, other).abs().compareTo(tolerance) <= 0;
    }
}
