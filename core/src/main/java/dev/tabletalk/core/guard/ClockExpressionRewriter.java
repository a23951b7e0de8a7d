package dev.tabletalk.core.guard;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BetweenPredicate;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Expression.SessionValueFunction;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.FromItem.FunctionTable;
import dev.tabletalk.core.sql.ast.SelectItem;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Replaces each expression that reads the server's clock with a constant of the same type, and preserves the output
/// column names.
final class ClockExpressionRewriter {
    private static final Set<String> CURRENT_TIME_FUNCTIONS =
            WordSetParser.parseWords("now transaction_timestamp statement_timestamp clock_timestamp");
    private static final Set<String> COMMON_TYPE_FUNCTIONS =
            WordSetParser.parseWords("coalesce greatest least nullif age");
    private static final Set<String> DATE_ARGUMENT_FUNCTIONS =
            WordSetParser.parseWords("date timestamptz daterange tsrange tstzrange");
    private static final Set<String> CALENDAR_TYPES =
            WordSetParser.parseWords("date timestamp timestamptz time timetz");
    private static final Pattern RELATIVE_DATE_PATTERN =
            Pattern.compile("\\s*+(now|today|tomorrow|yesterday)(\\s[\\d:.+\\-\\sapm]*+)?", Pattern.CASE_INSENSITIVE);

    private final ResolvedQuery resolvedQuery;
    private final TokenRewriter rewriter;
    private final Set<SourceSpan> replacedSpans = new HashSet<>();

    ClockExpressionRewriter(ResolvedQuery resolvedQuery, TokenRewriter rewriter) {
        this.resolvedQuery = resolvedQuery;
        this.rewriter = rewriter;
    }

    void rewriteClockExpressions(List<AstNode> nodes) {
        nodes.forEach(this::rewriteNode);
        if (!replacedSpans.isEmpty()) {
            nodes.forEach(this::preserveOutputName);
        }
    }

    private void rewriteNode(AstNode node) {
        switch (node) {
            case SessionValueFunction value ->
                replaceWithClockParameter(
                        value,
                        getResultTypeName(value)
                                + value.precision()
                                        .map(digits -> "(" + digits + ")")
                                        .orElse(""));
            case FunctionCall call -> rewriteFunctionCall(call);
            case TypeCast cast
            when CALENDAR_TYPES.contains(cast.type().name()) -> rewriteRelativeDateLiteral(cast.operand());
            case BinaryOperation binaryOperation -> rewriteDateOperands(binaryOperation.getChildren());
            case BetweenPredicate betweenPredicate -> rewriteDateOperands(betweenPredicate.getChildren());
            case InListPredicate inList -> rewriteDateOperands(inList.getChildren());
            default -> {}
        }
    }

    private void rewriteFunctionCall(FunctionCall call) {
        if (CURRENT_TIME_FUNCTIONS.contains(call.getFunctionName())
                && call.arguments().isEmpty()) {
            replaceWithClockParameter(call, "timestamptz");
        } else if (call.getFunctionName().equals("age") && call.arguments().size() == 1) {
            // The untyped midnight literal takes the type of the other argument, as in PostgreSQL's one-argument
            // age(x).
            SourceSpan nameSpan = call.function().span();
            rewriter.appendText(
                    new SourceSpan(nameSpan.end(), resolvedQuery.getSql().indexOf('(', nameSpan.end()) + 1),
                    createParameterLiteral(ClockParameter.TODAY, "") + ", ");
        } else if (DATE_ARGUMENT_FUNCTIONS.contains(call.getFunctionName())) {
            call.arguments().forEach(this::rewriteRelativeDateLiteral);
        } else if (COMMON_TYPE_FUNCTIONS.contains(call.getFunctionName())) {
            rewriteDateOperands(call.getChildren());
        }
    }

    private static String getResultTypeName(SessionValueFunction value) {
        return switch (value.keyword()) {
            case "current_date" -> "date";
            case "current_time" -> "timetz";
            case "localtime" -> "time";
            case "localtimestamp" -> "timestamp";
            default -> "timestamptz";
        };
    }

    private void replaceWithClockParameter(Expression expression, String type) {
        rewriter.replaceSpan(
                expression.span(), "CAST(" + createParameterLiteral(ClockParameter.NOW, "") + " AS " + type + ")");
        replacedSpans.add(expression.span());
    }

    /// Rewrites literals such as `'today'` in `operands`, but only if an operand has a date or timestamp type.
    /// Otherwise they are plain text.
    private void rewriteDateOperands(List<AstNode> operands) {
        if (operands.stream()
                        .anyMatch(operand -> matchRelativeDateLiteral(operand).isPresent())
                && operands.stream()
                        .anyMatch(operand -> operand instanceof Expression value
                                && resolvedQuery.inferTypeFamily(value).isDateOrTimestamp())) {
            operands.forEach(this::rewriteRelativeDateLiteral);
        }
    }

    private void rewriteRelativeDateLiteral(AstNode operand) {
        matchRelativeDateLiteral(operand)
                .ifPresent(match -> rewriter.replaceSpan(
                        operand.span(),
                        createParameterLiteral(
                                ClockParameter.valueOf(match.group(1).toUpperCase(Locale.ROOT)),
                                Objects.toString(match.group(2), ""))));
        if (operand instanceof TypeCast cast && resolvedQuery.inferTypeFamily(cast) == TypeFamily.TEXT) {
            rewriteRelativeDateLiteral(cast.operand());
        }
    }

    private static Optional<Matcher> matchRelativeDateLiteral(AstNode node) {
        return node instanceof Literal literal && literal.kind() == LiteralKind.STRING
                ? Optional.of(RELATIVE_DATE_PATTERN.matcher(literal.value())).filter(Matcher::matches)
                : Optional.empty();
    }

    private String createParameterLiteral(ClockParameter parameter, String timeOfDay) {
        return "'" + rewriter.createClockPlaceholder(parameter) + timeOfDay + "'";
    }

    private void preserveOutputName(AstNode node) {
        if (node instanceof SelectItem item && item.alias().isEmpty()) {
            appendOutputAlias(item, item.expression());
        } else if (node instanceof FunctionTable table && table.alias().isEmpty()) {
            appendOutputAlias(table, table.sources().getFirst().function());
        }
    }

    private void appendOutputAlias(AstNode target, Expression value) {
        String name = resolvedQuery.inferOutputName(value);
        if (CURRENT_TIME_FUNCTIONS.contains(name) || name.startsWith("current_") || name.startsWith("localtime")) {
            rewriter.setAlias(target.span(), name);
        }
    }
}
