package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.DefineTermCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.ListEntriesCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.LookUpTermCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.RemoveDefinitionCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.TypedScreenActionCommand;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommand.UnverifyQuestionCommand;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Parses typed knowledge commands. An ambiguous message is treated as a question about the data.
final class KnowledgeCommandParser {
    private static final int MAX_TERM_WORDS = 8;
    private static final String QUOTE = "[\"“”„'‘’«»`]";
    private static final String LIST_PREFIX = "(?:(?:list|show)(?: me)?(?: all)?(?: the| our| your)? )?";
    private static final String COMMAND_SUFFIX = "(?: please)?[ .!?]*+";
    private static final String FILE_NOUN = "(?: the| our| this)? (?:knowledge|definitions)(?: file)?";

    private static final Pattern PLEASE_PREFIX = compilePattern("^please,? ");
    private static final Map<KnowledgeScreenAction, Pattern> ACTION_PATTERNS = Map.of(
            KnowledgeScreenAction.DEFINITIONS,
                    compilePattern(
                            LIST_PREFIX + "(?:definitions|glossary)" + COMMAND_SUFFIX + "|define" + COMMAND_SUFFIX),
            KnowledgeScreenAction.VERIFIED,
                    compilePattern("(?:verified|" + LIST_PREFIX + "verified (?:questions|answers))" + COMMAND_SUFFIX),
            KnowledgeScreenAction.REVIEW,
                    compilePattern("(?:review(?: answers| feedback)?|" + LIST_PREFIX + "review (?:list|queue))"
                            + COMMAND_SUFFIX),
            KnowledgeScreenAction.EXPORT, compilePattern("export" + FILE_NOUN + COMMAND_SUFFIX),
            KnowledgeScreenAction.OPEN_IMPORT, compilePattern("import(?:" + FILE_NOUN + "| this)?" + COMMAND_SUFFIX));

    private static final Map<SemanticEntryKind, Pattern> ENTRY_LIST_PATTERNS = Stream.of(
                    SemanticEntryKind.METRIC,
                    SemanticEntryKind.DIMENSION,
                    SemanticEntryKind.TABLE_FILTER,
                    SemanticEntryKind.DESCRIPTION,
                    SemanticEntryKind.INSTRUCTION,
                    SemanticEntryKind.SCOPED_DEFINITION)
            .collect(Collectors.toUnmodifiableMap(
                    kind -> kind,
                    kind -> compilePattern("(?:" + LIST_PREFIX + kind.getNoun() + "s|(?:add|edit|delete)(?: an?)? "
                            + kind.getNoun() + ")" + COMMAND_SUFFIX)));

    private static final Pattern DEFINE = compilePattern("(?:re)?define:? (?:the term )?(.+)");
    private static final Pattern CHANGE =
            compilePattern("(?:change|update|edit|set|add)(?: the| a)? definition(?: of| for|:)? (.+)");
    private static final Pattern UNDEFINE =
            compilePattern("(?:undefine:?|(?:remove|delete|forget|drop)(?: the)? definition(?: of| for|:)?) (.+)"
                    + "|(?:remove|delete|forget)(?: the)? (.{1,100}) definition[.!]?");
    private static final Pattern UNVERIFY = compilePattern("unverify:? (.+)");

    private static final List<Pattern> TERM_AS_MEANING = buildTermDefinitionPatterns("as(?: follows)?");
    private static final List<Pattern> TERM_TO_MEANING = buildTermDefinitionPatterns("(?:as|to(?: be| mean)?)");

    /// Matches a definition that continues with a question. "Define churn as no order in 90 days and show it by
    /// month" defines the term for that question only.
    private static final Pattern TRAILING_QUESTION = compilePattern(
            "\\?\\s*+$|(?:[,.;]|\\band|\\bthen) (?:then |now |please )?"
                    + "(?:show|give me|tell me|list (?:the|them|all)|plot|chart|count them|re-?run|redo|try again|how many|how much|what (?:is|was|are|were))\\b");

    private KnowledgeCommandParser() {}

