package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.conversation.TurnResult.AnsweredTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.ClarificationTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.DatabasePromptTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.UnansweredTurnResult;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.core.engine.ReplayableQuery;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.UUID;

/// One question and its result: a turn of a conversation, which the buttons under its reply refer to.
///
/// @param requester the user who asked, and the conversation in which they asked
/// @param replyAddress where the reply was posted: the conversation of the question, or the requester's direct chat
/// @param source identifies the message, click or scheduled run that it answers; stable across retries
/// @param followUp whether it was interpreted in the context of earlier turns, and may be meaningless without them
/// @param askedAt in the requester's time zone; the query's relative dates were bound to it
/// @param redirectedFrom the channel in which the topic began, if it was answered privately instead
public record ChatTurn(
        UUID id,
        MessageSender requester,
        ConversationAddress replyAddress,
        String source,
        String question,
        boolean followUp,
        ZonedDateTime askedAt,
        TurnResult result,
        Optional<ConversationAddress> redirectedFrom) {
    public ChatTurn(
            UUID id,
            MessageSender requester,
            ConversationAddress replyAddress,
            String source,
            String question,
            boolean followUp,
            ZonedDateTime askedAt,
            TurnResult result) {
        this(id, requester, replyAddress, source, question, followUp, askedAt, result, Optional.empty());
    }

    /// Returns the conversation whose meaning of each term this turn used.
    public ConversationAddress getTermScope() {
        return redirectedFrom.orElse(requester.address());
    }

    /// Returns whether the reply is visible only to the requester.
    public boolean isPrivate() {
        return replyAddress.kind() == ConversationKind.DIRECT;
    }

    public boolean isVisibleToUser(String person) {
        return !isPrivate() || requester.userId().equals(person);
    }

    /// Returns the database id, or empty if the bot asked which database to use.
    public Optional<String> getDatabaseId() {
        return switch (result) {
            case AnsweredTurnResult answeredTurnResult -> Optional.of(answeredTurnResult.database());
            case ClarificationTurnResult clarification -> Optional.of(clarification.database());
            case UnansweredTurnResult unansweredTurnResult -> Optional.of(unansweredTurnResult.database());
            case DatabasePromptTurnResult _ -> Optional.empty();
        };
    }

    /// Returns the query, or empty if the question was not answered.
    public Optional<ReplayableQuery> getQuery() {
        return result instanceof AnsweredTurnResult answeredTurnResult
                ? Optional.of(answeredTurnResult.query())
                : Optional.empty();
    }
}
