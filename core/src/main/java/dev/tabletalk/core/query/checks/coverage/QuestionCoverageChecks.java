package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CaveatCollector;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.periods.DateFilter;
import dev.tabletalk.core.query.checks.periods.UnequalPeriodsCheck;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Compares a query with the question that it answers, and checks the date logic that depends on its
/// intent.
public final class QuestionCoverageChecks {
    private static final Set<CaveatCode> REPEATED_ROW_CODES =
            Set.of(CaveatCode.JOIN_REPEATS_ROWS, CaveatCode.SNAPSHOTS_SUMMED, CaveatCode.HISTORY_ROWS_INCLUDED);

    private QuestionCoverageChecks() {}

    public static void collectCaveats(CheckContext checkContext, List<DateFilter> filters, CaveatCollector collector) {
        collector.runCheck("a week split at New Year", () -> YearPartCheck.checkWeekYear(checkContext, filters));
        checkContext.question().ifPresent(question -> compareWithQuestion(checkContext, question, filters, collector));
        collector.runCheck("a name with several matches", () -> SeveralValuesCheck.findCaveats(checkContext));
    }

    private static void compareWithQuestion(
            CheckContext checkContext, AskedQuestion question, List<DateFilter> filters, CaveatCollector collector) {
        Optional<AskedQuestion> refinedQuestion = question.findRefinedQuestion();
        collector.runCheck(
                "a filter that was left out",
                () -> Stream.concat(Stream.of(question), refinedQuestion.stream())
                        .flatMap(turn -> new IgnoredValueCheck(checkContext, turn).findCaveats()));
        AskedQuestion periodQuestion = refinedQuestion
                .filter(_ -> question.findPeriodPhrases(checkContext.now()).isEmpty())
                .orElse(question);
        collector.runCheck(
                "a wrong period", () -> new IgnoredPeriodCheck(checkContext, periodQuestion, filters).findCaveats());
        collector.runCheck(
                "a number that was left out", () -> new IgnoredNumberCheck(checkContext, question).findCaveats());
        if (collector.listCaveats().stream().map(Caveat::code).noneMatch(REPEATED_ROW_CODES::contains)) {
            collector.runCheck("double counting", () -> EntityCountCheck.findCaveats(checkContext, question));
            collector.runCheck("double counting", () -> SummedDistinctCountCheck.findCaveats(checkContext));
        }
        collector.runCheck(
                "different years combined", () -> YearPartCheck.checkMissingYear(checkContext, question, filters));
        collector.runCheck(
                "periods of unequal length",
                () -> new UnequalPeriodsCheck(checkContext, filters).findCaveats(question));
    }
}
