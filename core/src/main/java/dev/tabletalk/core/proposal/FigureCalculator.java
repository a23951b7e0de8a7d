package dev.tabletalk.core.proposal;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.proposal.ProposalDataSource.ComputedFigure;
import dev.tabletalk.core.proposal.ProposalDataSource.EmptyFigure;
import dev.tabletalk.core.proposal.ProposalDataSource.FigureResult;
import dev.tabletalk.core.proposal.ProposalDataSource.RejectedFigure;
import dev.tabletalk.core.proposal.ProposalDataSource.TimedOutFigure;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.MeasurementUnit;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import dev.tabletalk.core.text.period.PeriodReference;
import dev.tabletalk.core.text.period.PeriodReference.RelativePeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Computes today's figure of proposed metrics and dimensions under the semantic model of
/// `probeRunner`.
record FigureCalculator(ProposalProbeRunner probeRunner, Schema schema) {
    static final String NO_FIGURE = "No figure: the query did not finish.";

    private static final int MAX_LISTED_VALUES = 3;
    private static final int MAX_VALUE_LENGTH = 30;

    FigureResult computeMetricFigure(ResolvedMetric metric) {
        FigureResult total = runMetric(metric, Optional.empty());
        if (!(total instanceof ComputedFigure(String text))) {
            return total;
        }
        if (metric.isBalance() || !metric.hasTime()) {
            return new ComputedFigure(text + (metric.isBalance() ? " on the latest date." : " in total."));
        }
        // A reviewer is more likely to know last month's figure. The query also exercises the time column.
        PeriodUnit unit = metric.getSupportedGrains().contains(PeriodUnit.MONTH) ? PeriodUnit.MONTH : PeriodUnit.YEAR;
        return switch (runMetric(metric, Optional.of(new RelativePeriod(unit, -1, 1)))) {
            case ComputedFigure(String recent) ->
                new ComputedFigure("%s for all time, %s last %s."
                        .formatted(text, recent, unit.name().toLowerCase(Locale.ROOT)));
            case EmptyFigure _, TimedOutFigure _ -> new ComputedFigure(text + " for all time.");
            case RejectedFigure rejection -> rejection;
        };
    }

    FigureResult computeDimensionFigure(DimensionDefinition dimension) {
        String sql = """
                SELECT value, count(*) OVER () FROM (SELECT %s AS value FROM %s) AS source
                WHERE value IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT %d""".formatted(
                        dimension.expression(),
                        SqlQuoter.quoteTableName(schema.findTablesByDeclaredName(dimension.table())
                                .getFirst()
                                .name()),
                        MAX_LISTED_VALUES);
        return switch (probeRunner.runSql(sql)) {
            case QueryExecutionFailure(Problem problem) ->
                problem.code() == ProblemCode.QUERY_TIMEOUT
                        ? new TimedOutFigure()
                        : new RejectedFigure(problem.message());
            case QueryExecutionSuccess(ResultTable result) when result.rows().isEmpty() -> new EmptyFigure();
            case QueryExecutionSuccess(ResultTable result)
            when result.hasMaskedCells() -> new RejectedFigure("Its values are masked.");
            case QueryExecutionSuccess(ResultTable result) -> describeValues(result.rows());
        };
    }

    private static FigureResult describeValues(List<List<@Nullable String>> rows) {
        long valueCount = Long.parseLong(Objects.requireNonNull(rows.getFirst().getLast()));
        String values = rows.stream()
                .map(row ->
                        TextTruncator.truncateToSingleLine(Objects.requireNonNull(row.getFirst()), MAX_VALUE_LENGTH))
                .collect(Collectors.joining(", "));
        return new ComputedFigure(TextFormatter.formatCount(valueCount, "value")
                + (valueCount > rows.size() ? ", such as " : ": ") + values + ".");
    }

    private FigureResult runMetric(ResolvedMetric metric, Optional<PeriodReference> period) {
        var query = new MetricQuery(
                List.of(metric.getName()),
                List.of(),
                Optional.empty(),
                List.of(),
                period,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                OptionalInt.empty());
        FigureResult result = probeRunner.deadline().isExpired()
                ? new TimedOutFigure()
                : probeRunner.source().runMetricQuery(probeRunner.model(), query, probeRunner.getStatementTimeout());
        MeasurementUnit unit = MeasurementUnit.of(metric.definition().unit());
        return result instanceof ComputedFigure(String cell) && !unit.isInlineSymbol()
                ? new ComputedFigure(unit.formatNumberWithUnit(cell))
                : result;
    }
}
