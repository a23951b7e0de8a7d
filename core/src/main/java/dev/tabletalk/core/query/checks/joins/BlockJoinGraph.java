package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery.JoinColumnPair;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin.JoinKind;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The sources of a block and the conditions that connect them, independent of the join order and of
/// whether a join is written with `ON`, `USING` or a comma. Rewrites the block so that a branch of the
/// graph does not remove rows.
final class BlockJoinGraph {
    /// One conjunct of an `ON` or `WHERE` clause, or one column of a `USING` clause.
    ///
    /// @param expression empty for a `USING` column
    /// @param columns present for an equality of two columns
    record JoinCondition(
            String sql, Set<FromItem> sources, Optional<Expression> expression, Optional<JoinColumnPair> columns) {
        /// Returns whether this condition restricts rows other than by an equality between sources.
        boolean isFilter() {
            return sources.size() < 2
                    || expression
                            .filter(condition -> !(condition instanceof BinaryOperation comparison
                                    && comparison.operator().equals("=")))
                            .isPresent();
        }

        boolean readsAny(Collection<FromItem> otherSources) {
            return !Collections.disjoint(sources, otherSources);
        }
    }

    /// A source and the sources that are joined only through it.
    record JoinBranch(FromItem root, List<FromItem> sources) {}

    private final QueryBlock block;
    private final ResolvedQuery query;
    private final List<JoinCondition> innerConditions = new ArrayList<>();
    private final Map<FromItem, List<JoinCondition>> outerConditionsBySource = new LinkedHashMap<>();

    private BlockJoinGraph(QueryBlock block, boolean keepsOuterJoins) {
        this.block = block;
        this.query = block.getQuery();
        for (TableJoin join : block.getJoins().reversed()) {
            List<JoinCondition> conditions = Stream.concat(
                            join.on().stream()
                                    .flatMap(Expression::splitConjuncts)
                                    .map(this::createCondition),
                            query.getJoinColumnPairs(join).stream().map(BlockJoinGraph::createUsingCondition))
                    .toList();
            if (join.isOuter() && keepsOuterJoins) {
                outerConditionsBySource.put(getNullableSide(join), conditions);
            } else {
                innerConditions.addAll(conditions);
            }
        }
        block.getWhereConjuncts().map(this::createCondition).forEach(innerConditions::add);
    }

    /// Returns empty unless `block` is uncorrelated and has several named sources that can be
    /// reordered.
    static Optional<BlockJoinGraph> of(QueryBlock block) {
        boolean hasSimpleJoins = block.getJoins().stream()
                .allMatch(join -> join.alias().isEmpty()
                        && join.kind() != JoinKind.FULL
                        && !(join.isOuter() && getNullableSide(join) instanceof TableJoin));
        boolean hasIndependentSources = block.getSources().stream()
                .allMatch(source -> source.findSourceName().isPresent()
                        && block.getQuery().findReferencedSources(source).noneMatch(block.getSources()::contains));
        return block.getSources().size() > 1 && hasSimpleJoins && hasIndependentSources && !block.isCorrelated()
                ? Optional.of(new BlockJoinGraph(block, true))
                : Optional.empty();
    }

    /// Returns the graph of the same block with every join taken as an inner join.
    BlockJoinGraph toInnerJoins() {
        return new BlockJoinGraph(block, false);
    }

    QueryBlock getBlock() {
        return block;
    }

    /// Returns the conditions that remove rows: those of inner joins and of the `WHERE` clause.
    List<JoinCondition> getInnerConditions() {
        return innerConditions;
    }

    /// Returns the branch of each source that an outer join makes optional.
    List<JoinBranch> listOuterBranches() {
        return outerConditionsBySource.keySet().stream()
                .map(source -> findBranch(source, findNeighbors(source, getOuterConditions(source))))
                .toList();
    }

    /// Returns the sources outside `branch` that its root is joined to.
    List<FromItem> findAnchors(JoinBranch branch) {
        return findNeighbors(branch.root(), listAllConditions()).stream()
                .filter(source -> !branch.sources().contains(source))
                .toList();
    }

    /// Returns `root` and the sources that are connected to `anchors` only through it.
    JoinBranch findBranch(FromItem root, List<FromItem> anchors) {
        Set<FromItem> trunk = findConnectedSources(anchors, Set.of(root));
        Set<FromItem> branchSources = findConnectedSources(List.of(root), trunk);
        return new JoinBranch(
                root,
                block.getSources().stream().filter(branchSources::contains).toList());
    }

