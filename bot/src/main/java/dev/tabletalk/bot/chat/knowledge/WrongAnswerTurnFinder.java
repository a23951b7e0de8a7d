package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.conversation.TurnResult.ClarificationTurnResult;
import java.util.List;
import java.util.Optional;

/// Finds, in the turns of one conversation, an answer that was reported as wrong and the follow-ups that tried to
/// correct it.
record WrongAnswerTurnFinder(List<ChatTurn> turns) {

    /// Returns the answer that new feedback refers to. Repeated feedback still refers to the answer to the
    /// original question.
    Optional<ChatTurn> findFeedbackTarget() {
        for (int index = turns.size() - 1; index >= 0; index--) {
            if (!isCorrectionTurn(index)) {
                return Optional.of(turns.get(index))
                        .filter(turn -> turn.getQuery().isPresent());
            }
        }
        return Optional.empty();
    }

    /// Returns the latest answer that resulted from feedback on `answer`.
    Optional<ChatTurn> findCorrectedAnswer(ChatTurn answer) {
        Optional<ChatTurn> latest = Optional.empty();
        for (int index = findTurnIndex(answer) + 1; index < turns.size() && isCorrectionTurn(index); index++) {
            if (turns.get(index).getQuery().isPresent()) {
                latest = Optional.of(turns.get(index));
            }
        }
        return latest;
    }

    /// Returns the questions that precede `answer` if it is a follow-up, otherwise an empty list.
    List<String> getPrecedingQuestions(ChatTurn answer) {
        return answer.followUp()
                ? turns.subList(0, Math.max(0, findTurnIndex(answer))).stream()
                        .map(ChatTurn::question)
                        .toList()
                : List.of();
    }

    private int findTurnIndex(ChatTurn answer) {
        return turns.stream().map(ChatTurn::id).toList().indexOf(answer.id());
    }

    /// Returns whether the turn at `index` is wrong-answer feedback, or a reply to a clarification request about
    /// such feedback.
    private boolean isCorrectionTurn(int index) {
        ChatTurn turn = turns.get(index);
        return index > 0
                && turn.followUp()
                && (WrongAnswerFeedback.parse(turn.question()).isPresent()
                        || (turns.get(index - 1).result() instanceof ClarificationTurnResult
                                && isCorrectionTurn(index - 1)));
    }
}
