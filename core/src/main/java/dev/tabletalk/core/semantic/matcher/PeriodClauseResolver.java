package dev.tabletalk.core.semantic.matcher;

import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.COMPARE;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.EVER;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.HABITUAL;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.HOW_MUCH;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.NOW;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.RUNNING_TOTAL;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.SO_FAR;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.TOTAL;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.TREND;
import static dev.tabletalk.core.semantic.matcher.UnmatchedQuestionException.declineIf;

import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.query.MetricQuery.PeriodComparison;
import dev.tabletalk.core.text.period.PeriodBounds;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodReference;
import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodReference.PeriodToDate;
import dev.tabletalk.core.text.period.PeriodReference.RelativePeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/// Applies the period, grain and comparison of a question to a draft that has its metrics and groups.
final class PeriodClauseResolver {
    private static final FixedPeriod ALL_TIME = new FixedPeriod(Optional.empty(), Optional.empty());
    private static final int MAX_DAILY_TREND_DAYS = 62;

    private final PeriodCalendar calendar;
    private final QuestionClauses clauses;
    private final MetricQueryDraft draft;

    PeriodClauseResolver(PeriodCalendar calendar, QuestionClauses clauses, MetricQueryDraft draft) {
        this.calendar = calendar;
        this.clauses = clauses;
        this.draft = draft;
    }

    /// Returns the unit in a keyword such as "months", "daily", "week before" or "yoy".
    static PeriodUnit toPeriodUnit(QuestionToken token, PeriodCalendar calendar) {
        return switch (token.text().charAt(0)) {
            case 'h' -> PeriodUnit.HOUR;
            case 'd' -> PeriodUnit.DAY;
            case 'w' -> PeriodUnit.WEEK;
            case 'm' -> PeriodUnit.MONTH;
            case 'q' -> calendar.getQuarterUnit();
            case 'f' -> token.text().contains("year") ? PeriodUnit.FISCAL_YEAR : calendar.getQuarterUnit();
            default -> token.text().contains("quarter") ? PeriodUnit.QUARTER : PeriodUnit.YEAR;
        };
    }

    void applyClauses() {
        clauses.period.ifPresent(this::applyPeriod);
        boolean isAllTime = clauses.hasMarker(EVER) || draft.period.equals(Optional.of(ALL_TIME));
        if (isAllTime) {
            declineIf(draft.metrics.stream().anyMatch(ResolvedMetric::isBalance), "a balance over all time");
            declineIf(clauses.hasMarker(EVER) && clauses.period.isPresent(), "two periods");
            draft.period = Optional.empty();
        }
        declineIf(
                clauses.hasGrouping()
                        && clauses.groups.isEmpty()
                        && clauses.baseline.isEmpty()
                        && draft.comparison.equals(Optional.of(PeriodComparison.PREVIOUS_PERIOD)),
                "a grain changes what the previous period is");
        draft.grain = clauses.grain.or(() -> draft.grain);
        boolean needsSeries = clauses.hasMarker(TREND)
                || (clauses.hasMarker(RUNNING_TOTAL) && draft.period.isPresent() && !isYearly());
        if (needsSeries && draft.grain.isEmpty()) {
            draft.grain = Optional.of(selectTrendGrain());
        }
        clauses.baseline.ifPresent(this::applyBaseline);
        if (isYearly() && draft.grain.isEmpty()) {
            resolveYearRange(isAllTime);
        }
        validatePeriod();
    }

    private void applyPeriod(QuestionToken token) {
        PeriodReference period = token.period().orElseThrow();
        // After an answer about 2020, "and March?" is not the latest March.
        boolean omitsYear = period instanceof FixedPeriod
                && !period.equals(ALL_TIME)
                && !token.text().matches(".*(\\d{4}|year|fy).*");
        declineIf(
                omitsYear
                        && getBounds()
                                .from()
                                .filter(from -> from.isBefore(calendar.now().minusMonths(13)))
                                .isPresent(),
                "a period whose year may be that of the previous answer");
        declineIf(
                clauses.hasMarker(COMPARE)
                        && clauses.grain.isEmpty()
                        && token.text().matches("between .*|.* to (?!date).*"),
                "a range that may be two periods to compare");
        draft.period = Optional.of(period);
    }

