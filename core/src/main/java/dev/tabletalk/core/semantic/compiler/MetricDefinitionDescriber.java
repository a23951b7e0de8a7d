package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.presentation.receipt.DefinitionDescriber;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.MetricExpression;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregatedRows;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.catalog.SqlFragment;
import dev.tabletalk.core.semantic.catalog.SqlFragment.FragmentPrecedence;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCutoff;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaInput;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodLength;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Describes how a metric is defined, in business words.
record MetricDefinitionDescriber(MetricCatalog catalog, PeriodCalendar calendar) {
    /// Returns the sentences that define `metric`, including its own description.
    ///
    /// @param usesTime whether to name the date that assigns a row to a period
    String describeMetric(ResolvedMetric metric, boolean usesTime) {
        String calculation = switch (metric.definition().calculation()) {
            case AggregateCalculation _ -> describeAggregate(metric.expression(), usesTime);
            case FormulaCalculation formula -> describeFormula(formula, metric);
            case CumulativeCalculation cumulative -> describeCumulative(cumulative);
        };
        String description = metric.definition().description().strip();
        return MetricQueryDescriber.formatLabel(metric.getName()) + ": " + calculation + "."
                + (description.isEmpty() ? "" : " " + description + (description.matches("(?s).*[.!?]") ? "" : "."));
    }

    private String describeAggregate(MetricExpression expression, boolean usesTime) {
        List<AggregateTerm> terms = expression.streamTerms().toList();
        AggregatedRows rows = terms.getFirst().rows();
        Optional<SqlFragment> time = rows.time().filter(_ -> usesTime || rows.isBalance());
        List<SqlFragment> keys = rows.snapshotKeys().orElse(List.of());
        var from = new FromClauseBuilder(
                catalog.getSchema(),
                rows.table(),
                Stream.of(terms.stream().map(AggregateTerm::sql), rows.filters().stream(), time.stream(), keys.stream())
                        .flatMap(fragments -> fragments)
                        .toList(),
                List.of(),
                false);
        List<String> items = new ArrayList<>(List.of(new MetricExpressionFormatter(
                        term -> from.formatFragment(term.sql(), FragmentPrecedence.OPERAND), _ -> false)
                .formatExpression(expression)));
        time.ifPresent(fragment -> items.add(from.formatFragment(fragment, FragmentPrecedence.OPERAND)));
        keys.forEach(key -> items.add(from.formatFragment(key, FragmentPrecedence.OPERAND)));
        DefinitionDescriber describer = createDescriber(items, from, rows.filters());
        String value = describer.describeValue(0);
        String table = TextFormatter.humanizeIdentifier(rows.table().name());
        String snapshot = switch (rows.overTime()) {
            case ALL -> ", dated by ";
            case FIRST -> ", at the earliest ";
            case LAST -> ", at the latest ";
        };
        return value
                + (value.endsWith(" " + table) ? "" : " in " + table)
                + describeConditions(describer)
                + time.map(_ -> snapshot + describer.describeValue(1)).orElse("")
                + (keys.isEmpty()
                        ? ""
                        : " of each "
                                + TextFormatter.formatList(IntStream.range(2, items.size())
                                        .mapToObj(describer::describeValue)
                                        .toList()));
    }

    private String describeFormula(FormulaCalculation formula, ResolvedMetric metric) {
        String arithmetic = formula.formula()
                .replace("\"", "")
                .replace('_', ' ')
                .replaceAll("\\s*/\\s*", " ÷ ")
                .replaceAll("\\s*\\*\\s*", " × ")
                .replaceAll("\\s+", " ")
                .strip();
        return arithmetic
                + formula.inputs().stream()
                        .filter(input -> input.filter().isPresent()
                                || input.offset().isPresent()
                                || !MetricCatalog.normalizeName(input.alias())
                                        .equals(MetricCatalog.normalizeName(input.metric())))
                        .map(input -> "; " + MetricQueryDescriber.formatName(input.alias()) + " is "
                                + describeInput(input, metric))
                        .collect(Collectors.joining());
    }

    private String describeInput(FormulaInput input, ResolvedMetric metric) {
        String filter = Optional.ofNullable(metric.filteredInputRows().get(input))
                .map(rows -> {
                    List<SqlFragment> filters = List.of(rows.filters().getLast());
                    var from = new FromClauseBuilder(catalog.getSchema(), rows.table(), filters, List.of(), false);
                    return describeConditions(createDescriber(List.of("1"), from, filters));
                })
                .orElse("");
        return MetricQueryDescriber.formatName(input.metric())
                + filter
                + input.offset()
                        .map(offset -> ", " + describeLength(offset) + " earlier")
                        .orElse("");
    }

    private String describeCumulative(CumulativeCalculation cumulative) {
        return MetricQueryDescriber.formatName(cumulative.metric())
                + cumulative
                        .window()
                        .map(window -> " over the " + describeLength(window))
                        .or(() -> cumulative
                                .resetUnit()
                                .map(unit -> " from the start of the " + calendar.getUnitName(unit)))
                        .orElse(" over all time")
                + (cumulative.cutoff() == CumulativeCutoff.FIRST_DAY
                        ? " up to the end of the period or, in a time series, the first day of each period"
                        : " up to the end of the period");
    }

    private String describeLength(PeriodLength length) {
        return TextFormatter.formatCount(length.count(), calendar.getUnitName(length.unit()));
    }

    private DefinitionDescriber createDescriber(List<String> items, FromClauseBuilder from, List<SqlFragment> filters) {
        List<String> conditions = filters.stream()
                .map(filter -> from.formatFragment(filter, FragmentPrecedence.CONJUNCT))
                .toList();
        return new DefinitionDescriber(ResolvedQuery.of(
                SelectSqlFormatter.formatSelect(items, from.formatClause(), conditions, 0), catalog.getSchema()));
    }

    private static String describeConditions(DefinitionDescriber describer) {
        List<String> conditions = describer.describeConditions().stream()
                .map(condition -> condition.orElse("a condition in the SQL holds"))
                .distinct()
                .toList();
        return conditions.isEmpty() ? "" : ", where " + TextFormatter.formatList(conditions);
    }
}
