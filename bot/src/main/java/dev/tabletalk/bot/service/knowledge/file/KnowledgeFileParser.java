package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Converts the entries of a knowledge file to a [KnowledgeBase], and throws at the first invalid entry. An instance
/// parses only one file.
final class KnowledgeFileParser {
    private static final int MAX_COLUMNS = 2_000;

    private final Function<VerifiedQuestion, Optional<String>> sqlValidator;
    private final DuplicateEntryDetector duplicates = new DuplicateEntryDetector();

    KnowledgeFileParser(Function<VerifiedQuestion, Optional<String>> sqlValidator) {
        this.sqlValidator = sqlValidator;
    }

    KnowledgeBase parseKnowledge(YamlMapping root) {
        root.rejectUnknownKeys("instructions", "tables", "joins", "metrics", "dimensions", "definitions", "verified");
        return new KnowledgeBase(
                root.getMappingList("definitions", KnowledgeBaseLimits.MAX_DEFINITIONS).stream()
                        .map(this::parseDefinition)
                        .toList(),
                root.getMappingList("verified", KnowledgeBaseLimits.MAX_VERIFIED_QUESTIONS).stream()
                        .map(this::parseVerifiedQuestion)
                        .toList(),
                new SemanticModelParser().parseModel(root));
    }

    private TermDefinition parseDefinition(YamlMapping entry) {
        entry.rejectUnknownKeys("term", "meaning", "channels");
        var definition = new TermDefinition(
                entry.getRequiredString("term", KnowledgeBaseLimits.MAX_TERM_LENGTH),
                entry.getRequiredString("meaning", KnowledgeBaseLimits.MAX_MEANING_LENGTH),
                SemanticModelParser.readChannels(entry));
        duplicates.requireUniqueName(entry, "term", "term", definition.term(), definition.channels());
        return definition;
    }

    private VerifiedQuestion parseVerifiedQuestion(YamlMapping entry) {
        entry.rejectUnknownKeys(
                "question", "title", "language", "sql", "example_sql", "columns", "uses", "verified_by");
        String question = entry.getRequiredString("question", KnowledgeBaseLimits.MAX_QUESTION_LENGTH);
        String sql = entry.getRequiredString("sql", KnowledgeFileCodec.MAX_BYTES);
        var verifiedQuestion = new VerifiedQuestion(
                question,
                sql,
                entry.getOptionalString("example_sql", KnowledgeFileCodec.MAX_BYTES)
                        .orElse(sql),
                new ResultLabels(
                        readOptionalLabel(entry, "title"),
                        entry.getOptionalString("language", KnowledgeBaseLimits.MAX_LABEL_LENGTH)
                                .orElse(ResultLabels.NONE.language()),
                        entry.getMappingList("columns", MAX_COLUMNS).stream()
                                .map(KnowledgeFileParser::parseColumnLabel)
                                .toList()),
                entry.getStringList("uses", KnowledgeBaseLimits.MAX_DEFINITIONS, KnowledgeBaseLimits.MAX_TERM_LENGTH),
                readOptionalLabel(entry, "verified_by"));
        duplicates.requireUniqueName(entry, "question", "question", question, List.of());
        sqlValidator.apply(verifiedQuestion).ifPresent(reason -> {
            throw entry.createErrorWithLineNumber("sql", reason);
        });
        return verifiedQuestion;
    }

    private static ColumnLabel parseColumnLabel(YamlMapping entry) {
        entry.rejectUnknownKeys("name", "label", "unit");
        return new ColumnLabel(
                entry.getRequiredString("name", KnowledgeBaseLimits.MAX_LABEL_LENGTH),
                readOptionalLabel(entry, "label"),
                readOptionalLabel(entry, "unit"));
    }

    private static String readOptionalLabel(YamlMapping entry, String key) {
        return entry.getOptionalString(key, KnowledgeBaseLimits.MAX_LABEL_LENGTH)
                .orElse("");
    }
}