    /// Returns a column of the root of `branch` that is NULL exactly where the join found no match.
    Optional<String> findMatchColumn(JoinBranch branch) {
        Stream<ResolvedField> comparedFields = Stream.concat(
                        getOuterConditions(branch.root()).stream(), innerConditions.stream())
                .filter(condition -> condition.sources().size() > 1)
                .flatMap(condition -> condition
                        .columns()
                        .map(pair -> Stream.of(pair.left(), pair.right()))
                        .orElseGet(() -> condition.expression().filter(BinaryOperation.class::isInstance).stream()
                                .flatMap(comparison -> query.collectReferencedFields(comparison).stream())));
        return comparedFields
                .filter(field -> field.findSourceFromItems().anyMatch(branch.root()::equals))
                .map(BlockJoinGraph::formatField)
                .findFirst();
    }

    /// Returns the edits that outer-join `branch`, with every condition on it and `branchFilters` as
    /// the join condition.
    QueryTextRewriter makeBranchOptional(JoinBranch branch, List<String> branchFilters) {
        SimpleSelect select = block.getSelect();
        var fromSpan = new SourceSpan(
                select.from().getFirst().span().start(),
                select.from().getLast().span().end());
        var rewriter = new QueryTextRewriter(query);
        findUsingColumns(block.findNodes(ColumnReference.class))
                .filter(column -> !fromSpan.containsSpan(column.span())
                        && select.where().stream()
                                .noneMatch(where -> where.span().containsSpan(column.span())))
                .forEach(column -> qualifyColumn(column, rewriter));
        String from = formatOuterJoin(branch, branchFilters);
        List<String> conditions = listTrunkConditions(branch).toList();
        select.where().ifPresent(where -> rewriter.replaceNode(where, formatConjunction(conditions.stream())));
        return rewriter.replaceSpan(
                fromSpan,
                select.where().isPresent() || conditions.isEmpty()
                        ? from
                        : from + " WHERE " + formatConjunction(conditions.stream()));
    }

    /// Returns a probe that counts the rows that satisfy `condition` once `branch` is optional.
    String buildCountProbe(JoinBranch branch, String condition) {
        return ProbeSqlBuilder.buildStandaloneSql(
                block,
                "SELECT count(*) FROM %s WHERE %s"
                        .formatted(
                                formatOuterJoin(branch, List.of()),
                                formatConjunction(Stream.concat(listTrunkConditions(branch), Stream.of(condition)))),
                new QueryTextRewriter(query));
    }

    /// Returns the name of the first table that `source` reads, or empty if its rows are generated.
    Optional<String> findTableName(FromItem source) {
        return query.findSourceTable(source)
                .map(table -> table.name().name())
                .or(() -> query.getAnalysis()
                        .findSourceBlock(source)
                        .flatMap(inner -> inner.getSources().stream().findFirst())
                        .flatMap(this::findTableName));
    }

    /// Returns a plural noun for the rows of `table`: "orders", or "invoice records".
    static String describeTableRows(String table) {
        String name = SchemaObjectNameFormatter.humanizeIdentifier(table);
        return EnglishInflector.endsWithPluralWord(name) ? name : name + " records";
    }

    /// Returns `field`, a column of one of the block's sources, as qualified SQL.
    static String formatField(ResolvedField field) {
        return ProbeSqlBuilder.formatQualifiedColumn(
                field.findSourceFromItems().findFirst().orElseThrow(), field.name());
    }

    private String formatOuterJoin(JoinBranch branch, List<String> branchFilters) {
        List<FromItem> trunk = block.getSources().stream()
                .filter(source -> !branch.sources().contains(source))
                .toList();
        Stream<String> conditions = Stream.concat(
                        getOuterConditions(branch.root()).stream(),
                        innerConditions.stream().filter(condition -> condition.readsAny(branch.sources())))
                .map(JoinCondition::sql);
        return (branch.sources().size() == 1 ? "%s LEFT JOIN %s ON %s" : "%s LEFT JOIN (%s) ON %s")
                .formatted(
                        formatSources(trunk, branch.root()),
                        formatSources(branch.sources(), branch.root()),
                        formatConjunction(Stream.concat(conditions, branchFilters.stream())));
    }

