package dev.tabletalk.bot.chat.conversation;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Matches the wording patterns from which [MessageIntent] infers whom a message is addressed to.
final class MessageIntentMatcher {
    private static final String OPENING_WORD =
            "got it|ok|okay|thanks|thank you|great|nice|cool|good|perfect|hm+|oh|ah|no|nope|yes|yeah|maybe|sorry|wait|actually|instead|again|please|but|so|then|danke|merci|gracias";
    private static final String OPENING_WORDS = "(?:(?:" + OPENING_WORD + ") ){0,4}";

    /// Matches a grouping such as "by region", but not "by Friday" or "by the way".
    private static final String GROUPING_PREPOSITION =
            "(?:by|per) (?!the way|the end|any chance|then\\b|now\\b|far\\b|my\\b|your\\b|me\\b|se\\b|\\d|noon|to(?:day|night|morrow)|eo[dw]\\b|(?:mon|tues|wednes|thurs|fri)day\\b)";

    private static final Pattern METRIC_PATTERN = compileAlternatives(
            "\\b",
            GROUPING_PREPOSITION,
            "how (?:many|much)\\b",
            "(?:top|bottom) \\d",
            "(?:average|median|total|sum|percentage|breakdown)\\b",
            "(?:more|less|fewer) than \\d");

    private static final Pattern FILTER_RULE_PATTERN =
            compileAlternatives("\\b", "(?:in|ex)clud", "(?:count|filter)(?:s|ed|ing)?\\b");

    private static final Pattern ADDRESSES_USERS_PATTERN = compileAlternatives(
            "\\b",
            "(?:do|did|don't|didn't|would) you (?:think|know|see|want|need|remember|agree|mind|reckon|expect)\\b",
            "(?:should|shall) (?:we|i)\\b",
            "(?:can we|let's) (?:talk|discuss|meet|chat|ask|sync|catch|review|go over)\\b",
            "(?:can|could|would|will) (?:you|someone|anyone) (?:please )?(?:double )?(?:check|confirm|verify|review|join|call|ping|ask|follow up|handle|own|take)\\b",
            "(?:any|some)(?:one|body) (?:knows?|seen?|else|mind|have (?:a|an|the))\\b",
            "(?:(?:send|show|forward|e ?mail) (?:this|that|it|these) to|share (?:this|that|it|these) with) (?!me\\b|us\\b|th(?:is|e) (?:channel|nearest)|\\d)",
            "(?:let me know|(?:take|have) a look|look into|give me a (?:min|minute|sec|second|moment|call|shout))\\b",
            "(?:guys|folks|fyi|cc|thoughts|i'll|we'll)\\b");

    /// Indicates a message for other users, unless it is also about a metric: "lunch?" is for users, "lunch orders
    /// by day" is not.
    private static final Pattern WORKPLACE_TOPIC_PATTERN = compileAlternatives(
            "\\b",
            "(?:did|have|are|were) you\\b",
            "(?:for|about|with) you\\b",
            "(?:any|some)(?:one|body) (?:here|around|free|up for)\\b",
            "(?:the|our|my|your|a) (?:\\w+ )?(?:deck|slides?|meeting|call|standup|offsite|invite|doc|agenda|presentation)\\b",
            "(?:when|where|what time) (?:do|are|can) we\\b",
            "are we (?:still )?(?:on for|meeting|done)\\b",
            "(?:back|off|around) (?:today|tomorrow|yet)\\b",
            "who(?: wants\\b|(?:'s| is| will) (?:tak|present|own|join|com|go|tell))",
            "(?:lunch|btw|by the way|a coffee)\\b");

    private static final Pattern NAME_SALUTATION_PATTERN = Pattern.compile(
            "(?:(?:[Hh]ey|[Hh]i|[Tt]hanks) )?(\\p{Lu}\\p{Ll}++)[,:] .*\\b(?:you|your|look|see|check|(?:this|that|here)(?:['’]s| is)|is (?:this|that))\\b.*",
            Pattern.DOTALL);
    private static final Pattern NON_NAME_PATTERN =
            Pattern.compile(OPENING_WORD + "|and|also|now|next|same|wrong|tabletalk|interesting");

