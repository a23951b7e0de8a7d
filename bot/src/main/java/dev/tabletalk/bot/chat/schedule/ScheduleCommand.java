package dev.tabletalk.bot.chat.schedule;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A typed command that lists or changes the sender's own schedules.
sealed interface ScheduleCommand {
    record ListSchedulesCommand() implements ScheduleCommand {}

    record UpdateSchedulesByNumberCommand(ScheduleOperation operation, List<Integer> numbers)
            implements ScheduleCommand {}

    record UpdateAllSchedulesCommand(ScheduleOperation operation) implements ScheduleCommand {}

    /// Applies `operation` to the schedule of the conversation in which the command is typed.
    ///
    /// @param mentionsSchedule false for "stop this", which may refer to something else
    record UpdateConversationScheduleCommand(ScheduleOperation operation, boolean mentionsSchedule)
            implements ScheduleCommand {}

    /// Parses `message`, all of which must be the command: "list schedules for next week" is a question.
    static Optional<ScheduleCommand> parse(String message) {
        return ScheduleCommandParser.parseCommand(message);
    }

    final class ScheduleCommandParser {
        private static final int MAX_MESSAGE_LENGTH = 100;
        private static final String SCHEDULE_NOUN = "(?:schedules?|scheduled reports?)";
        private static final Pattern LIST_COMMAND = Pattern.compile(
                "(?:(?:list|show|show me|see|what are) )?(?:all )?(?:my )?(?:schedules|scheduled reports)|(?:list|show) my schedule|what (?:schedules do i have|have i scheduled)");
        private static final Pattern OPERATION_COMMAND = Pattern.compile(
                "(?<verb>pause|stop|unsubscribe|resume|unpause|delete|remove|cancel)(?: sending| posting| from)?(?<all> all(?: of)?)?(?<which> my| this| that| it| these| the)?"
                        + "(?<noun> " + SCHEDULE_NOUN + "| report)?(?<numbers>(?: (?:and )?\\d{1,9})*)");

        private ScheduleCommandParser() {}

        private static Optional<ScheduleCommand> parseCommand(String message) {
            if (message.length() > MAX_MESSAGE_LENGTH) {
                return Optional.empty();
            }
            String normalizedText = message.toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N}]+", " ")
                    .strip()
                    .replaceAll("^(?:(?:can|could) you )?(?:please )?| please$", "");
            if (LIST_COMMAND.matcher(normalizedText).matches()) {
                return Optional.of(new ListSchedulesCommand());
            }
            return Optional.of(OPERATION_COMMAND.matcher(normalizedText))
                    .filter(Matcher::matches)
                    .flatMap(ScheduleCommandParser::parseOperationCommand);
        }

        private static Optional<ScheduleCommand> parseOperationCommand(MatchResult command) {
            ScheduleOperation operation = switch (command.group("verb")) {
                case "resume", "unpause" -> ScheduleOperation.RESUME;
                case "delete", "remove", "cancel" -> ScheduleOperation.DELETE;
                default -> ScheduleOperation.PAUSE;
            };
            boolean mentionsSchedule = command.group("noun") != null;
            // "Remove that" revises an answer and "stop 14" may be a bus stop, but "delete 2" is a button's label.
            boolean matchesButtonLabel = command.group().matches("(?:pause|resume|delete) \\d\\d?");
            if (!mentionsSchedule
                    && !matchesButtonLabel
                    && (operation == ScheduleOperation.DELETE
                            || !command.group("numbers").isEmpty())) {
                return Optional.empty();
            }
            List<Integer> numbers = Pattern.compile("\\d+")
                    .matcher(command.group("numbers"))
                    .results()
                    .map(number -> Integer.valueOf(number.group()))
                    .distinct()
                    .toList();
            if (!numbers.isEmpty()) {
                return Optional.of(new UpdateSchedulesByNumberCommand(operation, numbers));
            }
            return Optional.of(
                    command.group("all") != null
                            ? new UpdateAllSchedulesCommand(operation)
                            : new UpdateConversationScheduleCommand(operation, mentionsSchedule));
        }
    }
}
