package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.service.schedule.ReportSchedule;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// An operation that an owner can apply to a schedule. The constant names determine the action ids in posted messages.
enum ScheduleOperation {
    PAUSE("Pause"),
    RESUME("Resume"),
    DELETE("Delete");

    private final String label;

    ScheduleOperation(String label) {
        this.label = label;
    }

    static Optional<ScheduleOperation> of(ButtonAction action) {
        return Stream.of(values())
                .filter(operation -> operation.getActionName().equals(action.name()))
                .findFirst();
    }

    /// Returns the button for `schedule`. The label shows the schedule number that users type. The action carries
    /// the id, which, unlike the number, is never reused.
    ActionButton createButton(ReportSchedule schedule) {
        return new ActionButton(
                label + " " + schedule.number(),
                new ButtonAction(getActionName(), schedule.id().toString()));
    }

    private String getActionName() {
        return "schedule." + name().toLowerCase(Locale.ROOT);
    }
}