    private PeriodUnit selectTrendGrain() {
        if (isYearly()) {
            return PeriodUnit.YEAR;
        }
        LocalDateTime until = getBounds().until().orElse(calendar.now());
        boolean isShort = getBounds()
                .from()
                .filter(from -> from.plusDays(MAX_DAILY_TREND_DAYS).isAfter(until))
                .isPresent();
        return isShort ? PeriodUnit.DAY : PeriodUnit.MONTH;
    }

    private void applyBaseline(QuestionToken baseline) {
        PeriodComparison comparison = switch (baseline.type()) {
            case PREVIOUS_YEAR -> PeriodComparison.PREVIOUS_YEAR;
            case PERIOD ->
                baseline.period().orElseThrow() instanceof RelativePeriod relative
                                && baseline.text().matches("(the )?(previous|prior) .*")
                        ? resolvePrecedingPeriod(relative)
                        : resolveBaselinePeriod(baseline.period().orElseThrow());
            case UNIT_OVER_UNIT -> resolveUnitOverUnit(toPeriodUnit(baseline, calendar));
            case PREVIOUS_UNIT -> resolvePreviousUnit(toPeriodUnit(baseline, calendar));
            default -> {
                // With a grain, the compiler compares each row with the row before it.
                declineIf(
                        draft.grain.isPresent()
                                && draft.period.isPresent()
                                && !baseline.text().contains("period"),
                        "the previous row or period");
                yield PeriodComparison.PREVIOUS_PERIOD;
            }
        };
        declineIf(
                draft.grain.isEmpty()
                        && (getBounds().from().isEmpty() || getBounds().until().isEmpty()),
                "nothing to compare");
        draft.comparison = Optional.of(comparison);
    }

    private PeriodComparison resolveUnitOverUnit(PeriodUnit unit) {
        boolean isSingleValue = unit == PeriodUnit.YEAR ? isWithinLength(unit) : isOneUnit(unit);
        if (draft.grain.isEmpty() && !isSingleValue) {
            draft.grain = Optional.of(unit);
        }
        return resolvePreviousUnit(unit);
    }

    private PeriodComparison resolvePreviousUnit(PeriodUnit unit) {
        if (unit == PeriodUnit.YEAR) {
            return PeriodComparison.PREVIOUS_YEAR;
        }
        declineIf(
                !draft.grain.map(grain -> grain == unit).orElseGet(() -> isOneUnit(unit)),
                "a comparison of unlike units");
        return PeriodComparison.PREVIOUS_PERIOD;
    }

    /// In "March vs the previous month", the baseline precedes March and not today.
    private PeriodComparison resolvePrecedingPeriod(RelativePeriod baseline) {
        if (baseline.count() == 1) {
            return resolvePreviousUnit(baseline.unit());
        }
        declineIf(
                draft.grain.isPresent() || !draft.period.equals(Optional.of(baseline)),
                "a comparison of unlike lengths");
        return PeriodComparison.PREVIOUS_PERIOD;
    }

    private PeriodComparison resolveBaselinePeriod(PeriodReference baseline) {
        Optional<PeriodComparison> comparison = findComparison(getBounds(), calendar.resolveBounds(baseline));
        if (comparison.isPresent()) {
            return comparison.get();
        }
        comparison = findComparison(calendar.resolveBounds(baseline), getBounds());
        if (comparison.isPresent()) {
            declineIf(draft.descending.isPresent(), "a ranking by the earlier period");
            draft.period = Optional.of(baseline);
            return comparison.get();
        }
        // "YTD vs last year" and "MTD vs last month" compare like with like.
        if (baseline instanceof RelativePeriod(PeriodUnit unit, int offset, int count) && offset == -1 && count == 1) {
            LocalDateTime start = calendar.truncateTime(calendar.now(), unit);
            if (unit == PeriodUnit.YEAR
                    && getBounds().from().map(from -> !from.isBefore(start)).orElse(draft.period.isEmpty())) {
                return PeriodComparison.PREVIOUS_YEAR;
            }
            if (draft.period.equals(Optional.of(new PeriodToDate(unit)))) {
                return resolvePreviousUnit(unit);
            }
        }
        throw new UnmatchedQuestionException("periods that are neither consecutive nor a year apart");
    }

    private Optional<PeriodComparison> findComparison(PeriodBounds later, PeriodBounds earlier) {
        if (later.from().isEmpty() || later.until().isEmpty()) {
            return Optional.empty();
        }
        if (shiftBounds(later, PeriodUnit.YEAR).equals(earlier)) {
            return Optional.of(PeriodComparison.PREVIOUS_YEAR);
        }
        boolean isConsecutive = draft.grain.isEmpty()
                && earlier.until().equals(later.from())
                && Arrays.stream(PeriodUnit.values())
                        .anyMatch(unit -> calendar.isAligned(later, unit)
                                && shiftBounds(later, unit).equals(earlier));
        return isConsecutive ? Optional.of(PeriodComparison.PREVIOUS_PERIOD) : Optional.empty();
    }

