package dev.tabletalk.core.query.checks.periods;

import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.Caveat.AlternativeReading;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.QuestionWording;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.sql.analyzer.PeriodKeyAnalyzer;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.WindowSpecification;
import dev.tabletalk.core.text.TimeGrain;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects a `lag`, a `lead` or a `ROWS` frame that counts rows as periods although some periods have
/// no row, so that it reads a more distant period than intended.
public record MissingPeriodsCheck(CheckContext checkContext, QueryBlock block, FunctionCall call) {
    private static final Pattern ROWS_FRAME = Pattern.compile("(?is)\\brows\\b(?!.*\\bunbounded\\b)");
    private static final Pattern OVER_CLAUSE = Pattern.compile("(?is).*\\b(?=over\\b)");
    private static final Pattern CALENDAR_COMPARISON = Pattern.compile(
            "\\b(?:(?:previous|prior|preceding|next|following|a|one) UNIT|UNIT (?:before|earlier|after)|UNIT[- ](?:over|on|to)[- ]UNIT|(?:\\d+|two|three|four|six|seven|twelve)[- ]UNITs?|mom|yoy|wow|qoq)\\b"
                    .replace("UNIT", "(?:hour|day|week|month|quarter|year)"));
    private static final Pattern RECORDED_PERIODS_ONLY = Pattern.compile(
            "\\b(?:hour|day|week|month|quarter|year)s? (?:with|that ha[ds]|(?:in|on|for) which|when|on record)\\b|\\b(?:trading|business|working|recorded|active) (?:day|week|month)");

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .flatMap(block -> block.findNodes(FunctionCall.class)
                        .filter(call -> call.window().isPresent())
                        .flatMap(call -> new MissingPeriodsCheck(checkContext, block, call).checkCall().stream()))
                .limit(1);
    }

    private Optional<Caveat> checkCall() {
        QuestionWording wording = QuestionWording.of(checkContext);
        boolean comparesPeriods = wording.containsPattern(CALENDAR_COMPARISON);
        Optional<String> rowSpan = findRowSpan();
        if (rowSpan.isEmpty() || wording.containsPattern(RECORDED_PERIODS_ONLY)) {
            return Optional.empty();
        }
        // Rows that are ordered by their date are often events, and "the previous one" is then meant.
        return findPeriodOrdinal()
                .filter(ordinal -> ordinal.grain().isLongerThan(TimeGrain.DAY)
                        || (comparesPeriods
                                && wording.mentionsName(ordinal.grain().name())))
                .flatMap(ordinal -> {
                    String soundSql = rewriteCall(ordinal, rowSpan.get());
                    return SoundRewrite.changesResult(checkContext, soundSql)
                            ? Optional.of(createCaveat(ordinal.grain(), soundSql, comparesPeriods))
                            : Optional.empty();
                });
    }

    private boolean isOffsetFunction() {
        return Set.of("lag", "lead").contains(call.getFunctionName());
    }

    /// Returns the call's window, followed by the named window that it extends.
    private Stream<WindowSpecification> listWindows() {
        WindowSpecification window = call.window().orElseThrow();
        return Stream.concat(
                Stream.of(window),
                block.getSelect().windows().stream()
                        .filter(named -> named.name()
                                .map(Identifier::value)
                                .equals(window.base().map(Identifier::value))));
    }

    /// Returns the distance in rows between the first and the last row that the call reads. Empty if it
    /// is not constant, or if the call reads the period itself, which is how a query handles gaps.
    private Optional<String> findRowSpan() {
        ResolvedQuery query = checkContext.getQuery();
        boolean readsPeriod = call.arguments().stream()
                .limit(1)
                .anyMatch(value -> query.inferTypeFamily(value).isDateOrTimestamp()
                        || PeriodKeyAnalyzer.findGrain(value, query).isPresent());
        List<Expression> offsets = isOffsetFunction()
                ? call.arguments().stream().skip(1).limit(1).toList()
                : listWindows()
                        .filter(window ->
                                ROWS_FRAME.matcher(query.getSourceText(window)).find())
                        .flatMap(window -> window.frameOffsets().stream())
                        .toList();
        if (readsPeriod
                || !offsets.stream()
                        .allMatch(
                                offset -> offset instanceof Literal literal && literal.kind() == LiteralKind.INTEGER)) {
            return Optional.empty();
        }
        if (offsets.isEmpty()) {
            return Optional.of("1").filter(_ -> isOffsetFunction());
        }
        // In `BETWEEN 3 PRECEDING AND 1 PRECEDING`, both bounds are on the same side of the current row.
        boolean isCentered = listWindows()
                .map(window -> query.getSourceText(window).toLowerCase(Locale.ROOT))
                .anyMatch(text -> text.contains("preceding") && text.contains("following"));
        return Optional.of(offsets.stream()
                .map(query::getSourceText)
                .collect(Collectors.joining(isCentered ? " + " : " - ", "abs(", ")")));
    }

    private Optional<PeriodOrdinal> findPeriodOrdinal() {
        List<Optional<PeriodOrdinal>> keys = listWindows()
                .flatMap(window -> window.orderBy().stream())
                .limit(2)
                .map(key -> PeriodOrdinal.of(key.expression(), block, checkContext))
                .toList();
        if (keys.size() == 1) {
            return keys.getFirst();
        }
        // A year followed by the number of its month or quarter.
        return keys.stream()
                .limit(1)
                .flatMap(Optional::stream)
                .filter(year -> year.grain() == TimeGrain.YEAR)
                .findFirst()
                .flatMap(year -> keys.getLast()
                        .filter(part -> part.grain() == TimeGrain.MONTH || part.grain() == TimeGrain.QUARTER)
                        .filter(_ -> listWindows()
                                .flatMap(window -> window.orderBy().stream())
                                .allMatch(key -> checkContext
                                        .getQuery()
                                        .inferTypeFamily(key.expression())
                                        .isNumber()))
                        .map(part -> new PeriodOrdinal(
                                part.grain(),
                                "(%s * %d + %s)"
                                        .formatted(year.sql(), part.grain() == TimeGrain.MONTH ? 12 : 4, part.sql()))));
    }

    /// Returns the query in which the call is NULL wherever its rows span more than `rowSpan` periods.
    private String rewriteCall(PeriodOrdinal ordinal, String rowSpan) {
        String callSql = checkContext.getQuery().getSourceText(call);
        String over = OVER_CLAUSE.matcher(callSql).replaceFirst("");
        String periodSpan = isOffsetFunction()
                ? "abs(%1$s - %2$s(%1$s, %3$s) %4$s)".formatted(ordinal.sql(), call.getFunctionName(), rowSpan, over)
                : "max(%1$s) %2$s - min(%1$s) %2$s".formatted(ordinal.sql(), over);
        return checkContext
                .createRewriter()
                .replaceNode(call, "CASE WHEN %s > %s THEN NULL ELSE %s END".formatted(periodSpan, rowSpan, callSql))
                .renderQuery();
    }

    private Caveat createCaveat(TimeGrain grain, String soundSql, boolean isCertain) {
        String unit = grain.name().toLowerCase(Locale.ROOT);
        return new Caveat(
                CaveatCode.PERIODS_MISSING,
                (isOffsetFunction()
                                ? "Some %1$ss have no data and were skipped, so a %1$s is compared with a more distant one than intended."
                                : "Some %1$ss have no data and were skipped, so a moving figure spans more %1$ss than intended.")
                        .formatted(unit),
                Optional.of(
                                "%s counts rows, but some %2$ss have no row. Generate every %2$s with generate_series and LEFT JOIN the data to it, or join each %2$s to the other by date arithmetic."
                                        .formatted(checkContext.getQuery().getSourceText(call), unit))
                        .filter(_ -> isCertain),
                Optional.of(new AlternativeReading("Leave blank across missing " + unit + "s", soundSql)));
    }
}
