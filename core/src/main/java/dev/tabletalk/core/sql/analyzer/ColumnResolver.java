package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField.MergedField;
import dev.tabletalk.core.sql.analyzer.SqlNameScope.RelationBinding;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.FieldAccess;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Resolves column references to fields. Ambiguous names are left for PostgreSQL to report.
final class ColumnResolver {
    private static final int MAX_LISTED_NAMES = 12;
    private static final int MAX_SUGGESTED_TABLES = 3;

    private final Schema schema;
    private final SqlNameBindings bindings;

    ColumnResolver(Schema schema, SqlNameBindings bindings) {
        this.schema = schema;
        this.bindings = bindings;
    }

    ResolvedField resolveColumn(ColumnReference reference, SqlNameScope scope) {
        ResolvedField field = reference.qualifier().isEmpty()
                ? resolveUnqualifiedColumn(reference, scope)
                : resolveQualifiedColumn(resolveQualifier(reference, reference.qualifier(), scope), reference, scope);
        bindings.correctIdentifier(reference.name(), field.name());
        return ResolvedFieldLookup.requireVisibleField(field);
    }

    /// Returns the fields that `wildcard` expands to, including the hidden fields that the rewritten query omits.
    List<ResolvedField> expandWildcard(ColumnWildcard wildcard, SqlNameScope scope) {
        if (wildcard.qualifier().isEmpty()) {
            scope.relations().forEach(relation -> markRelationUsed(relation, bindings.wildcardSources));
            return scope.fields();
        }
        RelationBinding relation = resolveQualifier(wildcard, wildcard.qualifier(), scope);
        markRelationUsed(relation, bindings.wildcardSources);
        return relation.fields();
    }

    /// Marks the resolution as incomplete, because the fields of a composite value are unknown. Throws if `access`
    /// names a hidden column through a whole-row reference, as in `(c).email`.
    void validateFieldAccess(FieldAccess access, SqlNameScope scope) {
        bindings.complete = false;
        if (access.row() instanceof ColumnReference row
                && bindings.fields.get(row) instanceof MergedField
                && access.field().isPresent()) {
            scope.findRelation(relation -> relation.name().equals(row.name().value()))
                    .flatMap(relation -> ResolvedFieldLookup.findField(
                            relation.fields(), access.field().get().value()::equals))
                    .ifPresent(ResolvedFieldLookup::requireVisibleField);
        }
    }

    void markSourceImplicitlyUsed(FromItem item) {
        markFromItemUsed(item, bindings.implicitlyUsedSources);
    }

    private void markRelationUsed(RelationBinding relation, Set<FromItem> markedItems) {
        markFromItemUsed(relation.item(), markedItems);
        bindings.complete &= !relation.hasUnknownColumns();
    }

    private static void markFromItemUsed(FromItem item, Set<FromItem> markedItems) {
        if (markedItems.add(item) && item instanceof TableJoin join) {
            markFromItemUsed(join.left(), markedItems);
            markFromItemUsed(join.right(), markedItems);
        }
    }

    private ResolvedField resolveUnqualifiedColumn(ColumnReference reference, SqlNameScope scope) {
        String name = reference.name().value();
        return scope.findInnermostMatch(level -> ResolvedFieldLookup.findField(level.fields(), name::equals))
                .or(() -> scope.findRelation(relation -> relation.name().equals(name))
                        .map(relation -> resolveWholeRow(reference, relation)))
                .or(() -> scope.findInnermostMatch(
                        level -> ResolvedFieldLookup.findFieldIgnoringCase(level.fields(), name)))
                .or(() -> scope.findRelation(RelationBinding::hasUnknownColumns)
                        .map(relation -> createUnresolvedField(relation, name)))
                .orElseThrow(() -> createUnknownColumnError(reference, scope.getAllRelations(), scope));
    }

    private ResolvedField resolveQualifiedColumn(
            RelationBinding relation, ColumnReference reference, SqlNameScope scope) {
        String name = reference.name().value();
        return ResolvedFieldLookup.findField(relation.fields(), name::equals)
                .or(() -> ResolvedFieldLookup.findFieldIgnoringCase(relation.fields(), name))
                .or(() -> relation.hasUnknownColumns()
                        ? Optional.of(createUnresolvedField(relation, name))
                        : Optional.empty())
                .orElseThrow(() -> createUnknownColumnError(reference, List.of(relation), scope));
    }

    private ResolvedField resolveWholeRow(ColumnReference reference, RelationBinding relation) {
        bindings.qualifierSources.put(reference, relation.item());
        markRelationUsed(relation, bindings.implicitlyUsedSources);
        List<ResolvedField> parts =
                bindings.enforceFieldLimit(ResolvedFieldLookup.filterVisibleFields(relation.fields()));
        return new MergedField(
                relation.name(), parts, TypeFamily.OTHER, ResolvedFieldFactory.collectSourceColumns(parts));
    }

    private ResolvedField createUnresolvedField(RelationBinding relation, String name) {
        bindings.complete = false;
        return new MergedField(
                name,
                List.of(),
                TypeFamily.OTHER,
                ResolvedFieldFactory.collectSourceColumns(ResolvedFieldLookup.filterVisibleFields(relation.fields())));
    }

