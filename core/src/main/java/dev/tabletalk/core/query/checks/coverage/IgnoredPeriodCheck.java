package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.QuestionWords;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.query.checks.periods.DateFilter;
import dev.tabletalk.core.query.checks.periods.DateFilter.DateFilterBound;
import dev.tabletalk.core.retrieval.SearchTermAnalyzer;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.InSubqueryPredicate;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.FromItem.FunctionTable;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.WindowSpecification;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.period.PeriodBounds;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodPhrase;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects a period that the question names, where the query has no date filter or selects another
/// period.
final class IgnoredPeriodCheck {
    private static final Pattern YEAR = Pattern.compile("(?<!\\d)(1[7-9]|20)\\d\\d(?!\\d)");

    /// The words of the names of columns that store a time as a number or as text.
    private static final Set<String> TIME_TERMS = WordSetParser.parseWords(
            "year yr fy season quarter qtr month mo mth week wk day date dt time timestamp period at on");

    /// Ends the text before a period that is a point of view or an exclusion, as in "customers as of
    /// today".
    private static final Pattern NO_FILTER_PREFIX = Pattern.compile(
            "(?is).*\\b(as of|as at|up to|includ\\w+|not (just|only)|instead of|rather than|(remove|drop|forget) the)\\W*");

    private static final Pattern PRESENT_STATE = Pattern.compile("(?i)\\b(do|does|is|are)\\b(?!.*\\b\\p{L}+ed\\b)");

    /// Marks a question that sets its period against the other periods of a series.
    private static final Pattern SERIES_COMPARISON = Pattern.compile(
            "(?i)\\b(compar\\w+|versus|vs|against|than|other|usual|normal|typical|rank\\w*|history|record|ever|before|prior|previous)\\b");

    private final CheckContext checkContext;
    private final ResolvedQuery query;
    private final AskedQuestion question;
    private final List<DateFilter> filters;
    private final PeriodCalendar calendar;

    IgnoredPeriodCheck(CheckContext checkContext, AskedQuestion question, List<DateFilter> filters) {
        this.checkContext = checkContext;
        this.query = checkContext.getQuery();
        this.question = question;
        this.filters = filters;
        this.calendar = new PeriodCalendar(checkContext.now(), question.fiscalYearStart());
    }

    Stream<Caveat> findCaveats() {
        List<PeriodPhrase> allPhrases = question.findPeriodPhrases(checkContext.now());
        String textWithoutAsides = question.removeAsides();
        List<PeriodPhrase> phrases = allPhrases.stream()
                .filter(phrase -> textWithoutAsides.charAt(phrase.startIndex()) != ' ' && requiresFilter(phrase))
                .toList();
        if (phrases.isEmpty()) {
            return Stream.empty();
        }
        PeriodPhrase phrase = phrases.getFirst();
        Optional<QueryTextRewriter> variant;
        if (hasOtherTimeConditions()) {
            variant = replaceOtherYear(phrase);
        } else if (filters.isEmpty()) {
            boolean mayShowOtherPeriods = isRankedByTime()
                    || (isOrganizedByTime()
                            && (phrases.size() > 1
                                    || SERIES_COMPARISON
                                            .matcher(question.text())
                                            .find()));
            variant = mayShowOtherPeriods ? Optional.empty() : addPeriodFilter(phrase);
        } else {
            boolean isExact = allPhrases.size() == 1 && !isOrganizedByTime();
            variant = new PeriodFilterMatcher(question, calendar, filters).matchesAnyPhrase(phrases, isExact)
                    ? Optional.empty()
                    : replacePeriodFilter(phrase);
        }
        String quotedPhrase = TextFormatter.quoteText(question.getPhraseText(phrase));
        return variant
                .map(QueryTextRewriter::renderQuery)
                .filter(sql -> SoundRewrite.changesResult(checkContext, sql) && !isEmptyFuturePeriod(phrase, sql))
                .map(_ -> Caveat.createRepairableCaveat(
                        CaveatCode.PERIOD_IGNORED,
                        "You mentioned %s, but this answer covers other dates.".formatted(quotedPhrase),
                        "The question names the period %s (%s), but the query does not select that period. Add or correct the date filter."
                                .formatted(quotedPhrase, calendar.describeDates(phrase.period()))))
                .stream();
    }

