package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.query.checks.joins.RowLineageTracer;
import dev.tabletalk.core.query.checks.tables.QueryTableFacts.BlockTableSource;
import dev.tabletalk.core.query.facts.TableFactCache;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ComparisonPredicate;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.DerivedTableField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.Identifier;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// A column or expression whose values reach an aggregate, possibly through subqueries and CTEs.
///
/// @param blocks the block of the aggregate, then each block down to the one that evaluates `field`
/// @param sources for each block but the last, its `FROM` item that reads the next block
/// @param expressions the expressions through which the values of `field` pass, outermost first
/// @param field a [TableField] or a [ComputedField]
public record AggregateInput(
        FunctionCall aggregate,
        List<QueryBlock> blocks,
        List<FromItem> sources,
        List<Expression> expressions,
        ResolvedField field) {
    private static final int QUICK_PROBE_ROW_COUNT = 20_000;

    /// Returns the inputs of every call of the one-argument aggregates `functionNames`, starting with
    /// the argument.
    public static Stream<AggregateInput> traceInputs(CheckContext checkContext, Set<String> functionNames) {
        return checkContext.getBlocks().stream()
                .flatMap(block -> block.findNodes(FunctionCall.class)
                        .filter(call -> call.isAggregate()
                                && call.arguments().size() == 1
                                && functionNames.contains(call.getFunctionName()))
                        .flatMap(call -> new AggregateInput(
                                        call,
                                        List.of(block),
                                        List.of(),
                                        List.of(),
                                        new ComputedField("", call.arguments().getFirst(), TypeFamily.OTHER, Set.of()))
                                .traceUpstream()));
    }

    /// Returns the inputs of each sort key that a `LIMIT` cuts. Such a key selects rows as `max` would,
    /// so a `max` without arguments stands in for it.
    static Stream<AggregateInput> traceRankingInputs(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .flatMap(block -> block.findOwningQuery().stream()
                        .filter(owner -> owner.limit().isPresent())
                        .flatMap(owner -> owner.orderBy().stream().limit(1))
                        .map(key -> checkContext.getQuery().resolveKeyExpression(key.expression()))
                        .flatMap(key -> {
                            var maximum = new FunctionCall(
                                    key.span(),
                                    Optional.empty(),
                                    new Identifier(key.span(), "max", false),
                                    false,
                                    List.of(),
                                    List.of(),
                                    Optional.empty(),
                                    Optional.empty());
                            return new AggregateInput(
                                            maximum,
                                            List.of(block),
                                            List.of(),
                                            List.of(),
                                            new ComputedField("", key, TypeFamily.OTHER, Set.of()))
                                    .traceUpstream();
                        }));
    }

    /// Returns the table reference of `field`, if it is a stored column.
    public Optional<BlockTableSource> findTableSource() {
        return field instanceof TableField stored
                ? Optional.of(new BlockTableSource(blocks.getLast(), stored.from(), stored.table()))
                : Optional.empty();
    }

    /// Returns whether the syntax tree proves that `column` has one value in each group, so that no
    /// probe is needed.
    boolean fixesColumn(SourceColumn column) {
        ResolvedQuery query = blocks.getFirst().getQuery();
        Predicate<Expression> isColumn = expression -> query.findTableField(expression)
                .filter(stored -> stored.toSourceColumn().equals(column))
                .isPresent();
        return (!isRanking() && blocks.getFirst().getGroupingKeys().stream().anyMatch(isColumn))
                || blocks.stream()
                        .flatMap(QueryBlock::getWhereConjuncts)
                        .flatMap(ComparisonPredicate::normalizePredicate)
                        .anyMatch(comparison -> comparison.operator().equals("=")
                                && isColumn.test(comparison.operand())
                                && comparison.values().size() == 1
                                && comparison
                                        .values()
                                        .getFirst()
                                        .findNodesOutsideSubqueries(ColumnReference.class)
                                        .findAny()
                                        .isEmpty());
    }

    /// Adds `sql`, an expression of the last block, to each select list up to the aggregate's block,
    /// and returns the reference to it there. A block that aggregates passes on the minimum.
    ///
    /// @param evaluatedPerGroup whether `sql` is already valid in the select list of the last block
    String exposeExpression(QueryTextRewriter rewriter, String sql, String name, boolean evaluatedPerGroup) {
        String reference = sql;
        for (int index = blocks.size() - 1; index > 0; index--) {
            QueryBlock block = blocks.get(index);
            boolean needsAggregate = block.isAggregated() && !(evaluatedPerGroup && index == blocks.size() - 1);
            String alias = name + "_" + index;
            rewriter.addColumn(block.getSelect(), needsAggregate ? "min(" + reference + ")" : reference, alias);
            reference = ProbeSqlBuilder.formatQualifiedColumn(sources.get(index - 1), alias);
        }
        return reference;
    }

    /// Returns whether rows with different values of `varyingSql` and one value of `fixedSql` are
    /// aggregated together. Both are expressions of the last block.
    public boolean probeForMixedValues(CheckContext checkContext, String varyingSql, String fixedSql) {
        QueryTextRewriter rewriter = checkContext.createRewriter();
        String selectList = "ROW(%s, %s)::text AS group_key, %s AS varying_value"
                .formatted(
                        isRanking() ? "1" : ProbeSqlBuilder.formatGroupingKeysAsRow(blocks.getFirst()),
                        exposeExpression(rewriter, "(" + fixedSql + ")::text", "fixed_value", false),
                        exposeExpression(rewriter, "(" + varyingSql + ")::text", "varying_value", false));
        List<String> conditions = aggregate.arguments().stream()
                .filter(argument ->
                        checkContext.getQuery().inferTypeFamily(argument).isNumber())
                .map(argument -> "(" + rewriter.renderNode(argument) + ")::numeric <> 0")
                .toList();
        Function<String, ProbeQueryResult> probe = limit -> probeGroups(
                checkContext, rewriter, selectList, conditions, limit, "min(varying_value) <> max(varying_value)");
        // The first rows of a large table usually suffice to confirm a fault, though not to rule it out.
        boolean large = checkContext.getQuery().getReferencedTables().stream().anyMatch(TableFactCache::isLargeTable);
        return (large && probe.apply(" LIMIT " + QUICK_PROBE_ROW_COUNT) == ProbeQueryResult.CONFIRMED)
                || probe.apply("") == ProbeQueryResult.CONFIRMED;
    }

    /// Probes for a group of the aggregate's input rows that satisfies `having`.
    ///
    /// @param selectList the columns of each input row, one of which is named `group_key`
    ProbeQueryResult probeGroups(
            CheckContext checkContext,
            QueryTextRewriter rewriter,
            String selectList,
            List<String> conditions,
            String limitClause,
            String having) {
        List<String> allConditions = Stream.concat(
                        conditions.stream(), aggregate.filter().map(rewriter::renderNode).stream())
                .toList();
        String probe = "SELECT 1 FROM (SELECT %s %s%s) AS input_rows GROUP BY group_key HAVING %s LIMIT 1"
                .formatted(
                        selectList,
                        ProbeSqlBuilder.formatFromAndWhere(blocks.getFirst(), rewriter, allConditions),
                        limitClause,
                        having);
        return checkContext
                .probeRunner()
                .probeRowExistence(ProbeSqlBuilder.buildStandaloneSql(blocks.getFirst(), probe, rewriter));
    }

    private boolean isRanking() {
        return aggregate.getFunctionName().equals("max")
                && aggregate.arguments().isEmpty();
    }

    private Stream<AggregateInput> traceUpstream() {
        ResolvedQuery query = blocks.getLast().getQuery();
        return switch (field.stripAlias()) {
            case TableField stored
            when blocks.getLast().getSources().contains(stored.from()) ->
                Stream.of(new AggregateInput(aggregate, blocks, sources, expressions, stored));
            case ComputedField computed ->
                Stream.concat(
                        Stream.of(new AggregateInput(aggregate, blocks, sources, expressions, computed)),
                        RowLineageTracer.findValueColumns(computed.expression(), query).stream()
                                .distinct()
                                .flatMap(operand -> new AggregateInput(
                                                aggregate,
                                                blocks,
                                                sources,
                                                appendElement(expressions, computed.expression()),
                                                operand)
                                        .traceUpstream()));
            case DerivedTableField derived
            when blocks.getLast().getSources().contains(derived.from()) ->
                query.getAnalysis().findSourceBlock(derived.from()).stream()
                        .filter(inner -> !inner.getSelect().hasPlainDistinct() && !blocks.contains(inner))
                        .flatMap(inner -> new AggregateInput(
                                        aggregate,
                                        appendElement(blocks, inner),
                                        appendElement(sources, derived.from()),
                                        expressions,
                                        derived.inner())
                                .traceUpstream());
            default -> Stream.empty();
        };
    }

    private static <T> List<T> appendElement(List<T> list, T element) {
        return Stream.concat(list.stream(), Stream.of(element)).toList();
    }
}