    static Optional<KnowledgeCommand> parseCommand(String message) {
        String text =
                PLEASE_PREFIX.matcher(message.replace('\u00a0', ' ').strip()).replaceFirst("");
        return ACTION_PATTERNS.entrySet().stream()
                .filter(entry -> entry.getValue().matcher(text).matches())
                .<KnowledgeCommand>map(entry -> new TypedScreenActionCommand(entry.getKey()))
                .findFirst()
                .or(() -> ENTRY_LIST_PATTERNS.entrySet().stream()
                        .filter(entry -> entry.getValue().matcher(text).matches())
                        .findFirst()
                        .map(entry -> new ListEntriesCommand(entry.getKey())))
                .or(() -> extractArgument(DEFINE, text)
                        .flatMap(argument ->
                                parseDefineCommand(argument, TERM_AS_MEANING).or(() -> parseLookUpCommand(argument))))
                .or(() -> extractArgument(CHANGE, text)
                        .flatMap(argument -> parseDefineCommand(argument, TERM_TO_MEANING)))
                .or(() -> extractArgument(UNDEFINE, text)
                        .map(KnowledgeCommandParser::normalizeArgument)
                        .filter(KnowledgeCommandParser::isValidTerm)
                        .map(RemoveDefinitionCommand::new))
                .or(() -> extractArgument(UNVERIFY, text)
                        .map(question -> new UnverifyQuestionCommand(normalizeArgument(question))));
    }

    /// Returns patterns that split a term from its meaning, in priority order, so that "software as a service: …"
    /// splits at its colon and "peak as 9:00 to 17:00" at its "as".
    private static List<Pattern> buildTermDefinitionPatterns(String separator) {
        String anySeparator = "(?:(?: " + separator + ")? ?(?:[:：]=?|=)| (?:" + separator
                + "(?! of\\b)|means|to mean|is defined as|[-–—])(?= ))";
        return List.of(
                compilePattern(QUOTE + "(.{1,200}?)" + QUOTE + anySeparator + "(.*)"),
                compilePattern("((?:[^\\s:=]++ ){0,4}?[^\\s:=]++)(?: " + separator + ")? ?:(?= |$)(.*)"),
                compilePattern("(.{1,200}?)" + anySeparator + "(.*)"));
    }

    private static Optional<KnowledgeCommand> parseDefineCommand(String argument, List<Pattern> splitPatterns) {
        return splitPatterns.stream()
                .map(split -> split.matcher(argument))
                .filter(Matcher::matches)
                .findFirst()
                .map(split -> new DefineTermCommand(
                        normalizeArgument(split.group(1)),
                        stripQuotes(split.group(2).strip())))
                .filter(defineTermCommand -> isValidTerm(defineTermCommand.term())
                        && !TRAILING_QUESTION
                                .matcher(defineTermCommand.meaning())
                                .find())
                .map(KnowledgeCommand.class::cast);
    }

    private static Optional<KnowledgeCommand> parseLookUpCommand(String argument) {
        return Optional.of(normalizeArgument(argument))
                .filter(KnowledgeCommandParser::isValidTerm)
                .map(LookUpTermCommand::new);
    }

    private static Optional<String> extractArgument(Pattern command, String text) {
        Matcher match = command.matcher(text);
        return match.matches()
                ? Optional.of(match.group(match.group(1) == null ? 2 : 1).strip())
                : Optional.empty();
    }

    private static boolean isValidTerm(String text) {
        return text.codePoints().anyMatch(Character::isLetterOrDigit) && text.split(" ", -1).length <= MAX_TERM_WORDS;
    }

    private static String normalizeArgument(String text) {
        return stripQuotes(text.replaceAll("\\s++", " ").strip().replaceFirst("(?<![.!?])[.!?]++$", ""));
    }

    private static String stripQuotes(String text) {
        return text.replaceFirst("^" + QUOTE + "([^\"“”„‘«»`']*?)" + QUOTE + "$", "$1")
                .strip();
    }

    /// Compiles `regex` as a case-insensitive pattern in which a space matches any run of whitespace.
    private static Pattern compilePattern(String regex) {
        return Pattern.compile(
                regex.replace("[ .", "[\\s.").replace(" ?", "\\s*+").replace(" ", "\\s++"),
                Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }
}
