package dev.tabletalk.bot.service.query;

import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.planning.ConversationTurn;
import dev.tabletalk.core.semantic.TermDefinition;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// A question for [QueryService].
///
/// @param query present if the SQL is already determined, so that no model call is needed
/// @param history the earlier turns, oldest first
/// @param inlineDefinitions definitions that apply to this question only
/// @param confirmSql returns whether a query may run
public record QuestionRequest(
        String text,
        Optional<ReplayableQuery> query,
        List<ConversationTurn> history,
        FollowUpHistoryMode historyMode,
        List<TermDefinition> inlineDefinitions,
        Predicate<String> confirmSql) {
    public enum FollowUpHistoryMode {
        ALWAYS_FOLLOW_UP,
        /// The text of a verified question starts a new topic, for which the history is ignored.
        RESET_ON_VERIFIED_QUESTION
    }

    public static QuestionRequest of(String text) {
        return new QuestionRequest(
                text, Optional.empty(), List.of(), FollowUpHistoryMode.ALWAYS_FOLLOW_UP, List.of(), _ -> true);
    }

    public static QuestionRequest fromSql(String sql) {
        return of(sql).withQuery(Optional.of(new ReplayableQuery(sql)));
    }

    public QuestionRequest withQuery(Optional<ReplayableQuery> newQuery) {
        return new QuestionRequest(text, newQuery, history, historyMode, inlineDefinitions, confirmSql);
    }

    public QuestionRequest withHistory(List<ConversationTurn> turns, FollowUpHistoryMode mode) {
        return new QuestionRequest(text, query, List.copyOf(turns), mode, inlineDefinitions, confirmSql);
    }

    public QuestionRequest withInlineDefinitions(List<TermDefinition> definitions) {
        return new QuestionRequest(text, query, history, historyMode, definitions, confirmSql);
    }

    public QuestionRequest withConfirmation(Predicate<String> confirmation) {
        return new QuestionRequest(text, query, history, historyMode, inlineDefinitions, confirmation);
    }
}
