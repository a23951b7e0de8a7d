package dev.tabletalk.core.query.values;

import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.values.ColumnValueLookup.NearestValueMatches;
import dev.tabletalk.core.query.values.ColumnValueLookup.StoredTextValue;
import dev.tabletalk.core.query.values.FilterValueMatchResult.AmbiguousValueMatch;
import dev.tabletalk.core.query.values.FilterValueMatchResult.FilterValueCandidate;
import dev.tabletalk.core.query.values.FilterValueMatchResult.ResolvedValueMatch;
import dev.tabletalk.core.query.values.spelling.TextSimilarityLevel;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression.LikePredicate;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Resolves the string literals of one query: keeps those that match a stored value, corrects those with one
/// unambiguous match, and requests clarification for the rest.
final class LiteralCorrector {
    private static final int MAX_CHOICES = 5;
    private static final int MAX_HINT_VALUES = 8;

    private final ResolvedQuery query;
    private final ProbeQueryRunner probeQueryRunner;
    private final ColumnValueLookup lookup;
    private final List<TextFilter> filters;
    private final QueryTextRewriter corrections;
    private final List<Caveat> caveats = new ArrayList<>();

    LiteralCorrector(QueryAnalysis analysis, ProbeQueryRunner probeQueryRunner) {
        this.query = analysis.getQuery();
        this.probeQueryRunner = probeQueryRunner;
        this.lookup = new ColumnValueLookup(probeQueryRunner);
        this.filters = TextFilterExtractor.extractFilters(analysis);
        this.corrections = new QueryTextRewriter(query);
    }

    /// @param draftedQuery the query to run if no literal is corrected
    FilterValueMatchResult resolveLiterals(ValidatedQuery draftedQuery) {
        Map<String, TextFilter> unverifiedFilters = new LinkedHashMap<>();
        filters.stream()
                .filter(filter -> !filter.matchesProfiledValue())
                .forEach(filter -> unverifiedFilters.putIfAbsent(filter.getEquivalenceKey(), filter));
        Map<String, Boolean> existenceByKey = lookup.probeValueExistence(List.copyOf(unverifiedFilters.values()));
        for (TextFilter filter : unverifiedFilters.values()) {
            boolean existenceKnown = existenceByKey.containsKey(filter.getEquivalenceKey());
            if (existenceKnown
                    ? existenceByKey.getOrDefault(filter.getEquivalenceKey(), false)
                    : lookup.hasMatchInFirstRows(filter)) {
                continue;
            }
            Optional<FilterValueMatchResult> clarification = resolveLiteral(filter, existenceKnown);
            if (clarification.isPresent()) {
                return clarification.get();
            }
        }
        if (corrections.renderQuery().equals(query.getSql())) {
            return new ResolvedValueMatch(draftedQuery, caveats);
        }
        // Substituting a stored value can make the query exceed one of the guard's limits.
        return probeQueryRunner
                .validateSql(corrections.renderQuery())
                .map(correctedQuery -> new ResolvedValueMatch(correctedQuery, caveats))
                .orElseGet(
                        () -> new ResolvedValueMatch(
                                draftedQuery,
                                List.of(
                                        Caveat.createInformationalCaveat(
                                                CaveatCode.VALUE_NOT_FOUND,
                                                "Some of the values asked for are stored under another spelling, and were not matched."))));
    }

