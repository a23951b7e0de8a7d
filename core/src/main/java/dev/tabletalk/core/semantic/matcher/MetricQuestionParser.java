package dev.tabletalk.core.semantic.matcher;

import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.AND;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.ASCENDING;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.AUXILIARY;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.AVERAGE;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.BOTTOM;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.BY;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.COMMA;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.COMPARE;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.COUNT;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.COURTESY;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.DESCENDING;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.DETERMINER;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.EACH;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.FEWEST;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.FOLLOW_UP;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.GLOBAL;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.GRAIN;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.HABITUAL;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.HOW;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.HOW_MUCH;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.LARGEST;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.LEAST;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.MOST;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.NAME;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.NOT;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.NOW;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.NUMBER;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.ONLY;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.PER;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.PERIOD;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.PREPOSITION;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.PREVIOUS_METRIC;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.PREVIOUS_PERIOD;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.PREVIOUS_UNIT;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.PREVIOUS_YEAR;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.QUALIFIER;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.REFERENCE;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.SEPARATOR;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.SHARE;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.SHOW;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.SMALLEST;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.SORTED;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.SPLIT;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.TOP;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.TOTAL;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.UNIT;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.VALUE;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.VERB;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.VERSUS;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.WHAT;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.WHICH;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.WITH;
import static dev.tabletalk.core.semantic.matcher.UnmatchedQuestionException.declineIf;

import dev.tabletalk.core.semantic.matcher.QuestionClauses.MetricMention;
import dev.tabletalk.core.semantic.matcher.QuestionClauses.ValueClause;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import dev.tabletalk.core.text.period.TextWord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/// Parses tokens to [QuestionClauses], and declines a token that no rule accepts in its position.
///
/// ```
/// question = {"and" | "what about" | "now"} [opener] {clause}
/// clause   = metrics | filter | grouping | subject | ranking | period | "vs" baseline
///          | marker | filler
/// metrics  = ["how many" | "average"] {filter | grain} metric {"and" ["number of"] metric}
/// grouping = ("by" | "per" | "each") key {"and" key} | grain
/// ranking  = [number] superlative [number] {filter} [metric] key
///          | superlative [metrics], after a subject
/// subject  = [number] {filter} key, after "which" or before "by" metric
/// key      = dimension | unit
/// ```
final class MetricQuestionParser {
    private static final Set<String> PERIOD_PREPOSITIONS = Set.of("in", "for", "from", "of", "on", "during", "over");

    private final QuestionTokenCursor cursor;
    private final ValueClauseParser valueParser;
    private final PeriodCalendar calendar;
    private final QuestionClauses clauses = new QuestionClauses();
    private Optional<QuestionTokenType> pendingAggregate = Optional.empty();
    private Optional<QuestionToken> subject = Optional.empty();
    private boolean hasOpener;
    private boolean hasSuperlative;
    private boolean hasLeadingFilter;

    private MetricQuestionParser(List<QuestionToken> tokens, PeriodCalendar calendar) {
        this.cursor = new QuestionTokenCursor(tokens);
        this.valueParser = new ValueClauseParser(cursor);
        this.calendar = calendar;
    }

    static QuestionClauses parseTokens(List<QuestionToken> tokens, PeriodCalendar calendar) {
        List<QuestionToken> trimmed = new ArrayList<>(tokens);
        while (!trimmed.isEmpty() && trimmed.getLast().hasType(COURTESY, COMMA)) {
            trimmed.removeLast();
        }
        return new MetricQuestionParser(trimmed, calendar).parseQuestion();
    }

    private QuestionClauses parseQuestion() {
        if (cursor.acceptToken(PREVIOUS_METRIC)) {
            clauses.markers.add(PREVIOUS_METRIC);
        }
        while (cursor.acceptToken(COURTESY, COMMA, SEPARATOR, AND, FOLLOW_UP) || acceptLeadingNow()) {
            if (cursor.peekToken(-1).hasType(AND, FOLLOW_UP, NOW)) {
                clauses.markers.add(FOLLOW_UP);
            }
        }
        while (cursor.acceptToken(SHOW, WHAT, WHICH, HOW, HOW_MUCH, COMPARE)) {
            hasOpener = true;
            clauses.markers.add(cursor.peekToken(-1).type());
        }
        if (cursor.peekToken(-1).hasType(WHICH) && !cursor.peekToken(0).hasType(VERB)) {
            parseSubject();
        }
        while (cursor.hasNext()) {
            parseClause();
        }
        declineIf(pendingAggregate.isPresent(), "an aggregate word without a metric");
        declineIf(clauses.hasMarker(WHICH) && !hasSuperlative, "\"which\" without a superlative");
        declineIf(subject.isPresent() && clauses.direction.isEmpty(), "a dimension without \"by\" or a ranking");
        subject.ifPresent(this::completeRanking);
        return clauses;
    }

