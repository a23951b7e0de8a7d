package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntryConverter;
import dev.tabletalk.core.semantic.SemanticEntryValidator.SemanticEntryProblem;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.text.TextFormatter;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Parses and serializes knowledge files. A round trip preserves every value exactly.
public final class KnowledgeFileCodec {
    public static final int MAX_BYTES = 8 << 20;

    private KnowledgeFileCodec() {}

    /// Parses `text`. Throws [OperatorConfigurationException] with the line number and the reason if it is invalid.
    public static KnowledgeBase parseKnowledge(String text) {
        return parseKnowledge(text, _ -> Optional.empty());
    }

    /// Parses `text`. Throws [OperatorConfigurationException] if it is invalid, or if `sqlValidator` returns an
    /// error message for
    /// any verified question.
    public static KnowledgeBase parseKnowledge(String text, Function<VerifiedQuestion, Optional<String>> sqlValidator) {
        if (text.length() > MAX_BYTES) {
            throw new OperatorConfigurationException("The file is larger than the limit of 8 MB.");
        }
        return new KnowledgeFileParser(sqlValidator).parseKnowledge(YamlMapping.parse(text));
    }

    /// Formats `problem`, which is that of an entry of the valid file `text`, with the entry's line
    /// number.
    public static String describeProblem(String text, SemanticEntryProblem problem) {
        return "Line %d: %s is refused. %s"
                .formatted(
                        SemanticEntryLocator.findLineNumber(YamlMapping.parse(text), problem.entry()),
                        TextFormatter.quoteText(problem.entry().name()),
                        problem.cause());
    }

    /// Returns the message of `parseError` without its line number, for a text that no user wrote.
    public static String getErrorReason(OperatorConfigurationException parseError) {
        return String.valueOf(parseError.getMessage()).replaceFirst("^Line \\d+: ", "");
    }

    /// Decodes `content` as UTF-8. Throws [OperatorConfigurationException] if it is malformed.
    public static String decodeUtf8(byte[] content) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(content))
                    .toString();
        } catch (CharacterCodingException _) {
            throw new OperatorConfigurationException("The file is not UTF-8 text. Save it as UTF-8.");
        }
    }

    /// The inverse of [#serializeEntries].
    public static List<SemanticEntry> parseEntries(String text) {
        return SemanticEntryConverter.splitKnowledge(parseKnowledge(text));
    }

    public static String serializeEntries(List<SemanticEntry> entries) {
        return serializeKnowledge(SemanticEntryConverter.combineEntries(entries));
    }

    public static String serializeKnowledge(KnowledgeBase knowledgeBase) {
        return KnowledgeFileSerializer.serializeKnowledge(knowledgeBase);
    }
}
