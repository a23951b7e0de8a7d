package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.util.List;
import java.util.Optional;

/// A query that an admin may verify, with its source.
///
/// @param question the question to verify it for; empty when the admin must enter one
/// @param context the messages of its thread and the metrics of its query, which may name defined terms
/// @param followUps messages that depend on their thread and therefore cannot be the verified question
/// @param deliveredSql the SQL that answered users, which counts as wrong if different SQL is saved
/// @param answers the stored answers whose feedback is resolved by saving
/// @param replacedQuestion the verified question that saving replaces
record QueryApprovalCandidate(
        String question,
        ReplayableQuery query,
        List<String> context,
        List<String> followUps,
        String deliveredSql,
        List<ChatTurn> answers,
        Optional<VerifiedQuestion> replacedQuestion) {}
