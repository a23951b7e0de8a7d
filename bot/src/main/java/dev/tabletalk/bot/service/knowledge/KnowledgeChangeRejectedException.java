package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.core.semantic.SemanticEntryValidator.SemanticEntryProblem;
import dev.tabletalk.core.text.TextFormatter;

/// Thrown when a change would exceed a limit, make an entry invalid or alter an entry of the operator. Nothing
/// is stored, and the message is shown to the admin.
public final class KnowledgeChangeRejectedException extends RuntimeException {
    public KnowledgeChangeRejectedException(String message) {
        super(message);
    }

    static KnowledgeChangeRejectedException createLimitExceededError(int maxCount, String itemName) {
        return new KnowledgeChangeRejectedException("Nothing was saved: a database can have at most "
                + TextFormatter.formatCount(maxCount, itemName) + ". Remove some first.");
    }

    static KnowledgeChangeRejectedException createLimitExceededError(String reason) {
        return new KnowledgeChangeRejectedException("Nothing was saved: " + reason);
    }

    static KnowledgeChangeRejectedException createInvalidEntryError(SemanticEntryProblem problem) {
        return new KnowledgeChangeRejectedException("Nothing was changed, because "
                + KnowledgeEntryFormatter.quoteText(problem.entry().name()) + " would not work. " + problem.cause());
    }

    static KnowledgeChangeRejectedException createFileEntryError(String termOrQuestion) {
        return new KnowledgeChangeRejectedException(
                "Nothing was changed: " + KnowledgeEntryFormatter.quoteText(termOrQuestion)
                        + " comes from the knowledge file. Ask whoever runs Tabletalk to change it there.");
    }
}
