package dev.tabletalk.bot.service.knowledge.file;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.TextFileReader;
import dev.tabletalk.core.engine.DatabaseInspector;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntryConverter;
import dev.tabletalk.core.semantic.SemanticEntryValidator;
import dev.tabletalk.core.semantic.SemanticEntryValidator.SemanticEntryProblem;
import dev.tabletalk.core.semantic.SemanticModelSources;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/// The operator's knowledge of one database at one time.
///
/// @param knowledge the content of the knowledge file
/// @param text the text of the knowledge file
/// @param digest a digest of `text`
/// @param baseModel the model that the file adds to and overrides
public record KnowledgeFileVersion(KnowledgeBase knowledge, String text, String digest, SemanticModel baseModel) {
    /// The version for a database that has no knowledge file.
    public static final KnowledgeFileVersion NONE =
            new KnowledgeFileVersion(KnowledgeBase.NONE, "", "", SemanticModel.NONE);

    /// Reads and parses `path`. Throws [OperatorConfigurationException] with the path, the line number and
    /// the cause.
    static KnowledgeFileVersion readFile(Path path) {
        String text = TextFileReader.readText(path, KnowledgeFileCodec.MAX_BYTES);
        try {
            return new KnowledgeFileVersion(
                    applyDefaultVerifier(KnowledgeFileCodec.parseKnowledge(text)),
                    text,
                    UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                            .toString(),
                    SemanticModel.NONE);
        } catch (OperatorConfigurationException e) {
            throw new OperatorConfigurationException(path + ": " + e.getMessage());
        }
    }

    KnowledgeFileVersion withBaseModel(SemanticModel model) {
        return new KnowledgeFileVersion(knowledge, text, digest, model);
    }

    public SemanticModelSources toSemanticSources(List<SemanticEntry> chatEntries) {
        return new SemanticModelSources(baseModel, knowledge, chatEntries);
    }

    /// Returns the knowledge of the file, merged with `baseModel`.
    public KnowledgeBase toMergedKnowledge() {
        return toSemanticSources(List.of())
                .buildKnowledge(knowledge.getUnscopedDefinitions(), knowledge.getVerifiedQuestions());
    }

    /// Returns the problems of the file's entries in `database`. A table may be described even if it is
    /// hidden.
    public List<SemanticEntryProblem> findProblems(DatabaseInspector database) {
        Set<SemanticEntry> fileEntries = Set.copyOf(SemanticEntryConverter.splitKnowledge(knowledge));
        return SemanticEntryValidator.findProblems(
                        toSemanticSources(List.of()).mergeEntries(),
                        database.getSchema(),
                        database::findTableFilterError)
                .stream()
                .filter(problem -> fileEntries.contains(problem.entry()))
                .filter(problem -> !problem.hiddenData() || problem.entry().isTerm())
                .toList();
    }

    /// Attributes each question that has no `verified_by` to the operator, because every verified answer names
    /// its verifier.
    private static KnowledgeBase applyDefaultVerifier(KnowledgeBase knowledge) {
        return knowledge.withVerifiedQuestions(knowledge.getVerifiedQuestions().stream()
                .map(verified -> verified.withDefaultVerifier("the operator"))
                .toList());
    }
}
