package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.MergedField;
import dev.tabletalk.core.sql.analyzer.SqlNameScope.CteBinding;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.CommonTableExpression;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.FieldAccess;
import dev.tabletalk.core.sql.ast.Expression.GroupingSet;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Expression.RowConstructor;
import dev.tabletalk.core.sql.ast.Expression.SessionValueFunction;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation;
import dev.tabletalk.core.sql.ast.QueryBody.ValuesClause;
import dev.tabletalk.core.sql.ast.SelectItem;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.parser.SqlStatementSizeLimits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// Resolves the names of one statement by PostgreSQL's scoping rules. Inner queries are completed before their
/// enclosing query.
final class SqlNameResolver {
    private static final int MAX_CTE_RESOLUTION_DEPTH = 8;

    private final SqlNameBindings bindings;
    private final ColumnResolver columnResolver;
    private final FromClauseResolver fromClauseResolver;
    private final ExpressionTypeInferrer typeInferrer;
    private final IdentityHashMap<CommonTableExpression, List<ResolvedField>> cteFields = new IdentityHashMap<>();
    private final Set<CommonTableExpression> ctesInProgress = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<CommonTableExpression> selfReferencingCtes = Collections.newSetFromMap(new IdentityHashMap<>());
    private int cteCount;

    SqlNameResolver(Schema schema, SqlNameBindings bindings) {
        this.bindings = bindings;
        columnResolver = new ColumnResolver(schema, bindings);
        typeInferrer = new ExpressionTypeInferrer(bindings);
        fromClauseResolver =
                new FromClauseResolver(this, new TableNameResolver(schema, bindings), columnResolver, bindings);
    }

    List<ResolvedField> resolveQuery(SelectQuery query, SqlNameScope outerScope) {
        SqlNameScope scope = resolveWithClause(query, outerScope);
        List<ResolvedField> outputs;
        if (query.body() instanceof SimpleSelect select) {
            outputs = resolveSimpleSelect(select, query.orderBy(), scope);
        } else {
            outputs = resolveQueryBody(query.body(), scope);
            resolveOuterOrderBy(query, outputs, scope);
        }
        query.limit().ifPresent(limit -> resolveNames(limit, scope));
        query.offset().ifPresent(offset -> resolveNames(offset, scope));
        bindings.outputs.put(query, outputs);
        return outputs;
    }

    /// Resolves every name in the expression subtree of `node`.
    void resolveNames(AstNode node, SqlNameScope scope) {
        switch (node) {
            case ColumnReference column -> bindings.fields.put(column, columnResolver.resolveColumn(column, scope));
            case ColumnWildcard wildcard -> expandWildcard(wildcard, scope);
            case SelectQuery query -> resolveQuery(query, scope);
            case SessionValueFunction value -> correctUserColumnReference(value, scope);
            case FieldAccess access -> {
                resolveNames(access.row(), scope);
                columnResolver.validateFieldAccess(access, scope);
            }
            default -> node.getChildren().forEach(child -> resolveNames(child, scope));
        }
    }

    ResolvedField createComputedField(String name, Expression expression) {
        return new ComputedField(
                name, expression, typeInferrer.inferTypeFamily(expression), bindings.collectSourceColumns(expression));
    }

    /// Quotes the keyword `user` if `scope` has a column of that name, because the column is intended instead of
    /// the login name.
    private void correctUserColumnReference(SessionValueFunction value, SqlNameScope scope) {
        if (value.keyword().equals("user")) {
            scope.findInnermostMatch(level -> ResolvedFieldLookup.findFieldIgnoringCase(level.fields(), "user"))
                    .ifPresent(field ->
                            bindings.addIdentifierCorrection(value.span(), SqlQuoter.quoteIdentifier(field.name())));
        }
    }