    private boolean acceptLeadingNow() {
        return cursor.peekToken(0).text().equals("now") && cursor.acceptToken(NOW);
    }

    private void parseClause() {
        QuestionToken token = cursor.peekToken(0);
        declineIf(
                pendingAggregate.isPresent()
                        && !token.hasType(NAME, VALUE, NOT, TOTAL, DETERMINER, GLOBAL)
                        && !(token.hasType(GRAIN) && pendingAggregate.get() == COUNT),
                "an aggregate word without a metric");
        switch (token.type()) {
            case NAME, UNIT -> parseName();
            case VALUE -> parseFilter(false, !clauses.metrics.isEmpty() || clauses.hasMarker(ONLY));
            case NOT -> parseExclusion();
            case PREPOSITION -> parsePrepositionalPhrase();
            case PERIOD -> setPeriod(cursor.readToken());
            case BY, PER, EACH -> parseGrouping();
            case GRAIN -> setGrain(cursor.readToken());
            case NUMBER, TOP, LARGEST, MOST, BOTTOM, SMALLEST, LEAST, FEWEST -> parseRanking();
            case VERSUS, AND, WITH -> parseConjunction();
            default -> parseKeyword(cursor.readToken());
        }
    }

    private void parseKeyword(QuestionToken token) {
        switch (token.type()) {
            case COMMA, SEPARATOR, OVERALL -> {}
            case AUXILIARY, VERB, HABITUAL -> {
                declineIf(!hasOpener && clauses.metrics.isEmpty(), "a question that asks for yes or no");
                clauses.markers.add(token.type());
            }
            case COUNT, AVERAGE -> {
                declineIf(!clauses.metrics.isEmpty(), "an aggregate word after the metric");
                pendingAggregate = Optional.of(token.type());
                hasOpener = true;
                clauses.markers.add(token.type());
            }
            case REFERENCE -> {
                boolean isRelativePronoun =
                        token.text().equals("that") && cursor.peekToken(0).hasType(VERB, AUXILIARY);
                declineIf(!isRelativePronoun && !clauses.metrics.isEmpty(), "a pronoun after the metric");
                declineIf(cursor.peekToken(0).hasType(NAME, UNIT), "a demonstrative");
                if (clauses.metrics.isEmpty() && subject.isEmpty()) {
                    clauses.markers.add(FOLLOW_UP);
                }
            }
            case SHOW, WHAT, HOW_MUCH -> {
                // The opener may follow other clauses, as in "for each region, show revenue".
                declineIf(hasOpener || !clauses.metrics.isEmpty(), "a second question");
                hasOpener = true;
                clauses.markers.add(token.type());
            }
            case PARTICLE -> declineIf(!clauses.hasMarker(SPLIT), "a particle without its verb");
            case DESCENDING, ASCENDING -> {
                declineIf(hasSuperlative, "two sort orders");
                declineIf(clauses.groups.isEmpty() && clauses.grain.isPresent(), "an order by time or by value");
                clauses.direction = Optional.of(token.type());
            }
            case UNIT_OVER_UNIT -> setBaseline(token);
            case TOTAL,
                    GLOBAL,
                    NOW,
                    SO_FAR,
                    EVER,
                    SHARE,
                    RUNNING_TOTAL,
                    SPLIT,
                    TREND,
                    ONLY,
                    ADD,
                    INSTEAD,
                    SORTED,
                    DETERMINER,
                    QUALIFIER -> clauses.markers.add(token.type());
            default -> throw new UnmatchedQuestionException("a word that the grammar does not accept there");
        }
    }

