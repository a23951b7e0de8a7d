package dev.tabletalk.bot.chat.reply;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ChartPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.TablePart;
import dev.tabletalk.charts.ChartRenderer;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.presentation.ChartSpec;
import dev.tabletalk.core.presentation.DisplayTable;
import dev.tabletalk.core.presentation.ResultPresentation;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Builds the [Reply] for each kind of [Outcome]. Thread-safe.
public final class OutcomeReplyBuilder {
    private static final Logger LOG = LoggerFactory.getLogger(OutcomeReplyBuilder.class);

    private static final int MAX_EXAMPLES = 20;

    private final ChartRenderer charts;

    public OutcomeReplyBuilder(ChartRenderer charts) {
        this.charts = charts;
    }

    /// Builds the complete reply, including the chart.
    ///
    /// @param turnId the stored turn that the buttons refer to
    /// @param knowledge supplies the verified questions, which work without a model
    /// @param extraButtons supplies the buttons that follow the standard ones under an answer
    public Reply buildReply(
            OutcomePart outcome,
            UUID turnId,
            Supplier<KnowledgeBase> knowledge,
            Supplier<List<ActionButton>> extraButtons) {
        return switch (outcome) {
            case Outcome.Answered answered -> buildAnswerReply(answered, turnId, extraButtons.get());
            case NeedsClarification clarification ->
                buildClarificationReply(
                        clarification.question(),
                        clarification.choices().stream()
                                .map(ClarificationChoice::label)
                                .toList(),
                        turnId);
            case UnanswerableOutcome unanswerable ->
                Reply.ofText(("I can't answer that from this data. " + unanswerable.reason()).strip());
            case RefusedOutcome refusedOutcome ->
                Reply.ofText(ProblemMessageFormatter.formatProblem(refusedOutcome.problem()));
            case FailedOutcome failedOutcome -> buildFailureReply(failedOutcome, turnId, knowledge);
        };
    }

    public static Reply buildClarificationReply(String question, List<String> choices, UUID turnId) {
        return choices.isEmpty()
                ? Reply.ofText(question)
                : new Reply(List.of(
                        ReplyPart.createParagraph(question), AnswerButtonFactory.createChoiceButtons(turnId, choices)));
    }

    private Reply buildAnswerReply(Outcome.Answered answer, UUID turnId, List<ActionButton> extraButtons) {
        ResultPresentation presentation = answer.presentation();
        List<ReplyPart> parts = new ArrayList<>();
        // Caveats that indicate a probable error come first, so that a user who reads only the first line sees them.
        answer.caveats().stream()
                .filter(caveat -> caveat.repair().isPresent())
                .forEach(caveat -> parts.add(ReplyPart.createWarning(caveat.message())));
        parts.add(ReplyPart.createParagraph(presentation.finding()));
        answer.caveats().stream()
                .filter(caveat -> caveat.repair().isEmpty())
                .forEach(caveat -> parts.add(ReplyPart.createParagraph(caveat.message())));
        if (hasMultipleCells(presentation.table())) {
            parts.add(new TablePart(presentation.table()));
        }
        presentation.chart().flatMap(this::renderChart).ifPresent(parts::add);
        buildFootnotes(answer).forEach(line -> parts.add(ReplyPart.createNote(line)));

        if (!answer.alternatives().isEmpty()) {
            parts.add(AnswerButtonFactory.createChoiceButtons(
                    turnId,
                    answer.alternatives().stream()
                            .map(ClarificationChoice::label)
                            .toList()));
        }
        List<ActionButton> buttons = new ArrayList<>(List.of(AnswerButtonFactory.createTraceButton(turnId)));
        if (presentation.table().totalRowCount() > 0) {
            buttons.add(AnswerButtonFactory.createExportButton(turnId));
        }
        buttons.addAll(extraButtons);
        parts.add(new ButtonGroupPart(buttons));
        return new Reply(parts);
    }

    private static boolean hasMultipleCells(DisplayTable table) {
        return table.totalRowCount() > 1
                || (table.totalRowCount() == 1 && table.headers().size() > 1);
    }

    private Optional<ReplyPart> renderChart(ChartSpec spec) {
        try {
            return charts.renderChart(spec).map(image -> new ChartPart(image, spec.title(), spec.altText()));
        } catch (RuntimeException e) {
            LOG.warn("Chart rendering failed; the answer is sent without a chart", e);
            return Optional.empty();
        }
    }

    private static List<String> buildFootnotes(Outcome.Answered answer) {
        List<String> lines = new ArrayList<>();
        if (!answer.presentation().receipt().isBlank()) {
            lines.add(answer.presentation().receipt());
        }
        if (!answer.plan().assumptions().isEmpty()) {
            lines.add("Assumed: "
                    + answer.plan().assumptions().stream()
                            .map(OutcomeReplyBuilder::appendFullStop)
                            .collect(joining(" ")));
        }
        if (!answer.definitions().isEmpty()) {
            lines.add("Definitions used: " + String.join(", ", answer.definitions()) + ".");
        }
        answer.verifiedBy().ifPresent(name -> lines.add(appendFullStop("Verified by " + name)));
        return lines;
    }

    private static String appendFullStop(String text) {
        return text.strip().replaceFirst("(?<=[\\p{L}\\p{N})'\"%])$", ".");
    }

    private static String formatExampleQuestions(KnowledgeBase knowledgeBase) {
        int omittedCount = knowledgeBase.getVerifiedQuestions().size() - MAX_EXAMPLES;
        return knowledgeBase.getVerifiedQuestions().stream()
                .limit(MAX_EXAMPLES)
                .map(verified -> "\n• " + verified.question())
                .collect(joining(
                        "",
                        "Ask me one of these as a new question:",
                        omittedCount > 0 ? "\n…and " + omittedCount + " more." : ""));
    }

    private static Reply buildFailureReply(
            FailedOutcome failedOutcome, UUID turnId, Supplier<KnowledgeBase> knowledge) {
        Reply problemReply = Reply.ofText(ProblemMessageFormatter.formatProblem(failedOutcome.problem()));
        if (failedOutcome.problem().code() == ProblemCode.NO_MODEL
                && !knowledge.get().getVerifiedQuestions().isEmpty()) {
            return problemReply.withAppendedPart(ReplyPart.createParagraph(formatExampleQuestions(knowledge.get())));
        }
        boolean hasDraftsToShow = failedOutcome.problem().hasRepairableCode()
                && !failedOutcome.trace().attempts().isEmpty();
        return hasDraftsToShow
                ? problemReply.withAppendedPart(
                        ReplyPart.createButtonGroup(AnswerButtonFactory.createTraceButton(turnId)))
                : problemReply;
    }
}
