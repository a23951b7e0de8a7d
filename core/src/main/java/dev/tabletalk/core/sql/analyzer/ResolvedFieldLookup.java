package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.lexer.SqlException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// Looks up fields in a list by name and by visibility.
final class ResolvedFieldLookup {
    private ResolvedFieldLookup() {}

    /// Returns whether `field` is a hidden column. Field lists include hidden fields only so that a reference to
    /// one is rejected with the correct error.
    static boolean isHidden(ResolvedField field) {
        return field.getDefiningField() instanceof TableField tableField
                && tableField.column().isHidden();
    }

    static List<ResolvedField> filterVisibleFields(List<ResolvedField> fields) {
        List<ResolvedField> visibleFields = new ArrayList<>(fields);
        visibleFields.removeIf(ResolvedFieldLookup::isHidden);
        return Collections.unmodifiableList(visibleFields);
    }

    /// Returns the first field that matches `namePredicate`, preferring a visible field to a hidden one.
    static Optional<ResolvedField> findField(List<ResolvedField> fields, Predicate<String> namePredicate) {
        ResolvedField match = null;
        for (ResolvedField field : fields) {
            if (namePredicate.test(field.name()) && (match == null || isHidden(match))) {
                match = field;
            }
        }
        return Optional.ofNullable(match);
    }

    static int findFieldIndex(List<ResolvedField> fields, String name) {
        return fields.stream().map(ResolvedField::name).toList().indexOf(name);
    }

    /// Returns the field whose name equals `name` ignoring case, or empty unless exactly one distinct name
    /// matches.
    static Optional<ResolvedField> findFieldIgnoringCase(List<ResolvedField> fields, String name) {
        long caseVariantCount = fields.stream()
                .map(ResolvedField::name)
                .filter(name::equalsIgnoreCase)
                .distinct()
                .count();
        return caseVariantCount == 1 ? findField(fields, name::equalsIgnoreCase) : Optional.empty();
    }

    static ResolvedField requireVisibleField(ResolvedField field) {
        if (field.getDefiningField() instanceof TableField tableField
                && tableField.column().isHidden()) {
            throw SqlException.forHiddenColumn(tableField.table(), tableField.column());
        }
        return field;
    }
}
