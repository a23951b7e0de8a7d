package dev.tabletalk.core.schema;

/// The qualified name of a table or view, exactly as stored in the catalog.
public record TableName(String schema, String name) {
    @Override
    public String toString() {
        return schema + "." + name;
    }
}
