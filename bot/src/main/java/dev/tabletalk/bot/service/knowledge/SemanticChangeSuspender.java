package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDependencyFinder;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Suspends the verified questions that depend on a metric, dimension or table filter that has changed since a
/// snapshot recorded its digests, whichever source changed it. Questions of the knowledge file stay active,
/// because no admin could approve them again.
final class SemanticChangeSuspender {
    private SemanticChangeSuspender() {}

    /// Returns `snapshot` with the dependent questions suspended and the current digests recorded.
    /// Throws `OutageException` if a table filter has changed and the database is unavailable.
    static KnowledgeBaseSnapshot suspendDependentQuestions(KnowledgeBaseSnapshot snapshot, DatabaseGrant grant) {
        List<SemanticEntryDigest> currentDigests = SemanticEntryDigest.computeDigests(snapshot.semanticSources());
        if (currentDigests.equals(snapshot.semanticDigests())) {
            return snapshot;
        }
        List<SemanticEntryDigest> outdatedDigests = subtractDigests(snapshot.semanticDigests(), currentDigests);
        // A new term changes no result, but a new filter does.
        List<SemanticEntryDigest> changedFilters = Stream.concat(
                        outdatedDigests.stream(), subtractDigests(currentDigests, snapshot.semanticDigests()).stream())
                .filter(SemanticEntryDigest::tableFilter)
                .toList();
        KnowledgeBase knowledge = snapshot.toActiveKnowledge().selectChannel(Optional.empty());
        var termFinder = new TermDependencyFinder(
                knowledge,
                outdatedDigests.stream()
                        .filter(digest -> !digest.tableFilter())
                        .flatMap(digest -> Stream.concat(Stream.of(digest.name()), digest.synonyms().stream()))
                        .toList());
        KnowledgeBase fileKnowledge = snapshot.semanticSources().file();
        return snapshot.suspendQuestions(verified ->
                        fileKnowledge.findVerifiedQuestion(verified.question()).isPresent()
                                ? Optional.empty()
                                : termFinder
                                        .findUsedTerm(verified)
                                        .map(term -> "The meaning of “" + term + "” changed.")
                                        .or(() -> changedFilters.stream()
                                                .filter(filter -> dependsOnFilter(
                                                        verified, filter, knowledge.getSemanticModel(), grant))
                                                .findFirst()
                                                .map(filter -> "The filter on “" + filter.name() + "” changed.")))
                .withSemanticDigests(currentDigests);
    }

    private static List<SemanticEntryDigest> subtractDigests(
            List<SemanticEntryDigest> minuend, List<SemanticEntryDigest> subtrahend) {
        Set<String> excluded =
                subtrahend.stream().map(SemanticEntryDigest::digest).collect(Collectors.toSet());
        return minuend.stream()
                .filter(entry -> !excluded.contains(entry.digest()))
                .toList();
    }

    /// Returns whether `filter` applies to the SQL of `verified`, or that SQL is invalid at the moment.
    /// The condition of a removed filter is unknown, so the guard is asked about a substitute.
    private static boolean dependsOnFilter(
            VerifiedQuestion verified, SemanticEntryDigest filter, SemanticModel model, DatabaseGrant grant) {
        Stream<TableDefinition> unfilteredTables = model.tables().stream()
                .map(table -> createTable(table.name(), Optional.empty(), true, table.uniqueKeys()));
        TableDefinition substitute = createTable(filter.name(), Optional.of("1 = 0"), filter.cascade(), List.of());
        var substituteModel = new SemanticModel(
                List.of(),
                Stream.concat(unfilteredTables, Stream.of(substitute)).toList(),
                model.joins(),
                List.of(),
                List.of());
        return !(grant.getQueryEngine(substituteModel)
                                .validateSql(
                                        verified.sql(), grant.getPrincipal().toAsker())
                        instanceof ValidationSuccess(ValidatedQuery query))
                || !query.getTableFilterUsage().applied().isEmpty();
    }

    private static TableDefinition createTable(
            String name, Optional<String> filter, boolean cascade, List<List<String>> uniqueKeys) {
        return new TableDefinition(name, "", filter, cascade, TablePreference.NORMAL, uniqueKeys, List.of());
    }
}
