package dev.tabletalk.core.semantic.catalog;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile.ValueRangeProfile;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateKind;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregatedRows;
import dev.tabletalk.core.semantic.catalog.MetricExpression.ArithmeticTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.ConstantTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.CumulativeWindow;
import dev.tabletalk.core.semantic.catalog.MetricExpression.TemplateTerm;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaInput;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.TextEdit;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.text.IdentifierSplitter;
import dev.tabletalk.core.text.MeasurementUnit;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.period.PeriodLength;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Resolves metric definitions, each after the metrics that it references.
final class MetricDefinitionResolver {
    private static final int MAX_TERMS = 64;
    private static final int MAX_NESTING = 32;
    private static final int MAX_NAME_WORDS = 10;
    private static final Pattern FACTOR_OF_HUNDRED = Pattern.compile("(?<!/ ?)\\b100(\\.0*)? ?\\*|\\* ?100\\b");
    private static final Pattern PRODUCT_OF_COLUMNS = Pattern.compile("(?i)(sum|avg) ?\\([ *]*\\)");

    private final Schema schema;
    private final SqlFragmentResolver fragmentResolver;
    private final NameIndex<MetricDefinition> definitions;
    private final Map<MetricDefinition, ResolvedMetric> resolvedMetrics = new HashMap<>();
    private final List<MetricDefinition> resolutionStack = new ArrayList<>();

    MetricDefinitionResolver(Schema schema, SqlFragmentResolver fragmentResolver, List<MetricDefinition> metrics) {
        this.schema = schema;
        this.fragmentResolver = fragmentResolver;
        definitions = new NameIndex<>(metrics, MetricDefinition::name, MetricDefinition::synonyms);
    }

    ResolvedMetric resolveMetric(MetricDefinition definition) {
        ResolvedMetric metric = resolvedMetrics.get(definition);
        if (metric != null) {
            return metric;
        }
        if (resolutionStack.contains(definition)) {
            throw new InvalidDefinitionException("The metric is defined in terms of itself.");
        }
        if (resolutionStack.size() == MAX_NESTING) {
            throw new InvalidDefinitionException("Formulas are nested more than " + MAX_NESTING + " levels deep.");
        }
        resolutionStack.add(definition);
        try {
            MetricExpression expression = switch (definition.calculation()) {
                case AggregateCalculation aggregate -> resolveAggregate(definition.name(), aggregate);
                case FormulaCalculation formula -> resolveFormula(formula);
                case CumulativeCalculation cumulative -> resolveCumulative(cumulative);
            };
            long termCount = expression.streamTerms().count();
            if (termCount == 0 || termCount > MAX_TERMS) {
                throw new InvalidDefinitionException(
                        "Expected 1 to " + MAX_TERMS + " aggregates or metrics, got " + termCount + ".");
            }
            metric = new ResolvedMetric(
                    definition, expression, isFraction(definition, expression), resolveFilteredInputs(definition));
            resolvedMetrics.put(definition, metric);
            return metric;
        } finally {
            resolutionStack.removeLast();
        }
    }

    private MetricExpression resolveAggregate(String name, AggregateCalculation calculation) {
        Table table = fragmentResolver.resolveTable(calculation.table());
        var rows = new AggregatedRows(
                table.name(),
                calculation.filter().stream()
                        .map(filter -> fragmentResolver.resolveCondition(table, filter))
                        .toList(),
                calculation.timeExpression().map(time -> resolveTime(table, time)),
                calculation.overTime(),
                calculation
                        .snapshotKeys()
                        .map(keys -> keys.stream()
                                .map(key -> fragmentResolver.resolveRowExpression(table, key))
                                .toList()),
                List.of(),
                Optional.empty());
        if (!rows.isBalance() && rows.snapshotKeys().isPresent()) {
            throw new InvalidDefinitionException("A metric with over_time_by or over_filtered_rows needs over_time.");
        }
        if (rows.isBalance() && rows.time().isEmpty()) {
            throw new InvalidDefinitionException("A metric with over_time needs a time column.");
        }
        ParsedExpression parsed = ParsedExpression.parse(calculation.expression());
        boolean hasUnaggregatedColumn = parsed.expression()
                .traverseTree(node ->
                        !(node instanceof SelectQuery || (node instanceof FunctionCall call && call.isAggregate())))
                .anyMatch(ColumnReference.class::isInstance);
        if (hasUnaggregatedColumn || !parsed.expression().hasAggregate()) {
            throw new InvalidDefinitionException("Invalid expression: expected an aggregate such as sum(total), got "
                    + TextFormatter.quoteText(calculation.expression()) + ".");
        }
        if (parsed.expression()
                .findNodesOutsideSubqueries(FunctionCall.class)
                .filter(FunctionCall::isAggregate)
                .anyMatch(call -> call.arguments().stream().anyMatch(Expression::hasAggregate))) {
            throw new InvalidDefinitionException("Invalid expression: aggregates cannot be nested.");
        }
        return new MetricExpressionConverter(leaf -> {
                    ParsedExpression parsedLeaf = ParsedExpression.parse(parsed.getSourceText(leaf));
                    SqlFragment sql = fragmentResolver.resolveFragment(table, parsedLeaf);
                    return leaf.hasAggregate()
                            ? new AggregateTerm(name, sql, getAggregateKind(leaf), rows, false)
                            : new ConstantTerm("(" + parsedLeaf.getText() + ")");
                })
                .convertExpression(parsed.expression());
    }