    private SqlNameScope resolveWithClause(SelectQuery query, SqlNameScope outerScope) {
        cteCount += query.ctes().size();
        if (cteCount > SqlStatementSizeLimits.MAX_HEIGHT) {
            throw SqlStatementSizeLimits.createHeightLimitError();
        }
        List<CteBinding> ctes = new ArrayList<>();
        SqlNameScope scopeWithAllCtes =
                query.ctes().isEmpty() ? outerScope : outerScope.createCteScope(Collections.unmodifiableList(ctes));
        for (CommonTableExpression cte : query.ctes()) {
            SqlNameScope cteScope = query.recursive() ? scopeWithAllCtes : outerScope.createCteScope(List.copyOf(ctes));
            ctes.add(new CteBinding(cte, () -> resolveCte(cte, cteScope)));
        }
        ctes.forEach(binding -> bindings.enforceFieldLimit(binding.fields().get()));
        return scopeWithAllCtes;
    }

    private List<ResolvedField> resolveCte(CommonTableExpression cte, SqlNameScope scope) {
        List<ResolvedField> cachedFields = cteFields.get(cte);
        if (cachedFields != null) {
            return cachedFields;
        }
        if (!ctesInProgress.add(cte)) {
            selfReferencingCtes.add(cte);
            return buildCteFields(cte, getNonRecursiveTermFields(cte));
        }
        if (ctesInProgress.size() > MAX_CTE_RESOLUTION_DEPTH) {
            throw SqlStatementSizeLimits.createLimitError(
                    "defines CTEs through one another more than %,d deep", MAX_CTE_RESOLUTION_DEPTH);
        }
        List<ResolvedField> outputs = resolveQuery(cte.query(), scope);
        cte.cycleMarks().forEach(mark -> resolveNames(mark, scope));
        List<ResolvedField> fields =
                buildCteFields(cte, selfReferencingCtes.contains(cte) ? mergeRecursiveOrigins(outputs) : outputs);
        ctesInProgress.remove(cte);
        cteFields.put(cte, fields);
        return fields;
    }

    /// Returns the fields of the term before the `UNION` of the recursive `cte`. That term defines its columns and
    /// is already resolved.
    private List<ResolvedField> getNonRecursiveTermFields(CommonTableExpression cte) {
        QueryBody body = cte.query();
        while (body instanceof SelectQuery query) {
            body = query.body();
        }
        List<ResolvedField> fields = body instanceof SetOperation union ? bindings.outputs.get(union.left()) : null;
        if (fields == null) {
            throw new SqlException(
                    ProblemCode.SYNTAX_ERROR, "The CTE " + cte.name().value() + " may read itself only after a UNION.");
        }
        return ResolvedFieldLookup.filterVisibleFields(fields).stream()
                .map(field -> ResolvedFieldFactory.mergeFields(field.name(), List.of(field)))
                .toList();
    }

    /// Returns `outputs` with every field given the origins of all of them, because each iteration of a recursive
    /// CTE can move a value to another column.
    private static List<ResolvedField> mergeRecursiveOrigins(List<ResolvedField> outputs) {
        Set<SourceColumn> origins = ResolvedFieldFactory.collectSourceColumns(outputs);
        return outputs.stream()
                .<ResolvedField>map(field -> new MergedField(field.name(), List.of(field), field.family(), origins))
                .toList();
    }

    private static List<ResolvedField> buildCteFields(CommonTableExpression cte, List<ResolvedField> outputs) {
        List<ResolvedField> addedFields = cte.addedColumns().stream()
                .<ResolvedField>map(identifier -> new MergedField(
                        identifier.value(),
                        outputs,
                        TypeFamily.OTHER,
                        ResolvedFieldFactory.collectSourceColumns(outputs)))
                .toList();
        return SqlNameScope.concatenateLists(
                ResolvedFieldFactory.applyColumnAliases(outputs, cte.columns()), addedFields);
    }

