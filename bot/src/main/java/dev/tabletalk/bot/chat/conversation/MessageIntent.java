package dev.tabletalk.bot.chat.conversation;

/// The intent of a thread message that mentions nobody. It is classified by wording, because a model call would send
/// discussions between users to the provider. A user whose message is misclassified can mention the bot.
enum MessageIntent {
    /// An acknowledgement, such as "Thanks!".
    PLEASANTRY,
    /// Addressed to another user, such as "Ana, did you see this?" or "put it in the deck".
    TALK,
    /// A statement, such as "That looks low to me". Treated as `TALK` unless it answers the bot's clarification
    /// question.
    REMARK,
    /// Refines a result or asks for a metric, such as "And by region?" or "how many were refunded?".
    REFINEMENT,
    /// Any other question, such as "Which of them grew?". It is for the bot unless users are discussing among
    /// themselves.
    QUESTION,
    /// Anything else, such as "Germany", "last year" and most text that is not English.
    FRAGMENT;

    static MessageIntent classifyMessage(String text) {
        if (ChatPhraseMatcher.isAcknowledgement(text)) {
            return PLEASANTRY;
        }
        var matcher = new MessageIntentMatcher(text);
        if (matcher.addressesOtherUsers()) {
            return TALK;
        }
        if (matcher.isRefinement()) {
            return REFINEMENT;
        }
        if (matcher.isQuestion()) {
            return matcher.mentionsMetric() ? REFINEMENT : QUESTION;
        }
        if (matcher.isStatement()) {
            return REMARK;
        }
        return matcher.mentionsMetric() ? REFINEMENT : FRAGMENT;
    }
}
