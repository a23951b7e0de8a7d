package dev.tabletalk.core.query.checks.periods;

import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.PeriodKeyAnalyzer;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Numbers calendar periods, so that a probe can tell whether two of them are adjacent.
///
/// @param sql a number that increases by one from each period to the next
record PeriodOrdinal(TimeGrain grain, String sql) {
    private static final int SAMPLED_DATE_COUNT = 200;

    /// Returns empty unless `key`, an expression of `block`, identifies a calendar period.
    static Optional<PeriodOrdinal> of(Expression key, QueryBlock block, CheckContext checkContext) {
        ResolvedQuery query = checkContext.getQuery();
        String sql = "(" + query.getSourceText(key) + ")";
        TypeFamily family = query.inferTypeFamily(key);
        Optional<TimeGrain> grain = PeriodKeyAnalyzer.findGrain(key, query);
        if (family.isNumber()) {
            return grain.map(unit -> new PeriodOrdinal(unit, sql));
        }
        if (family == TypeFamily.TEXT) {
            return grain.flatMap(unit -> switch (unit) {
                case YEAR -> createDateOrdinal(unit, "to_date(%s, 'YYYY')".formatted(sql));
                case MONTH -> createDateOrdinal(unit, "to_date(%s, 'YYYY-MM')".formatted(sql));
                case DAY -> createDateOrdinal(unit, "to_date(%s, 'YYYY-MM-DD')".formatted(sql));
                default -> Optional.empty();
            });
        }
        return grain.flatMap(unit -> query.findTableField(key).isPresent()
                        ? probeStoredGrain(sql, block, checkContext)
                        : Optional.of(unit))
                .flatMap(unit -> createDateOrdinal(unit, sql));
    }

    /// Returns the grain of a stored date, such as `MONTH` if every sampled value is the first of a
    /// month.
    private static Optional<TimeGrain> probeStoredGrain(String keySql, QueryBlock block, CheckContext checkContext) {
        QueryTextRewriter rewriter = checkContext.createRewriter();
        String probe = "SELECT %s::timestamp %s LIMIT %d"
                .formatted(keySql, ProbeSqlBuilder.formatFromAndWhere(block, rewriter, List.of()), SAMPLED_DATE_COUNT);
        List<LocalDateTime> dates = checkContext
                .probeRunner()
                .runProbe(
                        "SELECT DISTINCT * FROM (%s) AS sample"
                                .formatted(ProbeSqlBuilder.buildStandaloneSql(block, probe, rewriter)),
                        SAMPLED_DATE_COUNT)
                .stream()
                .flatMap(result -> result.rows().stream())
                .flatMap(row -> Stream.ofNullable(row.getFirst()))
                .flatMap(cell -> TimestampParser.parseTimestamp(cell).stream())
                .toList();
        return dates.size() < 2 ? Optional.empty() : Optional.of(TimeGrain.findCommonGrain(dates));
    }

    private static Optional<PeriodOrdinal> createDateOrdinal(TimeGrain grain, String dateSql) {
        String template = switch (grain) {
            case YEAR -> "extract(year FROM %s)";
            case QUARTER -> "(extract(year FROM %1$s) * 4 + extract(quarter FROM %1$s))";
            case MONTH -> "(extract(year FROM %1$s) * 12 + extract(month FROM %1$s))";
            case WEEK -> "((%s::date - DATE '0001-01-01') / 7)";
            case DAY -> "(%s::date - DATE '0001-01-01')";
            case HOUR -> "floor(extract(epoch FROM %s) / 3600)";
            case MINUTE, MOMENT -> "";
        };
        return template.isEmpty()
                ? Optional.empty()
                : Optional.of(new PeriodOrdinal(grain, template.formatted(dateSql)));
    }
}