    private List<ResolvedField> resolveQueryBody(QueryBody body, SqlNameScope scope) {
        List<ResolvedField> outputs = switch (body) {
            case SelectQuery query -> resolveQuery(query, scope);
            case SimpleSelect select -> resolveSimpleSelect(select, List.of(), scope);
            case SetOperation operation ->
                mergeFieldsByPosition(
                        List.of(resolveQueryBody(operation.left(), scope), resolveQueryBody(operation.right(), scope)));
            case ValuesClause valuesClause ->
                mergeFieldsByPosition(valuesClause.rows().stream()
                        .map(row -> resolveValuesRow(row, scope))
                        .toList());
        };
        bindings.outputs.put(body, outputs);
        return outputs;
    }

    private List<ResolvedField> resolveValuesRow(RowConstructor row, SqlNameScope scope) {
        resolveNames(row, scope);
        return IntStream.range(0, row.elements().size())
                .mapToObj(i ->
                        createComputedField("column" + (i + 1), row.elements().get(i)))
                .toList();
    }

    /// Merges the fields at the same index of all `inputs`. The names come from the first input.
    private List<ResolvedField> mergeFieldsByPosition(List<List<ResolvedField>> inputs) {
        List<List<ResolvedField>> visibleInputs =
                inputs.stream().map(ResolvedFieldLookup::filterVisibleFields).toList();
        List<ResolvedField> mergedFields = new ArrayList<>();
        for (ResolvedField firstInputField : visibleInputs.getFirst()) {
            int index = mergedFields.size();
            mergedFields.add(ResolvedFieldFactory.mergeFields(
                    firstInputField.name(),
                    visibleInputs.stream()
                            .filter(input -> index < input.size())
                            .map(input -> input.get(index))
                            .toList()));
        }
        return bindings.enforceFieldLimit(mergedFields);
    }

    /// Resolves the `ORDER BY` of a `query` whose body is already resolved. After a set operation it can reference
    /// only `outputs`. After a parenthesized `SELECT` it can also reference that block's tables.
    private void resolveOuterOrderBy(SelectQuery query, List<ResolvedField> outputs, SqlNameScope scope) {
        QueryBody body = query.body();
        while (body instanceof SelectQuery inner) {
            body = inner.body();
        }
        SqlNameScope enclosingScope = body instanceof SimpleSelect select
                ? fromClauseResolver.getScope(select).withOuterScope(scope)
                : scope;
        SqlNameScope sortScope = SqlNameScope.of(List.of(), outputs).withOuterScope(enclosingScope);
        query.orderBy().forEach(key -> resolveOutputKey(key.expression(), List.of(), outputs, sortScope));
    }

    private List<ResolvedField> resolveSimpleSelect(
            SimpleSelect select, List<SortKey> orderBy, SqlNameScope outerScope) {
        SqlNameScope scope = fromClauseResolver.resolveFromClause(select, outerScope);
        List<ResolvedField> outputs = new ArrayList<>();
        List<Expression> selectExpressions = new ArrayList<>();
        for (SelectItem item : select.items()) {
            List<ResolvedField> fields = bindings.enforceFieldLimit(resolveSelectItem(item, scope));
            outputs.addAll(fields);
            selectExpressions.addAll(Collections.nCopies(
                    ResolvedFieldLookup.filterVisibleFields(fields).size(), item.expression()));
        }
        if (selectExpressions.size() > SqlStatementSizeLimits.MAX_COLUMNS) {
            throw SqlStatementSizeLimits.createLimitError(
                    "selects more than %,d columns", SqlStatementSizeLimits.MAX_COLUMNS);
        }
        List<ResolvedField> visibleOutputs = ResolvedFieldLookup.filterVisibleFields(outputs);
        select.where().ifPresent(condition -> resolveNames(condition, scope));
        select.groupBy().forEach(key -> resolveGroupingKey(key, selectExpressions, visibleOutputs, scope));
        select.having().ifPresent(condition -> resolveNames(condition, scope));
        select.windows().forEach(windowSpecification -> resolveNames(windowSpecification, scope));
        select.distinctOn().forEach(key -> resolveOutputKey(key, selectExpressions, visibleOutputs, scope));
        orderBy.forEach(key -> resolveOutputKey(key.expression(), selectExpressions, visibleOutputs, scope));
        bindings.outputs.put(select, outputs);
        return outputs;
    }

