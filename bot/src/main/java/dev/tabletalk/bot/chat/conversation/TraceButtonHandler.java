package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.conversation.TurnAuthorizer.AuthorizedTurn;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer.UnavailableTurn;
import dev.tabletalk.bot.chat.conversation.TurnResult.AnsweredTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.UnansweredTurnResult;
import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.AnswerButtonFactory;
import dev.tabletalk.bot.chat.reply.ProblemMessageFormatter;
import dev.tabletalk.bot.chat.reply.TraceViewBuilder;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.trace.QuestionTrace;
import java.util.Optional;

/// Handles the "Show SQL and trace" button.
public final class TraceButtonHandler implements ChatFeatureHandler {
    private final TurnAuthorizer turnAuthorizer;

    public TraceButtonHandler(TurnAuthorizer turnAuthorizer) {
        this.turnAuthorizer = turnAuthorizer;
    }

    @Override
    public Optional<ClickResponse> handleClick(ClickEvent clickEvent) {
        if (!clickEvent.action().name().equals(AnswerButtonFactory.TRACE)) {
            return Optional.empty();
        }
        return Optional.of(
                switch (turnAuthorizer.loadAuthorizedTurn(
                        clickEvent.sender(), clickEvent.action().argument())) {
                    case UnavailableTurn(String reason) -> new NoticeResponse(reason);
                    case AuthorizedTurn(ChatTurn turn, DatabaseGrant grant) -> showTrace(turn, grant);
                });
    }

    /// Shows the trace of `turn` unless the current policy refuses its SQL, which may name columns or quote values
    /// that an admin has since hidden.
    private static ClickResponse showTrace(ChatTurn turn, DatabaseGrant grant) {
        try {
            return turn.getQuery()
                            .filter(query -> grant.isSqlForbidden(query.sql()))
                            .isPresent()
                    ? new NoticeResponse("That answer used data that I'm no longer allowed to show.")
                    : new ShowViewResponse(buildTraceView(turn));
        } catch (OutageException e) {
            return new NoticeResponse(ProblemMessageFormatter.formatProblem(e.toProblem()));
        }
    }

    private static View buildTraceView(ChatTurn turn) {
        if (turn.result() instanceof AnsweredTurnResult answeredTurnResult) {
            return TraceViewBuilder.buildAnswerTraceView(
                    turn.question(),
                    turn.askedAt(),
                    answeredTurnResult.query().sql(),
                    answeredTurnResult.plan(),
                    answeredTurnResult.trace());
        }
        return TraceViewBuilder.buildFailureTraceView(
                turn.question(),
                turn.result() instanceof UnansweredTurnResult failed ? failed.trace() : QuestionTrace.EMPTY);
    }
}
