package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.analyzer.QueryBlock.ColumnEquality;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Detects a join between keys of different entities, such as `invoices.account_id = users.id`. Such a join runs but
/// matches rows arbitrarily.
public final class UnrelatedJoinKeyCheck {
    private static final int MAX_FOREIGN_KEY_DEPTH = 5;

    private UnrelatedJoinKeyCheck() {}

    public static Stream<Caveat> findCaveats(CheckContext checkContext, Schema schema) {
        return checkContext.getBlocks().stream()
                .flatMap(block -> block.getColumnEqualities().stream())
                .filter(pair ->
                        contradictsForeignKeys(pair, schema) || contradictsForeignKeys(pair.swapOperands(), schema))
                .map(pair -> Caveat.createRepairableCaveat(
                        CaveatCode.JOIN_ON_UNRELATED_KEYS,
                        "Rows are probably paired wrongly: %s was matched with %s, and they identify different things."
                                .formatted(
                                        SchemaObjectNameFormatter.formatColumnWithTable(pair.left()),
                                        SchemaObjectNameFormatter.formatColumnWithTable(pair.right())),
                        "%s and %s are keys of different things. Join along the foreign keys given, through other tables if need be."
                                .formatted(formatQualifiedName(pair.left()), formatQualifiedName(pair.right()))));
    }

    /// Returns whether `pair` contradicts the declared foreign keys. Inferred keys are ignored, and equal column
    /// names override a declared key.
    private static boolean contradictsForeignKeys(ColumnEquality pair, Schema schema) {
        TableField left = pair.left();
        TableField right = pair.right();
        boolean leftIsForeignKey =
                findReferencedColumn(left.toSourceColumn(), schema).isPresent();
        boolean hasOtherJoinKey = left.isPrimaryKey()
                && right.isPrimaryKey()
                && left.table().foreignKeys().stream()
                        .anyMatch(key -> key.declared()
                                && key.target().equals(right.table().name()));
        boolean rightIsKey = right.isPrimaryKey()
                || findReferencedColumn(right.toSourceColumn(), schema).isPresent();
        boolean sameName = left.column().name().equalsIgnoreCase(right.column().name());
        boolean comparable = leftIsForeignKey ? rightIsKey && !sameName : hasOtherJoinKey;
        return comparable
                && !hasOverlappingTableNames(
                        resolveRootKey(left.toSourceColumn(), schema).table(),
                        resolveRootKey(right.toSourceColumn(), schema).table());
    }

    /// Returns whether one table name contains the other, including equal names. An archive table has the same
    /// keys as its original.
    private static boolean hasOverlappingTableNames(TableName left, TableName right) {
        return left.name().contains(right.name()) || right.name().contains(left.name());
    }

    private static SourceColumn resolveRootKey(SourceColumn column, Schema schema) {
        return Stream.iterate(column, step -> findReferencedColumn(step, schema).orElse(step))
                .skip(MAX_FOREIGN_KEY_DEPTH)
                .findFirst()
                .orElseThrow();
    }

    /// Returns the column that `column` references, or empty unless its declared foreign keys have exactly one
    /// target.
    private static Optional<SourceColumn> findReferencedColumn(SourceColumn column, Schema schema) {
        List<SourceColumn> targets = schema.findTable(column.table()).stream()
                .flatMap(table -> table.foreignKeys().stream())
                .filter(key -> key.declared() && key.columns().equals(List.of(column.column())))
                .map(key -> new SourceColumn(key.target(), key.targetColumns().getFirst()))
                .distinct()
                .toList();
        return targets.size() == 1 ? Optional.of(targets.getFirst()) : Optional.empty();
    }

    private static String formatQualifiedName(TableField tableField) {
        return tableField.table().name().name() + "." + tableField.column().name();
    }
}
