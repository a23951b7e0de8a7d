package dev.tabletalk.core.planning;

import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDefinition;
import java.time.Month;
import java.time.ZonedDateTime;
import java.util.List;

/// A question with the context needed to answer it.
///
/// @param now the time of the question, in the user's time zone
/// @param history the thread's earlier turns, oldest first
/// @param knowledge all definitions and verified questions for the database; only the relevant ones are sent to the
///     model
/// @param inlineDefinitions definitions supplied with this question, all of which are sent to the model
public record Question(
        String text,
        ZonedDateTime now,
        Month fiscalYearStart,
        List<ConversationTurn> history,
        KnowledgeBase knowledge,
        List<TermDefinition> inlineDefinitions) {
    private static final int MAX_PROMPT_TURNS = 3;

    public Question(
            String text,
            ZonedDateTime now,
            Month fiscalYearStart,
            List<ConversationTurn> history,
            KnowledgeBase knowledgeBase) {
        this(text, now, fiscalYearStart, history, knowledgeBase, List.of());
    }

    public Question(String text, ZonedDateTime now) {
        this(text, now, Month.JANUARY, List.of(), KnowledgeBase.NONE);
    }

    /// Returns the last `MAX_PROMPT_TURNS` turns, which are included in the prompt.
    public List<ConversationTurn> getRecentTurns() {
        return history.subList(Math.max(0, history.size() - MAX_PROMPT_TURNS), history.size());
    }
}