    private SqlFragment resolveTime(Table table, String text) {
        SqlFragment time = fragmentResolver.resolveRowExpression(table, text);
        // Other integers, such as 20270315 or seconds since 1970, would silently match no year.
        List<String> words = IdentifierSplitter.splitIdentifier(text);
        boolean isYear = time.family() == TypeFamily.INTEGER
                && (time.findPlainColumn().map(Column::values).orElse(null) instanceof ValueRangeProfile range
                        ? range.minimum().matches("[12]\\d{3}")
                                && range.maximum().matches("[12]\\d{3}")
                        : words.stream().anyMatch(word -> word.matches("year|yr"))
                                && words.stream().noneMatch(word -> word.matches("month|mo|quarter|qtr|week|wk|day")));
        if (!time.family().isDateOrTimestamp() && !isYear) {
            throw new InvalidDefinitionException("Invalid time: expected a date, a timestamp or an integer year, got "
                    + TextFormatter.quoteText(text) + ". Cast it if it is one.");
        }
        return time;
    }

    private static AggregateKind getAggregateKind(Expression expression) {
        if (!(expression.stripCasts() instanceof FunctionCall call)) {
            return AggregateKind.OTHER;
        }
        return switch (call.getFunctionName()) {
            case "count" -> call.distinct() ? AggregateKind.DISTINCT_COUNT : AggregateKind.COUNT;
            case "sum" -> call.distinct() ? AggregateKind.OTHER : AggregateKind.SUM;
            default -> AggregateKind.OTHER;
        };
    }

    private MetricExpression resolveFormula(FormulaCalculation calculation) {
        Map<String, MetricExpression> inputsByAlias = new HashMap<>();
        calculation
                .inputs()
                .forEach(input -> inputsByAlias.put(MetricCatalog.normalizeName(input.alias()), resolveInput(input)));
        ParsedExpression parsed = ParsedExpression.parse(quoteMetricNames(calculation.formula(), inputsByAlias));
        return new MetricExpressionConverter(leaf -> {
                    if (!(leaf instanceof ColumnReference reference)
                            || !reference.qualifier().isEmpty()) {
                        throw new InvalidDefinitionException("Invalid formula: expected arithmetic over metrics, got "
                                + TextFormatter.quoteText(parsed.getSourceText(leaf)) + ".");
                    }
                    String name = reference.name().value();
                    MetricExpression input = inputsByAlias.get(MetricCatalog.normalizeName(name));
                    MetricExpression value = input != null ? input : resolveReference(name);
                    return calculation.keepsNullInputs() ? value.withNullsKept() : value;
                })
                .convertExpression(parsed.expression());
    }

