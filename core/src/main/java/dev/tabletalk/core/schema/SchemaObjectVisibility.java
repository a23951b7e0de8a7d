package dev.tabletalk.core.schema;

/// Whether a table or column may be read, and if not, why.
public enum SchemaObjectVisibility {
    VISIBLE,
    /// Listed as hidden in the policy.
    HIDDEN_BY_ADMIN,
    /// Its name and type, or its JSON keys, suggest credentials or personal data.
    HIDDEN_BY_DEFAULT,
    /// Its data is or may be derived from a hidden table or column.
    HIDDEN_BY_ORIGIN,
    /// The login has no grant on it.
    NOT_GRANTED
}
