package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation;
import dev.tabletalk.core.sql.ast.QueryBody.ValuesClause;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// The facts about one query that checks, value matching, findings, receipts and schedules share: its blocks and
/// their grain, the lineage and units of its output columns, and its filters and dates.
///
/// A [ResolvedQuery] owns exactly one instance. Each fact is derived on first use, from the query and the schema
/// alone; whatever needs rows, a probe or the clock belongs to the caller. Thread-safe.
public final class QueryAnalysis {
    private final ResolvedQuery query;
    private final Supplier<SequencedMap<SourceSpan, QueryBlock>> blocksBySpan =
            new MemoizedSupplier<>(this::collectBlocks);
    private final Map<ResolvedField, ColumnLineage> lineageByDefinition =
            Collections.synchronizedMap(new IdentityHashMap<>());
    private final Supplier<QueryOutputShape> outputShape =
            new MemoizedSupplier<>(() -> new OutputColumnAnalyzer(this).analyzeOutput());
    private final Supplier<List<TimePeriodLineage>> outputPeriods =
            new MemoizedSupplier<>(() -> TimePeriodLineage.traceOutputPeriods(this));
    private final Supplier<List<ComparisonPredicate>> comparisons = new MemoizedSupplier<>(this::collectComparisons);
    private final Supplier<RowFilterConditions> rowFilters =
            new MemoizedSupplier<>(() -> new RowFilterExtractor(this).extractFilters());
    private final Supplier<List<DateCondition>> dateConditions =
            new MemoizedSupplier<>(() -> DateConditionExtractor.extractConditions(this));
    private final Supplier<List<DateLiteral>> dateLiterals =
            new MemoizedSupplier<>(() -> DateLiteralExtractor.extractLiterals(this));

    QueryAnalysis(ResolvedQuery query) {
        this.query = query;
    }

    public ResolvedQuery getQuery() {
        return query;
    }

    /// Returns the blocks that have a select list, with outer blocks before the blocks nested in them.
    public List<QueryBlock> getBlocksWithSelectItems() {
        return getAllBlocks()
                .filter(block -> !block.getSelect().items().isEmpty())
                .toList();
    }

    /// Returns the block that produces the result, or empty if there is no single one, as in a set operation.
    public Optional<QueryBlock> findOutermostBlock() {
        return getBlocksWithSelectItems().stream()
                .filter(QueryBlock::isOutermost)
                .findFirst();
    }

    /// Returns the block of `body`, ignoring parentheses, or empty if it is a set operation or `VALUES`.
    public Optional<QueryBlock> findBlock(QueryBody body) {
        return switch (body) {
            case SimpleSelect select -> Optional.ofNullable(blocksBySpan.get().get(select.span()));
            case SelectQuery nestedQuery -> findBlock(nestedQuery.body());
            case SetOperation _, ValuesClause _ -> Optional.empty();
        };
    }

    /// Returns the block of `source` if it is a subquery or a CTE that consists of one `SELECT`.
    public Optional<QueryBlock> findSourceBlock(FromItem source) {
        return query.findSourceQuery(source).flatMap(this::findBlock);
    }

    /// Returns the innermost block that contains `node`, including in its `ORDER BY` clause.
    public Optional<QueryBlock> findEnclosingBlock(AstNode node) {
        return query.findNodes(QueryBody.class)
                .filter(body -> body.span().containsSpan(node.span()))
                .reduce((_, inner) -> inner)
                .flatMap(this::findBlock);
    }

    /// Returns the blocks that every result row passes through: the outermost one, then its only source if that
    /// is a subquery or a CTE, and so on.
    public List<QueryBlock> findBlockChain() {
        SequencedSet<QueryBlock> chain = new LinkedHashSet<>();
        Optional<QueryBlock> next = findBlock(query.getSyntaxTree());
        while (next.isPresent() && chain.add(next.get())) {
            next = next.get().findSingleSource().flatMap(this::findSourceBlock);
        }
        return List.copyOf(chain);
    }

    /// Returns how `field`, an output column or any other field of the query, is computed.
    public ColumnLineage getLineage(ResolvedField field) {
        return lineageByDefinition.computeIfAbsent(
                field.getDefiningField(), definition -> ColumnLineage.of(definition, query));
    }

    public QueryOutputShape getOutputShape() {
        return outputShape.get();
    }

    /// Returns the date lineage of each output column that is not an aggregate, in column order.
    public List<TimePeriodLineage> getOutputPeriods() {
        return outputPeriods.get();
    }

    /// Returns the comparisons in every clause and subquery, in pre-order.
    public List<ComparisonPredicate> getComparisons() {
        return comparisons.get();
    }

    public RowFilterConditions getRowFilters() {
        return rowFilters.get();
    }

    public List<DateCondition> getDateConditions() {
        return dateConditions.get();
    }

    /// Returns the literals that denote a fixed date or period, in source order.
    public List<DateLiteral> getDateLiterals() {
        return dateLiterals.get();
    }

    /// Returns every block, including those without a select list, as in `EXISTS (SELECT FROM …)`.
    Stream<QueryBlock> getAllBlocks() {
        return blocksBySpan.get().values().stream();
    }

    private SequencedMap<SourceSpan, QueryBlock> collectBlocks() {
        SequencedMap<SourceSpan, QueryBlock> blocks = new LinkedHashMap<>();
        Deque<QueryBody> ancestors = new ArrayDeque<>();
        for (QueryBody body : query.findNodes(QueryBody.class).toList()) {
            ancestors.removeIf(ancestor -> !ancestor.span().containsSpan(body.span()));
            if (body instanceof SimpleSelect select) {
                blocks.put(select.span(), new QueryBlock(query, select, List.copyOf(ancestors)));
            }
            ancestors.push(body);
        }
        return blocks;
    }

    private List<ComparisonPredicate> collectComparisons() {
        return query.findNodes(Expression.class)
                .flatMap(ComparisonPredicate::normalizePredicate)
                .toList();
    }
}
