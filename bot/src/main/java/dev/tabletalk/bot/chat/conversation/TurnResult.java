package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.planning.ModelQueryPlan;
import dev.tabletalk.core.trace.QuestionTrace;
import java.util.List;

/// The persisted part of an [Outcome]: sufficient for follow-ups and buttons, and without result rows.
public sealed interface TurnResult {
    record AnsweredTurnResult(
            String database,
            ReplayableQuery query,
            ModelQueryPlan plan,
            QuestionTrace trace,
            List<ClarificationChoice> alternatives)
            implements TurnResult {
        public AnsweredTurnResult(String database, ReplayableQuery query, ModelQueryPlan plan, QuestionTrace trace) {
            this(database, query, plan, trace, List.of());
        }
    }

    record ClarificationTurnResult(String database, String question, List<ClarificationChoice> choices)
            implements TurnResult {}

    record DatabasePromptTurnResult(List<String> databases) implements TurnResult {}

    record UnansweredTurnResult(String database, boolean refused, QuestionTrace trace) implements TurnResult {}

    static TurnResult of(String database, OutcomePart outcome) {
        return switch (outcome) {
            case Outcome.Answered answered ->
                new AnsweredTurnResult(
                        database, answered.query(), answered.plan(), answered.trace(), answered.alternatives());
            case NeedsClarification clarification ->
                new ClarificationTurnResult(database, clarification.question(), clarification.choices());
            case UnanswerableOutcome _ -> new UnansweredTurnResult(database, false, QuestionTrace.EMPTY);
            case RefusedOutcome _ -> new UnansweredTurnResult(database, true, QuestionTrace.EMPTY);
            // The trace of an outage can contain host names and logins, which not every user who can click may see.
            case FailedOutcome failedOutcome ->
                new UnansweredTurnResult(
                        database,
                        false,
                        failedOutcome.problem().hasRepairableCode() ? failedOutcome.trace() : QuestionTrace.EMPTY);
        };
    }
}
