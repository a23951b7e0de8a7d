package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.core.engine.ReplayableQuery;
import java.util.List;
import java.util.Optional;

/// A user's request for an answer.
///
/// @param sourceId the id of the message or click
/// @param unposted whether it is a slash command in a channel whose question no other user has seen
/// @param query present if a button has determined the SQL, so that no model call is needed
/// @param notes footnotes for the reply
record AnswerRequest(
        MessageSender sender,
        String sourceId,
        String question,
        ConversationHistory history,
        boolean unposted,
        Optional<ReplayableQuery> query,
        List<String> notes) {
    static AnswerRequest fromMessage(IncomingMessage message, String question, ConversationHistory history) {
        boolean isCommand = message.addressing() == MessageAddressingMode.COMMAND;
        boolean inDirectChat = message.sender().address().kind() == ConversationKind.DIRECT;
        List<String> notes =
                isCommand && inDirectChat ? List.of(ChatOutcomePublisher.formatQuestionQuote(question)) : List.of();
        return new AnswerRequest(
                message.sender(), message.id(), question, history, isCommand && !inDirectChat, Optional.empty(), notes);
    }

    static AnswerRequest fromChoice(
            ClickEvent clickEvent,
            String question,
            ConversationHistory history,
            Optional<ReplayableQuery> query,
            List<String> notes) {
        return new AnswerRequest(clickEvent.sender(), clickEvent.id(), question, history, false, query, notes);
    }

    AnswerRequest withQuestion(String newQuestion) {
        return new AnswerRequest(sender, sourceId, newQuestion, history, unposted, query, notes);
    }

    /// Returns a copy addressed to `thread`, after the question has been posted as that thread's first message.
    AnswerRequest withThread(ConversationAddress thread) {
        return new AnswerRequest(
                new MessageSender(sender.userId(), thread), sourceId, question, history, false, query, notes);
    }
}
