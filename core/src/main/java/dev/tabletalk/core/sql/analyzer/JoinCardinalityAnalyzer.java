package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.ResolvedField.DerivedTableField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery.JoinColumnPair;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin.JoinKind;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/// Uses unique keys and equality conditions to determine which sources of a block have at most one row for a given row
/// of other sources.
final class JoinCardinalityAnalyzer {
    /// Identifies a column of one `FROM` source.
    private record SourceColumnKey(SourceSpan source, String column) {}

    /// States that `dependent` has a single value if all `determinants` do.
    private record FunctionalDependency(List<ResolvedField> determinants, ResolvedField dependent) {}

    private final ResolvedQuery query;
    private final QueryBlock block;
    private final Set<SourceSpan> singleRowSources = new HashSet<>();
    private final Set<SourceColumnKey> determinedColumns = new HashSet<>();

    JoinCardinalityAnalyzer(QueryBlock block) {
        this.query = block.getQuery();
        this.block = block;
    }

    List<FromItem> computeFanOutSources(List<FromItem> fixedSources, List<Expression> fixedKeys) {
        fixedSources.forEach(source -> singleRowSources.add(source.span()));
        fixedKeys.forEach(key -> findColumnField(key)
                .flatMap(JoinCardinalityAnalyzer::toColumnKey)
                .ifPresent(determinedColumns::add));
        List<FunctionalDependency> dependencies = collectFunctionalDependencies();
        List<FromItem> multiRowSources = new ArrayList<>(block.getSources());
        int previousCount;
        do {
            previousCount = singleRowSources.size() + determinedColumns.size();
            dependencies.stream()
                    .filter(dependency -> dependency.determinants().stream().allMatch(this::isFieldDetermined))
                    .forEach(dependency -> toColumnKey(dependency.dependent()).ifPresent(determinedColumns::add));
            multiRowSources.stream()
                    .filter(this::hasDeterminedUniqueKey)
                    .forEach(source -> singleRowSources.add(source.span()));
            multiRowSources.removeIf(source -> singleRowSources.contains(source.span()));
        } while (singleRowSources.size() + determinedColumns.size() > previousCount);
        return multiRowSources;
    }

    private List<FunctionalDependency> collectFunctionalDependencies() {
        List<FunctionalDependency> dependencies = new ArrayList<>();
        block.getSelect().where().ifPresent(where -> dependencies.addAll(extractFunctionalDependencies(where)));
        for (TableJoin join : block.getJoins()) {
            join.on().stream()
                    .flatMap(on -> extractFunctionalDependencies(on).stream())
                    .filter(dependency -> isDependencyValidForJoin(dependency, join))
                    .forEach(dependencies::add);
            for (JoinColumnPair pair : query.getJoinColumnPairs(join)) {
                dependencies.add(new FunctionalDependency(List.of(pair.left()), pair.right()));
                dependencies.add(new FunctionalDependency(List.of(pair.right()), pair.left()));
            }
        }
        return dependencies;
    }

    private List<FunctionalDependency> extractFunctionalDependencies(Expression condition) {
        List<FunctionalDependency> dependencies = new ArrayList<>();
        condition.splitConjuncts().forEach(conjunct -> {
            if (conjunct instanceof BinaryOperation equality
                    && equality.operator().equals("=")) {
                findColumnField(equality.left())
                        .ifPresent(left -> dependencies.add(
                                new FunctionalDependency(query.collectReferencedFields(equality.right()), left)));
                findColumnField(equality.right())
                        .ifPresent(right -> dependencies.add(
                                new FunctionalDependency(query.collectReferencedFields(equality.left()), right)));
            }
        });
        return dependencies;
    }

    /// Returns whether `dependency`, which comes from the condition of `join`, holds for the join's result. An
    /// outer join retains rows that fail its condition, so `ON preserved.id = 5` does not restrict the preserved
    /// side to one row.
    private static boolean isDependencyValidForJoin(FunctionalDependency dependency, TableJoin join) {
        boolean restrictsNullableSide = join.kind() == JoinKind.LEFT
                && dependency
                        .dependent()
                        .findSourceFromItems()
                        .allMatch(source -> join.right().span().containsSpan(source.span()));
        return !join.isOuter()
                || restrictsNullableSide
                || !dependency.determinants().isEmpty();
    }

    /// Returns whether `field` has a single value. A column of an enclosing block does, for each evaluation of
    /// this block.
    private boolean isFieldDetermined(ResolvedField field) {
        return toColumnKey(field)
                .filter(columnKey -> determinedColumns.contains(columnKey)
                        || singleRowSources.contains(columnKey.source())
                        || !block.getSelect().span().containsSpan(columnKey.source()))
                .isPresent();
    }

    private boolean hasDeterminedUniqueKey(FromItem source) {
        return findUniqueKeys(source).stream()
                .anyMatch(key -> key.stream()
                        .allMatch(column -> determinedColumns.contains(new SourceColumnKey(source.span(), column))));
    }

    private List<List<String>> findUniqueKeys(FromItem source) {
        return query.findSourceTable(source)
                .map(Table::uniqueKeys)
                .or(() -> query.findSourceQuery(source)
                        .flatMap(subquery -> inferSubqueryUniqueKey(source, subquery))
                        .map(List::of))
                .orElse(List.of());
    }

    /// Returns the unique key that grouping, `DISTINCT` or `LIMIT 1` gives to `subquery`. A single-row result has
    /// the empty key.
    private Optional<List<String>> inferSubqueryUniqueKey(FromItem source, SelectQuery subquery) {
        List<String> columnNames = query.getVisibleFields(source).stream()
                .map(ResolvedField::stripAlias)
                .map(ResolvedField::name)
                .toList();
        if (!subquery.withTies() && subquery.limit().map(query::getSourceText).equals(Optional.of("1"))) {
            return Optional.of(List.of());
        }
        return query.getAnalysis().findBlock(subquery).flatMap(body -> {
            SimpleSelect select = body.getSelect();
            if (select.hasPlainDistinct()) {
                return Optional.of(columnNames);
            }
            if (!select.distinct() && !body.isAggregated()) {
                return Optional.empty();
            }
            List<OptionalInt> outputIndexes = (select.distinct() ? select.distinctOn() : select.groupBy())
                    .stream().map(key -> query.findOutputIndex(key, select)).toList();
            return outputIndexes.contains(OptionalInt.empty())
                    ? Optional.empty()
                    : Optional.of(outputIndexes.stream()
                            .map(outputIndex -> columnNames.get(outputIndex.orElseThrow()))
                            .toList());
        });
    }

    private Optional<ResolvedField> findColumnField(Expression expression) {
        return expression instanceof ColumnReference ? query.findField(expression) : Optional.empty();
    }

    private static Optional<SourceColumnKey> toColumnKey(ResolvedField field) {
        return switch (field.stripAlias()) {
            case TableField tableField ->
                Optional.of(new SourceColumnKey(
                        tableField.from().span(), tableField.column().name()));
            case DerivedTableField derivedTableField ->
                Optional.of(new SourceColumnKey(derivedTableField.from().span(), derivedTableField.name()));
            default -> Optional.empty();
        };
    }
}
