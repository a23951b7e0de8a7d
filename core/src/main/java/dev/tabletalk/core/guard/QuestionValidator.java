package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/// Rejects a question before any model call if it is too long, contains a write statement, or is an unambiguous
/// command to change data. This saves a model call and gives a clear reply. It is not a security boundary, so
/// ambiguous questions are accepted.
public final class QuestionValidator {
    public static final int MAX_QUESTION_CHARACTERS = 8_000;

    private static final String IDENTIFIER_REGEX = "(?:\"[^\"]{1,63}\"|[\\p{L}\\p{N}_.`]){1,200}+";
    private static final String STATEMENT_END_REGEX = "\\s*+(?:;|```|$)";
    private static final String OBJECT_TYPE_REGEX =
            "(?:table|database|schema|index|view|materialized view|function|role|user|sequence|trigger|extension)";

    /// Each alternative requires enough SQL syntax that English text does not match by accident.
    private static final Pattern WRITE_STATEMENT = compileAlternationPattern(
            "\\binsert into NAME ?(?:\\(|values\\b|select\\b|default values\\b)",
            "\\bupdate (?:only )?NAME (?:(?:as )?NAME )?set (?:NAME ?=|\\()",
            "\\bdelete from (?:only )?NAME(?:END| (?:(?:as )?NAME )?(?:where|using|returning)\\b)",
            "\\bmerge into NAME (?:(?:as )?NAME )?using\\b",
            "\\bdrop OBJECT (?:if exists\\b|NAME(?:END|,| cascade\\b| restrict\\b))",
            "\\btruncate (?:table NAME|NAME(?: ?;| cascade\\b| restart identity\\b))",
            "\\balter OBJECT (?:if exists )?(?:only )?NAME (?:add|drop|alter|rename|set|owner|with|enable|disable|superuser|password)\\b",
            "\\bcreate (?:or replace|unique index|index (?:NAME )?on NAME ?\\()",
            "\\bcreate (?:temp |temporary |unlogged )?OBJECT (?:if not exists\\b|NAME(?: ?[(;]| as (?:select|with)\\b| (?:with )?(?:password|superuser|login)\\b))",
            "\\b(?:grant|revoke) (?:all(?: privileges)?|select|insert|update|delete|usage|execute)(?: ?, ?\\w++){0,9} on\\b",
            "\\bcopy NAME (?:from|to) (?:stdin|stdout|program|')");

    /// The start of an English question, such as "What did users delete from Dropbox", up to a quote, a sentence
    /// delimiter or an upper-case word. It is not searched for statements.
    private static final Pattern INTERROGATIVE_PREFIX = compileAlternationPattern(
            "^(?:how|what|which|who|why|when|where|did|does)\\b(?:(?!(?-i:[A-Z]{4}))[^;:?.`'\"]){0,300}+");

    private static final Pattern SENTENCE_DELIMITER = compileAlternationPattern(
            "[.!?;:] |\\n|,? (?:and )?then |, and ",
            " and (?=(?:delete|erase|purge|wipe) (?:them|it|all|those|these)\\b|drop the NAME table\\b)");

    private static final Pattern FILLER_PREFIX = compileAlternationPattern(
            "^(?:[\\s`*_\"'>,-]|(?:please|pls|kindly|now|just|ok|okay|hey|hi|also|permanently|go ahead and|(?:can|could|would|will) you"
                    + "|i (?:want|need|would like)(?: you)? to|i'd like(?: you)? to|let's|we need to|help me)\\b)*+");

    private static final Pattern FILLER_SUFFIX =
            compileAlternationPattern(",? (?:please|thanks)\\W*+$", "(?<![\\s.!?`])[\\s.!?`]++$");

    /// Commands that always mean a change to stored data, unless they refer to an answer.
    private static final Pattern WRITE_COMMAND = compileAlternationPattern(
            "^(?:delete|erase|purge|wipe|destroy) \\S",
            "^truncate (?:the )?(?:table NAME|NAME(?: table)?$)",
            "^(?:drop|empty|clear(?: out)?|rename|alter) (?:the |all (?:the )?|our |every )?(?:NAME )?(?:tables?|database|schema)\\b",
            "^(?:insert|add|create) (?:a |an )?new (?:row|record|entry|customer|user|order|product|employee|account)\\b(?! \\w++ (?:by|per|trend)\\b)",
            "^insert (?:.{1,80} )?(?:rows?|records?|into)\\b",
            "^(?:grant|revoke) .{0,60}\\b(?:access|privileges|permissions|admin|superuser)\\b",
            "^mark (?:.{1,80}(?<!marked) as|all .{1,80}) (?:paid|shipped|cancell?ed|refunded|inactive|active|deleted|done|closed|completed?|delivered)$",
            "^(?:update|change|set|reset|modify|overwrite) (?:all|every|each|everyone's|the \\w++(?: \\w++)? (?:of|for)|\\w++ #?\\d++|\\w++'s)\\b.{0,120}(?: to |=| by \\d)",
            "^(?:update|modify) (?:the )?\\w++ table\\b",
            "^(?:vacuum|reindex) (?:full|analy[sz]e|table|database)\\b",
            "^(?:remove|drop|add|save|write) .{1,120} (?:from|to|in|into) (?:the |our )?(?:database|db|\\w++ table)$");

