package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.guard.StoredTimestampAnalyzer.ExplicitZoneConversion;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery.JoinColumnPair;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ArraySubquery;
import dev.tabletalk.core.sql.ast.Expression.BetweenPredicate;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.GroupingSet;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.InSubqueryPredicate;
import dev.tabletalk.core.sql.ast.Expression.IsPredicate;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.QuantifiedComparison;
import dev.tabletalk.core.sql.ast.Expression.RowConstructor;
import dev.tabletalk.core.sql.ast.Expression.SubqueryExpression;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation;
import dev.tabletalk.core.sql.ast.SelectItem;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.ast.WindowSpecification;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Converts [stored timestamps][StoredTimestampAnalyzer] to the session's time zone, which is the
/// asker's. A value is converted as late as possible: where a function reads it or the query returns
/// it. It is joined, grouped and sorted as stored, and a comparison converts its other operands
/// instead, so indexes still apply.
final class TimestampZoneRewriter {
    private static final Set<String> COMPARISON_OPERATORS =
            Set.of("=", "<>", "<", "<=", ">", ">=", "is distinct from", "is not distinct from");
    private static final Set<String> ZONE_INDEPENDENT_FUNCTIONS = Set.of("count", "grouping");
    private static final Set<String> FIELD_EXTRACTION_FUNCTIONS = Set.of("extract", "date_part");

    private final ResolvedQuery query;
    private final StoredTimestampAnalyzer analyzer;
    private final TokenRewriter rewriter;
    private final StoredTimestampZone storedZone;
    private final String atStoredZone;

    /// The nodes for which their parent has decided whether and how they are converted.
    private final Set<AstNode> handledNodes = Collections.newSetFromMap(new IdentityHashMap<>());

    private final List<SourceSpan> convertedSpans = new ArrayList<>();

    TimestampZoneRewriter(
            ResolvedQuery query,
            StoredTimestampAnalyzer analyzer,
            StoredTimestampZone storedZone,
            TokenRewriter rewriter) {
        this.query = query;
        this.analyzer = analyzer;
        this.rewriter = rewriter;
        this.storedZone = storedZone;
        atStoredZone = " AT TIME ZONE " + storedZone.formatSql();
    }

    void convertTimestamps() {
        analyzer.classifySubqueryOutputs();
        convertOutputs(query.getSyntaxTree());
        for (AstNode node : query.getNodes()) {
            if (node instanceof Expression expression && analyzer.isStoredTimestamp(expression)) {
                handledNodes.addAll(StoredTimestampAnalyzer.getValueOperands(expression));
                if (!handledNodes.contains(expression)) {
                    convertExpression(expression, "CAST((", ")" + atStoredZone + " AS timestamp)");
                }
            } else {
                ExplicitZoneConversion.from(node)
                        .ifPresentOrElse(conversion -> handleConversion(node, conversion), () -> handleChildren(node));
            }
        }
        query.findNodes(SelectItem.class)
                .filter(item ->
                        item.alias().isEmpty() && convertedSpans.stream().anyMatch(item.span()::containsSpan))
                .forEach(item -> rewriter.setAlias(item.span(), query.inferOutputName(item.expression())));
    }

    private void handleChildren(AstNode node) {
        switch (node) {
            case SelectItem item -> handledNodes.add(item.expression());
            case SortKey key when !handledNodes.contains(key) -> handledNodes.add(key.expression());
            case WindowSpecification window -> handledNodes.addAll(window.partitionBy());
            case SimpleSelect select -> {
                handledNodes.addAll(select.distinctOn());
                select.groupBy()
                        .forEach(key -> key.traverseTree(
                                        element -> element instanceof RowConstructor || element instanceof GroupingSet)
                                .forEach(handledNodes::add));
            }
            case IsPredicate predicate -> handledNodes.add(predicate.operand());
            case FunctionCall call -> handleArguments(call);
            case TypeCast cast
            when cast.type().getTypeFamily() == TypeFamily.TIMESTAMP_WITH_ZONE -> convertToInstant(cast.operand());
            case BinaryOperation operation
            when COMPARISON_OPERATORS.contains(operation.operator()) -> alignOperands(operation);
            case BinaryOperation operation
            when operation.operator().equals("-") && !skipIfExplicitlyAligned(getOperands(operation)) ->
                getOperands(operation).forEach(this::convertToInstant);
            case BetweenPredicate _, InListPredicate _ -> alignOperands(node);
            case SetOperation operation ->
                List.of(operation.left(), operation.right()).forEach(this::convertOutputs);
            case InSubqueryPredicate predicate -> convertOutputs(predicate.query());
            case ArraySubquery subquery -> convertOutputs(subquery.query());
            case SubqueryExpression subquery -> convertOutputs(subquery.query());
            case QuantifiedComparison comparison
            when comparison.candidates() instanceof SubqueryExpression subquery
                    && analyzer.isStoredTimestamp(subquery) -> {
                handledNodes.add(subquery);
                convertOutputs(subquery.query());
            }
            case TableJoin join -> requireAlignedJoinColumns(join);
            default -> {}
        }
    }

    private void handleArguments(FunctionCall call) {
        // Sort keys are converted like arguments: `percentile_disc` returns one, and `DISTINCT` must match them.
        handledNodes.addAll(call.orderBy());
        if (ZONE_INDEPENDENT_FUNCTIONS.contains(call.getFunctionName())) {
            handledNodes.addAll(call.arguments());
        } else if (FIELD_EXTRACTION_FUNCTIONS.contains(call.getFunctionName())) {
            call.arguments().forEach(this::convertToInstant);
        } else if (call.getFunctionName().equals("age")) {
            skipIfExplicitlyAligned(call.arguments());
        }
    }

