package dev.tabletalk.core.semantic.dbt;

/// A part of a dbt project that was not imported.
///
/// @param kind a noun, such as "metric" or "join"
/// @param cause one or more sentences
public record SkippedDbtEntry(String kind, String name, String cause) {
    @Override
    public String toString() {
        return kind + " " + name + ": " + cause;
    }
}
