package dev.tabletalk.core.semantic.matcher;

import static dev.tabletalk.core.semantic.matcher.UnmatchedQuestionException.declineIf;

import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Applies qualifiers to the metrics that they modify, so that "emissions in 2020 per person" has the
/// metric "emissions per person". See [MetricLexicon].
final class MetricQualifierResolver {
    private static final int MAX_QUALIFIER_TOKENS = 3;

    /// The words after which an adjective is a qualifier too, as in "tickets are open".
    private static final Set<String> COPULAS = Set.of("are", "still");

    private final MetricLexicon lexicon;
    private final List<QuestionToken> tokens;
    private boolean hasVerbQualifier;

    private MetricQualifierResolver(MetricLexicon lexicon, List<QuestionToken> tokens) {
        this.lexicon = lexicon;
        this.tokens = new ArrayList<>(tokens);
    }

    /// @param previousMetric the metric that a qualifier modifies in a question that names none
    static List<QuestionToken> applyQualifiers(
            List<QuestionToken> tokens, MetricLexicon lexicon, Optional<ResolvedMetric> previousMetric) {
        var resolver = new MetricQualifierResolver(lexicon, tokens);
        if (resolver.countMetrics() == 0) {
            previousMetric.ifPresent(resolver::qualifyPreviousMetric);
        }
        boolean changed = true;
        while (changed) {
            // A qualifier that changes nothing goes first: it may be the name of a second metric too.
            changed = resolver.applyNextQualifier(false) || resolver.applyNextQualifier(true);
        }
        declineIf(
                resolver.hasVerbQualifier && resolver.countParticiples() > 1,
                "two verbs, which may refer to different dates");
        return resolver.tokens;
    }

    private void qualifyPreviousMetric(ResolvedMetric base) {
        for (TokenRange range : listRanges()) {
            String text = QuestionToken.joinTexts(tokens.subList(range.start(), range.end()));
            Optional<ResolvedMetric> metric = lexicon.findQualifiedMetric(base, text, true);
            if (metric.isPresent() && tokens.get(range.end() - 1).type() == QuestionTokenType.UNKNOWN) {
                replaceTokens(range.start(), range.end(), QuestionToken.ofName(text, metric, Optional.empty()));
                tokens.addFirst(QuestionToken.of(QuestionTokenType.PREVIOUS_METRIC, "", false));
                return;
            }
        }
    }

    private boolean applyNextQualifier(boolean mayChangeMetric) {
        for (int metricIndex = 0; metricIndex < tokens.size(); metricIndex++) {
            if (tokens.get(metricIndex).metric().isPresent()) {
                for (TokenRange range : listRanges()) {
                    if (applyQualifier(metricIndex, range, mayChangeMetric)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private boolean applyQualifier(int metricIndex, TokenRange range, boolean mayChangeMetric) {
        QuestionToken name = tokens.get(metricIndex);
        ResolvedMetric base = name.metric().orElseThrow();
        List<QuestionToken> words = tokens.subList(range.start(), range.end());
        String text = QuestionToken.joinTexts(words);
        boolean isAdjacent = range.end() == metricIndex;
        boolean isPredicate = range.start() > metricIndex
                && COPULAS.contains(tokens.get(range.start() - 1).text());
        Optional<ResolvedMetric> metric = lexicon.findQualifiedMetric(base, text, isAdjacent || isPredicate);
        if (metric.isEmpty()
                || (range.start() <= metricIndex && metricIndex < range.end())
                || words.stream().anyMatch(token -> token.hasType(QuestionTokenType.QUALIFIER))) {
            return false;
        }
        long otherMetricCount = countMetrics()
                - 1
                - words.stream().filter(token -> token.metric().isPresent()).count();
        if (!metric.get().getName().equals(base.getName()) && (!mayChangeMetric || otherMetricCount > 0)) {
            return false;
        }
        hasVerbQualifier |= MetricLexicon.startsWithParticiple(text);
        QuestionToken qualified =
                QuestionToken.ofName(isAdjacent ? text + " " + name.text() : name.text(), metric, name.dimension());
        if (isAdjacent) {
            replaceTokens(range.start(), metricIndex + 1, qualified);
        } else {
            tokens.set(metricIndex, qualified);
            // The token stays, so that its neighbours do not become adjacent.
            replaceTokens(range.start(), range.end(), QuestionToken.of(QuestionTokenType.QUALIFIER, text, false));
        }
        return true;
    }

    /// Returns the ranges that may be qualifiers, longest first. A negated range is not one.
    private List<TokenRange> listRanges() {
        List<TokenRange> ranges = new ArrayList<>();
        for (int length = MAX_QUALIFIER_TOKENS; length > 0; length--) {
            for (int start = 0; start + length <= tokens.size(); start++) {
                if (start == 0 || !tokens.get(start - 1).hasType(QuestionTokenType.NOT)) {
                    ranges.add(new TokenRange(start, start + length));
                }
            }
        }
        return ranges;
    }

    private long countParticiples() {
        return tokens.stream()
                .filter(token -> token.hasType(QuestionTokenType.NAME, QuestionTokenType.QUALIFIER))
                .flatMap(token -> Arrays.stream(token.text().split(" ", -1)))
                .filter(MetricLexicon::startsWithParticiple)
                .count();
    }

    private long countMetrics() {
        return tokens.stream().filter(token -> token.metric().isPresent()).count();
    }

    private void replaceTokens(int start, int end, QuestionToken replacement) {
        tokens.subList(start, end).clear();
        tokens.add(start, replacement);
    }

    private record TokenRange(int start, int end) {}
}