    /// A future period with no rows is a deadline or an occasion, and no filter.
    private boolean isEmptyFuturePeriod(PeriodPhrase phrase, String filteredSql) {
        return calendar.resolveBounds(phrase.period())
                        .from()
                        .filter(checkContext.now()::isBefore)
                        .isPresent()
                && SoundRewrite.hasBlankResult(checkContext, filteredSql);
    }

    private boolean requiresFilter(PeriodPhrase phrase) {
        PeriodBounds bounds = calendar.resolveBounds(phrase.period());
        if (bounds.from().isEmpty() && bounds.until().isEmpty()) {
            return false;
        }
        String text = question.getPhraseText(phrase);
        List<String> terms = new QuestionWords(text.replaceFirst("(?i)^the ", "")).getTerms();
        Stream<String> names = Stream.concat(
                query.collectSourceColumns(query.getSyntaxTree()).stream().map(SourceColumn::column),
                query.getReferencedTables().stream().map(table -> table.name().name()));
        Stream<String> literals = checkContext.analysis().getComparisons().stream()
                .filter(comparison -> !isInsideFilter(comparison.predicate()))
                .flatMap(comparison -> comparison.values().stream())
                .flatMap(value -> value.findNodes(Literal.class))
                .map(Literal::value);
        return Stream.concat(names, literals)
                        .noneMatch(name -> QuestionWords.extractTerms(name).containsAll(terms))
                && !NO_FILTER_PREFIX
                        .matcher(question.text().substring(0, phrase.startIndex()))
                        .matches()
                && !(text.equalsIgnoreCase("today")
                        && filters.isEmpty()
                        && PRESENT_STATE.matcher(question.text()).find())
                // In a thread, "the previous month" may be relative to the earlier answer.
                && !(text.matches("(?i).*\\b(previous|prior|next|before last)\\b.*")
                        && !question.earlierQuestions().isEmpty());
    }

    /// Returns whether the query compares times in a way that `filters` does not describe.
    private boolean hasOtherTimeConditions() {
        return checkContext.analysis().getComparisons().stream()
                        .filter(comparison -> !isInsideFilter(comparison.predicate()))
                        .anyMatch(comparison -> readsTime(comparison.predicate()))
                || query.findNodes(InSubqueryPredicate.class).anyMatch(in -> readsTime(in.operand()))
                || query.findNodes(FunctionTable.class).findAny().isPresent()
                || query.findNodes(BinaryOperation.class)
                        .anyMatch(operation ->
                                operation.operator().matches("overlaps|@>|<@|&&|~\\*?") && readsTime(operation))
                || filters.stream()
                        .flatMap(filter -> filter.bounds().stream())
                        .anyMatch(bound -> bound.condition()
                                .findNodes(SelectQuery.class)
                                .findAny()
                                .isPresent());
    }

    /// Returns whether the query groups, orders a window or ranks rows by a time.
    private boolean isOrganizedByTime() {
        return isRankedByTime()
                || query.findNodes(WindowSpecification.class).anyMatch(this::readsTime)
                || query.findNodes(SimpleSelect.class)
                        .flatMap(select -> select.groupBy().stream())
                        .anyMatch(key -> readsTime(query.resolveKeyExpression(key)));
    }

    /// Returns whether a row limit or a rank may select the period in place of a filter.
    private boolean isRankedByTime() {
        return query.findNodes(FunctionCall.class).anyMatch(call -> call.isRanking() && readsTime(call))
                || query.findNodes(SelectQuery.class)
                        .filter(select -> select.limit().isPresent() && filters.isEmpty())
                        .flatMap(select -> select.orderBy().stream().limit(1))
                        .anyMatch(key -> readsTime(query.resolveKeyExpression(key.expression())));
    }

    private boolean isInsideFilter(AstNode node) {
        return filters.stream()
                .flatMap(filter -> filter.bounds().stream())
                .anyMatch(bound -> bound.condition().span().containsSpan(node.span()));
    }

