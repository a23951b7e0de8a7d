package dev.tabletalk.core.engine;

import dev.tabletalk.core.engine.DraftAttemptResult.ExecutedDraftAttempt;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.guard.TableFilterComments;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.checks.Caveat.AlternativeReading;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.matcher.MetricMatchContext;
import dev.tabletalk.core.semantic.matcher.MetricQuestionSuggester;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.text.period.PeriodCalendar;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Lists what a reply offers besides its answer: the readings that the checks found, those that the model named,
/// and other views of a metric.
record AnswerAlternativeFinder(ProfiledDataSource source, QueryContext context, KnowledgeBase knowledge) {
    private static final int MAX_ALTERNATIVES = 5;

    List<ClarificationChoice> findAlternatives(ExecutedDraftAttempt executed) {
        Stream<ClarificationChoice> queries = executed.checkReport().caveats().stream()
                .flatMap(caveat -> caveat.alternative().stream())
                .map(reading -> new ClarificationChoice(reading.label(), Optional.of(toQuery(reading, executed))));
        Stream<ClarificationChoice> followUps = Stream.concat(
                        executed.draft().otherReadings().stream(),
                        executed.metricOrigin().stream().flatMap(origin -> suggestFollowUps(origin.query()).stream()))
                .map(text -> new ClarificationChoice(text, Optional.empty()));
        return Stream.concat(queries, followUps)
                .distinct()
                .limit(MAX_ALTERNATIVES)
                .toList();
    }

    private List<String> suggestFollowUps(MetricQuery query) {
        var calendar = new PeriodCalendar(context.now().toLocalDateTime(), context.fiscalYearStart());
        return new MetricQuestionSuggester(source.getPipelineStages().metricMatcher())
                .suggestFollowUps(new MetricMatchContext(calendar, knowledge, Optional.of(query)));
    }

    /// Returns the query of `reading`. Later prompts receive its SQL only if that holds no stored value that the
    /// model may not see.
    private ReplayableQuery toQuery(AlternativeReading reading, ExecutedDraftAttempt executed) {
        String sql = TableFilterComments.appendLiftedTables(
                reading.sql(),
                TableFilterComments.parseLiftedTables(executed.query().getSql()));
        boolean mayEnterPrompt = source.getSamplingLevel() != SamplingLevel.OFF
                && executed.draftedSql().equals(executed.query().getSql());
        // The title describes the reading that was taken.
        ResultLabels labels = executed.draft().labels();
        return new ReplayableQuery(
                sql,
                mayEnterPrompt ? sql : executed.draftedSql(),
                new ResultLabels("", labels.language(), labels.columns()));
    }
}
