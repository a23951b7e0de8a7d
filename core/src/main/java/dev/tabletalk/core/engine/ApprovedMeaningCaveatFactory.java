package dev.tabletalk.core.engine;

import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.semantic.SearchTermCache;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.SemanticModelProblem.ModelSection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// Creates the caveats of a model's answer to a question whose approved meaning is out of service.
final class ApprovedMeaningCaveatFactory {
    private static final Caveat NOT_THE_VERIFIED_ANSWER = Caveat.createInformationalCaveat(
            CaveatCode.NOT_THE_VERIFIED_ANSWER,
            "This is not the verified answer, whose query cannot be used at the moment, so the figures may differ from it.");

    private ApprovedMeaningCaveatFactory() {}

    static List<Caveat> findCaveats(Question question, MetricCatalog catalog) {
        boolean verified = question.history().isEmpty() && question.knowledge().isVerifiedOrSuspended(question.text());
        Set<String> terms = new HashSet<>(SearchTermCache.getTerms(question.text()));
        Stream<Caveat> metricCaveats = catalog.getProblems().stream()
                .filter(problem -> problem.section() == ModelSection.METRICS)
                .map(problem ->
                        question.knowledge().getSemanticModel().metrics().get(problem.index()))
                .filter(metric -> Stream.concat(Stream.of(metric.name()), metric.synonyms().stream())
                        .map(SearchTermCache::getTerms)
                        .anyMatch(words -> !words.isEmpty() && terms.containsAll(words)))
                .map(metric -> Caveat.createInformationalCaveat(
                        CaveatCode.METRIC_UNAVAILABLE,
                        "The definition of “%s” does not fit the database at the moment, so this answer does not follow it."
                                .formatted(metric.name())));
        return Stream.concat(verified ? Stream.of(NOT_THE_VERIFIED_ANSWER) : Stream.empty(), metricCaveats)
                .toList();
    }
}
