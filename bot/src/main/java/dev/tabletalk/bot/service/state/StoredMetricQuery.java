package dev.tabletalk.bot.service.state;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery.DimensionFilter;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricSortKey;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricTransform;
import dev.tabletalk.core.semantic.query.MetricQuery.PeriodComparison;
import dev.tabletalk.core.text.period.PeriodReference;
import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodReference.PeriodToDate;
import dev.tabletalk.core.text.period.PeriodReference.RelativePeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/// The stored JSON format of a [MetricQuery]. Enum constants are stored by name.
record StoredMetricQuery(
        List<String> metrics,
        List<String> groupBy,
        Optional<PeriodUnit> grain,
        List<StoredDimensionFilter> filters,
        Optional<StoredPeriod> period,
        Optional<PeriodComparison> comparison,
        Optional<MetricTransform> transform,
        List<StoredSortKey> orderBy,
        OptionalInt limit) {
    record StoredDimensionFilter(String dimension, List<String> values, boolean negated) {}

    record StoredSortKey(String name, boolean descending) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(name = "relative", value = StoredRelativePeriod.class),
        @JsonSubTypes.Type(name = "to_date", value = StoredPeriodToDate.class),
        @JsonSubTypes.Type(name = "fixed", value = StoredFixedPeriod.class)
    })
    sealed interface StoredPeriod {}

    record StoredRelativePeriod(PeriodUnit unit, int offset, int count) implements StoredPeriod {}

    record StoredPeriodToDate(PeriodUnit unit) implements StoredPeriod {}

    record StoredFixedPeriod(Optional<String> from, Optional<String> until) implements StoredPeriod {}

    static StoredMetricQuery of(MetricQuery query) {
        return new StoredMetricQuery(
                query.metrics(),
                query.groupBy(),
                query.grain(),
                query.filters().stream()
                        .map(filter -> new StoredDimensionFilter(filter.dimension(), filter.values(), filter.negated()))
                        .toList(),
                query.period().map(StoredMetricQuery::toStoredPeriod),
                query.comparison(),
                query.transform(),
                query.orderBy().stream()
                        .map(key -> new StoredSortKey(key.name(), key.descending()))
                        .toList(),
                query.limit());
    }

    MetricQuery toMetricQuery() {
        return new MetricQuery(
                metrics,
                groupBy,
                grain,
                filters.stream()
                        .map(filter -> new DimensionFilter(filter.dimension(), filter.values(), filter.negated()))
                        .toList(),
                period.map(StoredMetricQuery::toPeriodReference),
                comparison,
                transform,
                orderBy.stream()
                        .map(key -> new MetricSortKey(key.name(), key.descending()))
                        .toList(),
                limit);
    }

    private static StoredPeriod toStoredPeriod(PeriodReference period) {
        return switch (period) {
            case RelativePeriod(PeriodUnit unit, int offset, int count) ->
                new StoredRelativePeriod(unit, offset, count);
            case PeriodToDate(PeriodUnit unit) -> new StoredPeriodToDate(unit);
            case FixedPeriod(Optional<LocalDate> from, Optional<LocalDate> until) ->
                new StoredFixedPeriod(from.map(LocalDate::toString), until.map(LocalDate::toString));
        };
    }

    private static PeriodReference toPeriodReference(StoredPeriod period) {
        return switch (period) {
            case StoredRelativePeriod(PeriodUnit unit, int offset, int count) ->
                new RelativePeriod(unit, offset, count);
            case StoredPeriodToDate(PeriodUnit unit) -> new PeriodToDate(unit);
            case StoredFixedPeriod(Optional<String> from, Optional<String> until) ->
                new FixedPeriod(from.map(LocalDate::parse), until.map(LocalDate::parse));
        };
    }
}
