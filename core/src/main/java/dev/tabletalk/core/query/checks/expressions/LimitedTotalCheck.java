package dev.tabletalk.core.query.checks.expressions;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.QuestionWording;
import dev.tabletalk.core.sql.analyzer.ComparisonPredicate;
import dev.tabletalk.core.sql.analyzer.PeriodKeyAnalyzer;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.InSubqueryPredicate;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Detects a share whose total is summed after the rows were cut to the top few, so that the shares add
/// up to 100% whatever the other rows hold.
public final class LimitedTotalCheck {
    private static final Pattern WITHIN_SUBSET = Pattern.compile(
            "\\b(?:among(?:st)?(?! all\\b)|within the top|between them|(?<!each )(?:of|within) (?:those|these|their|that|them))\\b");
    private static final Pattern OF_TOP_ROWS =
            Pattern.compile("\\b(?<!each )of (?:the|our) (?:top|\\w+ (?:largest|biggest|best))\\b");
    private static final Pattern OF_WHOLE =
            Pattern.compile("\\b(?:of|in|to) (?:(?:the|our|my) )?(?:total|all|overall|whole|entire|company)\\b");

    /// A clause that removes rows before the total is summed.
    ///
    /// @param liftedSql replaces `node` to keep every row
    /// @param ranked whether it keeps the top rows of a ranking, rather than those that pass a filter
    private record RowCutoff(AstNode node, String liftedSql, boolean ranked) {}

    private final CheckContext checkContext;
    private final QueryAnalysis analysis;
    private final ResolvedQuery query;

