package dev.tabletalk.evaluation.run;

import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.llm.ModelMessage;
import dev.tabletalk.core.llm.ModelPrompt;
import dev.tabletalk.core.planning.ConversationTurn;
import dev.tabletalk.core.planning.ModelDraft.ClarificationDraft;
import dev.tabletalk.core.planning.ModelDraft.HiddenDataDraft;
import dev.tabletalk.core.planning.ModelDraft.MalformedDraft;
import dev.tabletalk.core.planning.ModelDraft.MetricDraft;
import dev.tabletalk.core.planning.ModelDraft.MissingDataDraft;
import dev.tabletalk.core.planning.ModelDraft.SqlDraft;
import dev.tabletalk.core.planning.ModelReplyParser;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.trace.ModelUsage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Answers with one model call that contains only the table definitions and the question: no comments, stored values,
/// knowledge, repairs or checks. The SQL still goes through the guard.
record BaselineStrategy(QueryEngine queryEngine, LanguageModel model, Duration timeout) implements AnswerStrategy {
    @Override
    public EvaluationOutcome answerQuestion(Question question) {
        ModelCompletion reply;
        try {
            reply = model.generateCompletion(buildPrompt(question), timeout);
        } catch (OutageException e) {
            return EvaluationOutcome.fromProblem(question, e.toProblem(), 0, ModelUsage.NONE);
        }
        ModelUsage usage = reply.usage();
        return switch (ModelReplyParser.parseReply(reply)) {
            case SqlDraft draft -> executeSql(question, draft.sql(), usage);
            case ClarificationDraft clarification ->
                EvaluationOutcome.createUnansweredOutcome(
                        question, EvaluationStatus.CLARIFY, clarification.question(), 0, usage);
            case MissingDataDraft missingDataDraft ->
                EvaluationOutcome.createUnansweredOutcome(
                        question, EvaluationStatus.UNANSWERABLE, missingDataDraft.reason(), 0, usage);
            case HiddenDataDraft _, MetricDraft _ ->
                EvaluationOutcome.createUnansweredOutcome(question, EvaluationStatus.REFUSED, "", 0, usage);
            // The baseline prompt defines no way to decline, so a complete reply without a query counts as declining.
            case MalformedDraft malformedDraft ->
                EvaluationOutcome.createUnansweredOutcome(
                        question,
                        reply.truncated() ? EvaluationStatus.FAILED : EvaluationStatus.UNANSWERABLE,
                        malformedDraft.reason(),
                        0,
                        usage);
        };
    }

    private EvaluationOutcome executeSql(Question question, String sql, ModelUsage usage) {
        return switch (FullResultCollector.collectResult(sql, queryEngine, question.now())) {
            case QueryExecutionSuccess _ ->
                EvaluationOutcome.createAnsweredOutcome(question, new ReplayableQuery(sql), List.of(), 0, usage);
            case QueryExecutionFailure executionFailure ->
                EvaluationOutcome.fromProblem(question, executionFailure.problem(), 0, usage);
        };
    }

    private ModelPrompt buildPrompt(Question question) {
        String instructions = "Answer the question with one PostgreSQL query, in a ```sql block. The database:\n\n"
                + queryEngine.getSchema().getVisibleTables().stream()
                        .map(BaselineStrategy::formatTableDefinition)
                        .collect(Collectors.joining("\n"));
        List<ModelMessage> messages = new ArrayList<>();
        for (ConversationTurn turn : question.getRecentTurns()) {
            messages.add(ModelMessage.fromUser("Question: " + turn.question()));
            messages.add(ModelMessage.fromAssistant(
                    turn.sql().isEmpty() ? "No query ran." : "```sql\n" + turn.sql() + "\n```"));
        }
        String hints = question.inlineDefinitions().stream()
                .map(hint -> "Hint: " + hint.meaning() + "\n")
                .collect(Collectors.joining());
        messages.add(ModelMessage.fromUser(hints + "Question: " + question.text()));
        return new ModelPrompt(instructions, messages, Optional.empty(), false);
    }

    private static String formatTableDefinition(Table table) {
        Stream<String> columns = table.getVisibleColumns().stream()
                .map(column -> SqlQuoter.quoteIdentifier(column.name()) + " "
                        + column.type().name());
        Stream<String> primaryKey = Stream.of(table.primaryKey())
                .filter(key -> !key.isEmpty())
                .map(key -> "PRIMARY KEY " + formatColumnList(key));
        Stream<String> foreignKeys = table.foreignKeys().stream()
                .filter(ForeignKey::declared)
                .map(key -> "FOREIGN KEY %s REFERENCES %s %s"
                        .formatted(
                                formatColumnList(key.columns()),
                                formatTableName(key.target()),
                                formatColumnList(key.targetColumns())));
        return Stream.concat(columns, Stream.concat(primaryKey, foreignKeys))
                .collect(Collectors.joining(", ", "CREATE TABLE " + formatTableName(table.name()) + " (", ");"));
    }

    private static String formatTableName(TableName table) {
        return table.schema().equals("public")
                ? SqlQuoter.quoteIdentifier(table.name())
                : SqlQuoter.quoteTableName(table);
    }

    private static String formatColumnList(List<String> columns) {
        return columns.stream().map(SqlQuoter::quoteIdentifier).collect(Collectors.joining(", ", "(", ")"));
    }
}
