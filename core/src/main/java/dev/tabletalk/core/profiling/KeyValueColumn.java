package dev.tabletalk.core.profiling;

import dev.tabletalk.core.schema.AttributeKeyLocation;

/// A column whose values may each be described by a key at `location`.
record KeyValueColumn(String name, AttributeKeyLocation location, KeyValueMatchStrength evidence) {
    /// How strongly names and types indicate that the column is keyed.
    enum KeyValueMatchStrength {
        /// Only a key that no category would have, such as `smtp_password`, confirms it.
        WEAK,
        /// Any sensitive key confirms it.
        PROBABLE,
        /// It is masked even if no sensitive key was sampled.
        CERTAIN
    }
}
