package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRuleParser;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A message that requests a schedule for the last answer.
///
/// @param explicit whether it contains a request verb, as in "send me this…", and not only a recurrence
/// @param directOnly whether it requests delivery to the direct chat
record ScheduleRequest(RecurrenceRuleParser recurrenceParser, boolean explicit, boolean directOnly) {
    /// Longer messages are never schedule requests and are not parsed.
    private static final int MAX_MESSAGE_LENGTH = 300;

    private static final int MAX_START_OFFSETS = 3;

    private static final String POLITE_PREFIX =
            "(?:(?:ok|okay|great|nice|thanks|perfect|yes|and|also|now|please|pls|(?:can|could|would|will) (?:you|i|we)"
                    + "|i(?:['’]d| would)? (?:like|want|need)(?: to)?)[ ,.!]+)*+";
    private static final String SEND_VERB =
            "send|post|repeat|schedule|deliver|share|re-?run|run|remind|update|subscribe|dm|message";
    private static final String ANSWER_REFERENCE =
            "(?:this(?! (?:week|month)\\b)|that|it|these|the same)(?: (?:report|answer|chart|query|question|result|one|numbers))?\\b";

    /// Matches "Please | send | me | this | again | here | every Monday". Only the last part is required.
    private static final Pattern REQUEST = compilePattern(POLITE_PREFIX + "(?:(?<verb>" + SEND_VERB
            + ")\\b|(?:show|give|get|have|do|make|ask)\\b)?(?: ?(?:me|us)\\b)?"
            + "(?<it> ?(?:of |on |about |with |to )?" + ANSWER_REFERENCE
            + ")?(?: again\\b)?(?: (?:to (?:me|us)|here)\\b)?(?<when>.*)");

    private static final Pattern DIRECT_CHAT_PHRASE =
            compilePattern("\\b(?:privately|(?:in|by|as|via) (?:a |my |our )?(?:dm|direct (?:chat|message)))\\b");
    private static final Pattern RECURRENCE_PREFIX = compilePattern(
            "(?:every|each) (?:other |\\d+ )?(?:\\w*day|week|month|morning|evening|night|hour|minute)s?\\b|(?:on )?\\w+days at ");
    /// Matches a question about the data, such as "And on Mondays at 9?".
    private static final Pattern DATA_QUESTION = compilePattern("(?!.*\\b(?:every|each)\\b).*\\?");

    private static final Pattern SEND_PREFIX = compilePattern(POLITE_PREFIX + "(?:" + SEND_VERB + ") ");
    private static final Pattern RECURRENCE_KEYWORD =
            compilePattern("\\b(?:every|each|daily|weekly|monthly|(?:on )?\\w+days)\\b");

    static Optional<ScheduleRequest> parse(String message) {
        if (message.length() > MAX_MESSAGE_LENGTH) {
            return Optional.empty();
        }
        Matcher request = REQUEST.matcher(
                collapseWhitespace(DIRECT_CHAT_PHRASE.matcher(message).replaceAll(" ")));
        if (!request.matches()) {
            return Optional.empty();
        }
        String verb = Objects.requireNonNullElse(request.group("verb"), "").toLowerCase(Locale.ROOT);
        String recurrenceText = request.group("when").strip();
        // "Schedule this for Mondays" specifies a recurrence, but "repeat this for each month" and "schedule for next
        // week" do not.
        if (verb.equals("schedule")
                && (request.group("it") != null
                        || RECURRENCE_KEYWORD.matcher(recurrenceText).find())) {
            recurrenceText = recurrenceText.replaceFirst("(?i)^for ", "");
        }
        var recurrenceParser = new RecurrenceRuleParser(recurrenceText);
        boolean explicit = isExplicitRequest(verb, recurrenceText, recurrenceParser);
        boolean isDataQuestion = request.group("it") == null
                && DATA_QUESTION.matcher(recurrenceText).matches();
        return explicit || (recurrenceParser.isUnambiguousSchedule() && !isDataQuestion)
                ? Optional.of(new ScheduleRequest(
                        recurrenceParser,
                        explicit,
                        verb.equals("dm") || DIRECT_CHAT_PHRASE.matcher(message).find()))
                : Optional.empty();
    }

    /// Returns the recurrence text at the end of a message such as "send me revenue by region every Monday", which
    /// is a new question and has no answer to repeat yet.
    static Optional<String> findTrailingRecurrence(String message) {
        if (message.length() > MAX_MESSAGE_LENGTH
                || !SEND_PREFIX.matcher(message).lookingAt()) {
            return Optional.empty();
        }
        return RECURRENCE_KEYWORD
                .matcher(message)
                .results()
                .limit(MAX_START_OFFSETS)
                .map(MatchResult::start)
                .map(message::substring)
                .filter(suffix -> new RecurrenceRuleParser(suffix).isUnambiguousSchedule())
                .findFirst();
    }

    private static boolean isExplicitRequest(
            String verb, String recurrenceText, RecurrenceRuleParser recurrenceParser) {
        if (recurrenceText.chars().noneMatch(Character::isLetterOrDigit)) {
            return verb.equals("schedule") || verb.equals("subscribe");
        }
        return switch (verb) {
            case "" -> false;
            // "Run this last month" is a follow-up.
            case "repeat", "rerun", "re-run", "run", "update" ->
                recurrenceParser.impliesRecurrence() && isRecurrenceText(recurrenceText, recurrenceParser);
            default -> isRecurrenceText(recurrenceText, recurrenceParser);
        };
    }

    private static boolean isRecurrenceText(String recurrenceText, RecurrenceRuleParser recurrenceParser) {
        return recurrenceParser.isFullyParsed()
                || RECURRENCE_PREFIX.matcher(recurrenceText).lookingAt();
    }

    private static Pattern compilePattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }

    private static String collapseWhitespace(String text) {
        return text.replaceAll("[\\s\\h]+", " ").strip();
    }
}
