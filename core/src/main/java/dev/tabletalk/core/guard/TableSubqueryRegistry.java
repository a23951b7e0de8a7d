package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.TableAlias;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// The table references that are wrapped in subqueries, and the aliases of those subqueries. A subquery has no schema,
/// so if a query needs the schema to distinguish `crm.accounts` from `billing.accounts`, the schema becomes part of
/// the alias.
final class TableSubqueryRegistry {
    private final ResolvedQuery resolvedQuery;
    private final Predicate<Table> isFiltered;
    private final Set<TableReference> wrappedReferences = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<String> namesNeedingSchema = new HashSet<>();

    /// References whose table name occurs more than once in the same `FROM` clause.
    private final Set<TableReference> ambiguousReferences = Collections.newSetFromMap(new IdentityHashMap<>());

    TableSubqueryRegistry(ResolvedQuery resolvedQuery, List<AstNode> nodes, Predicate<Table> isFiltered) {
        this.resolvedQuery = resolvedQuery;
        this.isFiltered = isFiltered;
        for (AstNode node : nodes) {
            if (node instanceof TableReference reference && needsSubqueryWrapper(reference)) {
                wrappedReferences.add(reference);
            }
        }
        if (!wrappedReferences.isEmpty()) {
            nodes.forEach(this::recordSchemaDependency);
        }
    }

    boolean isEmpty() {
        return wrappedReferences.isEmpty();
    }

    boolean containsReference(TableReference reference) {
        return wrappedReferences.contains(reference);
    }

    boolean isFiltered(Table table) {
        return isFiltered.test(table);
    }

    void removeReference(TableReference reference) {
        wrappedReferences.remove(reference);
    }

    /// Returns the name by which the rewritten query refers to `reference`, quoted if necessary.
    String formatTableAlias(TableReference reference) {
        return SqlQuoter.quoteIdentifier(
                needsGeneratedAlias(reference)
                        ? resolvedQuery
                                .findTable(reference)
                                .orElseThrow()
                                .name()
                                .toString()
                        : reference
                                .alias()
                                .map(TableAlias::name)
                                .orElse(reference.getTableIdentifier())
                                .value());
    }

    /// Rewrites the table qualifier of `expression`, which is a column, wildcard or whole-row reference, if its
    /// table gets a new alias.
    void rewriteQualifier(Expression expression, TokenRewriter rewriter) {
        if (!(resolvedQuery.findQualifierSource(expression).orElse(null) instanceof TableReference reference)) {
            return;
        }
        List<Identifier> qualifier = getTableQualifier(expression);
        if (qualifier.size() == 1 && ambiguousReferences.contains(reference)) {
            throw new SqlException(
                    ProblemCode.SYNTAX_ERROR,
                    "Two tables here are called "
                            + reference.getTableIdentifier().value() + ". Give each an alias.");
        }
        if (needsGeneratedAlias(reference)) {
            rewriter.replaceSpan(
                    new SourceSpan(
                            qualifier.getFirst().span().start(),
                            qualifier.getLast().span().end()),
                    formatTableAlias(reference));
        }
    }

    private boolean needsGeneratedAlias(TableReference reference) {
        return wrappedReferences.contains(reference)
                && reference.alias().isEmpty()
                && namesNeedingSchema.contains(reference.getTableIdentifier().value());
    }

    private boolean needsSubqueryWrapper(TableReference reference) {
        return resolvedQuery
                .findTable(reference)
                .filter(table -> isFiltered(table)
                        || !resolvedQuery.isFullyResolved()
                        || resolvedQuery.isSelectedByWildcard(reference)
                        || resolvedQuery.hasImplicitColumnUse(reference)
                        || table.hasKeyMasks()
                        || table.columns().stream().anyMatch(Column::isHidden))
                .isPresent();
    }

    private void recordSchemaDependency(AstNode node) {
        if (node instanceof SimpleSelect select) {
            recordAmbiguousReferences(select);
        } else if (node instanceof Expression expression
                && getTableQualifier(expression).size() > 1) {
            namesNeedingSchema.add(getTableQualifier(expression).getLast().value());
        }
    }

    private void recordAmbiguousReferences(SimpleSelect select) {
        select.from().stream()
                .flatMap(item -> item.traverseTree(
                        node -> node instanceof TableJoin join && join.alias().isEmpty()))
                .filter(TableReference.class::isInstance)
                .map(TableReference.class::cast)
                .filter(reference -> reference.alias().isEmpty()
                        && resolvedQuery.findTable(reference).isPresent())
                .collect(Collectors.groupingBy(
                        reference -> reference.getTableIdentifier().value()))
                .forEach((name, references) -> {
                    if (references.size() > 1) {
                        ambiguousReferences.addAll(references);
                        namesNeedingSchema.add(name);
                    }
                });
    }

    /// Returns the identifiers in `expression` that name a table. An unqualified name is returned itself, because
    /// it may be a whole-row reference.
    private static List<Identifier> getTableQualifier(Expression expression) {
        return switch (expression) {
            case ColumnReference column -> column.qualifier().isEmpty() ? List.of(column.name()) : column.qualifier();
            case ColumnWildcard wildcard -> wildcard.qualifier();
            default -> List.of();
        };
    }
}
