package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.query.checks.periods.DateFilter;
import dev.tabletalk.core.query.checks.tables.AggregateInput;
import dev.tabletalk.core.sql.analyzer.ComparisonPredicate;
import dev.tabletalk.core.sql.analyzer.DatePartUse;
import dev.tabletalk.core.sql.analyzer.DatePartUse.DatePart;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects a month, quarter or week number that is used without its year, or a week number with the
/// wrong year.
final class YearPartCheck {
    /// Marks a question that combines the same period of several years intentionally.
    private static final Pattern ACROSS_YEARS = Pattern.compile(
            "(?i)\\b(season\\w*|birth\\w*|born|anniversar\\w+|typical\\w*|usual\\w*|historical\\w*|on average|calendar month"
                    + "|(month|quarter|week|time)s? of (the )?year|(all|any|every|each|across|over|of) (the )?years?|ever)\\b");

    /// Marks a question that asks for a series, in which each year's month is its own point.
    private static final Pattern TIME_SERIES = Pattern.compile(
            "(?i)\\b((by|per|each|every|over|on|to)[ -](iso |calendar )?(month|quarter|week)|monthly|quarterly|weekly|trend|over time"
                    + "|which (month|quarter|week) (had|was|did|saw))\\b");

    private static final Pattern PERIOD_NUMBER_NAME =
            Pattern.compile("(?i)([a-z]+_)?(month|mo|mth|quarter|qtr|week|wk|period)(_?(no|nr|num|number|name))?");

    private static final String SPLIT_WEEK_MESSAGE =
            "A week that spans New Year is split in two, and some of its days are counted in the wrong year.";

    private YearPartCheck() {}

    /// Detects `extract(year …)` beside `extract(week …)`. The week is an ISO week, whose days around
    /// New Year belong to another year.
    static Stream<Caveat> checkWeekYear(CheckContext checkContext, List<DateFilter> filters) {
        List<DatePartUse> uses = DatePartUse.findUses(checkContext.getQuery());
        List<DatePartUse> mismatches = uses.stream()
                .filter(use -> use.parts().contains(DatePart.YEAR))
                .filter(use -> use.parts().contains(DatePart.ISO_WEEK)
                        || (use.parts().size() == 1
                                && hasPart(uses, use, DatePart.ISO_WEEK)
                                && Stream.of(DatePart.ISO_YEAR, DatePart.MONTH, DatePart.QUARTER)
                                        .noneMatch(part -> hasPart(uses, use, part))))
                .toList();
        QueryTextRewriter variant = checkContext.createRewriter();
        mismatches.forEach(use -> variant.replaceNode(use.call(), use.formatWithIsoYear(checkContext.getQuery())));
        if (mismatches.isEmpty()) {
            return checkWeeksOfCalendarYear(checkContext, uses, filters);
        }
        if (!SoundRewrite.changesResult(checkContext, variant.renderQuery())) {
            return Stream.empty();
        }
        return Stream.of(Caveat.createRepairableCaveat(
                CaveatCode.WEEK_YEAR_MISMATCH,
                SPLIT_WEEK_MESSAGE,
                "%s is the calendar year, but the week number is an ISO week. Use the ISO year (isoyear or IYYY), or date_trunc('week', …)."
                        .formatted(checkContext
                                .getQuery()
                                .getSourceText(mismatches.getFirst().call()))));
    }