    /// Quotes each longest run of words that is an alias or a metric, so that `order count` parses as
    /// one name.
    private String quoteMetricNames(String formula, Map<String, MetricExpression> inputsByAlias) {
        List<Token> tokens = ParsedExpression.tokenizeExpression(formula);
        List<TextEdit> edits = new ArrayList<>();
        int start = 0;
        while (start < tokens.size()) {
            int end = start;
            while (end < Math.min(tokens.size(), start + MAX_NAME_WORDS) && isNameWord(tokens, end)) {
                end++;
            }
            for (; end > start; end--) {
                var span = new SourceSpan(
                        tokens.get(start).start(), tokens.get(end - 1).end());
                String name = span.extractText(formula);
                if (inputsByAlias.containsKey(MetricCatalog.normalizeName(name))
                        || definitions.findEntry(name).isPresent()) {
                    edits.add(new TextEdit(span, SqlQuoter.quoteIdentifier(name)));
                    break;
                }
            }
            start = Math.max(end, start + 1);
        }
        return TextEdit.applyEdits(formula, edits);
    }

    private static boolean isNameWord(List<Token> tokens, int index) {
        Token.TokenKind kind = tokens.get(index).kind();
        return (kind == Token.TokenKind.WORD || kind == Token.TokenKind.NUMBER)
                && (index + 1 == tokens.size() || !tokens.get(index + 1).matchesText("("));
    }

    private MetricExpression resolveInput(FormulaInput input) {
        return resolveReference(input.metric()).mapRows(rows -> {
            Table table = schema.findTable(rows.table()).orElseThrow();
            AggregatedRows filteredRows = input.filter()
                    .map(filter -> rows.withFilter(fragmentResolver.resolveCondition(table, filter)))
                    .orElse(rows);
            input.offset().ifPresent(offset -> validateLength("offset", offset, rows));
            return input.offset().map(filteredRows::withOffset).orElse(filteredRows);
        });
    }

    private Map<FormulaInput, AggregatedRows> resolveFilteredInputs(MetricDefinition definition) {
        Map<FormulaInput, AggregatedRows> rowsByInput = new HashMap<>();
        if (definition.calculation() instanceof FormulaCalculation formula) {
            formula.inputs().stream()
                    .filter(input -> input.filter().isPresent())
                    .forEach(input -> rowsByInput.put(
                            input,
                            resolveInput(input)
                                    .streamTerms()
                                    .findFirst()
                                    .orElseThrow()
                                    .rows()));
        }
        return Map.copyOf(rowsByInput);
    }

    private MetricExpression resolveCumulative(CumulativeCalculation calculation) {
        if (calculation.window().isPresent() && calculation.resetUnit().isPresent()) {
            throw new InvalidDefinitionException("A cumulative metric has either a window or a reset unit.");
        }
        return resolveReference(calculation.metric()).mapRows(rows -> {
            if (rows.time().isEmpty()
                    || rows.overTime() != TimeAggregation.ALL
                    || rows.window().isPresent()) {
                throw new InvalidDefinitionException("Cannot accumulate " + calculation.metric()
                        + ": expected a metric with a time column that is neither a balance nor cumulative.");
            }
            calculation
                    .window()
                    .or(() -> calculation.resetUnit().map(unit -> new PeriodLength(1, unit)))
                    .ifPresent(length -> {
                        validateLength("window", length, rows);
                        if (length.unit() == PeriodUnit.HOUR) {
                            throw new InvalidDefinitionException("Invalid window: expected whole days, got hours.");
                        }
                    });
            return rows.withWindow(
                    new CumulativeWindow(calculation.window(), calculation.resetUnit(), false, calculation.cutoff()));
        });
    }

    private static void validateLength(String parameter, PeriodLength length, AggregatedRows rows) {
        if (length.count() < 1 || length.count() > 100_000) {
            throw new InvalidDefinitionException(
                    "Invalid " + parameter + ": expected a count from 1 to 100000, got " + length.count() + ".");
        }
        TypeFamily family = rows.time()
                .orElseThrow(() -> new InvalidDefinitionException(
                        "Invalid " + parameter + ": the input metric has no time column."))
                .family();
        if ((family == TypeFamily.INTEGER && length.unit() != PeriodUnit.YEAR)
                || (family == TypeFamily.DATE && length.unit() == PeriodUnit.HOUR)) {
            throw new InvalidDefinitionException(
                    "Invalid " + parameter + ": its unit is finer than the time column of the input metric.");
        }
    }

    private MetricExpression resolveReference(String name) {
        MetricDefinition definition = definitions
                .findEntry(name)
                .orElseThrow(() ->
                        new InvalidDefinitionException("There is no metric " + TextFormatter.quoteText(name) + "."));
        try {
            return resolveMetric(definition).expression();
        } catch (InvalidDefinitionException e) {
            throw e.withPrefix("In " + definition.name() + ": ");
        }
    }

