package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleLineInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.SingleSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceParseResult.ParsedRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceParseResult.RejectedRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRule;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRuleParser;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/// The form that the "Schedule" button opens.
final class ScheduleForm {
    static final String SUBMIT_ACTION = "schedule.submit";

    private static final String RECURRENCE_FIELD = "when";
    private static final String ZONE_FIELD = "zone";
    private static final String DESTINATION_FIELD = "where";
    private static final String CONVERSATION_OPTION = "here";
    private static final String DIRECT_CHAT_OPTION = "privately";

    private ScheduleForm() {}

    static InputForm buildForm(ChatTurn turn, DatabaseGrant grant) {
        List<FormField> fields = new ArrayList<>(List.of(
                new FormField(
                        RECURRENCE_FIELD,
                        "When",
                        "Such as “every weekday at 8:30am”, “Mon and Thu at noon” or “monthly on the 1st”.",
                        true,
                        new SingleLineInput("every Monday at 9:00")),
                new FormField(
                        ZONE_FIELD,
                        "Time zone",
                        "For the time above, and for dates such as “yesterday”.",
                        true,
                        new SingleLineInput(RecurrenceRule.formatZoneName(grant.getTimeZone())))));
        if (!turn.isPrivate()) {
            var destinations = List.of(
                    new SelectOption(CONVERSATION_OPTION, "This conversation"),
                    new SelectOption(DIRECT_CHAT_OPTION, "Only me"));
            fields.add(new FormField(
                    DESTINATION_FIELD,
                    "Send to",
                    "",
                    true,
                    new SingleSelectInput(destinations, Optional.of(CONVERSATION_OPTION))));
        }
        var introduction =
                ReplyPart.createParagraph("I'll run this answer's query again each time, and post what it finds.");
        return new InputForm(
                new View("Schedule", List.of(introduction)),
                fields,
                new ActionButton(
                        "Schedule", new ButtonAction(SUBMIT_ACTION, turn.id().toString())));
    }

    /// Passes the submitted values to `draftHandler`, or returns field errors, which keep the form open.
    static ClickResponse handleSubmission(ClickEvent submission, Function<ScheduleDraft, ClickResponse> draftHandler) {
        Optional<ZoneId> zone = RecurrenceRuleParser.parseZone(
                submission.getFieldText(ZONE_FIELD).strip());
        if (zone.isEmpty()) {
            return new FormErrorsResponse(Map.of(ZONE_FIELD, RecurrenceRuleParser.UNKNOWN_ZONE));
        }
        return switch (new RecurrenceRuleParser(submission.getFieldText(RECURRENCE_FIELD)).parseRule(zone.get())) {
            case RejectedRecurrence(String reason) -> new FormErrorsResponse(Map.of(RECURRENCE_FIELD, reason));
            case ParsedRecurrence(RecurrenceRule recurrence) ->
                draftHandler.apply(new ScheduleDraft(
                        submission.action().argument(),
                        recurrence,
                        submission.getFieldText(DESTINATION_FIELD).equals(DIRECT_CHAT_OPTION)));
        };
    }
}
