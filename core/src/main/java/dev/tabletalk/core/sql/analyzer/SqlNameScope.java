package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.ast.CommonTableExpression;
import dev.tabletalk.core.sql.ast.FromItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/// The names that are visible at one level of a query, with a link to the enclosing level.
///
/// @param relations the relations that can qualify a column
/// @param fields the columns that need no qualifier, in wildcard expansion order
record SqlNameScope(
        List<RelationBinding> relations,
        List<ResolvedField> fields,
        List<CteBinding> ctes,
        Optional<SqlNameScope> outer) {
    static final SqlNameScope EMPTY = new SqlNameScope(List.of(), List.of(), List.of(), Optional.empty());

    /// A `FROM` item with the name by which the query refers to it.
    ///
    /// @param hasUnknownColumns whether it may have columns that are not in `fields`, as a function with an
    ///     unknown result type does
    record RelationBinding(String name, FromItem item, List<ResolvedField> fields, boolean hasUnknownColumns) {}

    /// A CTE in scope. `fields` is lazy because with `RECURSIVE` a CTE may be referenced before its definition.
    record CteBinding(CommonTableExpression cte, Supplier<List<ResolvedField>> fields) {}

    /// Returns a scope of `relations` and `fields` with no outer scope, to be merged with or nested in other
    /// scopes.
    static SqlNameScope of(List<RelationBinding> relations, List<ResolvedField> fields) {
        return new SqlNameScope(relations, fields, List.of(), Optional.empty());
    }

    SqlNameScope mergeNameScope(SqlNameScope other) {
        return of(concatenateLists(relations, other.relations), concatenateLists(fields, other.fields));
    }

    SqlNameScope withOuterScope(SqlNameScope outerScope) {
        return new SqlNameScope(relations, fields, ctes, Optional.of(outerScope));
    }

    SqlNameScope createCteScope(List<CteBinding> bindings) {
        return new SqlNameScope(List.of(), List.of(), bindings, Optional.of(this));
    }

    /// Applies `lookup` to each level from the innermost outward and returns the first non-empty result.
    <T> Optional<T> findInnermostMatch(Function<SqlNameScope, Optional<T>> lookup) {
        for (SqlNameScope level = this; level != null; level = level.outer.orElse(null)) {
            Optional<T> result = lookup.apply(level);
            if (result.isPresent()) {
                return result;
            }
        }
        return Optional.empty();
    }

    Optional<RelationBinding> findRelation(Predicate<RelationBinding> predicate) {
        return findInnermostMatch(level -> findFirstMatch(level.relations, predicate));
    }

    Optional<CteBinding> findCte(Predicate<String> namePredicate) {
        return findInnermostMatch(level -> findFirstMatch(
                level.ctes, binding -> namePredicate.test(binding.cte().name().value())));
    }

    List<RelationBinding> getAllRelations() {
        return concatenateLists(
                relations, outer.map(SqlNameScope::getAllRelations).orElse(List.of()));
    }

    static <T> List<T> concatenateLists(List<T> first, List<T> second) {
        if (first.isEmpty()) {
            return second;
        }
        List<T> combined = new ArrayList<>(first);
        combined.addAll(second);
        return combined;
    }

    private static <T> Optional<T> findFirstMatch(List<T> candidates, Predicate<T> predicate) {
        for (T candidate : candidates) {
            if (predicate.test(candidate)) {
                return Optional.of(candidate);
            }
        }
        return Optional.empty();
    }
}
