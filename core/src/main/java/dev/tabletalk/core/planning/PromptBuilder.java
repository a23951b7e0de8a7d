package dev.tabletalk.core.planning;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.llm.ModelMessage;
import dev.tabletalk.core.llm.ModelPrompt;
import dev.tabletalk.core.planning.HiddenNameMatcher.HiddenSchemaObjectName;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.text.TextTruncator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Builds the prompts. Content that is the same for every question comes first, so that providers can cache the
/// prefix.
public final class PromptBuilder {
    private static final int MAX_EARLIER_QUESTION_LENGTH = 2000;
    private static final int MAX_ECHOED_REPLY_LENGTH = 40_000;

    private static final int MAX_TABLE_NAMES_LENGTH = 24_000;

    private final SchemaPromptFormatter schemaFormatter;
    private final Optional<String> tableNames;

    public PromptBuilder(SchemaPromptFormatter schemaFormatter) {
        this.schemaFormatter = schemaFormatter;
        tableNames = Optional.of(schemaFormatter.formatTableNames())
                .filter(names -> names.length() <= MAX_TABLE_NAMES_LENGTH);
    }

    public ModelPrompt buildDraftPrompt(
            Question question, PromptContext context, ModelReplyFormat format, boolean randomized) {
        List<String> parts = new ArrayList<>();
        if (!context.wholeSchema()) {
            parts.add(formatTables(context));
        }
        if (!context.metrics().wholeCatalog()) {
            addMetricSections(parts, context.metrics());
        }
        addSection(
                parts,
                "Definitions:",
                context.definitions().stream()
                        .map(definition -> "- " + definition.term() + ": " + definition.meaning()));
        addSection(
                parts,
                "Approved queries for other questions:",
                context.examples().stream()
                        .map(example -> "Asked: " + example.question() + "\nSQL: " + example.draftedSql()));
        addSection(parts, "Stored values that the question may mean:", context.storedValues().stream());
        addSection(parts, "Hidden:", context.hiddenNames().stream().map(HiddenSchemaObjectName::name));
        parts.add(CalendarPromptFormatter.formatCalendarContext(question.now(), question.fiscalYearStart()));
        parts.add(formatHistoryAndQuestion(question));
        Optional<String> replySchema = format == ModelReplyFormat.JSON
                ? Optional.of(ModelReplySchemaBuilder.buildSchema(
                        !context.metrics().metrics().isEmpty(), schemaFormatter.hasTableFilters()))
                : Optional.empty();
        return new ModelPrompt(
                buildInstructions(context, format),
                List.of(ModelMessage.fromUser(String.join("\n\n", parts))),
                replySchema,
                randomized);
    }

    /// Returns `previousPrompt` extended with the model's `reply` and `repairHint`.
    public static ModelPrompt buildRepairPrompt(ModelPrompt previousPrompt, String reply, String repairHint) {
        List<ModelMessage> messages = new ArrayList<>(previousPrompt.messages());
        String replyText = ModelReplyParser.stripReasoning(reply);
        messages.add(ModelMessage.fromAssistant(
                replyText.isBlank() ? "(nothing)" : TextTruncator.takePrefix(replyText, MAX_ECHOED_REPLY_LENGTH)));
        messages.add(ModelMessage.fromUser(
                "That reply has a fault. " + repairHint + "\nWrite it again in the same form, with the fault mended."));
        return new ModelPrompt(
                previousPrompt.instructions(), messages, previousPrompt.replySchema(), previousPrompt.randomized());
    }

    public ModelPrompt buildTableSelectionPrompt(Question question, String missingReason, List<Table> tables) {
        String message = "Tables:\n%s\n\nNot found in the tables seen so far: %s\n\n%s"
                .formatted(schemaFormatter.formatTableList(tables), missingReason, formatHistoryAndQuestion(question));
        return ModelPrompt.of(PromptInstructions.TABLE_SELECTION, message);
    }

    /// Returns the members of `tables` that are named in `reply`.
    public List<Table> parseSelectedTables(String reply, List<Table> tables) {
        String text = ModelReplyParser.stripReasoning(reply).replace("\"", "");
        return tables.stream()
                .filter(table -> {
                    String listedName =
                            schemaFormatter.formatTableName(table.name()).replace("\"", "");
                    String nameAlternatives = Pattern.quote(listedName) + "|"
                            + Pattern.quote(table.name().toString());
                    return Pattern.compile("(?iU)(?<![\\w.])(?:" + nameAlternatives + ")(?!\\.?\\w)")
                            .matcher(text)
                            .find();
                })
                .toList();
    }

    private String buildInstructions(PromptContext context, ModelReplyFormat format) {
        List<String> parts = new ArrayList<>();
        parts.add(format == ModelReplyFormat.JSON ? PromptInstructions.JSON_REPLY : PromptInstructions.SQL_REPLY);
        if (format == ModelReplyFormat.JSON && !context.metrics().metrics().isEmpty()) {
            parts.add(PromptInstructions.METRIC_QUERY);
        }
        if (format == ModelReplyFormat.JSON && schemaFormatter.hasTableFilters()) {
            parts.add(PromptInstructions.TABLE_FILTERS);
        }
        addSection(
                parts,
                "The company's instructions:",
                context.instructions().stream().map(line -> "- " + line));
        if (context.wholeSchema()) {
            parts.add(formatTables(context));
        } else {
            addSection(parts, PromptInstructions.TABLE_NAMES, tableNames.stream());
        }
        if (context.metrics().wholeCatalog()) {
            addMetricSections(parts, context.metrics());
        }
        return parts.stream().map(String::strip).collect(joining("\n\n"));
    }

    private static void addMetricSections(List<String> parts, MetricSelection selection) {
        addSection(parts, "Metrics:", selection.metrics().stream().map(MetricPromptFormatter::formatMetric));
        addSection(parts, "Dimensions:", selection.dimensions().stream().map(MetricPromptFormatter::formatDimension));
    }

    private String formatTables(PromptContext context) {
        return "Tables:\n" + schemaFormatter.formatTables(context.tables(), context.tableNotes());
    }

    private static String formatHistoryAndQuestion(Question question) {
        List<String> parts = new ArrayList<>();
        addSection(
                parts,
                "Earlier in this conversation:",
                question.getRecentTurns().stream().map(PromptBuilder::formatTurn));
        parts.add("Question: " + question.text().strip());
        return String.join("\n\n", parts);
    }

    private static String formatTurn(ConversationTurn turn) {
        return "Asked: " + TextTruncator.truncateToSingleLine(turn.question(), MAX_EARLIER_QUESTION_LENGTH)
                + (turn.sql().isBlank() ? "" : "\nSQL: " + turn.sql())
                + turn.clarifyingQuestion()
                        .map(clarification -> "\nYou asked back: " + clarification)
                        .orElse("");
    }

    private static void addSection(List<String> parts, String heading, Stream<String> lines) {
        String body = lines.collect(joining("\n"));
        if (!body.isEmpty()) {
            parts.add(heading + "\n" + body);
        }
    }
}
