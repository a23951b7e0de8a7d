package dev.tabletalk.core.engine;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.planning.ConversationTurn;
import dev.tabletalk.core.planning.MetricSelection;
import dev.tabletalk.core.planning.PromptBuilder;
import dev.tabletalk.core.planning.PromptContext;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.query.values.FilterValueMatcher;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Selects the tables, definitions, examples and stored values that go into the prompt for one question.
final class PromptContextBuilder {
    private static final int MAX_EXAMPLES = 3;
    private static final int MAX_CANDIDATE_TABLES = 400;

    private final ProfiledDataSource source;
    private final QuestionPipelineStages stages;
    private final QueryRunner queryRunner;
    private final Question question;
    private final List<TermDefinition> definitions;
    private final List<VerifiedQuestion> examples;
    private final MetricSelection metrics;

    PromptContextBuilder(ProfiledDataSource source, Question question, QueryContext context) {
        this.source = source;
        this.stages = source.getPipelineStages();
        this.queryRunner = stages.createQueryRunner(context);
        this.question = question;
        String conversationText = Stream.concat(
                        question.getRecentTurns().stream().map(ConversationTurn::question), Stream.of(question.text()))
                .collect(joining("\n"));
        definitions = Stream.concat(
                        question.inlineDefinitions().stream(),
                        question.knowledge().findRelevantDefinitions(conversationText).stream())
                .distinct()
                .toList();
        metrics = MetricSelection.of(stages.metricCatalog(), conversationText);
        // Drop examples that the guard now rejects: they would show the model a stale or hidden name.
        examples = question.knowledge().findSimilarExamples(question.text(), MAX_EXAMPLES).stream()
                .filter(example -> queryRunner.validateSql(example.sql()) instanceof ValidationSuccess)
                .toList();
    }

    List<Table> selectTables() {
        return retrieveTables("", source.getLimits().maxTables());
    }

    /// Returns a longer list of tables for the model to select from after it reported `missingReason`.
    List<Table> listCandidateTables(String missingReason) {
        return retrieveTables(
                missingReason, Math.max(MAX_CANDIDATE_TABLES, source.getLimits().maxTables()));
    }

    PromptContext buildContext(List<Table> tables) {
        List<String> storedValues = source.getSamplingLevel() == SamplingLevel.FULL
                ? new FilterValueMatcher(queryRunner).findMentionedValues(question.text(), tables)
                : List.of();
        return new PromptContext(
                tables,
                stages.factCache().describeTables(tables, queryRunner),
                tables.size() == stages.schema().getVisibleTables().size(),
                question.knowledge().getSemanticModel().instructions(),
                metrics,
                definitions,
                examples,
                stages.hiddenNameMatcher().findMentionedNames(question.text(), tables),
                storedValues);
    }

    PromptBuilder getPromptBuilder() {
        return stages.promptBuilder();
    }

    private List<Table> retrieveTables(String missingReason, int limit) {
        List<String> context = new ArrayList<>();
        question.getRecentTurns().forEach(turn -> context.add(turn.question() + "\n" + turn.sql()));
        definitions.forEach(definition -> context.add(definition.meaning()));
        examples.forEach(example -> context.add(example.sql()));
        metrics.findMentionedMetrics(question.text()).stream()
                .flatMap(metric -> metric.getTables().stream())
                .forEach(table -> context.add("FROM " + SqlQuoter.quoteTableName(table)));
        return stages.retriever().retrieveTables(question.text() + " " + missingReason, context, limit);
    }
}
