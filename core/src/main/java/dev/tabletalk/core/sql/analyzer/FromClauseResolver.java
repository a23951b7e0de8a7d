package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery.JoinColumnPair;
import dev.tabletalk.core.sql.analyzer.SqlNameScope.CteBinding;
import dev.tabletalk.core.sql.analyzer.SqlNameScope.RelationBinding;
import dev.tabletalk.core.sql.ast.BuiltInFunctionCatalog;
import dev.tabletalk.core.sql.ast.CommonTableExpression;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.DeclaredColumn;
import dev.tabletalk.core.sql.ast.FromItem.DerivedTable;
import dev.tabletalk.core.sql.ast.FromItem.FunctionTable;
import dev.tabletalk.core.sql.ast.FromItem.TableFunctionCall;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.TableAlias;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Resolves the relations and columns that a `FROM` clause adds to the scope.
final class FromClauseResolver {
    private final SqlNameResolver resolver;
    private final TableNameResolver tableNameResolver;
    private final ColumnResolver columnResolver;
    private final SqlNameBindings bindings;
    private final IdentityHashMap<SimpleSelect, SqlNameScope> scopes = new IdentityHashMap<>();

    FromClauseResolver(
            SqlNameResolver resolver,
            TableNameResolver tableNameResolver,
            ColumnResolver columnResolver,
            SqlNameBindings bindings) {
        this.resolver = resolver;
        this.tableNameResolver = tableNameResolver;
        this.columnResolver = columnResolver;
        this.bindings = bindings;
    }

    SqlNameScope resolveFromClause(SimpleSelect select, SqlNameScope outerScope) {
        SqlNameScope scope = SqlNameScope.EMPTY;
        for (FromItem item : select.from()) {
            scope = scope.mergeNameScope(resolveFromItem(item, scope, outerScope));
            bindings.enforceFieldLimit(scope.fields());
        }
        scopes.put(select, scope);
        return scope.withOuterScope(outerScope);
    }

    SqlNameScope getScope(SimpleSelect select) {
        return scopes.getOrDefault(select, SqlNameScope.EMPTY);
    }

    /// Returns the scope that `item` provides. Only a function or a `LATERAL` subquery can reference
    /// `precedingScope`.
    private SqlNameScope resolveFromItem(FromItem item, SqlNameScope precedingScope, SqlNameScope outerScope) {
        SqlNameScope scope = switch (item) {
            case TableReference reference -> resolveTableReference(reference, outerScope);
            case DerivedTable derivedTable -> {
                List<ResolvedField> outputs = resolver.resolveQuery(
                        derivedTable.query(),
                        derivedTable.lateral() ? precedingScope.withOuterScope(outerScope) : outerScope);
                yield createRelationScope(
                        item, "", ResolvedFieldFactory.createDerivedFields(item, outputs), !bindings.complete);
            }
            case FunctionTable functionTable ->
                resolveFunctionTable(functionTable, precedingScope.withOuterScope(outerScope));
            case TableJoin join -> resolveJoin(join, precedingScope, outerScope);
        };
        bindings.columns.put(item, bindings.enforceFieldLimit(scope.fields()));
        return scope;
    }

    private SqlNameScope createRelationScope(
            FromItem item, String defaultName, List<ResolvedField> sourceFields, boolean hasUnknownColumns) {
        List<Identifier> columnAliases = item.alias().map(TableAlias::columns).orElse(List.of());
        if (!columnAliases.isEmpty()) {
            columnResolver.markSourceImplicitlyUsed(item);
        }
        String name = item.alias().map(alias -> alias.name().value()).orElse(defaultName);
        List<ResolvedField> fields = ResolvedFieldFactory.applyColumnAliases(sourceFields, columnAliases);
        return SqlNameScope.of(List.of(new RelationBinding(name, item, fields, hasUnknownColumns)), fields);
    }

    private SqlNameScope resolveTableReference(TableReference reference, SqlNameScope outerScope) {
        reference.getChildren().forEach(argument -> resolver.resolveNames(argument, outerScope));
        Optional<CteBinding> binding = findCteBinding(reference, outerScope);
        if (binding.isPresent()) {
            CommonTableExpression cte = binding.get().cte();
            bindings.ctes.put(reference, cte);
            bindings.correctLeadingIdentifier(
                    reference.getTableIdentifier(), cte.name().value());
            List<ResolvedField> fields = ResolvedFieldFactory.createDerivedFields(
                    reference, binding.get().fields().get());
            return createRelationScope(reference, cte.name().value(), fields, !bindings.complete);
        }
        Table table = tableNameResolver.resolveTable(reference.path());
        bindings.tables.put(reference, table);
        List<ResolvedField> fields = new ArrayList<>(table.columns().size());
        table.columns().forEach(column -> fields.add(new TableField(column.name(), reference, table, column)));
        return createRelationScope(reference, table.name().name(), fields, false);
    }

    private Optional<CteBinding> findCteBinding(TableReference reference, SqlNameScope scope) {
        String name = reference.getTableIdentifier().value();
        if (reference.path().size() > 1) {
            return Optional.empty();
        }
        return scope.findCte(name::equals)
                .or(() -> scope.findCte(name::equalsIgnoreCase)
                        .filter(_ ->
                                tableNameResolver.findTableOnSearchPath(name).isEmpty()));
    }