    private static final Pattern REFINEMENT_PATTERN = compileAlternatives(
            OPENING_WORDS,
            "(?:and|now|also) (?!(?:i|we|you|he|she|they|that|that's|it|it's|this(?! (?:year|quarter|month|week)))\\b)",
            "(?:what|how) about ",
            GROUPING_PREPOSITION,
            "(?:only(?! if| kidding| joking)|without|excluding|including|(?:the )?same (?:for|but|thing|by|with|in)|as an? (?:\\w+ )?(?:chart|table|percentage|share))\\b",
            "just (?!\\w+ing\\b|(?:saw|sent|wanted|a|to|so|my|in case|what|as)\\b)",
            "(?:show|list|give|break|split|group|sort|order|rank|filter|exclude|include|compare|plot|chart|graph|count|add|remove|drop|leave out|limit|use|make (?:it|that)|do the same) ",
            "(?:can|could|would) you |(?:can|could) (?:i|we) (?:get|see|have) ",
            "(?:i|we)(?:'d(?: also)? like| want| need| meant?) (?!to (?!see\\b|know\\b))",
            "let(?:'s| me) (?:see|try|look at) (?!if\\b|what\\b|how\\b)",
            "(?:that's |that is |this is )?wrong (?!channel|thread)",
            "(?:\\w+ ){1,2}should(?:n't| not| only| also)? (?:exclude|include|count|leave out|be (?:net|gross|by|per))\\b",
            // The most common follow-up openings in German, French, Spanish, Portuguese, Italian, Dutch, Russian and
            // Chinese.
            "(?:(?:und|et|y|e|en|и|а) )?(?:pro|nach|par|por(?! favor| que| qué)|nur|ohne|seulement|sans|s[oó]lo|apenas|alleen|по|только)(?= )",
            "(?:und|et|y|e|en|и|а) (?:für|im|in|pour|en|para|per|em|nel|voor|в|для|\\d+)(?: |$)",
            "那?(?:按|只看)");

    private static final Pattern QUESTION_PATTERN = compileAlternatives(
            OPENING_WORDS, "(?:what(?! an? )|which|who|when|where|why|how|(?:is|are|was|were) there)\\b");

    private static final Pattern STATEMENT_PATTERN = compileAlternatives(
            OPENING_WORDS + "(?:and |now |also )?",
            "(?:i|we|you|he|she|they|it|that's|there's|let's|let me|looks|seems|sounds|will do|on it|just|only)\\b",
            "(?:wow|lol|agreed|weird|odd|strange|probably|good (?:to|point|catch|news)|not (?:sure|bad)|what an?|hi|hey|congrats|well done)\\b",
            "(?!.* (?:who|that|which|where|whose) ).*\\b(?:is|isn't|are|aren't|was|were|looks?|seems?|will|should|must|has|have|had|explains|matches|grew|fell|rose|dropped|went)\\b",
            "(?:haha+|brb|omg|agree|love (?:it|this|that)|see you|on my way|no (?:way|worries|problem|idea)|(?:that|this) (?:can't|doesn't|can|does|makes))\\b",
            "(?:ich|wir|das (?:ist|war|sieht)|sieht|je|nous|c'est|ça|yo|eso|esto|me parece|parece|se ve)(?= )");

    /// Matches a reaction such as "thanks Ana", but not "thanks, 2024 too".
    private static final Pattern REACTION_PATTERN =
            Pattern.compile("(?:got it|thanks|thank you|nice|great|cool|interesting|yes|yeah|yep|maybe) \\D*");

    private final String text;
    private final String normalizedText;

    MessageIntentMatcher(String text) {
        this.text = text;
        this.normalizedText = ChatPhraseMatcher.normalizeText(text);
    }

    boolean addressesOtherUsers() {
        return containsPattern(ADDRESSES_USERS_PATTERN)
                || addressesUserByName()
                || (containsPattern(WORKPLACE_TOPIC_PATTERN)
                        && !containsPattern(METRIC_PATTERN)
                        && !containsPattern(FILTER_RULE_PATTERN));
    }

    boolean isRefinement() {
        return startsWithPattern(REFINEMENT_PATTERN);
    }

    boolean mentionsMetric() {
        return containsPattern(METRIC_PATTERN);
    }

    boolean isQuestion() {
        return text.contains("?") || text.contains("？") || startsWithPattern(QUESTION_PATTERN);
    }

    boolean isStatement() {
        return startsWithPattern(STATEMENT_PATTERN)
                || (REACTION_PATTERN.matcher(normalizedText).matches() && !mentionsMetric());
    }

    private boolean addressesUserByName() {
        Matcher salutation = NAME_SALUTATION_PATTERN.matcher(text);
        return salutation.matches()
                && !NON_NAME_PATTERN
                        .matcher(salutation.group(1).toLowerCase(Locale.ROOT))
                        .matches();
    }

    private boolean containsPattern(Pattern pattern) {
        return pattern.matcher(normalizedText).find();
    }

    private boolean startsWithPattern(Pattern pattern) {
        return pattern.matcher(normalizedText).lookingAt();
    }

    private static Pattern compileAlternatives(String prefix, String... alternatives) {
        return Pattern.compile(prefix + "(?:" + String.join("|", alternatives) + ")");
    }
}