    /// Decides whether a name such as "customers" is a metric, the subject or the noun of a value.
    private void parseName() {
        QuestionToken name = cursor.peekToken(0);
        int offset = cursor.peekToken(1).hasType(SORTED) ? 2 : 1;
        boolean precedesMeasure =
                cursor.peekToken(offset).hasType(BY) && isMetricAt(offset + 1) && !isKeyAt(offset + 1);
        boolean precedesSuperlative = cursor.peekToken(cursor.findOffsetAfter(1, WITH, VERB, REFERENCE, DETERMINER))
                .hasType(TOP, LARGEST, MOST, BOTTOM, SMALLEST, LEAST, FEWEST);
        boolean mayBeSubject =
                isKeyAt(0) && subject.isEmpty() && pendingAggregate.isEmpty() && clauses.metrics.isEmpty();
        if (mayBeSubject
                && (precedesMeasure || precedesSuperlative || name.metric().isEmpty())
                && !isValueAfterName()) {
            parseSubject();
        } else if (name.metric().isPresent() && clauses.metrics.isEmpty()) {
            parseMetrics();
        } else {
            parseFilter(false, true);
        }
    }

    private boolean isValueAfterName() {
        return cursor.peekToken(1).hasType(VALUE) && valueParser.startsAt(0);
    }

    private void parseMetrics() {
        QuestionToken name = cursor.readToken();
        // "Emitters" names a dimension, and implies its metric only as the subject of a ranking.
        declineIf(
                name.dimension().isPresent()
                        && !MetricTraits.isCount(name.metric().orElseThrow()),
                "a name of both a metric and a dimension");
        clauses.metrics.add(new MetricMention(name, pendingAggregate));
        pendingAggregate = Optional.empty();
        if (cursor.peekToken(-2).values().stream().anyMatch(value -> value.isDescribedBy(name))) {
            clauses.markers.add(VALUE);
        }
        int connectorCount = cursor.findOffsetAfter(0, COMMA, AND, VERSUS);
        if (connectorCount > 0 && isMetricAt(connectorCount)) {
            declineIf(hasLeadingFilter, "a filter that may apply to the first metric only");
            cursor.skipTokens(connectorCount);
            while (cursor.acceptToken(DETERMINER, TOTAL, COUNT, AVERAGE)) {
                QuestionTokenType type = cursor.peekToken(-1).type();
                declineIf(pendingAggregate.isPresent() && type != DETERMINER, "two aggregate words");
                pendingAggregate = type == DETERMINER ? pendingAggregate : Optional.of(type);
            }
            parseMetrics();
        }
    }

    private void parseFilter(boolean negated, boolean acceptsRowNoun) {
        // In "excluding web in Germany", Germany may belong to the exclusion.
        declineIf(!negated && clauses.filters.stream().anyMatch(ValueClause::negated), "a value after an exclusion");
        hasLeadingFilter |= clauses.metrics.isEmpty() && !acceptsRowNoun;
        clauses.filters.add(valueParser.parseClause(negated, acceptsRowNoun, !clauses.metrics.isEmpty()));
    }

    private void parseExclusion() {
        String keyword = cursor.readToken().text();
        cursor.skipTokens(cursor.findOffsetAfter(0, PREPOSITION, DETERMINER));
        parseFilter(true, !keyword.equals("non") || !clauses.metrics.isEmpty());
        // "Not shipped" means "not yet shipped", whereas "excluding shipped" keeps later statuses.
        declineIf(
                keyword.equals("not")
                        && clauses.filters.getLast().values().stream()
                                .flatMap(List::stream)
                                .anyMatch(StoredDimensionValue::isParticiple),
                "a negated event");
    }

    private void parsePrepositionalPhrase() {
        String preposition = cursor.readToken().text();
        cursor.skipTokens(cursor.findOffsetAfter(0, DETERMINER));
        QuestionToken next = cursor.peekToken(0);
        if (next.hasType(PERIOD) && preposition.equals("to") && clauses.hasMarker(COMPARE)) {
            setBaseline(cursor.readToken());
        } else if (next.hasType(PERIOD)) {
            // "From 1990" may mean "since 1990", and "over 2000" a quantity.
            boolean isFixed = next.period().orElseThrow() instanceof FixedPeriod(var from, var until)
                    && from.isPresent()
                    && until.isPresent();
            declineIf(
                    !PERIOD_PREPOSITIONS.contains(preposition) || (preposition.equals("from") && isFixed),
                    "a preposition that changes the period");
            setPeriod(cursor.readToken());
        } else if (next.hasType(EACH)) {
            parseGrouping();
        } else if (isRowNounOfGrouping()) {
            cursor.skipTokens(1);
        } else if (!next.hasType(GLOBAL)
                && !(preposition.equals("of") && cursor.peekToken(-2).hasType(TOTAL, SHARE))) {
            declineIf(preposition.equals("over"), "\"over\" before a value");
            parseFilter(false, true);
        }
    }

