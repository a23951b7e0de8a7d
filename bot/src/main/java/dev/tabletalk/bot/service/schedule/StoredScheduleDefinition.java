package dev.tabletalk.bot.service.schedule;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tabletalk.bot.service.identity.StoredConversationAddress;
import dev.tabletalk.bot.service.schedule.ReportSchedule.ScheduleDefinition;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.MonthlyRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.NthWeekdayRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.NthWeekdayRecurrence.WeekOfMonth;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.WeeklyRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRule;
import dev.tabletalk.bot.service.state.StoredJsonCodec;
import dev.tabletalk.bot.service.state.StoredQuery;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;

/// The stored JSON format of a [ReportSchedule.ScheduleDefinition].
record StoredScheduleDefinition(
        String owner,
        StoredConversationAddress place,
        String database,
        String question,
        boolean followUp,
        StoredQuery query,
        StoredRecurrenceDays days,
        String time,
        String zone) {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(name = "of_week", value = StoredWeeklyRecurrence.class),
        @JsonSubTypes.Type(name = "of_month", value = StoredMonthlyRecurrence.class),
        @JsonSubTypes.Type(name = "weekday_of_month", value = StoredNthWeekdayRecurrence.class)
    })
    sealed interface StoredRecurrenceDays {}

    record StoredWeeklyRecurrence(List<DayOfWeek> days) implements StoredRecurrenceDays {}

    record StoredMonthlyRecurrence(List<Integer> days) implements StoredRecurrenceDays {}

    record StoredNthWeekdayRecurrence(String week, DayOfWeek day) implements StoredRecurrenceDays {}

    static String serializeDefinition(ScheduleDefinition definition) {
        RecurrenceRule recurrence = definition.recurrence();
        StoredRecurrenceDays days = switch (recurrence.days()) {
            case WeeklyRecurrence weekly ->
                new StoredWeeklyRecurrence(weekly.days().stream().sorted().toList());
            case MonthlyRecurrence monthly ->
                new StoredMonthlyRecurrence(monthly.days().stream().sorted().toList());
            case NthWeekdayRecurrence weekday ->
                new StoredNthWeekdayRecurrence(weekday.week().name(), weekday.day());
        };
        return StoredJsonCodec.serializeRecord(new StoredScheduleDefinition(
                definition.ownerId(),
                StoredConversationAddress.of(definition.address()),
                definition.database(),
                definition.question(),
                definition.followUp(),
                StoredQuery.of(definition.query()),
                days,
                recurrence.time().toString(),
                recurrence.zone().getId()));
    }

    static ScheduleDefinition deserializeDefinition(String json) {
        return StoredJsonCodec.deserializeRecord(json, StoredScheduleDefinition.class)
                .toScheduleDefinition();
    }

    private ScheduleDefinition toScheduleDefinition() {
        RecurrenceDays recurrenceDays = switch (days) {
            case StoredWeeklyRecurrence weekly -> new WeeklyRecurrence(Set.copyOf(weekly.days()));
            case StoredMonthlyRecurrence monthly -> new MonthlyRecurrence(Set.copyOf(monthly.days()));
            case StoredNthWeekdayRecurrence weekday ->
                new NthWeekdayRecurrence(WeekOfMonth.valueOf(weekday.week()), weekday.day());
        };
        return new ScheduleDefinition(
                owner,
                place.toConversationAddress(),
                database,
                question,
                followUp,
                query.toReplayableQuery(),
                new RecurrenceRule(recurrenceDays, LocalTime.parse(time), ZoneId.of(zone)));
    }
}
