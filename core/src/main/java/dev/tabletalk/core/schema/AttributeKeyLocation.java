package dev.tabletalk.core.schema;

/// Where the keys are stored that say what the values of a column mean.
public sealed interface AttributeKeyLocation {
    /// In `keyColumn` of the same row, as in a settings table or an audit log.
    record SiblingColumnKeyLocation(String keyColumn) implements AttributeKeyLocation {}

    /// In `labelColumn` of the row of `table` whose `idColumn` equals `referenceColumn`, as for custom fields.
    record LookupTableKeyLocation(String referenceColumn, TableName table, String idColumn, String labelColumn)
            implements AttributeKeyLocation {}

    /// In the column's own JSON documents, at any depth.
    record JsonDocumentKeyLocation() implements AttributeKeyLocation {}

    /// In the column's own YAML or JSON documents, which are stored as text.
    record TextDocumentKeyLocation() implements AttributeKeyLocation {}

    /// Nowhere: every value is sensitive, but tables are joined on the column, so a pseudonym replaces
    /// it.
    record PseudonymKeyLocation() implements AttributeKeyLocation {}

    /// Nowhere: the column is prose, in which a value's format or label says what it is.
    record FreeTextKeyLocation() implements AttributeKeyLocation {
        /// The one key, which stands for every sensitive value in the text.
        public static final String KEY = "sensitive value";
    }
}