    /// Returns whether the next words are like "customers in each region".
    private boolean isRowNounOfGrouping() {
        String noun = PhraseNormalizer.toSingular(cursor.peekToken(0).text());
        return cursor.peekToken(1).hasType(PREPOSITION)
                && cursor.peekToken(2).hasType(EACH)
                && cursor.peekToken(3).dimension().stream()
                        .flatMap(dimension -> dimension.sources().stream())
                        .anyMatch(source ->
                                PhraseNormalizer.toRowNoun(source.table()).equals(noun));
    }

    private void parseGrouping() {
        boolean followsVerb = cursor.peekToken(-1).hasType(VERB, QUALIFIER);
        QuestionTokenType keyword = cursor.readToken().type();
        cursor.acceptToken(EACH);
        if (keyword == BY && isMetricAt(0) && (!isKeyAt(0) || (subject.isPresent() && clauses.metrics.isEmpty()))) {
            parseMeasure();
        } else if (keyword == BY
                && followsVerb
                && cursor.peekToken(cursor.findOffsetAfter(0, DETERMINER)).hasType(VALUE)) {
            // Only "came in by phone" is a filter. "Revenue by sales rep" asks for each representative.
            cursor.acceptToken(DETERMINER);
            parseFilter(false, true);
        } else {
            QuestionToken key = cursor.peekToken(0);
            declineIf(keyword == PER && mayMeanAverage(key), "\"per\" may mean an average");
            addKey();
            for (int offset = findNextKey(); offset > 0; offset = findNextKey()) {
                cursor.skipTokens(offset);
                addKey();
            }
        }
    }

    /// Returns whether "per `key`" may be a ratio, as in "per customer" and "do we get per day".
    private boolean mayMeanAverage(QuestionToken key) {
        return key.dimension()
                .map(dimension -> dimension.sources().stream()
                        .anyMatch(source -> PhraseNormalizer.toRowNoun(source.table())
                                .equals(PhraseNormalizer.normalizePhrase(dimension.getName()))))
                .orElseGet(() -> clauses.hasMarker(HABITUAL, AVERAGE));
    }

    /// Returns the offset of a key that continues the list, or 0. A name that may be a metric needs
    /// "by".
    private int findNextKey() {
        int connectorCount = cursor.findOffsetAfter(0, COMMA, AND);
        int offset = cursor.findOffsetAfter(connectorCount, BY);
        return connectorCount > 0 && isKeyAt(offset) && (offset > connectorCount || !isMetricAt(offset)) ? offset : 0;
    }

    /// Parses what follows "by" in "top products by revenue" and "revenue by region sorted by revenue".
    private void parseMeasure() {
        if (subject.isPresent() || hasSuperlative || clauses.hasMarker(SORTED)) {
            clauses.direction = clauses.direction.or(() -> Optional.of(DESCENDING));
        } else {
            // "By units" alone changes the measure of the previous ranking.
            declineIf(!clauses.metrics.isEmpty(), "\"by\" between two metrics");
            clauses.markers.addAll(List.of(FOLLOW_UP, SORTED));
        }
        if (!clauses.metrics.isEmpty()) {
            declineIf(
                    !cursor.readToken()
                            .metric()
                            .equals(Optional.of(clauses.metrics.getFirst().getMetric())),
                    "ranked by another metric");
        } else if (cursor.peekToken(0).metric().isPresent()) {
            parseMetrics();
        }
    }

