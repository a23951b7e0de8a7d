package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.CompiledMetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.text.period.PeriodCalendar;
import java.time.Month;
import java.time.ZonedDateTime;

/// Compiles metric queries against one catalog.
public final class MetricCompiler {
    private final MetricCatalog catalog;

    public MetricCompiler(MetricCatalog catalog) {
        this.catalog = catalog;
    }

    /// Compiles `query`. Relative periods stay relative in the SQL: `now` only decides whether a fixed
    /// period has ended, and gives the receipt its dates.
    public MetricCompilation compileQuery(MetricQuery query, ZonedDateTime now, Month fiscalYearStart) {
        var calendar = new PeriodCalendar(now.toLocalDateTime(), fiscalYearStart);
        try {
            MetricQueryPlan plan = new MetricQueryPlanner(catalog, calendar, query).buildPlan();
            var describer = new MetricQueryDescriber(catalog, plan, calendar);
            return new CompiledMetricQuery(
                    MetricSqlBuilder.buildStatement(catalog.getSchema(), plan, calendar),
                    new ResultLabels(describer.buildTitle(), "en", plan.getColumnLabels()),
                    describer.buildReceipt(),
                    describer.buildLayout());
        } catch (CompilationAbortedException e) {
            return e.getResult();
        }
    }
}
