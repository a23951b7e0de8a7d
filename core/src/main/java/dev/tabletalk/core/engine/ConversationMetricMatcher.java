package dev.tabletalk.core.engine;

import dev.tabletalk.core.guard.TableFilterComments;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.planning.ConversationTurn;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.CompiledMetricQuery;
import dev.tabletalk.core.semantic.compiler.MetricCompiler;
import dev.tabletalk.core.semantic.matcher.MetricMatchContext;
import dev.tabletalk.core.semantic.matcher.MetricQuestionMatcher;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.text.period.PeriodCalendar;
import java.util.List;
import java.util.Optional;

/// Matches a question to a metric query in the context of its thread.
///
/// @param hasModel whether a model can interpret a question that follows something other than a metric answer
record ConversationMetricMatcher(
        MetricQuestionMatcher matcher, Question question, QueryRunner queryRunner, boolean hasModel) {
    Optional<MetricQuery> matchQuestion() {
        if (!question.inlineDefinitions().isEmpty()) {
            return Optional.empty();
        }
        Optional<MetricQuery> previous = Optional.empty();
        for (ConversationTurn turn : question.getRecentTurns()) {
            previous = turn.metricQuery().isPresent() ? turn.metricQuery() : recoverQuery(turn, previous);
        }
        // Even a complete question may inherit the filters of the SQL before it, or answer a clarifying question.
        boolean needsModel =
                hasModel && previous.isEmpty() && !question.history().isEmpty();
        return needsModel ? Optional.empty() : matchText(question.text(), previous);
    }

    /// Returns the tables whose filters the previous answer lifted, unless the question stands alone.
    List<String> findInheritedLiftedTables() {
        return question.history().isEmpty()
                        || matchText(question.text(), Optional.empty()).isPresent()
                ? List.of()
                : TableFilterComments.parseLiftedTables(
                        question.history().getLast().sql());
    }

    /// Returns the metric query of a turn that has only its question and SQL, as an API client's turns do.
    private Optional<MetricQuery> recoverQuery(ConversationTurn turn, Optional<MetricQuery> previous) {
        return matchText(turn.question(), previous).filter(query -> !hasModel || compilesToSql(query, turn.sql()));
    }

    private boolean compilesToSql(MetricQuery query, String sql) {
        return new MetricCompiler(matcher.getCatalog()).compileQuery(query, question.now(), question.fiscalYearStart())
                        instanceof CompiledMetricQuery compiled
                && queryRunner.validateSql(compiled.sql()) instanceof ValidationSuccess(ValidatedQuery validated)
                && validated.getSql().equals(sql.strip());
    }

    private Optional<MetricQuery> matchText(String text, Optional<MetricQuery> previous) {
        var calendar = new PeriodCalendar(question.now().toLocalDateTime(), question.fiscalYearStart());
        return matcher.matchQuestion(
                text, new MetricMatchContext(calendar, question.knowledge(), previous), queryRunner);
    }
}