    /// With one row per year, "emissions since 1990" is a series, and only "total", "how much", "all
    /// time" or a ranking asks for a sum. With no period at all, either the latest year or the sum may
    /// be meant.
    private void resolveYearRange(boolean isAllTime) {
        if (isOneUnit(PeriodUnit.YEAR)
                || (draft.period.isEmpty() && draft.metrics.stream().allMatch(ResolvedMetric::isBalance))) {
            return;
        }
        declineIf(draft.period.isEmpty() && !isAllTime, "yearly data without a year");
        if (isAllTime
                || draft.descending.isPresent()
                || draft.transform.isPresent()
                || clauses.hasMarker(TOTAL, HOW_MUCH)) {
            declineIf(
                    !draft.metrics.stream().allMatch(MetricTraits::isAdditiveOverTime),
                    "a sum over years of a ratio or a balance");
        } else {
            draft.grain = Optional.of(PeriodUnit.YEAR);
        }
    }

    private void validatePeriod() {
        PeriodBounds bounds = getBounds();
        boolean hasEnded =
                bounds.until().filter(until -> !until.isAfter(calendar.now())).isPresent();
        declineIf(bounds.from().filter(calendar.now()::isBefore).isPresent(), "a future period");
        declineIf(clauses.hasMarker(SO_FAR) && hasEnded, "\"so far\" with a period that has ended");
        declineIf(
                draft.grain.isPresent() && draft.descending.equals(Optional.of(false)) && !hasEnded,
                "the lowest period may be incomplete");
        declineIf(
                draft.grain.filter(this::mayBeCyclic).isPresent(),
                "a unit that may be the hour of the day, weekday or season");
        for (ResolvedMetric metric : draft.metrics) {
            List<PeriodUnit> grains = metric.getSupportedGrains();
            declineIf(
                    draft.grain.filter(grain -> !grains.contains(grain)).isPresent(), "a grain that the metric lacks");
            declineIf(
                    draft.period.isPresent() && (grains.isEmpty() || !calendar.isAligned(bounds, grains.getFirst())),
                    "a period that is finer than the metric's dates");
            declineIf(
                    clauses.hasMarker(NOW)
                            && (draft.period.isPresent()
                                    || draft.grain.isPresent()
                                    || (metric.hasTime() && !metric.isBalance())),
                    "\"now\" with a metric that accumulates over time");
        }
    }

    /// Returns whether the question may be like "orders by hour" or "which day do we get the most
    /// orders".
    private boolean mayBeCyclic(PeriodUnit grain) {
        if (grain == PeriodUnit.HOUR) {
            return !isWithinLength(PeriodUnit.DAY);
        }
        return draft.descending.isPresent()
                && (clauses.hasMarker(HABITUAL) || (grain == PeriodUnit.DAY && draft.period.isEmpty()));
    }

    private boolean isOneUnit(PeriodUnit unit) {
        PeriodBounds bounds = getBounds();
        return draft.period.equals(Optional.of(new PeriodToDate(unit)))
                || (bounds.from().isPresent()
                        && calendar.isAligned(bounds, unit)
                        && shiftBounds(bounds, unit).until().equals(bounds.from()));
    }

    private boolean isWithinLength(PeriodUnit unit) {
        PeriodBounds bounds = getBounds();
        return shiftBounds(bounds, unit)
                .until()
                .flatMap(until -> bounds.from().filter(from -> !until.isAfter(from)))
                .isPresent();
    }

    private boolean isYearly() {
        return draft.metrics.stream().anyMatch(MetricTraits::isYearly);
    }

    private PeriodBounds getBounds() {
        return calendar.resolveBounds(draft.period.orElse(ALL_TIME));
    }

    /// Returns `bounds` one `unit` earlier.
    private static PeriodBounds shiftBounds(PeriodBounds bounds, PeriodUnit unit) {
        return new PeriodBounds(
                bounds.from().map(time -> PeriodCalendar.addUnits(time, unit, -1)),
                bounds.until().map(time -> PeriodCalendar.addUnits(time, unit, -1)));
    }
}