    /// Makes the operands of `comparison` comparable without changing the stored ones.
    private void alignOperands(AstNode comparison) {
        List<Expression> operands = getOperands(comparison);
        if (operands.stream().noneMatch(analyzer::isStoredTimestamp)) {
            skipIfExplicitlyAligned(operands);
            return;
        }
        for (Expression operand : operands) {
            if (analyzer.isStoredTimestamp(operand)) {
                handledNodes.add(operand);
            } else if (!analyzer.isExplicitlyInStoredZone(operand)) {
                convertToStoredZone(operand);
            }
        }
    }

    /// Leaves all `operands` unconverted, and returns true, if the SQL itself puts one in the stored
    /// zone.
    private boolean skipIfExplicitlyAligned(List<Expression> operands) {
        if (operands.stream().noneMatch(analyzer::isExplicitlyInStoredZone)) {
            return false;
        }
        Deque<Expression> queue = new ArrayDeque<>(operands);
        while (!queue.isEmpty()) {
            Expression operand = queue.remove();
            handledNodes.add(operand);
            if (ExplicitZoneConversion.from(operand).isEmpty()) {
                queue.addAll(StoredTimestampAnalyzer.getValueOperands(operand));
            }
        }
        return true;
    }

    /// Rejects a lone conversion from a zone other than the stored one. Its author almost always means
    /// a conversion to that zone, and would get times that are shifted in the wrong direction.
    private void handleConversion(AstNode node, ExplicitZoneConversion conversion) {
        boolean isChained = query.getNodes().stream()
                .flatMap(other -> ExplicitZoneConversion.from(other).stream())
                .anyMatch(outer -> outer.operand().equals(node));
        Optional<String> otherZone =
                conversion.zone().findStringLiteral().map(Literal::value).filter(zone -> !storedZone.isNamedBy(zone));
        if (otherZone.isPresent() && !isChained && analyzer.isComputedFromStoredTimestamp(conversion.operand())) {
            throw new SqlException(
                    ProblemCode.UNSUPPORTED_SYNTAX,
                    "AT TIME ZONE %1$s reads a timestamp as if it were stored in that zone. Remove it to get the asker's time, or write ::timestamptz AT TIME ZONE %1$s to get the time in that zone."
                            .formatted(SqlQuoter.quoteLiteral(otherZone.get())));
        }
        passAsStored(conversion.operand());
    }

    /// Gives an explicit conversion the stored value that its author expects, so nothing is converted
    /// twice.
    private void passAsStored(Expression operand) {
        if (handledNodes.add(operand)
                && !analyzer.isStoredTimestamp(operand)
                && analyzer.isComputedFromStoredTimestamp(operand)) {
            convertToStoredZone(operand);
        }
    }

    /// Converts a stored `operand` to `timestamptz`, which keeps durations right across daylight saving
    /// changes.
    private void convertToInstant(Expression operand) {
        if (analyzer.isStoredTimestamp(operand) && handledNodes.add(operand)) {
            convertExpression(operand, "((", ")" + atStoredZone + ")");
        }
    }

    private void convertToStoredZone(Expression operand) {
        convertExpression(operand, "(CAST(", " AS timestamptz)" + atStoredZone + ")");
    }

    private void convertExpression(Expression expression, String prefix, String suffix) {
        rewriter.encloseSpan(expression.span(), prefix, suffix);
        convertedSpans.add(expression.span());
    }

    /// Encloses `body` in a `SELECT` that converts its stored timestamps, after any sort and limit.
    private void convertOutputs(QueryBody body) {
        List<ResolvedField> outputs = query.getOutputFields(body);
        if (!StoredTimestampAnalyzer.returnsUnconvertedValues(body)
                || outputs.stream().noneMatch(analyzer::isStoredTimestamp)) {
            return;
        }
        if (!query.isFullyResolved()
                && body.findNodes(ColumnWildcard.class).findAny().isPresent()) {
            throw new SqlException(ProblemCode.UNSUPPORTED_SYNTAX, "List the columns instead of using *.");
        }
        List<String> items = new ArrayList<>();
        List<String> aliases = new ArrayList<>();
        for (ResolvedField output : outputs) {
            String alias = "c" + (aliases.size() + 1);
            aliases.add(alias);
            items.add((analyzer.isStoredTimestamp(output) ? "CAST(" + alias + atStoredZone + " AS timestamp)" : alias)
                    + " AS " + SqlQuoter.quoteIdentifier(output.name()));
        }
        rewriter.encloseSpan(
                body.span(),
                "SELECT " + String.join(", ", items) + " FROM (",
                ") AS stored (" + String.join(", ", aliases) + ")");
    }

    private void requireAlignedJoinColumns(TableJoin join) {
        for (JoinColumnPair pair : query.getJoinColumnPairs(join)) {
            if (analyzer.isStoredTimestamp(pair.left()) != analyzer.isStoredTimestamp(pair.right())) {
                throw new SqlException(
                        ProblemCode.UNSUPPORTED_SYNTAX,
                        "Join on %s with ON instead of USING or NATURAL, because its two sides differ in time zone."
                                .formatted(pair.left().name()));
            }
        }
    }

    private static List<Expression> getOperands(AstNode operation) {
        return operation.getChildren().stream().map(Expression.class::cast).toList();
    }
}
