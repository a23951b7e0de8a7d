package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer.AuthorizedTurn;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.access.ReplyDestination;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseProvider;
import dev.tabletalk.bot.service.schedule.ReportSchedule;
import dev.tabletalk.bot.service.schedule.ReportSchedule.ScheduleDefinition;
import dev.tabletalk.bot.service.schedule.ScheduleService;
import dev.tabletalk.bot.service.schedule.ScheduleStore.DuplicateSchedule;
import dev.tabletalk.bot.service.schedule.ScheduleStore.SavedSchedule;
import dev.tabletalk.bot.service.schedule.ScheduleStore.ScheduleLimitExceeded;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRule;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Saves a [ScheduleDraft], or replies with the reason why it cannot be saved.
public final class ScheduleCreator {
    static final String CONFIRM_ACTION = "schedule.confirm";

    private static final int MAX_LISTED_DATES = 4;

    private final ScheduleService scheduleService;
    private final KnowledgeBaseProvider knowledge;
    private final DatabaseAuthorizer databaseAuthorizer;
    private final ChatPlatformRegistry chatPlatformRegistry;

    public ScheduleCreator(
            ScheduleService scheduleService,
            KnowledgeBaseProvider knowledge,
            DatabaseAuthorizer databaseAuthorizer,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.scheduleService = scheduleService;
        this.knowledge = knowledge;
        this.databaseAuthorizer = databaseAuthorizer;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    /// Creates the schedule, or requests confirmation first if its query has fixed dates.
    Reply submitDraft(AuthorizedTurn answer, ScheduleDraft draft) {
        return validateAndSaveDraft(answer, draft, false);
    }

    Reply confirmDraft(AuthorizedTurn answer, ScheduleDraft draft) {
        return validateAndSaveDraft(answer, draft, true);
    }

    private Reply validateAndSaveDraft(AuthorizedTurn answer, ScheduleDraft draft, boolean confirmed) {
        Optional<ReplayableQuery> query = answer.turn().getQuery();
        if (query.isEmpty()) {
            return Reply.ofText("Nothing was scheduled, since that question got no answer.");
        }
        if (answer.grant().getPrincipal().role() == MemberRole.UNKNOWN) {
            return Reply.ofText(
                    "Nothing was scheduled. Each report needs me to confirm that your account is still active, and I can't do that for yours.");
        }
        try {

            return switch (answer.grant().validateSql(query.get().sql())) {
                case ValidationFailure(Problem problem) -> renderRejection(problem);
                case ValidationSuccess(ValidatedQuery validatedQuery) -> {
                    List<String> fixedDates = DateLiteralFinder.findFixedDates(validatedQuery.getAnalysis());
                    yield fixedDates.isEmpty() || confirmed
                            ? saveSchedule(
                                    answer,
                                    draft,
                                    fixedDates.isEmpty() || validatedQuery.usesClock()
                                            ? removeLabelsContainingDates(query.get())
                                            : query.get(),
                                    describeDateBehavior(fixedDates, validatedQuery.usesClock()))
                            : renderConfirmationPrompt(draft, fixedDates, validatedQuery.usesClock());
                }
            };
        } catch (OutageException e) {
            return renderRejection(e.toProblem());
        }
    }

    private Reply saveSchedule(AuthorizedTurn answer, ScheduleDraft draft, ReplayableQuery query, String dateNote) {
        DatabaseGrant grant = answer.grant();
        ChatTurn turn = answer.turn();
        MessageSender requester = MessageSender.of(grant.getPrincipal());
        MessageSender owner = draft.directOnly()
                ? new MessageSender(
                        requester.userId(),
                        chatPlatformRegistry
                                .getPlatform(requester.getWorkspaceId())
                                .resolveDirectChat(requester))
                : requester;
        RecurrenceRule recurrence = draft.recurrence();
        var definition = new ScheduleDefinition(
                owner.userId(),
                owner.address(),
                grant.getDatabaseId(),
                turn.question(),
                turn.followUp(),
                preserveMeanings(query, grant, turn.getTermScope(), owner.address()),
                recurrence);

        return switch (scheduleService.createSchedule(grant, definition)) {
            case ScheduleLimitExceeded _ ->
                Reply.ofText(
                        "Nothing was scheduled: you have %d schedules, which is the most that one person can. Say “schedules” and delete one first."
                                .formatted(ScheduleService.MAX_SCHEDULES_PER_USER));
            case DuplicateSchedule(ReportSchedule existingSchedule) ->
                new Reply(Stream.concat(
                                Stream.of(ReplyPart.createParagraph("You have that schedule already.")),
                                ScheduleListRenderer.renderSchedule(existingSchedule).stream())
                        .toList());
            case SavedSchedule(ReportSchedule savedSchedule) -> {
                Instant firstRun = savedSchedule.runState().dueAt().orElseThrow();
                boolean postsInChannel = owner.address().kind() == ConversationKind.SHARED
                        && databaseAuthorizer.getExpectedReplyDestination(grant)
                                == ReplyDestination.ORIGINAL_CONVERSATION;
                yield new Reply(List.of(
                        ReplyPart.createParagraph("Scheduled. I'll %s %s. The first report is on %s."
                                .formatted(
                                        (postsInChannel ? "post “%s” here" : "send “%s” to our direct chat")
                                                .formatted(definition.formatDisplayName()),
                                        recurrence.describeRecurrence(),
                                        recurrence.formatRunTime(firstRun))),
                        ReplyPart.createNote(dateNote
                                + " This is your schedule %d: say “schedules” to pause or delete it."
                                        .formatted(savedSchedule.number()))));
            }
        };
    }

    /// Returns `query` as plain SQL if terms have other meanings at `destination` than at `origin`,
    /// because each run would compile a metric query with those of `destination`.
    private ReplayableQuery preserveMeanings(
            ReplayableQuery query, DatabaseGrant grant, ConversationAddress origin, ConversationAddress destination) {
        SemanticModel originModel =
                knowledge.loadKnowledge(grant.withAddress(origin)).getSemanticModel();
        return originModel.equals(
                        knowledge.loadKnowledge(grant.withAddress(destination)).getSemanticModel())
                ? query
                : new ReplayableQuery(query.sql(), query.draftedSql(), query.labels());
    }

    private static Reply renderConfirmationPrompt(
            ScheduleDraft draft, List<String> fixedDates, boolean hasRelativeDates) {
        String dateList = String.join(", ", fixedDates.subList(0, Math.min(MAX_LISTED_DATES, fixedDates.size())))
                + (fixedDates.size() > MAX_LISTED_DATES ? ", …" : "");
        String consequence = hasRelativeDates
                ? "Some of this answer's dates are fixed (%s). The others will move with the calendar, but these will be the same in every report."
                : "This answer's dates are fixed (%s), so they will be the same in every report and will not move with the calendar.";
        return new Reply(List.of(
                ReplyPart.createWarning("Not scheduled yet. " + consequence.formatted(dateList)),
                ReplyPart.createParagraph(
                        "For dates that move, ask again with words such as “last week” or “this month”, and schedule that answer. Or repeat this one as it is, %s:"
                                .formatted(draft.recurrence().describeRecurrence())),
                ReplyPart.createButtonGroup(new ActionButton(
                        "Schedule anyway", new ButtonAction(CONFIRM_ACTION, draft.toActionArgument())))));
    }

    private static String describeDateBehavior(List<String> fixedDates, boolean usesClock) {
        if (!fixedDates.isEmpty()) {
            return "Its fixed dates stay as they are.";
        }
        return usesClock ? "Its dates move with the calendar." : "Each report reads the data as it then stands.";
    }

    /// Returns `query` without the title and column labels that mention a date. The model may have titled "last
    /// month" as "December 2026", which would mislabel every later report.
    private static ReplayableQuery removeLabelsContainingDates(ReplayableQuery query) {
        ResultLabels labels = query.labels();
        List<ColumnLabel> columns = labels.columns().stream()
                .map(column -> DateLiteralFinder.mentionsDate(column.label())
                        ? new ColumnLabel(column.name(), "", column.unit())
                        : column)
                .toList();
        return query.withLabels(new ResultLabels(
                DateLiteralFinder.mentionsDate(labels.title()) ? "" : labels.title(), labels.language(), columns));
    }

    private static Reply renderRejection(Problem problem) {
        return Reply.ofText(
                "Nothing was scheduled. " + ScheduledReportFailure.of(problem).explanation());
    }
}
