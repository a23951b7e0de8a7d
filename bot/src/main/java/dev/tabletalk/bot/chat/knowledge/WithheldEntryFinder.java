package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.guard.TableFilterValidator;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntryValidator;
import dev.tabletalk.core.semantic.SemanticEntryValidator.SemanticEntryProblem;
import dev.tabletalk.core.semantic.SemanticModelSources;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Finds the operator's entries that a workspace admin may not read, because they may quote hidden data.
final class WithheldEntryFinder {
    private WithheldEntryFinder() {}

    /// Returns the entries that do not resolve against the visible data, or all of them during an outage.
    static Set<SemanticEntry> findWithheldEntries(SemanticModelSources sources, DatabaseGrant admin) {
        List<SemanticEntry> entries = sources.listOperatorEntries();
        if (entries.isEmpty()) {
            return Set.of();
        }
        try {
            Schema profile = admin.getQueryEngine().getSchema();
            var filterValidator = new TableFilterValidator(profile, admin.getPolicy());
            return SemanticEntryValidator.findProblems(entries, profile, filterValidator::findErrorInVisibleFilter)
                    .stream()
                    .map(SemanticEntryProblem::entry)
                    .collect(Collectors.toSet());
        } catch (OutageException _) {
            return Set.copyOf(entries);
        }
    }
}