    /// Detects ISO week numbers over a date range that is one calendar year.
    private static Stream<Caveat> checkWeeksOfCalendarYear(
            CheckContext checkContext, List<DatePartUse> uses, List<DateFilter> filters) {
        return uses.stream()
                .filter(use -> use.parts().contains(DatePart.ISO_WEEK)
                        && !hasPart(uses, use, DatePart.ISO_YEAR)
                        && !hasPart(uses, use, DatePart.MONTH))
                .flatMap(use -> filters.stream()
                        .filter(filter -> filter.field().equals(use.field()) && filter.limitsRows())
                        .flatMap(filter -> findCalendarYear(filter).stream().map(year -> {
                            String condition = "extract(isoyear FROM (%s)) = %d"
                                    .formatted(checkContext.getQuery().getSourceText(use.operand()), year);
                            QueryTextRewriter variant = checkContext.createRewriter();
                            filter.bounds().stream()
                                    .map(DateFilter.DateFilterBound::condition)
                                    .distinct()
                                    .forEach(bound -> variant.replaceNode(bound, condition));
                            return variant.renderQuery();
                        })))
                .limit(1)
                .filter(sql -> SoundRewrite.changesResult(checkContext, sql))
                .map(
                        _ -> Caveat.createRepairableCaveat(
                                CaveatCode.WEEK_YEAR_MISMATCH,
                                SPLIT_WEEK_MESSAGE,
                                "The date range is a calendar year, but the week number is an ISO week. Filter on extract(isoyear …), or group by date_trunc('week', …)."));
    }

    private static Optional<Integer> findCalendarYear(DateFilter filter) {
        return filter.getInclusiveStart()
                .filter(start -> TimeGrain.YEAR.isPeriodStart(start)
                        && filter.getExclusiveEnd()
                                .filter(end -> !end.isBefore(start.plusYears(1).minusDays(1))
                                        && !end.isAfter(start.plusYears(1)))
                                .isPresent())
                .map(LocalDateTime::getYear);
    }

    /// Detects a filter or a grouping on a month, quarter or week number whose rows come from several
    /// years.
    static Stream<Caveat> checkMissingYear(
            CheckContext checkContext, AskedQuestion question, List<DateFilter> filters) {
        if (Stream.concat(Stream.of(question.text()), question.earlierQuestions().stream())
                .anyMatch(ACROSS_YEARS.asPredicate())) {
            return Stream.empty();
        }
        List<DatePartUse> uses = DatePartUse.findUses(checkContext.getQuery());
        Stream<Caveat> extractedParts = uses.stream()
                .filter(use -> !hasPart(uses, use, DatePart.YEAR)
                        && !hasPart(uses, use, DatePart.ISO_YEAR)
                        && !hasPart(uses, use, DatePart.DAY)
                        && filters.stream().noneMatch(filter -> selectsOneYear(filter, use)))
                .flatMap(use -> buildMixedYearsProbe(checkContext, question, use).stream()
                        .filter(probe ->
                                checkContext.probeRunner().probeRowExistence(probe) == ProbeQueryResult.CONFIRMED)
                        .map(_ -> createMissingYearCaveat(checkContext.getQuery(), use)));
        return Stream.concat(extractedParts, checkStoredPeriodNumbers(checkContext, question))
                .limit(1);
    }

    /// Detects a total for a stored month, quarter or week number whose table has a year that the query
    /// ignores.
    private static Stream<Caveat> checkStoredPeriodNumbers(CheckContext checkContext, AskedQuestion question) {
        ResolvedQuery query = checkContext.getQuery();
        Set<SourceColumn> usedColumns = Set.copyOf(query.collectSourceColumns(query.getSyntaxTree()));
        Stream<Expression> filteredValues = checkContext.analysis().getComparisons().stream()
                .filter(comparison -> comparison.operator().equals("=")
                        && comparison.values().stream().allMatch(Expression.Literal.class::isInstance))
                .map(ComparisonPredicate::operand);
        Stream<Expression> seriesKeys = checkContext.getBlocks().stream()
                .filter(_ -> TIME_SERIES.matcher(question.text()).find())
                .flatMap(block -> block.getGroupingKeys().stream());
        Set<SourceColumn> periods = Stream.concat(filteredValues, seriesKeys)
                .flatMap(value -> query.findTableField(value).stream())
                .filter(field ->
                        PERIOD_NUMBER_NAME.matcher(field.column().name()).matches()
                                && !field.family().isDateOrTimestamp())
                .map(field -> field.toSourceColumn())
                .collect(Collectors.toSet());
        return AggregateInput.traceInputs(checkContext, Set.of("sum"))
                .flatMap(input -> input.findTableSource().stream()
                        .filter(source -> periods.stream()
                                .anyMatch(period ->
                                        period.table().equals(source.table().name())))
                        .flatMap(source -> source.table().getVisibleColumns().stream()
                                .filter(year -> IgnoredPeriodCheck.isYearColumn(year)
                                        && !usedColumns.contains(
                                                new SourceColumn(source.table().name(), year.name()))
                                        && input.probeForMixedValues(
                                                checkContext, source.formatColumn(year.name()), "1"))
                                .map(year -> Caveat.createRepairableCaveat(
                                        CaveatCode.PERIOD_WITHOUT_YEAR,
                                        "This combines the same period of several years.",
                                        "The period number repeats in every year. Filter or group by %s too, unless the question asks for all years together."
                                                .formatted(SqlQuoter.quoteIdentifier(year.name()))))));
    }

