package dev.tabletalk.core.semantic.matcher;

import static dev.tabletalk.core.semantic.matcher.UnmatchedQuestionException.declineIf;

import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.matcher.MetricLexicon.MetricVariant;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery.DimensionFilter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Matches questions to the metrics of one catalog. Keep one instance per catalog: it holds the lexicon
/// and a cache of stored values.
public final class MetricQuestionMatcher {
    private static final Logger LOG = LoggerFactory.getLogger(MetricQuestionMatcher.class);
    private static final int MAX_QUESTION_LENGTH = 400;

    private final MetricCatalog catalog;
    private final MetricLexicon lexicon;
    private final StoredValueIndex valueIndex;

    public MetricQuestionMatcher(MetricCatalog catalog) {
        this.catalog = catalog;
        this.lexicon = new MetricLexicon(catalog);
        this.valueIndex = new StoredValueIndex(catalog);
    }

    public MetricCatalog getCatalog() {
        return catalog;
    }

    /// Returns the query that `question` asks for, or empty if any word is unknown or ambiguous.
    ///
    /// @param runner looks up the values of dimensions that the profile lacks
    public Optional<MetricQuery> matchQuestion(String question, MetricMatchContext context, QueryRunner runner) {
        return matchText(question, context, Optional.of(runner));
    }

    /// Matches `question`, which can name stored values only if there is a `runner`.
    Optional<MetricQuery> matchText(String question, MetricMatchContext context, Optional<QueryRunner> runner) {
        try {
            declineIf(question.length() > MAX_QUESTION_LENGTH, "too many characters");
            List<QuestionToken> tokens = tokenizeQuestion(question, context, runner);
            QuestionClauses clauses = MetricQuestionParser.parseTokens(tokens, context.calendar());
            MetricQuery query = new MetricQueryResolver(catalog, lexicon, clauses, context).resolveQuery();
            declineIf(usesRedefinedTerm(question, query, context.knowledge()), "a term with a prose definition");
            return Optional.of(query);
        } catch (UnmatchedQuestionException e) {
            LOG.debug("Question not matched: {}", e.getMessage());
            return Optional.empty();
        }
    }

    private List<QuestionToken> tokenizeQuestion(
            String question, MetricMatchContext context, Optional<QueryRunner> runner) {
        List<ResolvedMetric> previousMetrics = context.previous().stream()
                .flatMap(query -> query.metrics().stream())
                .flatMap(name -> catalog.findMetric(name).stream())
                .map(metric -> lexicon.getVariants(metric).stream()
                        .map(MetricVariant::base)
                        .findFirst()
                        .orElse(metric))
                .toList();
        List<QuestionToken> tokens = MetricQualifierResolver.applyQualifiers(
                QuestionTokenizer.tokenizeQuestion(question, lexicon, context.calendar()),
                lexicon,
                previousMetrics.size() == 1 ? Optional.of(previousMetrics.getFirst()) : Optional.empty());
        List<ResolvedMetric> candidates = Stream.concat(
                        tokens.stream().flatMap(token -> token.metric().stream()), previousMetrics.stream())
                .flatMap(metric -> Stream.concat(
                        Stream.of(metric), lexicon.getVariants(metric).stream().map(MetricVariant::metric)))
                .toList();
        return runner.map(present -> valueIndex.tagValues(tokens, candidates, present))
                .orElse(tokens);
    }

    /// Returns whether a definition applies to the question or to a name in `query`.
    private boolean usesRedefinedTerm(String question, MetricQuery query, KnowledgeBase knowledge) {
        if (knowledge.getDefinitions().isEmpty()) {
            return false;
        }
        String text = Stream.of(
                        List.of(question),
                        query.metrics(),
                        query.groupBy(),
                        query.filters().stream().map(DimensionFilter::dimension).toList())
                .flatMap(List::stream)
                .collect(Collectors.joining("\n"));
        return !knowledge.findRelevantDefinitions(text).isEmpty();
    }
}
