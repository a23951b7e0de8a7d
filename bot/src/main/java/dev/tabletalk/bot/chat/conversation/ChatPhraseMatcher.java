package dev.tabletalk.bot.chat.conversation;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Recognizes the fixed phrases that are not data questions: help, reset, retry and acknowledgements. Each phrase must
/// be the whole message.
final class ChatPhraseMatcher {
    private static final String THANKS_WORDS =
            "thanks?|thx|ty|cheers|ta|merci|danke|gracias|grazie|obrigad[oa]|bedankt|tack|спасибо|谢谢|ありがとう(?:ございます)?";
    private static final String FILLER_WORDS =
            "you|u|a|lot|so|very|much|many|again|that'?s|that|is|it|all|got|makes|sense|looks|sounds|for|this|the|help|helps|helpful"
                    + "|ok|okay|k|great|perfect|nice|cool|awesome|good|excellent|brilliant|amazing|super|wow|lol|haha+|hm+|ah+|oh+|yes|yep|yeah|no|nope|sure|right"
                    + "|interesting|noted|agreed|indeed|exactly|job|work|one|well|done|bot|tabletalk|beaucoup|muchas|mille|vielen|dank|schön";

    private static final Pattern THANKS = Pattern.compile(THANKS_WORDS);
    private static final Pattern ACKNOWLEDGEMENT_WORD = Pattern.compile(THANKS_WORDS + "|" + FILLER_WORDS);
    private static final Pattern HELP = Pattern.compile(
            "(?:please )?help(?: me)?(?: please)?|(?:hi|hello|hey)(?: there)?|good (?:morning|afternoon|evening)|what can (?:you do|i ask(?: you)?(?: about)?)|how do i use (?:you|this)");
    private static final Pattern START_OVER = Pattern.compile(
            "(?:please |let'?s |ok )?(?:start (?:over|again|afresh)|new (?:question|topic|conversation|chat)|reset)(?: please)?");
    private static final Pattern RETRY = Pattern.compile("(?:please |ok )?(?:try again|retry)(?: now)?(?: please)?");
    private static final Pattern YES_OR_NO = Pattern.compile("(?:yes|yep|yeah|sure|ok|okay|exactly|all|no|nope)\\b");
    private static final Pattern EMOJI_CODE = Pattern.compile("(?<!\\w):[a-z0-9_+-]++:");
    private static final Pattern WORD_SEPARATOR = Pattern.compile("[^\\p{L}\\p{N}']+");

    private ChatPhraseMatcher() {}

    static boolean isHelpRequest(String text) {
        return text.isBlank()
                || text.equals("?")
                || HELP.matcher(normalizeText(text)).matches();
    }

    static boolean isResetRequest(String text) {
        return START_OVER.matcher(normalizeText(text)).matches();
    }

    static boolean isRetryRequest(String text) {
        return RETRY.matcher(normalizeText(text)).matches();
    }

    static boolean containsThanks(String text) {
        return splitWords(text).anyMatch(THANKS.asMatchPredicate());
    }

    static boolean isYesOrNo(String text) {
        return YES_OR_NO.matcher(normalizeText(text)).lookingAt();
    }

    /// Returns whether `text` is only an acknowledgement, such as "Nice, thanks!", "ok" or emoji.
    static boolean isAcknowledgement(String text) {
        return !normalizeText(text).equals("help")
                && splitWords(text).allMatch(ACKNOWLEDGEMENT_WORD.asMatchPredicate());
    }

    /// Returns `text` in lower case, with punctuation and emoji replaced by single spaces.
    static String normalizeText(String text) {
        String textWithoutEmoji = EMOJI_CODE
                .matcher(text.toLowerCase(Locale.ROOT).replace('’', '\''))
                .replaceAll(" ");
        return WORD_SEPARATOR.matcher(textWithoutEmoji).replaceAll(" ").strip();
    }

    private static Stream<String> splitWords(String text) {
        return WORD_SEPARATOR.splitAsStream(normalizeText(text)).filter(word -> !word.isEmpty());
    }
}