    /// Corrects the literal of `filter` or adds a caveat. Returns a clarification if the user must choose a value.
    private Optional<FilterValueMatchResult> resolveLiteral(TextFilter filter, boolean confirmedAbsent) {
        if (filter.isClassPattern()) {
            resolveClassPattern(filter, confirmedAbsent);
            return Optional.empty();
        }
        NearestValueMatches nearestValueMatches = lookup.findNearestMatches(filter);
        List<StoredTextValue> unlistedValues = nearestValueMatches.values().stream()
                .filter(value -> !isValueAlreadyListed(value, filter))
                .toList();
        boolean isStrongMatch = nearestValueMatches.similarity() != TextSimilarityLevel.FUZZY_MATCH;
        if (unlistedValues.isEmpty()) {
            // A list such as IN ('Paid', 'paid') already covers both spellings.
            if (nearestValueMatches.similarity() != TextSimilarityLevel.SAME) {
                caveats.add(createNotFoundCaveat(filter, confirmedAbsent));
            }
            return Optional.empty();
        }
        // The literal may still exist unchanged in rows that the probe did not reach before its timeout.
        if (!confirmedAbsent && nearestValueMatches.similarity() != TextSimilarityLevel.SAME) {
            caveats.add(createNotFoundCaveat(filter, false));
            return Optional.empty();
        }
        if (isStrongMatch && nearestValueMatches.values().size() == 1) {
            substituteValue(unlistedValues.getFirst(), filter, corrections);
            caveats.add(Caveat.createInformationalCaveat(
                    CaveatCode.VALUE_MATCHED,
                    "I took %s to mean %s."
                            .formatted(
                                    TextFormatter.quoteText(filter.getTextWithoutWildcards()),
                                    TextFormatter.quoteText(
                                            unlistedValues.getFirst().displayValue()))));
            return Optional.empty();
        }
        return Optional.of(createClarification(filter, unlistedValues, isStrongMatch));
    }

    /// A class of values may be empty, so no similar value is offered. Only a difference in case is
    /// corrected.
    private void resolveClassPattern(TextFilter filter, boolean confirmedAbsent) {
        if (confirmedAbsent && canIgnoreCase(filter) && lookup.hasMatchInFirstRows(filter.withOperator("ilike"))) {
            replaceWithIlike(filter, corrections);
            caveats.add(Caveat.createInformationalCaveat(
                    CaveatCode.VALUE_MATCHED,
                    "I matched %s in upper or lower case."
                            .formatted(TextFormatter.quoteText(filter.getTextWithoutWildcards()))));
        } else {
            caveats.add(createNotFoundCaveat(filter, confirmedAbsent));
        }
    }

    private boolean canIgnoreCase(TextFilter filter) {
        return filter.operator().equals("like")
                && findEquivalentFilters(filter)
                        .allMatch(equivalent -> equivalent.comparison() instanceof LikePredicate);
    }

    private QueryTextRewriter replaceWithIlike(TextFilter filter, QueryTextRewriter queryTextRewriter) {
        findEquivalentFilters(filter)
                .map(equivalent -> (LikePredicate) equivalent.comparison())
                .forEach(likePredicate -> queryTextRewriter.replaceNode(
                        likePredicate,
                        "(%s) %s %s"
                                .formatted(
                                        query.getSourceText(likePredicate.operand()),
                                        likePredicate.negated() ? "NOT ILIKE" : "ILIKE",
                                        query.getSourceText(likePredicate.pattern()))));
        return queryTextRewriter;
    }

    private boolean isValueAlreadyListed(StoredTextValue value, TextFilter filter) {
        return filters.stream()
                .anyMatch(other ->
                        other.comparison().span().equals(filter.comparison().span())
                                && other.literalText().equals(value.comparisonValue()));
    }

    private QueryTextRewriter substituteValue(
            StoredTextValue value, TextFilter filter, QueryTextRewriter queryTextRewriter) {
        findEquivalentFilters(filter)
                .forEach(equivalent -> queryTextRewriter.replaceNode(
                        equivalent.value(), equivalent.buildExactLiteral(value.comparisonValue())));
        return queryTextRewriter;
    }

    private Stream<TextFilter> findEquivalentFilters(TextFilter filter) {
        return filters.stream().filter(other -> other.getEquivalenceKey().equals(filter.getEquivalenceKey()));
    }

