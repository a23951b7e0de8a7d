package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.core.engine.OutcomePart;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.UUID;

/// An outcome to publish to the user who requested it.
///
/// @param grant the grant that the query ran with, which identifies the asker, conversation and database
/// @param sourceId the id of the message, click or scheduled run that this answers
/// @param askedAt the reference time of the query, in the asker's time zone
/// @param followUp whether the question was interpreted with earlier turns as context
public record OutcomePublishRequest(
        DatabaseGrant grant,
        String sourceId,
        String question,
        ZonedDateTime askedAt,
        boolean followUp,
        OutcomePart outcome,
        Optional<ConversationAddress> redirectedFrom) {
    public OutcomePublishRequest(
            DatabaseGrant grant,
            String sourceId,
            String question,
            ZonedDateTime askedAt,
            boolean followUp,
            OutcomePart outcome) {
        this(grant, sourceId, question, askedAt, followUp, outcome, Optional.empty());
    }

    ChatTurn createTurn(ConversationAddress address) {
        return new ChatTurn(
                UUID.randomUUID(),
                MessageSender.of(grant.getPrincipal()),
                address,
                sourceId,
                question,
                followUp,
                askedAt,
                TurnResult.of(grant.getDatabaseId(), outcome),
                redirectedFrom);
    }
}
