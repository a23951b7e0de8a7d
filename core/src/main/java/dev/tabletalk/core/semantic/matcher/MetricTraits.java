package dev.tabletalk.core.semantic.matcher;

import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TableFilter;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateKind;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateTerm;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The properties of a metric that decide which words may accompany it.
final class MetricTraits {
    private MetricTraits() {}

    /// Returns whether `metric` counts rows or distinct values.
    static boolean isCount(ResolvedMetric metric) {
        return metric.expression() instanceof AggregateTerm term
                && (term.kind() == AggregateKind.COUNT || term.kind() == AggregateKind.DISTINCT_COUNT);
    }

    /// Returns whether `metric` answers "how many": it is a count, or a quantity named after its unit.
    static boolean isCountable(ResolvedMetric metric) {
        String unit = PhraseNormalizer.normalizePhrase(metric.definition().unit());
        return isCount(metric)
                || (EnglishInflector.isPlural(unit)
                        && PhraseNormalizer.normalizePhrase(metric.getName()).contains(unit));
    }

    static boolean isAverage(ResolvedMetric metric) {
        return metric.expression() instanceof AggregateTerm term
                && term.sql().texts().getFirst().toLowerCase(Locale.ROOT).matches("(round\\()?avg\\(.*");
    }

    /// Returns whether the values of `metric` for consecutive periods can be added.
    static boolean isAdditiveOverTime(ResolvedMetric metric) {
        return metric.expression().isAdditive()
                && !metric.isBalance()
                && metric.expression()
                        .streamTerms()
                        .allMatch(term -> term.rows().window().isEmpty());
    }

    /// Returns whether the rows of `metric` are dated by year only.
    static boolean isYearly(ResolvedMetric metric) {
        return metric.getSupportedGrains().equals(List.of(PeriodUnit.YEAR));
    }

    /// Returns whether the definition of `metric`, or a table filter, may exclude the rows that have
    /// `value`. "Cancelled revenue" would then be reported as zero.
    static boolean mayExcludeValue(ResolvedMetric metric, StoredDimensionValue value, Schema schema) {
        Stream<String> metricConditions = metric.expression()
                .streamTerms()
                .flatMap(term -> Stream.concat(Stream.of(term.sql()), term.rows().filters().stream()))
                .map(fragment -> fragment.formatSql(column -> column.column().name()))
                .filter(sql -> sql.contains("'"));
        Stream<String> tableConditions = schema.getTableFilters().stream()
                .filter(filter -> filter.table().equals(value.source().table()))
                .map(TableFilter::condition);
        return Stream.concat(metricConditions, tableConditions)
                .anyMatch(sql -> value.source().sql().columns().stream()
                        .anyMatch(column -> restrictsColumn(sql, column.column().name(), value.value())));
    }

    /// Returns whether `sql` mentions `column`, other than to exclude values that differ from `value`.
    private static boolean restrictsColumn(String sql, String column, String value) {
        return Pattern.compile("(?i)\\b" + Pattern.quote(column) + "\\b\"?\\s*(<>|!=|NOT IN)?")
                .matcher(sql)
                .results()
                .anyMatch(mention -> mention.group(1) == null || sql.contains(SqlQuoter.quoteLiteral(value)));
    }
}
