package dev.tabletalk.bot.chat.knowledge;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A typed message that reports the last answer as wrong.
///
/// @param reason the text after the prefix; empty if there is none
record WrongAnswerFeedback(String reason) {
    /// Requires a subject such as "that's" or trailing punctuation, because "wrong addresses by city" is a
    /// question.
    private static final Pattern FEEDBACK_PREFIX = Pattern.compile(
            "(?:(?:no|nope|sorry|hm+)\\W++)?(?:(?:that|this|it)(?: answer| number| figure)?(?:['’]?s| is| looks) (?:still )?(?:wrong|incorrect|not right|not correct)\\b"
                    + "|(?:still )?(?:wrong|incorrect)(?: answer)?(?=\\s*+(?:[:：,;.!–—]|-\\s|\\n|$)))[\\s:：,;.!–—-]*+",
            Pattern.CASE_INSENSITIVE);

    static Optional<WrongAnswerFeedback> parse(String text) {
        Matcher prefixMatcher = FEEDBACK_PREFIX.matcher(text);
        return prefixMatcher.lookingAt()
                ? Optional.of(new WrongAnswerFeedback(
                        text.substring(prefixMatcher.end()).strip()))
                : Optional.empty();
    }
}