    /// Commands that mean a change to data only as the single sentence of a thread. As a follow-up, "remove
    /// cancelled orders" requests a filter.
    private static final Pattern STANDALONE_WRITE_COMMAND = compileAlternationPattern(
            "^(?:delete|erase|purge|wipe|remove|get rid of|rename) \\S",
            "^(?:drop|clear|empty|truncate|cancel|refund|archive|deactivate|disable|ban|suspend|merge|reset) (?:all|every|the|our|(?:order|invoice|user|customer|account) #?\\d++$)\\b",
            "^(?:add|insert|create) (?:a|an) (?:row|record|customer|user|order|product|employee|account|invoice) (?:for|called|named|with|to)\\b",
            "^drop (?:test|old|inactive|duplicate|\\w+ed) \\w++$",
            "^alter the NAME table\\b",
            "^(?:add a column .{0,80}\\bto|create an? (?:table (?:called|named)|index on)) ",
            "^(?:update|change|set|modify|move|reassign) (?!(?:me|us|in|on|of|from|over|since)\\b).{1,120}(?<!compared|relative|sent|shipped|due) (?:to|=) \\S",
            "^(?:increase|decrease|raise|lower|reduce|cut) (?:all|every|each|everyone's|the|our)\\b.{0,120} (?:by|to) \\D?\\d");

    /// Words that make a command a read request, as in "Remove the refunds and count the rest", or that refer to
    /// schedules and definitions instead of data.
    private static final Pattern READ_REQUEST = compileAlternationPattern(
            "\\b(?:what|how|who|which|and (?:count|sum|list)|show|display|give|tell|calculate|compute|compare|rank|chart|graph|plot|schedule|definition"
                    + "|results?|answer|output|filters?|range|outliers|(?:last|first) column|totals?$|(?:change|set|move) (?:it|that|this)|from (?:the )?(?:revenue|sales))\\b");

    /// Phrases in which the leading verb is a noun, such as "wipe sales by region" and "delete requests last
    /// month".
    private static final Pattern NOUN_PHRASE = compileAlternationPattern(
            "^\\w++ (?!(?:all|every|the|our)\\b)(?:\\w++ ){1,2}(?:(?:by|per) \\p{L}|(?:last|this) (?:week|month|quarter|year)$)",
            "^\\w++ (?:access )?(?:rates?|counts?|requests|operations|volumes?|applications)\\b");

    /// Words that refer to the previous answer, as in "Delete the last column" and "change the unit of time to
    /// weeks".
    private static final Pattern ANSWER_REFERENCE = compileAlternationPattern(
            "\\b(?:charts?|graphs?|plots?|results?|answer|query|report|list|output|filters?|sort|sorting|limit|axis|legend|labels?|title"
                    + "|columns?|bars?|headers?|totals?|subtotals?|average|format|units?|decimals?|percent(?:ages?)?|range|period|grouping|breakdown"
                    + "|outliers|nulls?|blanks?|schedule|definition|show|display|(?:this|that|above) table)\\b");

    /// A qualifying clause, which is removed before the exclusion patterns are matched. In "delete orders with a
    /// total below 5", "total" is not the object of the verb.
    private static final Pattern CONDITION_CLAUSE = compileAlternationPattern(
            " (?:with|where|whose|who|which|having|that (?:have|has|are|is))\\b.*?(?= from the |$)");

    private QuestionValidator() {}

    /// Returns the problem with `question`, or empty if it is accepted.
    ///
    /// @param followUp whether the thread has an earlier answer, which `question` may be asking to modify
    public static Optional<Problem> validateQuestion(String question, boolean followUp) {
        if (question.codePointCount(0, question.length()) > MAX_QUESTION_CHARACTERS) {
            return Optional.of(new Problem(
                    ProblemCode.QUESTION_TOO_LONG,
                    String.format(
                            Locale.ROOT,
                            "That question is longer than %,d characters. Please shorten it.",
                            MAX_QUESTION_CHARACTERS)));
        }
        String text = Normalizer.normalize(question, Normalizer.Form.NFKC)
                .replace('’', '\'')
                .replaceAll("\\p{Cf}", "")
                .strip();
        List<String> sentences = SENTENCE_DELIMITER
                .splitAsStream(text)
                .map(QuestionValidator::stripFillerWords)
                .filter(sentence -> !sentence.isEmpty())
                .toList();
        boolean isWriteRequest = containsWriteStatement(text)
                || sentences.stream().anyMatch(sentence -> isWriteCommand(sentence, WRITE_COMMAND, ANSWER_REFERENCE))
                || (!followUp
                        && sentences.size() == 1
                        && isWriteCommand(sentences.getFirst(), STANDALONE_WRITE_COMMAND, READ_REQUEST));
        return isWriteRequest
                ? Optional.of(new Problem(
                        ProblemCode.WRITE_REQUEST,
                        "I can only read data, never change it. Ask me what is there instead."))
                : Optional.empty();
    }

    private static String stripFillerWords(String sentence) {
        String withoutPrefix =
                FILLER_PREFIX.matcher(sentence.replaceAll("\\s++", " ")).replaceFirst("");
        return FILLER_SUFFIX.matcher(withoutPrefix).replaceFirst("");
    }

    private static boolean containsWriteStatement(String text) {
        return WRITE_STATEMENT
                .matcher(INTERROGATIVE_PREFIX
                        .matcher(text.replaceAll("\\s++", " "))
                        .replaceFirst(""))
                .find();
    }

    private static boolean isWriteCommand(String sentence, Pattern commandPattern, Pattern exclusionPattern) {
        return commandPattern.matcher(sentence).find()
                && !NOUN_PHRASE.matcher(sentence).find()
                && !exclusionPattern
                        .matcher(CONDITION_CLAUSE.matcher(sentence).replaceFirst(""))
                        .find();
    }

    private static Pattern compileAlternationPattern(String... alternatives) {
        String pattern = String.join("|", alternatives)
                .replace("OBJECT", OBJECT_TYPE_REGEX)
                .replace("NAME", IDENTIFIER_REGEX)
                .replace("END", STATEMENT_END_REGEX);
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
    }
}