    /// Creates the choices for `filter`. Each changes only that literal; the others are resolved and reported when
    /// the chosen query runs.
    private FilterValueMatchResult createClarification(
            TextFilter filter, List<StoredTextValue> values, boolean isStrongMatch) {
        Optional<FilterValueCandidate> matchAllCandidate =
                isStrongMatch ? createCaseInsensitiveCandidate(filter, values) : Optional.empty();
        List<FilterValueCandidate> candidates = Stream.concat(
                        values.stream()
                                .limit(matchAllCandidate.isPresent() ? MAX_CHOICES - 1 : MAX_CHOICES)
                                .map(value -> new FilterValueCandidate(
                                        value.displayValue(),
                                        substituteValue(value, filter, new QueryTextRewriter(query))
                                                .renderQuery())),
                        matchAllCandidate.stream())
                .toList();
        String quotedLiteral = TextFormatter.quoteText(filter.getTextWithoutWildcards());
        String question = isStrongMatch
                ? "More than one %s matches %s. Which do you mean?"
                        .formatted(
                                SchemaObjectNameFormatter.formatColumnWithTable(
                                        filter.source().field()),
                                quotedLiteral)
                : "I found no %s in %s. Did you mean %s?"
                        .formatted(
                                quotedLiteral,
                                SchemaObjectNameFormatter.formatOwningTableName(
                                        filter.source().field()),
                                values.size() == 1
                                        ? TextFormatter.quoteText(
                                                values.getFirst().displayValue())
                                        : "one of these");
        boolean hasMoreValues = values.size() + matchAllCandidate.stream().count() > MAX_CHOICES;
        return new AmbiguousValueMatch(
                hasMoreValues
                        ? question + " These are the closest; for another, ask again with more of its name."
                        : question,
                candidates);
    }

    /// Returns an "All of them" candidate that uses `ILIKE`, because a wildcard pattern may be intended to match
    /// several values.
    private Optional<FilterValueCandidate> createCaseInsensitiveCandidate(
            TextFilter filter, List<StoredTextValue> values) {
        String words = filter.getTextWithoutWildcards().toLowerCase(Locale.ROOT);
        if (!canIgnoreCase(filter)
                || !filter.literalText().contains("%")
                || !values.stream()
                        .allMatch(value ->
                                value.displayValue().toLowerCase(Locale.ROOT).contains(words))) {
            return Optional.empty();
        }
        return Optional.of(new FilterValueCandidate(
                "All of them",
                replaceWithIlike(filter, new QueryTextRewriter(query)).renderQuery()));
    }

    /// Returns a message suffix that lists the column's profiled values if there are at most `MAX_HINT_VALUES`, so
    /// that the user can retry. The profile may omit rare values.
    private String formatKnownValuesHint(TextFilter filter) {
        List<String> profiledValues = filter.source().getProfiledValues();
        boolean isOnlyLiteral = filters.stream()
                        .filter(other -> other.comparison().equals(filter.comparison()))
                        .count()
                == 1;
        return isOnlyLiteral && !profiledValues.isEmpty() && profiledValues.size() <= MAX_HINT_VALUES
                ? "; its values include "
                        + TextFormatter.formatList(profiledValues.stream()
                                .map(TextFormatter::quoteText)
                                .toList())
                : "";
    }

    private Caveat createNotFoundCaveat(TextFilter filter, boolean confirmedAbsent) {
        String column =
                SchemaObjectNameFormatter.formatColumnWithTable(filter.source().field());
        String quotedLiteral = TextFormatter.quoteText(filter.getTextWithoutWildcards());
        return Caveat.createInformationalCaveat(
                CaveatCode.VALUE_NOT_FOUND,
                confirmedAbsent
                        ? "No %s matches %s%s."
                                .formatted(
                                        column,
                                        quotedLiteral,
                                        filter.negated()
                                                ? ", so nothing was left out for it"
                                                : formatKnownValuesHint(filter))
                        : "I could not confirm that any %s matches %s; check its spelling."
                                .formatted(column, quotedLiteral));
    }
}
