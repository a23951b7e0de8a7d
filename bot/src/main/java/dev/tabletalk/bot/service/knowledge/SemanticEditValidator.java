package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.core.engine.DatabaseInspector;
import dev.tabletalk.core.guard.TableFilterValidator;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.semantic.SemanticEntryValidator;
import dev.tabletalk.core.semantic.SemanticEntryValidator.SemanticEntryProblem;
import dev.tabletalk.core.semantic.SemanticModelSources;
import dev.tabletalk.core.semantic.overlay.SemanticSchemaOverlay;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Checks that an admin's change to the semantic model fits the database and breaks no other entry.
public final class SemanticEditValidator {
    private SemanticEditValidator() {}

    /// Returns a problem that `after` has and `before` does not, preferring that of an added entry.
    /// Throws `OutageException` if the database is unavailable.
    public static Optional<SemanticEntryProblem> findNewProblem(
            KnowledgeBaseSnapshot before, KnowledgeBaseSnapshot after, DatabaseGrant admin) {
        List<SemanticEntry> previousEntries = before.semanticSources().mergeEntries();
        List<SemanticEntry> entries = after.semanticSources().mergeEntries();
        if (entries.equals(previousEntries)) {
            return Optional.empty();
        }
        DatabaseInspector database = admin.getQueryEngine();
        Schema profile = database.getSchema();
        Set<SemanticEntry> previousEntrySet = Set.copyOf(previousEntries);
        Set<SemanticEntry> alreadyInvalidEntries =
                SemanticEntryValidator.findProblems(previousEntries, profile, database::findTableFilterError).stream()
                        .map(SemanticEntryProblem::entry)
                        .collect(Collectors.toSet());
        // The row counts of a filter on hidden data would disclose that data to the admin.
        var filterValidator = new TableFilterValidator(profile, admin.getPolicy());
        return entries.stream()
                .filter(entry -> entry.kind() == SemanticEntryKind.TABLE_FILTER && !previousEntrySet.contains(entry))
                .flatMap(entry ->
                        SemanticEntryValidator.findFilterProblem(
                                entry, profile, filterValidator::findErrorInVisibleFilter)
                                .stream())
                .findFirst()
                .or(() -> SemanticEntryValidator.findProblems(entries, profile, database::findTableFilterError).stream()
                        .filter(problem -> !alreadyInvalidEntries.contains(problem.entry()))
                        .min(Comparator.comparing(problem -> previousEntrySet.contains(problem.entry()))))
                .or(() -> findKeyReplacement(after.semanticSources(), profile, previousEntrySet));
    }

    /// A join replaces the inferred key of its column, along which the operator's filters and metrics
    /// run.
    private static Optional<SemanticEntryProblem> findKeyReplacement(
            SemanticModelSources sources, Schema profile, Set<SemanticEntry> previousEntries) {
        if (sources.listOperatorEntries().isEmpty()) {
            return Optional.empty();
        }
        return sources.chatEntries().stream()
                .filter(entry -> entry.kind() == SemanticEntryKind.JOIN && !previousEntries.contains(entry))
                .filter(join -> !listReferences(SemanticSchemaOverlay.applyModel(join.getModel(), profile))
                        .containsAll(listReferences(profile)))
                .findFirst()
                .map(join -> new SemanticEntryProblem(
                        join,
                        "That column refers to another table, and only the knowledge file can change that.",
                        false));
    }

    private static Set<List<?>> listReferences(Schema schema) {
        return schema.getAllTables().stream()
                .flatMap(table -> table.foreignKeys().stream()
                        .<List<?>>map(key -> List.of(table.name(), key.columns(), key.target(), key.targetColumns())))
                .collect(Collectors.toSet());
    }
}
