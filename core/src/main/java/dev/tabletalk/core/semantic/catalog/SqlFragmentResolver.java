package dev.tabletalk.core.semantic.catalog;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.catalog.SqlFragment.FragmentColumn;
import dev.tabletalk.core.semantic.catalog.SqlFragment.FragmentPrecedence;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.TextEdit;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Resolves the table names, column names and SQL expressions of definitions against a schema.
final class SqlFragmentResolver {
    private static final String SELECT_PREFIX = "SELECT (";

    private final Schema schema;
    private final JoinPathFinder pathFinder;
    private final Function<String, Optional<Problem>> sqlValidator;
    private final Map<String, Table> tablesByName = new HashMap<>();
    private final Map<List<Object>, SqlFragment> fragmentCache = new HashMap<>();

    SqlFragmentResolver(Schema schema, JoinPathFinder pathFinder, Function<String, Optional<Problem>> sqlValidator) {
        this.sqlValidator = sqlValidator;
        this.schema = schema;
        this.pathFinder = pathFinder;
    }

    /// Resolves `table` or `schema.table` as the guard does.
    Table resolveTable(String name) {
        return tablesByName.computeIfAbsent(name, _ -> {
            String sqlName = Arrays.stream(name.split("\\.", -1))
                    .map(part -> SqlQuoter.quoteIdentifier(stripQuotes(part)))
                    .collect(Collectors.joining("."));
            return resolveQuery("SELECT 1 FROM " + sqlName)
                    .getReferencedTables()
                    .getFirst();
        });
    }

    Column resolveColumn(Table table, String name) {
        String columnName = stripQuotes(name);
        Column column = table.findColumn(columnName)
                .or(() -> table.columns().stream()
                        .filter(candidate -> candidate.name().equalsIgnoreCase(columnName))
                        .findFirst())
                .orElseThrow(() -> new InvalidDefinitionException("There is no column " + columnName + " in "
                        + table.name().name() + "."));
        if (column.isHidden()) {
            throw InvalidDefinitionException.from(SqlException.forHiddenColumn(table, column));
        }
        return column;
    }

    /// Resolves an expression that has one value for each row of `table`.
    SqlFragment resolveRowExpression(Table table, String text) {
        return fragmentCache.computeIfAbsent(List.of(table.name(), text), _ -> {
            // The name of a column is accepted unquoted, even if it has spaces or is a keyword.
            ParsedExpression parsed =
                    ParsedExpression.parse(table.findColumn(text).isPresent() ? SqlQuoter.quoteIdentifier(text) : text);
            if (parsed.expression().hasAggregate()) {
                throw new InvalidDefinitionException(
                        "Expected a value of one row, got the aggregate " + TextFormatter.quoteText(text) + ".");
            }
            return resolveFragment(table, parsed);
        });
    }

    SqlFragment resolveCondition(Table table, String text) {
        SqlFragment condition = resolveRowExpression(table, text);
        if (condition.family() != TypeFamily.BOOLEAN && condition.family() != TypeFamily.OTHER) {
            throw new InvalidDefinitionException(
                    "Invalid filter: expected a condition, got " + TextFormatter.quoteText(text) + ".");
        }
        return condition;
    }

    SqlFragment resolveFragment(Table table, ParsedExpression parsed) {
        if (parsed.expression()
                .findNodesOutsideSubqueries(FunctionCall.class)
                .anyMatch(call -> call.window().isPresent())) {
            throw new InvalidDefinitionException("A definition cannot use a window function (OVER).");
        }
        Map<String, JoinPath> pathsByAlias = new LinkedHashMap<>();
        pathsByAlias.put(table.name().name(), JoinPath.of(table.name()));
        List<TextEdit> edits = parsed.expression()
                .findNodesOutsideSubqueries(ColumnReference.class)
                .map(reference -> new TextEdit(reference.span(), qualifyColumn(table, reference, pathsByAlias)))
                .toList();
        String select = TextEdit.applyEdits(parsed.statement(), edits);
        String from = pathsByAlias.entrySet().stream()
                .map(entry -> SqlQuoter.quoteTableName(entry.getValue().getTarget()) + " AS "
                        + SqlQuoter.quoteIdentifier(entry.getKey()))
                .collect(Collectors.joining(", ", " FROM ", ""));
        ResolvedQuery query = resolveQuery(select + from);
        sqlValidator
                .apply(select + from)
                .filter(problem -> problem.code() == ProblemCode.FUNCTION_NOT_ALLOWED
                        || problem.code() == ProblemCode.UNSAFE_FUNCTION)
                .ifPresent(problem -> {
                    throw new InvalidDefinitionException(problem.message());
                });
        return splitAtColumns(query, select.length() - 1, pathsByAlias);
    }

