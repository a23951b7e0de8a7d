package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// A column that a query can reference or returns, with its lineage.
public sealed interface ResolvedField {
    String name();

    /// Returns the type family, or [TypeFamily#OTHER] if it cannot be inferred.
    TypeFamily family();

    /// Returns every table column that this field's values are derived from.
    Set<SourceColumn> origins();

    /// Returns the table field whose values this field passes through unchanged, following aliases, subqueries and
    /// CTEs.
    default Optional<TableField> findTableField() {
        return getDefiningField() instanceof TableField tableField ? Optional.of(tableField) : Optional.empty();
    }

    /// Returns the field that defines the values: the first in the lineage that is neither a [DerivedTableField]
    /// nor an [AliasedField].
    default ResolvedField getDefiningField() {
        ResolvedField field = this;
        while (true) {
            if (field instanceof DerivedTableField derivedTableField) {
                field = derivedTableField.inner();
            } else if (field instanceof AliasedField aliasedField) {
                field = aliasedField.inner();
            } else {
                return field;
            }
        }
    }

    /// Returns this field with the name that its source defines, so that two references to one column are equal.
    default ResolvedField stripAlias() {
        return switch (this) {
            case AliasedField aliased -> aliased.inner().stripAlias();
            case TableField stored ->
                new TableField(stored.column().name(), stored.from(), stored.table(), stored.column());
            case DerivedTableField derived ->
                new DerivedTableField(derived.inner().name(), derived.from(), derived.inner());
            case ComputedField _, MergedField _ -> this;
        };
    }

    /// Returns the items of the nearest `FROM` clause that provide this field.
    default Stream<FromItem> findSourceFromItems() {
        return switch (this) {
            case TableField stored -> Stream.of(stored.from());
            case DerivedTableField derived -> Stream.of(derived.from());
            case AliasedField aliased -> aliased.inner().findSourceFromItems();
            case MergedField merged -> merged.parts().stream().flatMap(ResolvedField::findSourceFromItems);
            case ComputedField _ -> Stream.empty();
        };
    }

    /// Returns the expression that computes this field, following aliases, subqueries and CTEs.
    default Optional<Expression> findExpression() {
        return getDefiningField() instanceof ComputedField computed
                ? Optional.of(computed.expression())
                : Optional.empty();
    }

    /// A column of one reference to a table or view.
    record TableField(String name, TableReference from, Table table, Column column) implements ResolvedField {
        @Override
        public TypeFamily family() {
            return column.type().family();
        }

        @Override
        public Set<SourceColumn> origins() {
            return Set.of(toSourceColumn());
        }

        public SourceColumn toSourceColumn() {
            return new SourceColumn(table.name(), column.name());
        }

        /// Returns whether this column is the entire primary key of its table.
        public boolean isPrimaryKey() {
            return table.primaryKey().equals(List.of(column.name()));
        }

        /// Returns whether this column is part of a primary or foreign key.
        public boolean isKeyColumn() {
            return table.primaryKey().contains(column.name())
                    || table.foreignKeys().stream()
                            .anyMatch(key -> key.columns().contains(column.name()));
        }
    }

    /// A column of a subquery, CTE or function, as exposed to the query that has it in its `FROM` clause.
    record DerivedTableField(String name, FromItem from, ResolvedField inner) implements ResolvedField {
        @Override
        public TypeFamily family() {
            return getDefiningField().family();
        }

        @Override
        public Set<SourceColumn> origins() {
            return getDefiningField().origins();
        }
    }

    /// The field `inner` with the alias `name`.
    record AliasedField(String name, ResolvedField inner) implements ResolvedField {
        @Override
        public TypeFamily family() {
            return getDefiningField().family();
        }

        @Override
        public Set<SourceColumn> origins() {
            return getDefiningField().origins();
        }
    }

    /// The result of an expression other than a plain column.
    record ComputedField(String name, Expression expression, TypeFamily family, Set<SourceColumn> origins)
            implements ResolvedField {}

    /// A column with several inputs: a column of a set operation, `VALUES` or `FULL JOIN … USING`, or a whole row.
    record MergedField(String name, List<ResolvedField> parts, TypeFamily family, Set<SourceColumn> origins)
            implements ResolvedField {}
}
