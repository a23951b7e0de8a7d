package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.conversation.TurnResult.AnsweredTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.ClarificationTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.DatabasePromptTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.UnansweredTurnResult;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.schedule.ReportSchedule;
import dev.tabletalk.core.planning.ConversationTurn;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;

/// The earlier turns of a conversation that are visible to one user, oldest first.
final class ConversationHistory {

    /// The idle time that ends a topic in a flat chat, which has no threads to separate topics.
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(30);

    /// The idle timeout after a scheduled report, which may be read hours after it was posted.
    private static final Duration REPORT_IDLE_TIMEOUT = Duration.ofHours(12);

    static final ConversationHistory EMPTY = new ConversationHistory(List.of());

    private final List<ChatTurn> turns;

    private ConversationHistory(List<ChatTurn> turns) {
        this.turns = turns;
    }

    /// Builds the history of `asker` from `recentTurns`.
    ///
    /// @param sourceId the id of the message or click being answered; turns from its earlier failed attempts are
    ///     excluded
    static ConversationHistory of(List<ChatTurn> recentTurns, MessageSender asker, String sourceId, Instant now) {
        List<ChatTurn> topicTurns =
                asker.address().thread().isPresent() ? recentTurns : selectCurrentTopicTurns(recentTurns, now);
        SequencedMap<String, ChatTurn> turnsBySourceId = new LinkedHashMap<>();
        for (ChatTurn turn : topicTurns) {
            if (turn.isVisibleToUser(asker.userId()) && !turn.source().equals(sourceId)) {
                turnsBySourceId.putLast(turn.source(), turn);
            }
        }
        return new ConversationHistory(List.copyOf(turnsBySourceId.values()));
    }

    static List<ChatTurn> selectCurrentTopicTurns(List<ChatTurn> turns, Instant now) {
        int firstIndex = turns.size();
        Instant nextTurnTime = now;
        while (firstIndex > 0 && computeTopicExpiry(turns.get(firstIndex - 1)).isAfter(nextTurnTime)) {
            firstIndex--;
            nextTurnTime = turns.get(firstIndex).askedAt().toInstant();
        }
        return turns.subList(firstIndex, turns.size());
    }

    private static Instant computeTopicExpiry(ChatTurn turn) {
        return turn.askedAt()
                .toInstant()
                .plus(ReportSchedule.isReportSourceId(turn.source()) ? REPORT_IDLE_TIMEOUT : IDLE_TIMEOUT);
    }

    /// Returns the history up to and including `turn`, whose button may be clicked much later.
    ConversationHistory truncateAfterTurn(ChatTurn turn) {
        int index = turns.indexOf(turn);
        return new ConversationHistory(index < 0 ? List.of(turn) : turns.subList(0, index + 1));
    }

    /// Returns the database id of the latest turn that has one.
    Optional<String> findDatabaseId() {
        return turns.reversed().stream()
                .flatMap(turn -> turn.getDatabaseId().stream())
                .findFirst();
    }

    boolean hasAnswer() {
        return turns.stream().anyMatch(turn -> turn.getQuery().isPresent());
    }

    boolean isAwaitingClarification() {
        return findLastQuestionWithResult(ClarificationTurnResult.class).isPresent();
    }

    /// Returns the last turn's question if that turn's result is an instance of `resultType`.
    Optional<String> findLastQuestionWithResult(Class<? extends TurnResult> resultType) {
        return turns.reversed().stream()
                .findFirst()
                .filter(turn -> resultType.isInstance(turn.result()))
                .map(ChatTurn::question);
    }

    /// Returns whether any turn on `databaseId` was private, in which case a follow-up would build on data that
    /// only the asker has seen.
    boolean hasPrivateTurn(String databaseId) {
        return filterTurnsByDatabase(databaseId).anyMatch(ChatTurn::isPrivate);
    }

    /// Returns the channel in which the latest turn that was answered privately instead was asked. Its follow-ups
    /// keep that channel's meaning of each term.
    Optional<ConversationAddress> findRedirectedOrigin(String databaseId) {
        return filterTurnsByDatabase(databaseId)
                .filter(ChatTurn::isPrivate)
                .map(ChatTurn::getTermScope)
                .filter(address -> address.kind() != ConversationKind.DIRECT)
                .reduce((_, later) -> later);
    }

    /// Returns the turns on `databaseId` for the prompt. They contain the drafted SQL, so that no stored value is
    /// sent to the model provider.
    List<ConversationTurn> toPromptTurns(String databaseId) {
        return filterTurnsByDatabase(databaseId)
                .flatMap(storedTurn -> toPromptTurn(storedTurn).stream())
                .toList();
    }

    private Stream<ChatTurn> filterTurnsByDatabase(String databaseId) {
        return turns.stream().filter(turn -> turn.getDatabaseId().equals(Optional.of(databaseId)));
    }

    private Optional<ConversationTurn> toPromptTurn(ChatTurn storedTurn) {
        String question = storedTurn.question();
        return switch (storedTurn.result()) {
            case AnsweredTurnResult answeredTurnResult ->
                Optional.of(answeredTurnResult.query().toConversationTurn(question));
            // If the choices are stored values, the clarification question may quote one too, so the drafted SQL is
            // used instead.
            case ClarificationTurnResult clarification ->
                Optional.of(clarification.choices().stream()
                        .flatMap(choice -> choice.query().stream())
                        .findFirst()
                        .map(query -> new ConversationTurn(question, query.draftedSql()))
                        .orElse(new ConversationTurn(question, "", Optional.of(clarification.question()))));
            // A follow-up such as "just last month, then" needs the failed question. A refused question must not reach
            // the model this way.
            case UnansweredTurnResult unansweredTurnResult ->
                Optional.of(new ConversationTurn(question, ""))
                        .filter(_ -> !unansweredTurnResult.refused() && storedTurn.equals(turns.getLast()));
            case DatabasePromptTurnResult _ -> Optional.empty();
        };
    }
}