    private List<ResolvedField> resolveSelectItem(SelectItem item, SqlNameScope scope) {
        Expression expression = item.expression();
        if (expression instanceof ColumnWildcard wildcard) {
            if (wildcard.qualifier().isEmpty()
                    && wildcard.span().end() - wildcard.span().start() > 1) {
                bindings.addIdentifierCorrection(
                        wildcard.span(), "SELECT * FROM"); // the wildcard's span is the keyword of a TABLE command
            }
            return expandWildcard(wildcard, scope);
        }
        resolveNames(expression, scope);
        ResolvedField column = bindings.fields.get(expression);
        if (column != null) {
            return List.of(item.alias()
                    .map(alias -> ResolvedFieldFactory.renameField(alias.value(), column))
                    .orElse(column));
        }
        return List.of(createComputedField(
                item.alias()
                        .map(Identifier::value)
                        .orElseGet(() -> OutputColumnNameInferrer.inferOutputName(expression, bindings)),
                expression));
    }

    private List<ResolvedField> expandWildcard(ColumnWildcard wildcard, SqlNameScope scope) {
        List<ResolvedField> fields = bindings.enforceFieldLimit(columnResolver.expandWildcard(wildcard, scope));
        bindings.wildcardFields.put(wildcard, ResolvedFieldLookup.filterVisibleFields(fields));
        return fields;
    }

    /// Resolves a `GROUP BY` key. Unlike in `ORDER BY`, an input column takes precedence over an output column of
    /// the same name.
    private void resolveGroupingKey(
            Expression key, List<Expression> selectExpressions, List<ResolvedField> outputs, SqlNameScope scope) {
        if (key instanceof GroupingSet || key instanceof RowConstructor) {
            key.getChildren()
                    .forEach(element -> resolveGroupingKey((Expression) element, selectExpressions, outputs, scope));
        } else if (key instanceof ColumnReference column
                && ResolvedFieldLookup.findField(scope.fields(), column.name().value()::equals)
                        .isPresent()) {
            resolveNames(key, scope);
        } else {
            resolveOutputKey(key, selectExpressions, outputs, scope);
        }
    }

    private void resolveOutputKey(
            Expression key, List<Expression> selectExpressions, List<ResolvedField> outputs, SqlNameScope scope) {
        int index = resolveOutputIndex(key, outputs, scope);
        if (index < 0 || index >= outputs.size()) {
            resolveNames(key, scope);
            return;
        }
        bindings.fields.put(key, outputs.get(index));
        if (index < selectExpressions.size() && !(selectExpressions.get(index) instanceof ColumnWildcard)) {
            bindings.selectExpressionsByKey.put(key, selectExpressions.get(index));
        }
    }

    private int resolveOutputIndex(Expression key, List<ResolvedField> outputs, SqlNameScope scope) {
        if (key instanceof Literal ordinal
                && ordinal.kind() == LiteralKind.INTEGER
                && ordinal.value().matches("\\d{1,4}")) {
            return Integer.parseInt(ordinal.value()) - 1;
        }
        if (!(key instanceof ColumnReference column) || !column.qualifier().isEmpty()) {
            return -1;
        }
        String name = column.name().value();
        Optional<ResolvedField> output = ResolvedFieldLookup.findField(outputs, name::equals);
        if (output.isEmpty()
                && scope.findInnermostMatch(level -> ResolvedFieldLookup.findField(level.fields(), name::equals))
                        .isEmpty()) {
            output = ResolvedFieldLookup.findFieldIgnoringCase(outputs, name);
            output.ifPresent(field -> bindings.correctIdentifier(column.name(), field.name()));
        }
        return output.map(field -> ResolvedFieldLookup.findFieldIndex(outputs, field.name()))
                .orElse(-1);
    }
}
