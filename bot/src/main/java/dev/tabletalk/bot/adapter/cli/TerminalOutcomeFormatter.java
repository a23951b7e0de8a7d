package dev.tabletalk.bot.adapter.cli;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.presentation.ResultPresentation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Formats an [Outcome] as terminal text.
final class TerminalOutcomeFormatter {
    private TerminalOutcomeFormatter() {}

    static String formatOutcome(OutcomePart outcome) {
        return switch (outcome) {
            case Outcome.Answered answered -> formatAnswer(answered);
            case NeedsClarification clarification ->
                AnsiTextStyle.BOLD.applyStyle(clarification.question()) + formatChoices(clarification.choices());
            case UnanswerableOutcome unanswerable ->
                "The data cannot answer this. " + AnsiTextStyle.sanitizeText(unanswerable.reason());
            case RefusedOutcome refusedOutcome ->
                AnsiTextStyle.sanitizeText(refusedOutcome.problem().message());
            case FailedOutcome failedOutcome ->
                AnsiTextStyle.sanitizeText(failedOutcome.problem().message());
        };
    }

    static String formatChoices(List<ClarificationChoice> choices) {
        return IntStream.range(0, choices.size())
                .mapToObj(index -> "\n  " + (index + 1) + ". "
                        + AnsiTextStyle.sanitizeText(choices.get(index).label()))
                .collect(joining());
    }

    private static String formatAnswer(Outcome.Answered answered) {
        ResultPresentation presentation = answered.presentation();
        List<String> lines = new ArrayList<>();
        formatCaveats(answered, true).forEach(lines::add);
        lines.add(AnsiTextStyle.BOLD.applyStyle(presentation.finding()));
        formatCaveats(answered, false).forEach(lines::add);
        if (!presentation.table().rows().isEmpty()) {
            lines.add("\n" + TerminalTableFormatter.formatTable(presentation.table()));
        }
        lines.add("\n" + AnsiTextStyle.FAINT.applyStyle(presentation.receipt()));
        answered.plan()
                .assumptions()
                .forEach(assumption -> lines.add(AnsiTextStyle.FAINT.applyStyle("Assumed: " + assumption)));
        if (!answered.definitions().isEmpty()) {
            lines.add(AnsiTextStyle.FAINT.applyStyle("Definitions used: " + String.join(", ", answered.definitions())));
        }
        answered.verifiedBy().ifPresent(name -> lines.add(AnsiTextStyle.FAINT.applyStyle("Verified by " + name + ".")));
        lines.add("\n" + AnsiTextStyle.highlightSql(answered.query().sql()));
        return String.join("\n", lines);
    }

    private static Stream<String> formatCaveats(Outcome.Answered answered, boolean repairable) {
        return answered.caveats().stream()
                .filter(caveat -> caveat.repair().isPresent() == repairable)
                .map(caveat -> AnsiTextStyle.WARNING.applyStyle((repairable ? "Warning: " : "") + caveat.message()));
    }
}