    private LimitedTotalCheck(CheckContext checkContext) {
        this.checkContext = checkContext;
        this.analysis = checkContext.analysis();
        this.query = checkContext.getQuery();
    }

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        var check = new LimitedTotalCheck(checkContext);
        return checkContext.getBlocks().stream()
                .flatMap(block -> block.findNodes(BinaryOperation.class)
                        .filter(operation -> operation.operator().equals("/"))
                        .flatMap(division -> check.findSums(division.right(), new HashSet<>()))
                        .flatMap(total -> check.checkTotal(total, block).stream()))
                .limit(1);
    }

    /// Returns the outermost sums that `node` is computed from.
    private Stream<FunctionCall> findSums(AstNode node, Set<SourceSpan> visitedSpans) {
        if (!visitedSpans.add(node.span()) && node instanceof ColumnReference) {
            return Stream.empty();
        }
        return switch (node) {
            case FunctionCall call when call.getFunctionName().equals("sum") -> Stream.of(call);
            case ColumnReference column -> findSums(query.resolveDefiningExpression(column), visitedSpans);
            case SimpleSelect select -> select.items().stream().flatMap(item -> findSums(item, visitedSpans));
            default -> node.getChildren().stream().flatMap(child -> findSums(child, visitedSpans));
        };
    }

    private Optional<Caveat> checkTotal(FunctionCall total, QueryBlock divisionBlock) {
        QuestionWording wording = QuestionWording.of(checkContext);
        Optional<QueryBlock> totalBlock = analysis.findEnclosingBlock(total)
                .filter(block -> total.window()
                        .map(window -> window.orderBy().isEmpty())
                        .orElse(!block.equals(divisionBlock)
                                && block.getGroupingKeys().isEmpty()));
        boolean asksForWhole = wording.containsPattern(OF_WHOLE);
        boolean asksWithinSubset = wording.containsPattern(WITHIN_SUBSET);
        if (totalBlock.isEmpty() || (asksWithinSubset && !asksForWhole)) {
            return Optional.empty();
        }
        // The subset is a plausible total if a filter leaves several groups, or if the top rows are
        // combined into another number of groups.
        boolean isRegrouped = !totalBlock.get().getGroupingKeys().isEmpty();
        int rowCount = checkContext.result().rows().size();
        List<RowCutoff> cutoffs = Stream.concat(
                        findRankedCutoffs(totalBlock.get(), new HashSet<>()), findGroupFilters(totalBlock.get()))
                .filter(cutoff -> asksForWhole
                        || (cutoff.ranked()
                                ? !isRegrouped
                                        || query.getSourceText(cutoff.node()).equals(String.valueOf(rowCount))
                                : rowCount == 1 && total.window().isPresent()))
                .distinct()
                .toList();
        if (cutoffs.isEmpty() || !dependsOnCutoffs(cutoffs)) {
            return Optional.empty();
        }
        boolean isCertain = checkContext.question().isPresent()
                && !asksWithinSubset
                && (asksForWhole || !wording.containsPattern(OF_TOP_ROWS));
        return Optional.of(new Caveat(
                CaveatCode.SHARE_OF_LIMITED_TOTAL,
                "Each share is a share of the %s rows only, not of the overall total, so it is higher than its overall share."
                        .formatted(cutoffs.getFirst().ranked() ? "top" : "selected"),
                Optional.of(
                                "%s is summed after rows were removed by a LIMIT, a rank or a filter, so it is not the overall total. Compute the total over all rows first, and select the rows afterwards."
                                        .formatted(query.getSourceText(total)))
                        .filter(_ -> isCertain)));
    }

    /// Returns whether a result row is missing from the result without `cutoffs`. The share of an
    /// overall total is the same in both.
    private boolean dependsOnCutoffs(List<RowCutoff> cutoffs) {
        QueryTextRewriter rewriter = checkContext.createRewriter();
        cutoffs.stream()
                .filter(cutoff -> cutoffs.stream()
                        .noneMatch(other -> !other.equals(cutoff)
                                && other.node()
                                        .span()
                                        .containsSpan(cutoff.node().span())))
                .forEach(cutoff -> rewriter.replaceNode(cutoff.node(), cutoff.liftedSql()));
        return checkContext
                        .probeRunner()
                        .probeRowExistence(
                                "(%s\n) EXCEPT (%s\n) LIMIT 1".formatted(query.getSql(), rewriter.renderQuery()))
                == ProbeQueryResult.CONFIRMED;
    }

    /// Returns the limits and rank filters that the input rows of `block` have passed.
    private Stream<RowCutoff> findRankedCutoffs(QueryBlock block, Set<QueryBlock> visitedBlocks) {
        if (!visitedBlocks.add(block)) {
            return Stream.empty();
        }
        Stream<SelectQuery> inputs = Stream.concat(
                block.getSources().stream().flatMap(source -> query.findSourceQuery(source).stream()),
                block.getWhereConjuncts()
                        .flatMap(condition -> condition instanceof InSubqueryPredicate in && !in.negated()
                                ? Stream.of(in.query())
                                : Stream.empty()));
        Stream<RowCutoff> inputCutoffs = inputs.flatMap(input -> Stream.concat(
                input
                        .limit()
                        .filter(limit -> !query.getSourceText(limit).equals("1") && isRankedByNumber(input.orderBy()))
                        .map(limit -> new RowCutoff(limit, String.valueOf(Integer.MAX_VALUE), true))
                        .stream(),
                analysis.findBlock(input).stream().flatMap(inner -> findRankedCutoffs(inner, visitedBlocks))));
        return Stream.concat(
                inputCutoffs,
                block.getWhereConjuncts()
                        .filter(this::isRankLimit)
                        .map(condition -> new RowCutoff(condition, "TRUE", true)));
    }

    private boolean isRankLimit(Expression condition) {
        return ComparisonPredicate.normalizePredicate(condition)
                .anyMatch(comparison -> Set.of("<", "<=", "between").contains(comparison.operator())
                        && query.resolveDefiningExpression(comparison.operand()) instanceof FunctionCall call
                        && call.isRanking()
                        && call.window().stream().anyMatch(window -> isRankedByNumber(window.orderBy())));
    }

    /// The latest periods are a plausible total, so a ranking by date is no cutoff.
    private boolean isRankedByNumber(List<SortKey> sortKeys) {
        return sortKeys.stream()
                .limit(1)
                .map(key -> query.resolveKeyExpression(key.expression()))
                .anyMatch(key -> query.inferTypeFamily(key).isNumber()
                        && PeriodKeyAnalyzer.findGrain(key, query).isEmpty());
    }

    /// Returns the conditions of `block` that select whole groups: `HAVING`, and a list of values for
    /// the only grouping key.
    private Stream<RowCutoff> findGroupFilters(QueryBlock block) {
        List<Expression> keys = block.findSingleSource()
                .filter(_ -> !block.isAggregated())
                .flatMap(analysis::findSourceBlock)
                .orElse(block)
                .getGroupingKeys();
        Stream<Expression> keyFilters = block.getWhereConjuncts()
                .filter(condition -> keys.size() == 1
                        && ComparisonPredicate.normalizePredicate(condition)
                                .anyMatch(comparison -> comparison.operator().equals("=")
                                        && comparison.values().stream().allMatch(Expression.Literal.class::isInstance)
                                        && query.collectSourceColumns(comparison.operand())
                                                .equals(query.collectSourceColumns(keys.getFirst()))));
        return Stream.concat(keyFilters, block.getSelect().having().stream())
                .map(condition -> new RowCutoff(condition, "TRUE", false));
    }
}
