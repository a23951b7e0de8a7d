package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;

/// A typed command that reads or changes a database's knowledge.
sealed interface KnowledgeCommand {
    record DefineTermCommand(String term, String meaning) implements KnowledgeCommand {}

    /// Requests the definition of `term`. If there is none, the message is treated as a question for the model.
    record LookUpTermCommand(String term) implements KnowledgeCommand {}

    record RemoveDefinitionCommand(String term) implements KnowledgeCommand {}

    record UnverifyQuestionCommand(String question) implements KnowledgeCommand {}

    record ListEntriesCommand(SemanticEntryKind kind) implements KnowledgeCommand {}

    /// Performs `action` as if its button had been clicked.
    record TypedScreenActionCommand(KnowledgeScreenAction action) implements KnowledgeCommand {}

    default boolean requiresAdmin() {
        return switch (this) {
            case LookUpTermCommand _ -> false;
            case ListEntriesCommand(SemanticEntryKind kind) ->
                kind != SemanticEntryKind.METRIC && kind != SemanticEntryKind.DIMENSION;
            case TypedScreenActionCommand(KnowledgeScreenAction action) -> action.requiresAdmin();
            case DefineTermCommand _, RemoveDefinitionCommand _, UnverifyQuestionCommand _ -> true;
        };
    }
}
