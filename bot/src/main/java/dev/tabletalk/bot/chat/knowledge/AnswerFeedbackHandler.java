package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.conversation.HistoryLoader;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer.AuthorizedTurn;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer.UnavailableTurn;
import dev.tabletalk.bot.chat.conversation.TurnResult.AnsweredTurnResult;
import dev.tabletalk.bot.chat.knowledge.FeedbackStore.FeedbackVote;
import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.MultilineInput;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.knowledge.KnowledgeEntryFormatter;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.core.text.TextTruncator;
import dev.tabletalk.core.trace.QuestionTrace.TraceStep;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/// Handles the "Right" and "Wrong" buttons under each answer, and typed feedback such as "Wrong: …".
public final class AnswerFeedbackHandler implements ChatFeatureHandler {
    private static final String RIGHT_ACTION = "answer.right";
    private static final String WRONG_ACTION = "answer.wrong";
    private static final String COMMENT_ACTION = "answer.comment";
    private static final String COMMENT_FIELD = "comment";
    private static final int MAX_COMMENT_LENGTH = 3_000;

    private static final String FEEDBACK_ACKNOWLEDGEMENT =
            "Thank you. The admins will see this answer and its question in their review list.";
    private static final String CORRECTION_HINT =
            "For a new answer now, write what to change, such as “Wrong: leave out refunds”.";

    private final FeedbackStore feedback;
    private final HistoryLoader historyLoader;
    private final TurnAuthorizer turns;
    private final AuditLog audit;
    private final ChatPlatformRegistry chatPlatformRegistry;
    private final Clock clock;

    public AnswerFeedbackHandler(
            FeedbackStore feedback,
            HistoryLoader historyLoader,
            TurnAuthorizer turns,
            AuditLog audit,
            ChatPlatformRegistry chatPlatformRegistry,
            Clock clock) {
        this.feedback = feedback;
        this.historyLoader = historyLoader;
        this.turns = turns;
        this.audit = audit;
        this.chatPlatformRegistry = chatPlatformRegistry;
        this.clock = clock;
    }

    public static List<ActionButton> createFeedbackButtons(ChatTurn answer) {
        String id = answer.id().toString();
        return List.of(
                new ActionButton("Right", new ButtonAction(RIGHT_ACTION, id)),
                new ActionButton("Wrong", new ButtonAction(WRONG_ACTION, id)));
    }

    /// Records typed wrong-answer feedback that gives no reason.
    @Override
    public boolean tryHandleCommand(IncomingMessage message) {
        Optional<AuthorizedTurn> answer = WrongAnswerFeedback.parse(message.text())
                .filter(complaint -> complaint.reason().isEmpty())
                .flatMap(_ -> findFeedbackTarget(message));
        answer.ifPresent(target -> {
            recordVote(target, true, "");
            chatPlatformRegistry
                    .getPlatform(message.sender().getWorkspaceId())
                    .sendEphemeralMessage(
                            message.sender(), Reply.ofText(FEEDBACK_ACKNOWLEDGEMENT + " " + CORRECTION_HINT));
        });
        return answer.isPresent();
    }

    /// Records typed wrong-answer feedback that gives a reason, which is also answered as a follow-up.
    @Override
    public void observeQuestion(IncomingMessage message) {
        WrongAnswerFeedback.parse(message.text())
                .ifPresent(complaint ->
                        findFeedbackTarget(message).ifPresent(answer -> recordVote(answer, true, complaint.reason())));
    }

    private Optional<AuthorizedTurn> findFeedbackTarget(IncomingMessage message) {
        return new WrongAnswerTurnFinder(historyLoader.loadVisibleTurns(message))
                .findFeedbackTarget()
                .map(turn ->
                        turns.loadAuthorizedTurn(message.sender(), turn.id().toString()))
                .filter(AuthorizedTurn.class::isInstance)
                .map(AuthorizedTurn.class::cast);
    }

    @Override
    public Optional<ClickResponse> handleClick(ClickEvent clickEvent) {
        if (!List.of(RIGHT_ACTION, WRONG_ACTION, COMMENT_ACTION)
                .contains(clickEvent.action().name())) {
            return Optional.empty();
        }
        return Optional.of(
                switch (turns.loadAuthorizedTurn(
                        clickEvent.sender(), clickEvent.action().argument())) {
                    case UnavailableTurn(String reason) -> new NoticeResponse(reason);
                    case AuthorizedTurn answer
                    when answer.turn().getQuery().isEmpty() -> new NoticeResponse("There is no answer to judge.");
                    case AuthorizedTurn answer -> handleFeedbackClick(clickEvent, answer);
                });
    }

    private ClickResponse handleFeedbackClick(ClickEvent clickEvent, AuthorizedTurn answer) {
        String action = clickEvent.action().name();
        // "Wrong" is recorded immediately, because many users close its form without submitting it.
        recordVote(
                answer,
                !action.equals(RIGHT_ACTION),
                clickEvent.getFieldText(COMMENT_FIELD).strip());
        return switch (action) {
            case RIGHT_ACTION ->
                new NoticeResponse(
                        isVerifiedAnswer(answer.turn())
                                ? "Thank you."
                                : "Thank you. An admin can now verify this answer for everyone.");
            case WRONG_ACTION ->
                new ShowFormClickResponse(new InputForm(
                        new View("What is wrong?", List.of(ReplyPart.createParagraph(FEEDBACK_ACKNOWLEDGEMENT))),
                        List.of(new FormField(
                                COMMENT_FIELD,
                                "Comment",
                                "What should it have counted?",
                                false,
                                new MultilineInput(""))),
                        new ActionButton(
                                "Send",
                                new ButtonAction(
                                        COMMENT_ACTION, clickEvent.action().argument()))));
            default -> new NoticeResponse("Your comment is with the admins. " + CORRECTION_HINT);
        };
    }

    private void recordVote(AuthorizedTurn answer, boolean isWrong, String comment) {
        DatabaseGrant grant = answer.grant();
        ChatTurn turn = answer.turn();
        var vote = new FeedbackVote(
                grant.getPrincipal().name(), isWrong, TextTruncator.truncateText(comment, MAX_COMMENT_LENGTH));
        if (isWrong || !isVerifiedAnswer(turn)) {
            feedback.saveVote(turn.id(), grant.getPrincipal().id(), vote, clock.instant());
        } else {
            feedback.deleteVote(turn.id(), grant.getPrincipal().id());
        }
        String auditText = "Marked the answer to " + KnowledgeEntryFormatter.quoteText(turn.question())
                + (isWrong ? " wrong" : " right");
        audit.recordQueryRun(
                grant.getPrincipal(),
                grant.getDatabaseName(),
                comment.isEmpty() ? auditText : auditText + ": " + vote.comment(),
                turn.getQuery().orElseThrow().sql(),
                0);
    }

    /// Returns whether a verified query answered `turn`. A "Right" vote on such an answer needs no review.
    private static boolean isVerifiedAnswer(ChatTurn turn) {
        return turn.result() instanceof AnsweredTurnResult answeredTurnResult
                && answeredTurnResult.trace().steps().stream()
                        .anyMatch(step -> step.name().equals(KnowledgeService.VERIFIED_STEP)
                                && step.status().equals(TraceStep.OK));
    }
}
