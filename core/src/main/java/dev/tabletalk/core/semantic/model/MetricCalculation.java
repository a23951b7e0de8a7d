package dev.tabletalk.core.semantic.model;

import dev.tabletalk.core.text.period.PeriodLength;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.List;
import java.util.Optional;

/// How a metric is computed.
public sealed interface MetricCalculation {
    /// An aggregate over the rows of one table. In `expression` and `filter`, a column of a table that
    /// is reachable by many-to-one joins is written `table.column`, or with the key columns that lead
    /// there, as in `order_id.customer_id.customers.region`.
    ///
    /// @param expression SQL such as `sum(total)`
    /// @param timeExpression the column, or SQL expression, that assigns a row to a period
    /// @param snapshotKeys if present, `overTime` selects its date among the filtered rows, separately
    ///     for each value of these expressions. If empty, it selects one date from the whole table.
    record AggregateCalculation(
            String table,
            String expression,
            Optional<String> filter,
            Optional<String> timeExpression,
            TimeAggregation overTime,
            Optional<List<String>> snapshotKeys)
            implements MetricCalculation {
        public AggregateCalculation(
                String table,
                String expression,
                Optional<String> filter,
                Optional<String> timeExpression,
                TimeAggregation overTime) {
            this(table, expression, filter, timeExpression, overTime, Optional.empty());
        }
    }

    /// Arithmetic over other metrics, such as `refunds / revenue`. A name in `formula` is the alias of
    /// one of `inputs`, or else a metric.
    ///
    /// @param keepsNullInputs whether a sum or count of no rows is NULL in `formula` instead of 0
    record FormulaCalculation(String formula, List<FormulaInput> inputs, boolean keepsNullInputs)
            implements MetricCalculation {
        public FormulaCalculation(String formula, List<FormulaInput> inputs) {
            this(formula, inputs, false);
        }
    }

    /// `metric` over all rows up to the end of each period, limited to the trailing `window` or
    /// restarted in each `resetUnit` if one is present.
    record CumulativeCalculation(
            String metric, Optional<PeriodLength> window, Optional<PeriodUnit> resetUnit, CumulativeCutoff cutoff)
            implements MetricCalculation {
        public CumulativeCalculation(String metric, Optional<PeriodLength> window, Optional<PeriodUnit> resetUnit) {
            this(metric, window, resetUnit, CumulativeCutoff.PERIOD_END);
        }
    }

    /// Where the window of a cumulative metric ends in each period of a time series.
    enum CumulativeCutoff {
        /// At the end of the period. A window of one month that ends with April is April.
        PERIOD_END,
        /// With the first day of the period.
        FIRST_DAY,
        /// With the last day of the period. A window of one month that ends with 30 April starts on 31
        /// March.
        LAST_DAY
    }

    /// `metric` under the name `alias`, restricted by the SQL condition `filter` and taken `offset`
    /// earlier.
    record FormulaInput(String alias, String metric, Optional<String> filter, Optional<PeriodLength> offset) {}

    /// Which rows of a period an aggregate reads: all of them, or those of its first or last date.
    enum TimeAggregation {
        ALL,
        FIRST,
        LAST
    }
}
