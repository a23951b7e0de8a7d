package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.CommonTableExpression;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.DerivedTable;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.lexer.FormattedSql;
import dev.tabletalk.core.sql.lexer.TextEdit;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.parser.SelectQueryParser;
import dev.tabletalk.core.sql.parser.SqlStatementSizeLimits;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A parsed query with its name bindings. Nodes are looked up by identity, so arguments must be nodes of this query's
/// AST.
public final class ResolvedQuery {
    /// Two columns that a `USING` or `NATURAL` join compares for equality.
    public record JoinColumnPair(ResolvedField left, ResolvedField right) {}

    private final String sql;
    private final SelectQuery query;
    private final List<AstNode> nodes;
    private final SqlNameBindings bindings = new SqlNameBindings();
    private final Supplier<QueryAnalysis> analysis = new MemoizedSupplier<>(() -> new QueryAnalysis(this));

    private ResolvedQuery(String sql, List<Token> tokens, Schema schema) {
        this.sql = sql;
        query = SelectQueryParser.parseStatement(sql, tokens);
        new SqlNameResolver(schema, bindings).resolveQuery(query, SqlNameScope.EMPTY);
        nodes = query.traverseTree().toList();
    }

    /// Parses and resolves `sql` without validating its functions, as needed for a view definition. References to
    /// hidden tables and columns are rejected, so to resolve them pass a `schema` in which nothing is hidden.
    ///
    /// @throws SqlException if `sql` is not a single query, or references an object that is missing or hidden in
    ///     `schema`
    public static ResolvedQuery of(String sql, Schema schema) {
        return new ResolvedQuery(sql, SqlStatementSizeLimits.tokenizeWithinLimits(sql), schema);
    }

    public static ResolvedQuery of(FormattedSql formattedSql, Schema schema) {
        return new ResolvedQuery(formattedSql.sql(), formattedSql.tokens(), schema);
    }

    /// Returns the text that the spans index into.
    public String getSql() {
        return sql;
    }

    public QueryAnalysis getAnalysis() {
        return analysis.get();
    }

    public SelectQuery getSyntaxTree() {
        return query;
    }

    /// Returns every node of the syntax tree in pre-order.
    public List<AstNode> getNodes() {
        return nodes;
    }

    /// Returns the nodes of `type` in the whole syntax tree, in pre-order.
    public <T extends AstNode> Stream<T> findNodes(Class<T> type) {
        return nodes.stream().filter(type::isInstance).map(type::cast);
    }

    public String getSourceText(AstNode node) {
        return node.span().extractText(sql);
    }

    /// Returns false if the query uses columns of a function or composite value whose structure is unknown.
    public boolean isFullyResolved() {
        return bindings.complete;
    }

    /// Returns the edits, such as quotes and schema qualifiers, that the text needs for PostgreSQL to resolve its
    /// names the same way.
    public List<TextEdit> getCorrections() {
        return List.copyOf(bindings.corrections.values());
    }

    /// Returns the result columns, with wildcards expanded.
    public List<ResolvedField> getOutputFields() {
        return getOutputFields(query);
    }

    public List<ResolvedField> getOutputFields(QueryBody body) {
        return ResolvedFieldLookup.filterVisibleFields(bindings.outputs.getOrDefault(body, List.of()));
    }

    /// Returns the visible columns that `item` provides.
    public List<ResolvedField> getVisibleFields(FromItem item) {
        return ResolvedFieldLookup.filterVisibleFields(bindings.columns.getOrDefault(item, List.of()));
    }

    /// Returns the visible columns that `wildcard` expands to.
    public List<ResolvedField> getWildcardFields(ColumnWildcard wildcard) {
        return bindings.wildcardFields.getOrDefault(wildcard, List.of());
    }

    /// Returns whether a wildcard selects the columns of `item`.
    public boolean isSelectedByWildcard(FromItem item) {
        return bindings.wildcardSources.contains(item);
    }

    /// Returns whether a whole-row reference, a natural join or a column alias list uses the columns of `item`
    /// without naming them.
    public boolean hasImplicitColumnUse(FromItem item) {
        return bindings.implicitlyUsedSources.contains(item);
    }

    /// Returns the field that `expression` resolves to if it is a column reference or an ordinal, such as the 1 of
    /// `GROUP BY 1`. Otherwise returns empty.
    public Optional<ResolvedField> findField(Expression expression) {
        return Optional.ofNullable(bindings.fields.get(expression));
    }

    /// Returns the `FROM` item that `expression` names if it is a qualified column, a qualified wildcard or a
    /// whole-row reference. Otherwise returns empty.
    public Optional<FromItem> findQualifierSource(Expression expression) {
        return Optional.ofNullable(bindings.qualifierSources.get(expression));
    }

    /// Returns the select-list expression that `key` refers to by ordinal or output name, or else `key` itself.
    public Expression resolveKeyExpression(Expression key) {
        return bindings.selectExpressionsByKey.getOrDefault(key, key);
    }

    /// Returns the table that `reference` resolves to, or empty for a CTE.
    public Optional<Table> findTable(TableReference reference) {
        return Optional.ofNullable(bindings.tables.get(reference));
    }

    public Optional<CommonTableExpression> findCte(TableReference reference) {
        return Optional.ofNullable(bindings.ctes.get(reference));
    }

