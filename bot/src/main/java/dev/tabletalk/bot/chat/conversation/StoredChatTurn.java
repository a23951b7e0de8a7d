package dev.tabletalk.bot.chat.conversation;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import dev.tabletalk.bot.chat.conversation.TurnResult.AnsweredTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.ClarificationTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.DatabasePromptTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.UnansweredTurnResult;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.StoredConversationAddress;
import dev.tabletalk.bot.service.state.StoredJsonCodec;
import dev.tabletalk.bot.service.state.StoredQuery;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.planning.ModelQueryPlan;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/// The stored JSON format of a [ChatTurn].
public record StoredChatTurn(
        UUID id,
        String asker,
        StoredConversationAddress askedIn,
        StoredConversationAddress shownIn,
        String source,
        String question,
        boolean followUp,
        String askedAt,
        StoredTurnResult ending,
        Optional<StoredConversationAddress> redirectedFrom) {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(name = "answered", value = StoredAnsweredTurn.class),
        @JsonSubTypes.Type(name = "asked_back", value = StoredClarificationResult.class),
        @JsonSubTypes.Type(name = "asked_which_database", value = StoredDatabasePromptResult.class),
        @JsonSubTypes.Type(name = "unanswered", value = StoredUnansweredResult.class)
    })
    sealed interface StoredTurnResult {}

    record StoredAnsweredTurn(
            String database,
            StoredQuery query,
            StoredModelQueryPlan plan,
            StoredQuestionTrace trace,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<StoredClarificationChoice> alternatives)
            implements StoredTurnResult {}

    record StoredClarificationResult(String database, String question, List<StoredClarificationChoice> choices)
            implements StoredTurnResult {}

    record StoredDatabasePromptResult(List<String> databases) implements StoredTurnResult {}

    record StoredUnansweredResult(String database, boolean refused, StoredQuestionTrace trace)
            implements StoredTurnResult {}

    record StoredModelQueryPlan(
            List<String> tables, List<String> metrics, List<String> filters, List<String> assumptions) {
        static StoredModelQueryPlan of(ModelQueryPlan plan) {
            return new StoredModelQueryPlan(plan.tables(), plan.metrics(), plan.filters(), plan.assumptions());
        }

        ModelQueryPlan toPlan() {
            return new ModelQueryPlan(tables, metrics, filters, assumptions);
        }
    }

    record StoredClarificationChoice(String label, Optional<StoredQuery> query) {
        static StoredClarificationChoice of(ClarificationChoice choice) {
            return new StoredClarificationChoice(choice.label(), choice.query().map(StoredQuery::of));
        }

        ClarificationChoice toChoice() {
            return new ClarificationChoice(label, query.map(StoredQuery::toReplayableQuery));
        }
    }

    public static String serializeTurn(ChatTurn turn) {
        StoredTurnResult storedResult = switch (turn.result()) {
            case AnsweredTurnResult result ->
                new StoredAnsweredTurn(
                        result.database(),
                        StoredQuery.of(result.query()),
                        StoredModelQueryPlan.of(result.plan()),
                        StoredQuestionTrace.of(result.trace()),
                        result.alternatives().stream()
                                .map(StoredClarificationChoice::of)
                                .toList());
            case ClarificationTurnResult result ->
                new StoredClarificationResult(
                        result.database(),
                        result.question(),
                        result.choices().stream()
                                .map(StoredClarificationChoice::of)
                                .toList());
            case DatabasePromptTurnResult result -> new StoredDatabasePromptResult(result.databases());
            case UnansweredTurnResult result ->
                new StoredUnansweredResult(result.database(), result.refused(), StoredQuestionTrace.of(result.trace()));
        };
        return StoredJsonCodec.serializeRecord(new StoredChatTurn(
                turn.id(),
                turn.requester().userId(),
                StoredConversationAddress.of(turn.requester().address()),
                StoredConversationAddress.of(turn.replyAddress()),
                turn.source(),
                turn.question(),
                turn.followUp(),
                turn.askedAt().toString(),
                storedResult,
                turn.redirectedFrom().map(StoredConversationAddress::of)));
    }

    public static ChatTurn deserializeTurn(String json) {
        return StoredJsonCodec.deserializeRecord(json, StoredChatTurn.class).toChatTurn();
    }

    private ChatTurn toChatTurn() {
        TurnResult turnResult = switch (ending) {
            case StoredAnsweredTurn result ->
                new AnsweredTurnResult(
                        result.database(),
                        result.query().toReplayableQuery(),
                        result.plan().toPlan(),
                        result.trace().toTrace(),
                        result.alternatives().stream()
                                .map(StoredClarificationChoice::toChoice)
                                .toList());
            case StoredClarificationResult result ->
                new ClarificationTurnResult(
                        result.database(),
                        result.question(),
                        result.choices().stream()
                                .map(StoredClarificationChoice::toChoice)
                                .toList());
            case StoredDatabasePromptResult result -> new DatabasePromptTurnResult(result.databases());
            case StoredUnansweredResult result ->
                new UnansweredTurnResult(
                        result.database(), result.refused(), result.trace().toTrace());
        };
        return new ChatTurn(
                id,
                new MessageSender(asker, askedIn.toConversationAddress()),
                shownIn.toConversationAddress(),
                source,
                question,
                followUp,
                ZonedDateTime.parse(askedAt),
                turnResult,
                redirectedFrom.map(StoredConversationAddress::toConversationAddress));
    }
}