    /// Returns the cross join of `sources`, followed by their outer joins except that of `root`.
    private String formatSources(List<FromItem> sources, FromItem root) {
        Map<Boolean, List<FromItem>> sourcesByOptionality = sources.stream()
                .collect(Collectors.groupingBy(
                        source -> !source.equals(root) && outerConditionsBySource.containsKey(source)));
        return sourcesByOptionality.getOrDefault(false, List.of()).stream()
                        .map(query::getSourceText)
                        .collect(Collectors.joining(" CROSS JOIN "))
                + sourcesByOptionality.getOrDefault(true, List.of()).stream()
                        .map(source -> " LEFT JOIN %s ON %s"
                                .formatted(
                                        query.getSourceText(source),
                                        formatConjunction(getOuterConditions(source).stream()
                                                .map(JoinCondition::sql))))
                        .collect(Collectors.joining());
    }

    private Stream<String> listTrunkConditions(JoinBranch branch) {
        return innerConditions.stream()
                .filter(condition -> !condition.readsAny(branch.sources()))
                .map(JoinCondition::sql);
    }

    private static String formatConjunction(Stream<String> conditions) {
        String sql = conditions.map(condition -> "(" + condition + ")").collect(Collectors.joining(" AND "));
        return sql.isEmpty() ? "TRUE" : sql;
    }

    private List<JoinCondition> getOuterConditions(FromItem source) {
        return outerConditionsBySource.getOrDefault(source, List.of());
    }

    private List<JoinCondition> listAllConditions() {
        return Stream.concat(
                        innerConditions.stream(),
                        outerConditionsBySource.values().stream().flatMap(List::stream))
                .toList();
    }

    private List<FromItem> findNeighbors(FromItem source, List<JoinCondition> conditions) {
        return block.getSources().stream()
                .filter(other -> !other.equals(source)
                        && conditions.stream()
                                .anyMatch(condition -> condition.sources().containsAll(List.of(source, other))))
                .toList();
    }

    private Set<FromItem> findConnectedSources(List<FromItem> startSources, Set<FromItem> excludedSources) {
        List<JoinCondition> conditions = listAllConditions();
        Set<FromItem> connected = new HashSet<>();
        List<FromItem> pending = new ArrayList<>(startSources);
        while (!pending.isEmpty()) {
            FromItem source = pending.removeLast();
            if (!excludedSources.contains(source) && connected.add(source)) {
                pending.addAll(findNeighbors(source, conditions));
            }
        }
        return connected;
    }

    private JoinCondition createCondition(Expression condition) {
        var rewriter = new QueryTextRewriter(query);
        findUsingColumns(condition.findNodesOutsideSubqueries(ColumnReference.class))
                .forEach(column -> qualifyColumn(column, rewriter));
        return new JoinCondition(
                rewriter.renderNode(condition),
                query.findReferencedSources(condition)
                        .filter(block.getSources()::contains)
                        .collect(Collectors.toSet()),
                Optional.of(condition),
                query.findEqualityOperands(condition));
    }

    private static JoinCondition createUsingCondition(JoinColumnPair pair) {
        return new JoinCondition(
                formatField(pair.left()) + " = " + formatField(pair.right()),
                Stream.of(pair.left(), pair.right())
                        .flatMap(ResolvedField::findSourceFromItems)
                        .collect(Collectors.toSet()),
                Optional.empty(),
                Optional.of(pair));
    }

    /// Returns the `columns` that are ambiguous once `USING` is replaced with `ON`.
    private Stream<ColumnReference> findUsingColumns(Stream<ColumnReference> columns) {
        Set<String> usingNames = block.getJoins().stream()
                .flatMap(join -> query.getJoinColumnPairs(join).stream())
                .map(pair -> pair.left().name())
                .collect(Collectors.toSet());
        return columns.filter(column -> column.qualifier().isEmpty()
                && usingNames.contains(column.name().value()));
    }

    private void qualifyColumn(ColumnReference column, QueryTextRewriter rewriter) {
        query.findField(column)
                .filter(field -> field.findSourceFromItems().findAny().isPresent())
                .ifPresent(field -> rewriter.replaceNode(column, formatField(field)));
    }

    private static FromItem getNullableSide(TableJoin join) {
        return join.kind() == JoinKind.RIGHT ? join.left() : join.right();
    }
}
