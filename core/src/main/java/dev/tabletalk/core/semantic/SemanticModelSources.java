package dev.tabletalk.core.semantic;

import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The three sources of a database's semantic model. `base` and `file` are the operator's.
///
/// @param base the model that was imported from a dbt project
/// @param file the operator's knowledge file, whose entries replace those of `base`
/// @param chatEntries the entries of a workspace's admins, which only add to the operator's
public record SemanticModelSources(SemanticModel base, KnowledgeBase file, List<SemanticEntry> chatEntries) {
    public static final SemanticModelSources NONE =
            new SemanticModelSources(SemanticModel.NONE, KnowledgeBase.NONE, List.of());

    public SemanticModelSources withChatEntries(List<SemanticEntry> entries) {
        return new SemanticModelSources(base, file, entries);
    }

    /// Returns the entries that apply, with the operator's first.
    public List<SemanticEntry> mergeEntries() {
        List<SemanticEntry> fileEntries = SemanticEntryConverter.splitKnowledge(file);
        List<SemanticEntry> baseEntries =
                SemanticEntryConverter.splitKnowledge(KnowledgeBase.NONE.withSemanticModel(base));
        List<SemanticEntry> operatorEntries = Stream.concat(
                        fileEntries.stream(),
                        baseEntries.stream()
                                .filter(createBaseOverridePredicate(fileEntries).negate()))
                .toList();
        return Stream.concat(
                        operatorEntries.stream(),
                        chatEntries.stream()
                                .filter(createConflictPredicate(operatorEntries)
                                        .or(createChannelOverridePredicate(operatorEntries))
                                        .negate()))
                .distinct()
                .toList();
    }

    /// Returns the knowledge that consists of the merged entries, `unscopedDefinitions` and
    /// `questions`.
    public KnowledgeBase buildKnowledge(List<TermDefinition> unscopedDefinitions, List<VerifiedQuestion> questions) {
        KnowledgeBase merged = SemanticEntryConverter.combineEntries(mergeEntries());
        return new KnowledgeBase(
                Stream.concat(unscopedDefinitions.stream(), merged.getDefinitions().stream())
                        .toList(),
                questions,
                merged.getSemanticModel());
    }

    public List<SemanticEntry> listOperatorEntries() {
        return withChatEntries(List.of()).mergeEntries();
    }

    /// Matches an entry that conflicts with one of `entries`. All filters of a table apply, so they
    /// never do.
    private static Predicate<SemanticEntry> createConflictPredicate(List<SemanticEntry> entries) {
        Set<String> keys = entries.stream()
                .filter(entry -> entry.kind() != SemanticEntryKind.TABLE_FILTER)
                .flatMap(entry -> entry.getConflictKeys().stream())
                .collect(Collectors.toSet());
        return entry -> entry.getConflictKeys().stream().anyMatch(keys::contains);
    }

    /// Matches an entry of `base` that one of `fileEntries` replaces. `base` qualifies each table with
    /// its schema, whereas the file need not.
    private static Predicate<SemanticEntry> createBaseOverridePredicate(List<SemanticEntry> fileEntries) {
        Predicate<SemanticEntry> hasConflict = createConflictPredicate(fileEntries);
        Set<String> joinedColumns = fileEntries.stream()
                .flatMap(entry -> entry.getModel().joins().stream())
                .map(JoinDefinition::from)
                .collect(Collectors.toSet());
        return entry -> hasConflict.test(entry)
                || (!entry.isTerm()
                        && hasConflict.test(new SemanticEntry(
                                entry.kind(), removeSchemaName(entry.name()), entry.channels(), entry.fragment())))
                || entry.getModel().joins().stream()
                        .map(JoinDefinition::from)
                        .anyMatch(
                                from -> joinedColumns.contains(from) || joinedColumns.contains(removeSchemaName(from)));
    }

    private static String removeSchemaName(String name) {
        return name.substring(name.indexOf('.') + 1);
    }

    /// Matches a scoped entry that would hide an unscoped term of the operator in its channels.
    private Predicate<SemanticEntry> createChannelOverridePredicate(List<SemanticEntry> operatorEntries) {
        Set<String> unscopedTerms = Stream.concat(
                        operatorEntries.stream()
                                .filter(entry ->
                                        entry.isTerm() && entry.channels().isEmpty())
                                .map(SemanticEntry::name),
                        file.getUnscopedDefinitions().stream().map(TermDefinition::term))
                .map(SemanticEntry::normalizeTermName)
                .collect(Collectors.toSet());
        return entry ->
                !entry.channels().isEmpty() && unscopedTerms.contains(SemanticEntry.normalizeTermName(entry.name()));
    }
}
