package dev.tabletalk.bot.chat.reply;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.bot.chat.reply.ReplyPart.KeyValueListPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.LabeledValue;
import dev.tabletalk.core.planning.ModelQueryPlan;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.core.trace.QuestionTrace;
import dev.tabletalk.core.trace.QuestionTrace.TraceStep;
import dev.tabletalk.core.trace.QuestionTrace.TracedSqlAttempt;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// Builds the view that the "Show SQL and trace" button opens.
public final class TraceViewBuilder {
    private static final String TITLE = "SQL and trace";

    private TraceViewBuilder() {}

    public static View buildAnswerTraceView(
            String question, ZonedDateTime askedAt, String sql, ModelQueryPlan plan, QuestionTrace trace) {
        List<ReplyPart> parts = new ArrayList<>(List.of(
                ReplyPart.createParagraph(question), ReplyPart.createHeading("SQL"), ReplyPart.createCodeBlock(sql)));
        parts.add(ReplyPart.createNote("Ran read-only, with “now” as %s in %s."
                .formatted(
                        askedAt.format(DateTimeFormatter.ofPattern("d MMMM yyyy, HH:mm", Locale.ENGLISH)),
                        askedAt.getZone())));
        parts.addAll(renderPlan(plan));
        parts.addAll(renderAttempts(trace.attempts()));
        parts.addAll(renderSteps(trace));
        return new View(TITLE, parts);
    }

    public static View buildFailureTraceView(String question, QuestionTrace trace) {
        List<ReplyPart> parts = new ArrayList<>(List.of(ReplyPart.createParagraph(question)));
        parts.addAll(renderAttempts(trace.attempts()));
        parts.addAll(renderSteps(trace));
        return new View(TITLE, parts);
    }

    private static List<ReplyPart> renderPlan(ModelQueryPlan plan) {
        List<LabeledValue> facts = Stream.of(
                        createLabeledValue("Tables", plan.tables()), createLabeledValue("Measures", plan.metrics()),
                        createLabeledValue("Filters", plan.filters()),
                                createLabeledValue("Assumptions", plan.assumptions()))
                .filter(labeledValue -> !labeledValue.value().isBlank())
                .toList();
        return facts.isEmpty()
                ? List.of()
                : List.of(ReplyPart.createHeading("The model's plan"), new KeyValueListPart(facts));
    }

    private static LabeledValue createLabeledValue(String label, List<String> values) {
        return new LabeledValue(label, String.join("; ", values));
    }

    private static List<ReplyPart> renderAttempts(List<TracedSqlAttempt> attempts) {
        if (attempts.isEmpty()) {
            return List.of();
        }
        List<ReplyPart> parts = new ArrayList<>(List.of(ReplyPart.createHeading("Attempts")));
        for (TracedSqlAttempt attempt : attempts) {
            parts.add(ReplyPart.createParagraph(
                    "Attempt %d: %s".formatted(attempt.number(), attempt.fault().orElse("accepted."))));
            if (attempt.fault().isPresent() && !attempt.sql().isBlank()) {
                parts.add(ReplyPart.createCodeBlock(attempt.sql()));
            }
        }
        return List.copyOf(parts);
    }

    private static List<ReplyPart> renderSteps(QuestionTrace trace) {
        if (trace.steps().isEmpty()) {
            return List.of();
        }
        String lines =
                trace.steps().stream().map(TraceViewBuilder::formatTraceStep).collect(joining("\n"));
        return List.of(
                ReplyPart.createHeading("Steps"),
                ReplyPart.createCodeBlock(lines),
                ReplyPart.createNote(formatModelUsage(trace.usage())));
    }

    private static String formatTraceStep(TraceStep step) {
        String name = step.attempt() > 1 ? step.name() + " " + step.attempt() : step.name();
        return String.format(Locale.ROOT, "%-12s %,9.1f ms  %s", name, step.millis(), step.status());
    }

    private static String formatModelUsage(ModelUsage usage) {
        if (usage.modelCalls() == 0) {
            return "No model call.";
        }
        return String.format(
                Locale.ROOT,
                "%d model %s: %,d tokens in (%,d cached), %,d out.",
                usage.modelCalls(),
                usage.modelCalls() == 1 ? "call" : "calls",
                usage.inputTokens(),
                usage.cachedTokens(),
                usage.outputTokens());
    }
}