    private boolean readsTime(AstNode node) {
        return node.findNodesOutsideSubqueries(Expression.class)
                .anyMatch(expression -> query.inferTypeFamily(expression).isDateOrTimestamp()
                        || query.findField(expression).stream()
                                .flatMap(field -> field.origins().stream())
                                .anyMatch(column -> !Collections.disjoint(
                                        QuestionWords.extractTerms(column.column()), TIME_TERMS)));
    }

    /// Filters the nearest date or year column, preferring one that the question names.
    private Optional<QueryTextRewriter> addPeriodFilter(PeriodPhrase phrase) {
        List<String> questionTerms = SearchTermAnalyzer.extractTerms(question.text());
        PeriodBounds bounds = calendar.resolveBounds(phrase.period());
        return ReachableTable.findReachableTables(checkContext).stream()
                .filter(table -> !table.hasOneToManyJoin())
                .flatMap(table -> table.table().getVisibleColumns().stream()
                        .filter(column -> column.type().family().isDateOrTimestamp() || isYearColumn(column))
                        .sorted(Comparator.comparing(column ->
                                Collections.disjoint(SearchTermAnalyzer.extractTerms(column.name()), questionTerms)))
                        .map(column ->
                                table.addFilter(column, sql -> formatRange(sql, column, bounds), /* negated= */ false)))
                .findFirst();
    }

    private Optional<QueryTextRewriter> replacePeriodFilter(PeriodPhrase phrase) {
        DateFilter filter = filters.getFirst();
        Column column = filter.field().column();
        QueryTextRewriter variant = checkContext.createRewriter();
        for (Expression condition : filter.bounds().stream()
                .map(DateFilterBound::condition)
                .distinct()
                .toList()) {
            Optional<ColumnReference> reference = condition
                    .findNodes(ColumnReference.class)
                    .filter(candidate -> query.findField(candidate)
                            .filter(field -> field.family().isDateOrTimestamp()
                                    || field.findTableField().isPresent())
                            .isPresent())
                    .findFirst();
            if (reference.isEmpty()) {
                return Optional.empty();
            }
            variant.replaceNode(
                    condition,
                    formatRange(query.getSourceText(reference.get()), column, calendar.resolveBounds(phrase.period())));
        }
        return Optional.of(variant);
    }

    /// Replaces a year in an equality, such as `season = '2023'`, if the thread names only other years.
    private Optional<QueryTextRewriter> replaceOtherYear(PeriodPhrase phrase) {
        Matcher year = YEAR.matcher(question.getPhraseText(phrase));
        if (!year.find() || query.getSql().contains(year.group()) || question.fiscalYearStart() != Month.JANUARY) {
            return Optional.empty();
        }
        return checkContext.analysis().getComparisons().stream()
                .filter(comparison -> comparison.operator().equals("=") && readsTime(comparison.operand()))
                .flatMap(comparison -> comparison.values().stream())
                .filter(value -> value instanceof Literal literal
                        && YEAR.matcher(literal.value()).matches()
                        && !question.text().contains(literal.value()))
                .findFirst()
                .map(value -> checkContext
                        .createRewriter()
                        .replaceNode(
                                value, YEAR.matcher(query.getSourceText(value)).replaceFirst(year.group())));
    }

    static boolean isYearColumn(Column column) {
        return column.type().family() == TypeFamily.INTEGER
                && column.name().matches("(?i)((fiscal|calendar|report(ing)?|rpt|tax)_?)?(year|yr|fy)");
    }

    private static String formatRange(String columnSql, Column column, PeriodBounds bounds) {
        Function<LocalDateTime, String> formatTime =
                time -> column.type().family().isDateOrTimestamp()
                        ? "'" + time + "'::timestamp"
                        : String.valueOf(time.getYear());
        return Stream.concat(
                        bounds.from().map(from -> columnSql + " >= " + formatTime.apply(from)).stream(),
                        bounds
                                .until()
                                .map(until -> columnSql + " <= " + formatTime.apply(until.minusNanos(1000)))
                                .stream())
                .collect(Collectors.joining(" AND ", "(", ")"));
    }
}