    /// Returns whether a metric in percent is a quotient that nothing has multiplied by 100.
    private static boolean isFraction(MetricDefinition definition, MetricExpression expression) {
        if (!MeasurementUnit.of(definition.unit()).isPercent() || countPercentFactors(expression) > 0) {
            return false;
        }
        if (expression instanceof ArithmeticTerm(var left, var operator, var right)
                && operator.equals("-")
                && isHundred(left)
                && hasQuotient(right)) {
            throw new InvalidDefinitionException("Invalid formula: a ratio is a fraction, so subtract it from 1.");
        }
        return hasQuotient(expression);
    }

    private static int countPercentFactors(MetricExpression expression) {
        return switch (expression) {
            case ArithmeticTerm(var left, var operator, var right) ->
                switch (operator) {
                    case "*" ->
                        (isHundred(left) ? 1 : countPercentFactors(left))
                                + (isHundred(right) ? 1 : countPercentFactors(right));
                    case "/" -> countPercentFactors(left) - (isHundred(right) ? 1 : countPercentFactors(right));
                    default -> Math.max(countPercentFactors(left), countPercentFactors(right));
                };
            case TemplateTerm term ->
                term.arguments().stream()
                        .mapToInt(MetricDefinitionResolver::countPercentFactors)
                        .max()
                        .orElse(0);
            case AggregateTerm term -> isInPercent(term.sql()) ? 1 : 0;
            case ConstantTerm _ -> 0;
        };
    }

    /// Returns whether `aggregate` multiplies by 100, or by a column of percentages as a weighted
    /// average does.
    private static boolean isInPercent(SqlFragment aggregate) {
        String text = String.join("", aggregate.texts());
        return FACTOR_OF_HUNDRED.matcher(text).find()
                || (PRODUCT_OF_COLUMNS.matcher(text).matches()
                        && aggregate.columns().stream().anyMatch(column -> hasPercentages(column.column())));
    }

    private static boolean hasPercentages(Column column) {
        return IdentifierSplitter.splitIdentifier(column.name()).stream()
                        .anyMatch(word -> MeasurementUnit.of(word).isPercent())
                && !(column.values() instanceof ValueRangeProfile range
                        && range.maximum().matches("0(\\.\\d*)?|1(\\.0*)?"));
    }

    private static boolean hasQuotient(MetricExpression expression) {
        return switch (expression) {
            case ArithmeticTerm(var left, var operator, var right) ->
                (operator.equals("/") && !(right instanceof ConstantTerm)) || hasQuotient(left) || hasQuotient(right);
            case TemplateTerm term -> term.arguments().stream().anyMatch(MetricDefinitionResolver::hasQuotient);
            case AggregateTerm term -> isAverageOfFlag(term.sql());
            case ConstantTerm _ -> false;
        };
    }

    /// Returns whether `aggregate` averages a `CASE` of zeros and ones, or a condition cast to an integer.
    private static boolean isAverageOfFlag(SqlFragment aggregate) {
        ParsedExpression parsed = ParsedExpression.parse(
                aggregate.formatSql(column -> column.column().type().family() == TypeFamily.BOOLEAN ? "true" : "x"));
        if (!(parsed.expression().stripCasts() instanceof FunctionCall call)
                || !call.getFunctionName().equals("avg")
                || call.arguments().size() != 1) {
            return false;
        }
        return switch (call.arguments().getFirst().stripCasts()) {
            case Expression.CaseExpression flag ->
                Stream.concat(flag.branches().stream().map(branch -> branch.result()), flag.elseResult().stream())
                        .allMatch(result -> parsed.getSourceText(result).matches("(?i)[01](\\.0*)?|null"));
            case Expression.BinaryOperation operation -> operation.operator().matches("[<>]=?|<>|=");
            case Expression.IsPredicate _, Expression.AndExpression _, Expression.OrExpression _ -> true;
            case Expression other -> parsed.getSourceText(other).matches("\\(*true\\)*");
        };
    }

    private static boolean isHundred(MetricExpression expression) {
        if (expression instanceof TemplateTerm(var template, var arguments) && template.endsWith("::numeric")) {
            return isHundred(arguments.getFirst());
        }
        return expression instanceof ConstantTerm(var sql) && sql.matches("100(\\.0*)?");
    }
}