    public List<JoinColumnPair> getJoinColumnPairs(TableJoin join) {
        return bindings.joinColumnPairs.getOrDefault(join, List.of());
    }

    /// Returns the type family of `expression`, or [TypeFamily#OTHER] if it cannot be inferred. An untyped string
    /// literal is `TEXT`.
    public TypeFamily inferTypeFamily(Expression expression) {
        return new ExpressionTypeInferrer(bindings).inferTypeFamily(expression);
    }

    /// Returns the name that PostgreSQL assigns to `expression` as an output column without an alias.
    public String inferOutputName(Expression expression) {
        return OutputColumnNameInferrer.inferOutputName(expression, bindings);
    }

    /// Returns the table columns used in the subtree of `node`, in any clause.
    public Set<SourceColumn> collectSourceColumns(AstNode node) {
        return bindings.collectSourceColumns(node);
    }

    /// Returns the distinct referenced tables and views, in order of first reference.
    public List<Table> getReferencedTables() {
        Map<TableName, Table> tables = new LinkedHashMap<>();
        bindings.tables.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> entry.getKey().span().start()))
                .forEach(entry -> tables.putIfAbsent(entry.getValue().name(), entry.getValue()));
        return List.copyOf(tables.values());
    }

    /// Returns the field of every column reference in the subtree of `node`, including subqueries.
    public List<ResolvedField> collectReferencedFields(AstNode node) {
        return node.findNodes(ColumnReference.class)
                .flatMap(column -> findField(column).stream())
                .toList();
    }

    /// Returns the table field that `expression` references unchanged, if there is one.
    public Optional<TableField> findTableField(Expression expression) {
        return expression instanceof ColumnReference
                ? findField(expression).flatMap(ResolvedField::findTableField)
                : Optional.empty();
    }

    /// Returns the expression that computes `expression` if it references a computed column of a subquery or CTE.
    /// Otherwise returns `expression` itself.
    public Expression resolveDefiningExpression(Expression expression) {
        return expression instanceof ColumnReference
                ? findField(expression).flatMap(ResolvedField::findExpression).orElse(expression)
                : expression;
    }

    /// Returns the query of `source` if it is a subquery or a CTE reference.
    public Optional<SelectQuery> findSourceQuery(FromItem source) {
        return switch (source) {
            case DerivedTable derivedTable -> Optional.of(derivedTable.query());
            case TableReference reference -> findCte(reference).map(CommonTableExpression::query);
            default -> Optional.empty();
        };
    }

    public Optional<Table> findSourceTable(FromItem source) {
        return source instanceof TableReference reference ? findTable(reference) : Optional.empty();
    }

    /// Returns the two fields of `condition` if it is an equality between two columns.
    public Optional<JoinColumnPair> findEqualityOperands(Expression condition) {
        return condition instanceof BinaryOperation comparison
                        && comparison.operator().equals("=")
                ? findField(comparison.left())
                        .flatMap(left -> findField(comparison.right()).map(right -> new JoinColumnPair(left, right)))
                : Optional.empty();
    }

    /// Returns the index of the output column of `body` that `key` refers to. `key` is an `ORDER BY`, `GROUP BY`
    /// or `DISTINCT ON` expression.
    public OptionalInt findOutputIndex(Expression key, QueryBody body) {
        Expression keyExpression = resolveKeyExpression(key);
        Optional<ResolvedField> field = findField(keyExpression).map(ResolvedField::stripAlias);
        List<ResolvedField> outputs = getOutputFields(body);
        return IntStream.range(0, outputs.size())
                .filter(index -> {
                    ResolvedField output = outputs.get(index).stripAlias();
                    return field.equals(Optional.of(output))
                            || (output instanceof ComputedField computedField
                                    && getSourceText(computedField.expression()).equals(getSourceText(keyExpression)));
                })
                .findFirst();
    }

    /// Returns whether `expression` may be NULL. The result is false only if it provably cannot be.
    public boolean isNullable(Expression expression) {
        return switch (expression) {
            case Expression.Literal literal -> literal.kind() == LiteralKind.NULL;
            case TypeCast cast -> isNullable(cast.operand());
            case BinaryOperation binaryOperation ->
                !Set.of("+", "-", "*", "/").contains(binaryOperation.operator())
                        || isNullable(binaryOperation.left())
                        || isNullable(binaryOperation.right());
            case FunctionCall call ->
                switch (call.getFunctionName()) {
                    case "count" -> false;
                    case "coalesce" -> call.arguments().stream().allMatch(argument -> isNullable(argument));
                    case "sum", "avg", "min", "max", "round", "abs", "date_trunc" ->
                        call.filter().isPresent()
                                || call.arguments().stream().anyMatch(argument -> isNullable(argument));
                    default -> true;
                };
            default ->
                hasOuterJoin()
                        || findTableField(expression)
                                .map(field -> field.column().nullable())
                                .orElse(true);
        };
    }

    private boolean hasOuterJoin() {
        return findNodes(TableJoin.class).anyMatch(TableJoin::isOuter);
    }

    /// Returns the `FROM` items that the column references in the subtree of `node` read, including subqueries.
    public Stream<FromItem> findReferencedSources(AstNode node) {
        return collectReferencedFields(node).stream().flatMap(ResolvedField::findSourceFromItems);
    }
}