    private String qualifyColumn(Table table, ColumnReference reference, Map<String, JoinPath> pathsByAlias) {
        String alias = reference.qualifier().isEmpty()
                ? table.name().name()
                : reference.qualifier().getLast().value();
        JoinPath path = reference.qualifier().isEmpty() ? JoinPath.of(table.name()) : resolvePath(table, reference);
        while (!pathsByAlias.computeIfAbsent(alias, _ -> path).equals(path)) {
            alias = "_" + alias;
        }
        Column column = resolveColumn(
                schema.findTable(path.getTarget()).orElseThrow(),
                reference.name().value());
        return SqlQuoter.quoteIdentifier(alias) + "." + SqlQuoter.quoteIdentifier(column.name());
    }

    /// Resolves the qualifier of `reference`, which is a reachable table, the role of a key of `table`,
    /// or a chain of key columns followed by the table that they lead to.
    private JoinPath resolvePath(Table table, ColumnReference reference) {
        String qualifier = reference.qualifier().stream().map(Identifier::value).collect(Collectors.joining("."));
        List<JoinPath> paths = pathFinder.getPathsByTarget(table.name()).entrySet().stream()
                .filter(entry -> qualifier.equalsIgnoreCase(entry.getKey().name())
                        || qualifier.equalsIgnoreCase(entry.getKey().toString()))
                .flatMap(entry -> entry.getValue().stream())
                .toList();
        if (paths.isEmpty()) {
            paths = pathFinder.getVisibleKeys(table.name()).stream()
                    .filter(key -> JoinPath.getRoleName(key).equals(qualifier))
                    .map(key -> new JoinPath(table.name(), List.of(key)))
                    .toList();
        }
        if (paths.isEmpty() && reference.qualifier().size() > 1) {
            paths = pathFinder
                    .findPathsByKeyColumns(
                            table.name(),
                            reference.qualifier().stream()
                                    .map(Identifier::value)
                                    .limit(reference.qualifier().size() - 1L)
                                    .toList())
                    .stream()
                    .filter(path -> path.getTarget()
                            .name()
                            .equalsIgnoreCase(reference.qualifier().getLast().value()))
                    .toList();
        }
        if (paths.isEmpty()) {
            throw new InvalidDefinitionException(
                    "No many-to-one join leads from " + table.name().name() + " to "
                            + (reference.qualifier().size() > 1
                                    ? qualifier
                                    : resolveTable(qualifier).name().name()) + ".");
        }
        if (paths.size() > 1) {
            throw new InvalidDefinitionException(
                    "Several joins lead from " + table.name().name() + " to " + qualifier + ": "
                            + TextFormatter.formatList(
                                    paths.stream().map(JoinPath::getId).toList()) + ".");
        }
        return paths.getFirst();
    }

    /// Cuts the select item of `query`, which ends at `endOffset`, at its references to the outer
    /// tables.
    private static SqlFragment splitAtColumns(ResolvedQuery query, int endOffset, Map<String, JoinPath> pathsByAlias) {
        Expression expression =
                ((SimpleSelect) query.getSyntaxTree().body()).items().getFirst().expression();
        List<ColumnReference> uncorrelatedReferences =
                expression.findNodesOutsideSubqueries(ColumnReference.class).toList();
        List<String> texts = new ArrayList<>();
        List<FragmentColumn> columns = new ArrayList<>();
        int offset = SELECT_PREFIX.length();
        for (ColumnReference reference : expression
                .findNodes(ColumnReference.class)
                .sorted(Comparator.comparingInt(node -> node.span().start()))
                .toList()) {
            if (query.findField(reference).orElse(null) instanceof TableField field
                    && field.from().span().start() > endOffset) {
                texts.add(query.getSql().substring(offset, reference.span().start()));
                JoinPath path = requireNonNull(
                        pathsByAlias.get(field.from().findSourceName().orElseThrow()));
                columns.add(new FragmentColumn(path, field.column(), !uncorrelatedReferences.contains(reference)));
                offset = reference.span().end();
            }
        }
        texts.add(query.getSql().substring(offset, endOffset));
        return new SqlFragment(
                List.copyOf(texts),
                List.copyOf(columns),
                query.inferTypeFamily(expression),
                getPrecedence(expression),
                pathsByAlias.size() > 1 || query.isNullable(expression));
    }

    private static FragmentPrecedence getPrecedence(Expression expression) {
        return switch (expression) {
            case ColumnReference _, FunctionCall _, Expression.CaseExpression _, Expression.TypeCast _ ->
                FragmentPrecedence.OPERAND;
            case Expression.OrExpression _, Expression.SubqueryExpression _ -> FragmentPrecedence.DISJUNCTION;
            default -> FragmentPrecedence.CONJUNCT;
        };
    }

    private ResolvedQuery resolveQuery(String sql) {
        try {
            return ResolvedQuery.of(sql, schema);
        } catch (SqlException e) {
            throw InvalidDefinitionException.from(e);
        }
    }

    private static String stripQuotes(String name) {
        return name.strip().replaceFirst("^\"(.+)\"$", "$1");
    }
}