    private static boolean hasPart(List<DatePartUse> uses, DatePartUse use, DatePart part) {
        return uses.stream()
                .anyMatch(other -> other.field().origins().equals(use.field().origins())
                        && other.parts().contains(part));
    }

    private static boolean selectsOneYear(DateFilter filter, DatePartUse use) {
        return filter.field().equals(use.field())
                && filter.getInclusiveStart()
                        .flatMap(start -> filter.getExclusiveEnd().filter(end -> !end.isAfter(start.plusYears(1))))
                        .isPresent();
    }

    /// Returns empty unless `use` is compared with a value, or is a grouping key of a time series.
    private static Optional<String> buildMixedYearsProbe(
            CheckContext checkContext, AskedQuestion question, DatePartUse use) {
        ResolvedQuery query = checkContext.getQuery();
        Optional<QueryBlock> enclosingBlock = checkContext.analysis().findEnclosingBlock(use.call());
        return enclosingBlock.flatMap(block -> {
            List<String> conditions = checkContext.analysis().getComparisons().stream()
                    .filter(comparison ->
                            comparison.operand().span().containsSpan(use.call().span())
                                    && Set.of("=", "between").contains(comparison.operator())
                                    && !(comparison.predicate() instanceof CaseExpression)
                                    && !comparison.predicate().hasAggregate()
                                    && checkContext
                                            .analysis()
                                            .findEnclosingBlock(comparison.predicate())
                                            .equals(enclosingBlock))
                    .map(comparison -> query.getSourceText(comparison.predicate()))
                    .toList();
            boolean isSeriesKey = TIME_SERIES.matcher(question.text()).find()
                    && block.getGroupingKeys().stream()
                            .anyMatch(key -> key.span().containsSpan(use.call().span()));
            if (conditions.isEmpty() && !isSeriesKey) {
                return Optional.empty();
            }
            QueryTextRewriter rewriter = checkContext.createRewriter();
            String year = "extract(%s FROM (%s))"
                    .formatted(
                            use.parts().contains(DatePart.ISO_WEEK) ? "isoyear" : "year",
                            query.getSourceText(use.operand()));
            String probe = "SELECT %s, %s %s GROUP BY 1, 2 HAVING min(%s) < max(%4$s) LIMIT 1"
                    .formatted(
                            ProbeSqlBuilder.formatGroupingKeysAsRow(block),
                            query.getSourceText(use.call()),
                            ProbeSqlBuilder.formatFromAndWhere(block, rewriter, conditions),
                            year);
            return Optional.of(ProbeSqlBuilder.buildStandaloneSql(block, probe, rewriter));
        });
    }

    private static Caveat createMissingYearCaveat(ResolvedQuery query, DatePartUse use) {
        String unit = use.parts().contains(DatePart.MONTH)
                ? "month"
                : use.parts().contains(DatePart.QUARTER) ? "quarter" : "week";
        return Caveat.createRepairableCaveat(
                CaveatCode.PERIOD_WITHOUT_YEAR,
                "This combines the same %s of several years.".formatted(unit),
                "%s is the same for that %s of every year. Use a date range or date_trunc('%2$s', …), unless the question asks for all years together."
                        .formatted(query.getSourceText(use.call()), unit));
    }
}
