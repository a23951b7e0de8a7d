package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregatedRows;
import dev.tabletalk.core.sql.lexer.SqlQuoter;

/// What every part of the SQL for `plan` shares.
///
/// @param calendarName the quoted name of the CTE that has one row for each period
record SqlBuildContext(
        Schema schema, MetricQueryPlan plan, QueryTimeRange range, DateSqlFormatter dates, String calendarName) {
    /// Returns whether `rows` count towards other periods than their own.
    boolean joinsCalendar(AggregatedRows rows) {
        return plan.periodColumn().isPresent()
                && (!rows.offsets().isEmpty() || rows.window().isPresent());
    }

    String formatPeriodName() {
        return SqlQuoter.quoteIdentifier(plan.periodColumn().orElseThrow().name());
    }

    String formatCalendarPeriod() {
        return calendarName + "." + formatPeriodName();
    }
}
