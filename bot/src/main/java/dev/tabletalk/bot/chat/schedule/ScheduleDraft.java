package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceParseResult.ParsedRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRule;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRuleParser;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// An unsaved schedule: the answer to repeat, its recurrence rule and its destination. It can be serialized into a
/// button's argument.
record ScheduleDraft(String turnId, RecurrenceRule recurrence, boolean directOnly) {
    private static final Pattern ARGUMENT_FORMAT = Pattern.compile("(\\S+) (here|privately) (\\S+) (.{1,300})");

    String toActionArgument() {
        return String.join(
                " ",
                turnId,
                directOnly ? "privately" : "here",
                RecurrenceRule.formatZoneName(recurrence.zone()),
                recurrence.describeDaysAndTime());
    }

    static Optional<ScheduleDraft> parse(String argument) {
        Matcher matcher = ARGUMENT_FORMAT.matcher(argument);
        if (!matcher.matches()) {
            return Optional.empty();
        }
        return RecurrenceRuleParser.parseZone(matcher.group(3))
                .flatMap(zone -> new RecurrenceRuleParser(matcher.group(4)).parseRule(zone)
                                instanceof ParsedRecurrence(RecurrenceRule recurrence)
                        ? Optional.of(new ScheduleDraft(
                                matcher.group(1), recurrence, matcher.group(2).equals("privately")))
                        : Optional.empty());
    }
}
