package dev.tabletalk.bot.chat.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceParseResult.ParsedRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceParseResult.RejectedRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleRequestTest {
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

    @TestFactory
    Stream<DynamicTest> parsesScheduleRequestsAndIgnoresQuestions() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/schedules/schedule-requests.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" => ", 2))
                .map(row -> DynamicTest.dynamicTest(row[0], () -> {
                    if (row[1].startsWith("refused:")) {
                        assertThat(describeParseResult(row[0]))
                                .as(row[0])
                                .startsWith("refused: ")
                                .containsIgnoringCase(
                                        row[1].substring("refused:".length()).strip());
                    } else {
                        assertThat(describeParseResult(row[0])).as(row[0]).isEqualTo(row[1]);
                    }
                }));
    }

    @Test
    void requiresVerbAndUnambiguousScheduleForTrailingRecurrence() {
        assertThat(ScheduleRequest.findTrailingRecurrence("Send me revenue by region every Monday at 9"))
                .contains("every Monday at 9");
        assertThat(ScheduleRequest.findTrailingRecurrence("send me daily revenue every Monday"))
                .contains("every Monday");
        assertThat(ScheduleRequest.findTrailingRecurrence("send me revenue every month"))
                .isEmpty();
        assertThat(ScheduleRequest.findTrailingRecurrence("revenue every Monday at 9"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Schedules                    | ListSchedulesCommand[]
            what are my schedules?       | ListSchedulesCommand[]
            list my scheduled reports    | ListSchedulesCommand[]
            please pause schedule #2     | UpdateSchedulesByNumberCommand[operation=PAUSE, numbers=[2]]
            resume 2                     | UpdateSchedulesByNumberCommand[operation=RESUME, numbers=[2]]
            delete schedules 1, 2 and 3  | UpdateSchedulesByNumberCommand[operation=DELETE, numbers=[1, 2, 3]]
            pause all my schedules       | UpdateAllSchedulesCommand[operation=PAUSE]
            cancel this schedule         | UpdateConversationScheduleCommand[operation=DELETE, mentionsSchedule=true]
            stop sending this            | UpdateConversationScheduleCommand[operation=PAUSE, mentionsSchedule=false]
            """)
    void parsesScheduleCommands(String message, String expectedCommand) {
        assertThat(ScheduleCommand.parse(message).map(Object::toString)).contains(expectedCommand);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "list schedules for next week",
                "remove that",
                "remove 2025",
                "delete all",
                "delete all orders",
                "stop 14 arrivals",
                "stop 14"
            })
    void ignoresMessagesResemblingScheduleCommands(String message) {
        assertThat(ScheduleCommand.parse(message)).isEmpty();
    }

    private static String describeParseResult(String message) {
        return ScheduleRequest.parse(message)
                .map(request -> switch (request.recurrenceParser().parseRule(NEW_YORK)) {
                    case RejectedRecurrence(String reason) -> "refused: " + reason;
                    case ParsedRecurrence(RecurrenceRule recurrence) ->
                        (recurrence.zone().equals(NEW_YORK)
                                        ? recurrence.describeDaysAndTime()
                                        : recurrence.describeRecurrence())
                                + (request.directOnly() ? ", privately" : "");
                })
                .orElse("question");
    }
}