    private SqlNameScope resolveFunctionTable(FunctionTable table, SqlNameScope scope) {
        List<ResolvedField> fields = new ArrayList<>();
        boolean hasUnknownColumns = false;
        for (TableFunctionCall source : table.sources()) {
            resolver.resolveNames(source.function(), scope);
            fields.addAll(resolveFunctionColumns(table, source));
            hasUnknownColumns |= source.declaredColumns().isEmpty()
                    && source.function() instanceof FunctionCall call
                    && canReturnRecords(call);
        }
        Expression firstFunction = table.sources().getFirst().function();
        if (table.ordinality()) {
            fields.add(new ComputedField("ordinality", firstFunction, TypeFamily.INTEGER, Set.of()));
        }
        return createRelationScope(
                table,
                OutputColumnNameInferrer.inferOutputName(firstFunction, bindings),
                ResolvedFieldFactory.createDerivedFields(table, fields),
                hasUnknownColumns);
    }

    private List<ResolvedField> resolveFunctionColumns(FunctionTable table, TableFunctionCall source) {
        Expression function = source.function();
        Set<SourceColumn> origins = bindings.collectSourceColumns(function);
        List<ResolvedField> fields = new ArrayList<>();
        for (DeclaredColumn column : source.declaredColumns()) {
            fields.add(new ComputedField(
                    column.name().value(), function, column.type().getTypeFamily(), origins));
        }
        if (!fields.isEmpty()) {
            return List.copyOf(fields);
        }
        String name = OutputColumnNameInferrer.inferOutputName(function, bindings);
        List<String> names = BuiltInFunctionCatalog.getOutputColumnNames(name);
        if (name.equals("unnest")
                && function instanceof FunctionCall call
                && call.arguments().size() > 1) {
            names = Collections.nCopies(call.arguments().size(), name);
        } else if (names.isEmpty()) {
            names = List.of(table.alias()
                    .filter(_ -> table.sources().size() == 1)
                    .map(alias -> alias.name().value())
                    .orElse(name));
        }
        return names.stream()
                .map(column -> resolver.createComputedField(column, function))
                .toList();
    }

    /// Returns whether `call` may return records with unknown columns: an array may contain composite values, and
    /// a user-defined function may return any type.
    private static boolean canReturnRecords(FunctionCall call) {
        return BuiltInFunctionCatalog.getOutputColumnNames(call.getFunctionName())
                        .isEmpty()
                && !BuiltInFunctionCatalog.hasScalarResult(call.getFunctionName());
    }

    private SqlNameScope resolveJoin(TableJoin join, SqlNameScope precedingScope, SqlNameScope outerScope) {
        SqlNameScope left = resolveFromItem(join.left(), precedingScope, outerScope);
        SqlNameScope right = resolveFromItem(join.right(), precedingScope.mergeNameScope(left), outerScope);
        SqlNameScope combinedScope = left.mergeNameScope(right);
        join.on().ifPresent(condition -> resolver.resolveNames(condition, combinedScope.withOuterScope(outerScope)));
        List<JoinColumnPair> pairs =
                join.natural() ? resolveNaturalJoinColumns(join, left, right) : resolveUsingColumns(join, left, right);
        bindings.joinColumnPairs.put(join, pairs);
        List<ResolvedField> mergedFields =
                pairs.stream().map(pair -> mergeJoinColumns(join, pair)).toList();
        List<ResolvedField> fields = pairs.isEmpty()
                ? combinedScope.fields()
                : SqlNameScope.concatenateLists(
                        mergedFields, excludeMergedFields(combinedScope.fields(), mergedFields));
        if (join.alias().isPresent()) {
            return createRelationScope(
                    join, "", fields, combinedScope.relations().stream().anyMatch(RelationBinding::hasUnknownColumns));
        }
        List<RelationBinding> aliasRelations = join.usingAlias().stream()
                .map(alias -> new RelationBinding(alias.value(), join, mergedFields, false))
                .toList();
        return SqlNameScope.of(SqlNameScope.concatenateLists(aliasRelations, combinedScope.relations()), fields);
    }

    private List<JoinColumnPair> resolveNaturalJoinColumns(TableJoin join, SqlNameScope left, SqlNameScope right) {
        columnResolver.markSourceImplicitlyUsed(join);
        Set<String> rightNames =
                right.fields().stream().map(ResolvedField::name).collect(Collectors.toSet());
        return left.fields().stream()
                .map(ResolvedField::name)
                .filter(rightNames::contains)
                .distinct()
                .map(name -> new JoinColumnPair(getVisibleField(left, name), getVisibleField(right, name)))
                .toList();
    }

    private static ResolvedField getVisibleField(SqlNameScope scope, String name) {
        return ResolvedFieldLookup.requireVisibleField(
                ResolvedFieldLookup.findField(scope.fields(), name::equals).orElseThrow());
    }

    private List<JoinColumnPair> resolveUsingColumns(TableJoin join, SqlNameScope left, SqlNameScope right) {
        return join.using().stream()
                .map(identifier -> new ColumnReference(identifier.span(), List.of(), identifier))
                .map(column -> new JoinColumnPair(
                        columnResolver.resolveColumn(column, left), columnResolver.resolveColumn(column, right)))
                .toList();
    }

    private static ResolvedField mergeJoinColumns(TableJoin join, JoinColumnPair pair) {
        return switch (join.kind()) {
            case INNER, LEFT, CROSS -> pair.left();
            case RIGHT -> pair.right();
            case FULL -> ResolvedFieldFactory.mergeFields(pair.left().name(), List.of(pair.left(), pair.right()));
        };
    }

    private static List<ResolvedField> excludeMergedFields(
            List<ResolvedField> fields, List<ResolvedField> mergedFields) {
        Set<String> names = mergedFields.stream().map(ResolvedField::name).collect(Collectors.toSet());
        return fields.stream().filter(field -> !names.contains(field.name())).toList();
    }
}