    private RelationBinding resolveQualifier(Expression expression, List<Identifier> qualifier, SqlNameScope scope) {
        Identifier identifier = qualifier.getLast();
        Optional<Identifier> explicitSchema =
                qualifier.size() > 1 ? Optional.of(qualifier.get(qualifier.size() - 2)) : Optional.empty();
        Predicate<RelationBinding> inSchema =
                relation -> explicitSchema.isEmpty() || isInSchema(relation, explicitSchema.get());
        RelationBinding matchedRelation = scope.findRelation(
                        inSchema.and(relation -> relation.name().equals(identifier.value())))
                .or(() -> scope.findRelation(
                        inSchema.and(relation -> relation.name().equalsIgnoreCase(identifier.value()))))
                .orElseThrow(() -> new SqlException(
                        ProblemCode.UNKNOWN_TABLE,
                        "%s is not in the FROM clause, which here offers: %s."
                                .formatted(
                                        identifier.value(),
                                        formatNameList(
                                                scope.getAllRelations().stream().map(RelationBinding::name)))));
        if (explicitSchema.isEmpty()) {
            bindings.correctLeadingIdentifier(identifier, matchedRelation.name());
        } else {
            bindings.correctIdentifier(identifier, matchedRelation.name());
        }
        bindings.qualifierSources.put(expression, matchedRelation.item());
        return matchedRelation;
    }

    private boolean isInSchema(RelationBinding relation, Identifier schemaName) {
        return relation.item().alias().isEmpty()
                && findTable(relation)
                        .filter(table -> table.name().schema().equalsIgnoreCase(schemaName.value()))
                        .isPresent();
    }

    private SqlException createUnknownColumnError(
            ColumnReference reference, List<RelationBinding> searchedRelations, SqlNameScope scope) {
        String name = reference.name().value();
        List<String> visibleColumnNames = scope.getAllRelations().stream()
                .flatMap(relation -> ResolvedFieldLookup.filterVisibleFields(relation.fields()).stream()
                        .map(field ->
                                (relation.name().isEmpty() ? "" : SqlQuoter.quoteIdentifier(relation.name()) + ".")
                                        + SqlQuoter.quoteIdentifier(field.name())))
                .toList();
        Optional<String> joinHint = suggestJoins(name, searchedRelations, scope);
        String hint = joinHint.isPresent() ? "" : SqlNameSuggester.formatNameSuggestions(name, visibleColumnNames);
        if (hint.isEmpty()
                && joinHint.isEmpty()
                && reference.name().quoted()
                && reference.qualifier().isEmpty()) {
            hint = " If it is text, put it in single quotes.";
        } else if (hint.isEmpty() && !searchedRelations.isEmpty()) {
            hint = " The columns are: "
                    + formatNameList(searchedRelations.stream()
                            .flatMap(relation -> ResolvedFieldLookup.filterVisibleFields(relation.fields()).stream())
                            .map(ResolvedField::name))
                    + ".";
        }
        String referenceText = reference.qualifier().isEmpty()
                ? name
                : reference.qualifier().getLast().value() + "." + name;
        return new SqlException(
                ProblemCode.UNKNOWN_COLUMN,
                "There is no column " + referenceText + formatSearchedRelations(searchedRelations) + "."
                        + joinHint.orElseGet(() -> formatOwningTablesHint(name)) + hint);
    }

    /// Returns empty if a relation in `scope` already has `columnName`.
    private Optional<String> suggestJoins(
            String columnName, List<RelationBinding> searchedRelations, SqlNameScope scope) {
        var tablesByAlias = new LinkedHashMap<String, Table>();
        Stream.concat(searchedRelations.stream(), scope.getAllRelations().stream())
                .forEach(relation ->
                        findTable(relation).ifPresent(table -> tablesByAlias.putIfAbsent(relation.name(), table)));
        boolean isInScope = scope.getAllRelations().stream()
                .flatMap(relation -> ResolvedFieldLookup.filterVisibleFields(relation.fields()).stream())
                .anyMatch(field -> field.name().equalsIgnoreCase(columnName));
        return isInScope ? Optional.empty() : ColumnJoinSuggester.suggestJoins(columnName, tablesByAlias, schema);
    }

    private String formatSearchedRelations(List<RelationBinding> searchedRelations) {
        List<String> names = searchedRelations.stream()
                .map(relation ->
                        findTable(relation).map(table -> table.name().name()).orElse(relation.name()))
                .filter(name -> !name.isEmpty())
                .toList();
        return names.isEmpty() ? "" : " in " + formatNameList(names.stream());
    }

    /// Returns a hint that lists the visible tables that have a column `columnName`, or an empty string. Drafts
    /// often take a column from the wrong table, and the correct table name is the most useful hint.
    private String formatOwningTablesHint(String columnName) {
        List<String> tableNames = schema.getVisibleTables().stream()
                .filter(table -> table.hasVisibleColumn(columnName))
                .limit(MAX_SUGGESTED_TABLES)
                .map(table -> SqlQuoter.quoteTableName(table.name()))
                .toList();
        return tableNames.isEmpty() ? "" : " There is one in " + String.join(", ", tableNames) + ".";
    }

    private Optional<Table> findTable(RelationBinding relation) {
        return relation.item() instanceof TableReference reference
                ? Optional.ofNullable(bindings.tables.get(reference))
                : Optional.empty();
    }

    private static String formatNameList(Stream<String> names) {
        List<String> quotedNames = names.filter(name -> !name.isEmpty())
                .distinct()
                .map(SqlQuoter::quoteIdentifier)
                .toList();
        return quotedNames.size() > MAX_LISTED_NAMES
                ? String.join(", ", quotedNames.subList(0, MAX_LISTED_NAMES)) + " and others"
                : quotedNames.isEmpty() ? "nothing" : String.join(", ", quotedNames);
    }
}