    private void parseRanking() {
        parseLimit();
        if (!hasSuperlative && subject.isEmpty() && isKeyAt(0)) {
            parseSubject();
            return;
        }
        QuestionToken superlative = cursor.readToken();
        declineIf(
                hasSuperlative || !superlative.hasType(TOP, LARGEST, MOST, BOTTOM, SMALLEST, LEAST, FEWEST),
                "a number or a second ranking");
        hasSuperlative = true;
        clauses.direction = Optional.of(superlative.hasType(TOP, LARGEST, MOST) ? DESCENDING : ASCENDING);
        clauses.markers.add(superlative.type());
        if (subject.isPresent()) {
            // "The largest orders" are single orders, and "the most hotels" counts something that is no metric.
            QuestionToken next = cursor.peekToken(cursor.findOffsetAfter(0, VALUE));
            declineIf(
                    superlative.hasType(LARGEST, SMALLEST)
                            && next.isPlural()
                            && next.metric().isPresent(),
                    "the size of single rows");
            declineIf(cursor.peekToken(0).hasType(VALUE) && next.metric().isEmpty(), "a superlative of a value");
            return;
        }
        declineIf(
                superlative.hasType(MOST, LEAST, FEWEST) || !clauses.metrics.isEmpty(),
                "a superlative without a subject");
        parseLimit();
        if (isMetricAt(0) && !isKeyAt(0)) {
            declineIf(cursor.peekToken(0).metric().isEmpty(), "a superlative without a subject");
            parseMetrics();
            parseSubject();
        } else if (isKeyAt(0) || cursor.peekToken(0).hasType(VALUE)) {
            parseSubject();
        } else {
            // "Top 5" ranks the groups of the previous answer.
            declineIf(clauses.limit.isEmpty() || !clauses.groups.isEmpty(), "a superlative without a subject");
            clauses.markers.add(FOLLOW_UP);
        }
    }

    private void parseLimit() {
        if (cursor.acceptToken(NUMBER)) {
            declineIf(clauses.limit.isPresent(), "two numbers");
            clauses.limit = TextWord.parseCount(cursor.peekToken(-1).text());
        }
    }

    private void parseSubject() {
        parseLimit();
        while (cursor.peekToken(0).hasType(VALUE)) {
            parseFilter(false, false);
        }
        subject = Optional.of(cursor.peekToken(0));
        addKey();
    }

    private void completeRanking(QuestionToken rankedKey) {
        declineIf(!hasSuperlative && clauses.limit.isPresent(), "a number without a superlative");
        if (hasSuperlative && clauses.limit.isEmpty() && !rankedKey.isPlural()) {
            clauses.limit = OptionalInt.of(1);
        }
        if (clauses.metrics.isEmpty()
                && rankedKey
                        .metric()
                        .filter(metric -> !MetricTraits.isCount(metric))
                        .isPresent()) {
            clauses.metrics.add(new MetricMention(rankedKey, Optional.empty()));
        }
    }

    /// Parses "vs last year", "with the most", and "and" or "with" after "compare".
    private void parseConjunction() {
        QuestionToken conjunction = cursor.readToken();
        cursor.skipTokens(cursor.findOffsetAfter(0, DETERMINER));
        if (conjunction.hasType(WITH)
                && subject.isPresent()
                && cursor.peekToken(0).hasType(TOP, LARGEST, MOST, BOTTOM, SMALLEST, LEAST, FEWEST)) {
            return;
        }
        QuestionToken baseline = cursor.readToken();
        declineIf(
                (!conjunction.hasType(VERSUS) && !clauses.hasMarker(COMPARE))
                        || !baseline.hasType(PERIOD, PREVIOUS_PERIOD, PREVIOUS_YEAR, PREVIOUS_UNIT),
                "a conjunction of unlike clauses");
        setBaseline(baseline);
    }

    private void addKey() {
        declineIf(!isKeyAt(0), "expected a dimension or a unit of time");
        QuestionToken key = cursor.readToken();
        key.dimension()
                .ifPresentOrElse(
                        dimension -> {
                            declineIf(clauses.groups.contains(dimension), "a repeated dimension");
                            clauses.groups.add(dimension);
                        },
                        () -> setGrain(key));
    }

    private void setGrain(QuestionToken token) {
        Optional<PeriodUnit> grain = Optional.of(PeriodClauseResolver.toPeriodUnit(token, calendar));
        declineIf(clauses.grain.isPresent() && !clauses.grain.equals(grain), "two grains");
        clauses.grain = grain;
    }

    private void setPeriod(QuestionToken token) {
        declineIf(
                clauses.period.isPresent()
                        || clauses.baseline
                                .filter(baseline -> baseline.hasType(PERIOD))
                                .isPresent(),
                "two periods");
        clauses.period = Optional.of(token);
    }

    private void setBaseline(QuestionToken token) {
        declineIf(clauses.baseline.isPresent(), "two comparisons");
        clauses.baseline = Optional.of(token);
    }

    private boolean isKeyAt(int offset) {
        return cursor.peekToken(offset).dimension().isPresent()
                || cursor.peekToken(offset).hasType(UNIT);
    }

    private boolean isMetricAt(int offset) {
        return cursor.peekToken(cursor.findOffsetAfter(offset, DETERMINER, TOTAL, COUNT, AVERAGE))
                .metric()
                .isPresent();
    }
}
