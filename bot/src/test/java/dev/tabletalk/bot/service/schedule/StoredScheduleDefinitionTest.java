package dev.tabletalk.bot.service.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.bot.service.schedule.ReportSchedule.ScheduleDefinition;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.MonthlyRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.NthWeekdayRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.NthWeekdayRecurrence.WeekOfMonth;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.WeeklyRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRule;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.presentation.ResultLabels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// The fixture contains JSON that existing installations have stored. Add lines for a new format, and never change an
/// existing line.
class StoredScheduleDefinitionTest {
    private static final ConversationAddress ADDRESS = new ConversationAddress(
            new WorkspaceId(PlatformKind.SLACK, "T1"), ConversationKind.SHARED, "C1", Optional.of("17.1"), "");
    private static final List<ScheduleDefinition> DEFINITIONS = Stream.<RecurrenceDays>of(
                    new WeeklyRecurrence(Set.of(DayOfWeek.MONDAY, DayOfWeek.THURSDAY)),
                    new MonthlyRecurrence(Set.of(1, 31)),
                    new NthWeekdayRecurrence(WeekOfMonth.LAST, DayOfWeek.FRIDAY))
            .map(days -> new RecurrenceRule(days, LocalTime.of(8, 30), ZoneId.of("Asia/Bangkok")))
            .map(recurrence -> new ScheduleDefinition(
                    "U1",
                    ADDRESS,
                    "shop",
                    "Sales?",
                    false,
                    new ReplayableQuery("SELECT 1", "SELECT 1", ResultLabels.NONE),
                    recurrence))
            .toList();

    @Test
    void deserializesPreviouslyStoredJson() throws IOException {
        assertThat(Files.readAllLines(Path.of("src/test/resources/stored/schedules.jsonl")))
                .map(StoredScheduleDefinition::deserializeDefinition)
                .isEqualTo(DEFINITIONS);
    }

    @Test
    void preservesDefinitionsInJsonRoundTrip() {
        assertThat(DEFINITIONS)
                .map(StoredScheduleDefinition::serializeDefinition)
                .map(StoredScheduleDefinition::deserializeDefinition)
                .isEqualTo(DEFINITIONS);
    }
}
