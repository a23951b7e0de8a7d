package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.analyzer.ResolvedField.AliasedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.DerivedTableField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.MergedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.Identifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// Creates the fields that aliases, subqueries and set operations derive from other fields.
final class ResolvedFieldFactory {
    private ResolvedFieldFactory() {}

    static ResolvedField renameField(String name, ResolvedField field) {
        if (name.equals(field.name())) {
            return field;
        }
        return switch (field) {
            case TableField tableField ->
                new TableField(name, tableField.from(), tableField.table(), tableField.column());
            case DerivedTableField derivedTableField ->
                new DerivedTableField(name, derivedTableField.from(), derivedTableField.inner());
            default -> new AliasedField(name, field);
        };
    }

    /// Returns `fields` with the leading visible fields renamed to `names`.
    static List<ResolvedField> applyColumnAliases(List<ResolvedField> fields, List<Identifier> names) {
        if (names.isEmpty()) {
            return fields;
        }
        Iterator<Identifier> nameIterator = names.iterator();
        List<ResolvedField> renamedFields = new ArrayList<>();
        for (ResolvedField field : fields) {
            renamedFields.add(
                    nameIterator.hasNext() && !ResolvedFieldLookup.isHidden(field)
                            ? renameField(nameIterator.next().value(), field)
                            : field);
        }
        return renamedFields;
    }

    static List<ResolvedField> createDerivedFields(FromItem from, List<ResolvedField> fields) {
        List<ResolvedField> derivedFields = new ArrayList<>(fields.size());
        fields.forEach(field -> derivedFields.add(new DerivedTableField(field.name(), from, field)));
        return derivedFields;
    }

    static ResolvedField mergeFields(String name, List<ResolvedField> parts) {
        return new MergedField(
                name,
                parts,
                ExpressionTypeInferrer.findCommonTypeFamily(
                        parts.stream().map(ResolvedField::family).toList()),
                collectSourceColumns(parts));
    }

    static Set<SourceColumn> collectSourceColumns(List<ResolvedField> fields) {
        Set<SourceColumn> origins = new LinkedHashSet<>();
        fields.forEach(field -> origins.addAll(field.origins()));
        return Collections.unmodifiableSet(origins);
    }
}
