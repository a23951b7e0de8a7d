package dev.tabletalk.core.semantic.catalog;

import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import java.util.List;
import java.util.stream.Stream;

/// A valid dimension. It has several `sources` if its name is defined on several tables.
public record ResolvedDimension(List<DimensionSource> sources) {
    /// The definition of a dimension on one table.
    public record DimensionSource(DimensionDefinition definition, TableName table, SqlFragment sql) {}

    public String getName() {
        return sources.getFirst().definition().name();
    }

    public List<String> getSynonyms() {
        return sources.stream()
                .flatMap(source -> source.definition().synonyms().stream())
                .distinct()
                .toList();
    }

    public String getDescription() {
        return sources.getFirst().definition().description();
    }

    public TypeFamily getTypeFamily() {
        return sources.getFirst().sql().family();
    }

    /// Returns the profiled values, which may be incomplete. They are known only for a plain
    /// categorical column.
    public List<String> getStoredValues() {
        return sources.stream()
                .flatMap(source -> source.sql().findPlainColumn().stream())
                .flatMap(column -> column.values() instanceof CategoricalValueProfile profile
                        ? profile.values().stream()
                        : Stream.<String>empty())
                .distinct()
                .toList();
    }
}
