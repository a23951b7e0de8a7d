package dev.tabletalk.core.schema;

import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import java.util.Optional;

/// One column of a table or view.
public record Column(
        String name,
        ColumnType type,
        boolean nullable,
        Optional<String> comment,
        SchemaObjectVisibility visibility,
        ColumnValueProfile values,
        ColumnMaskingRules masking) {
    /// Returns a copy with `newVisibility` and `newValues`. Discards `newValues` unless `newVisibility` is
    /// `VISIBLE`.
    public Column withVisibilityAndValues(SchemaObjectVisibility newVisibility, ColumnValueProfile newValues) {
        ColumnValueProfile retainedValues =
                newVisibility == SchemaObjectVisibility.VISIBLE ? newValues : new UnknownValueProfile();
        return new Column(name, type, nullable, comment, newVisibility, retainedValues, masking);
    }

    public Column withMasking(ColumnMaskingRules newMasking) {
        return new Column(name, type, nullable, comment, visibility, values, newMasking);
    }

    public Column withComment(Optional<String> newComment) {
        return new Column(name, type, nullable, newComment, visibility, values, masking);
    }

    public boolean isHidden() {
        return visibility != SchemaObjectVisibility.VISIBLE;
    }
}
