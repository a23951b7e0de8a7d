package dev.tabletalk.bot.adapter.cli;

import dev.tabletalk.bot.service.query.QuestionRequest;
import dev.tabletalk.bot.service.query.QuestionRequest.FollowUpHistoryMode;
import dev.tabletalk.bot.service.query.QuestionResponse;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.planning.ConversationTurn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// An interactive terminal session. Keeps the conversation history so that a question can follow up on the previous
/// one.
final class TerminalSession {
    private static final Set<String> EXIT_COMMANDS = Set.of("exit", "quit", "\\q");
    private static final Set<String> RESET_COMMANDS = Set.of("new", "start over");

    private final TerminalQueryClient client;
    private final TerminalLineReader lineReader;
    private final OutputOptions output;
    private final boolean requireConfirmation;
    private final List<ConversationTurn> history = new ArrayList<>();
    private List<ClarificationChoice> choices = List.of();

    TerminalSession(
            TerminalQueryClient client,
            TerminalLineReader lineReader,
            OutputOptions output,
            boolean requireConfirmation) {
        this.client = client;
        this.lineReader = lineReader;
        this.output = output;
        this.requireConfirmation = requireConfirmation;
    }

    /// Reads and answers questions until an exit command or the end of input.
    void runPromptLoop() {
        output.getStderr()
                .println(AnsiTextStyle.FAINT.applyStyle(
                        "Ask a question, then follow it up. \"new\" starts over and Ctrl-D leaves."));
        for (Optional<String> line = lineReader.readLine("ask> ");
                line.isPresent();
                line = lineReader.readLine("ask> ")) {
            String command = line.get().toLowerCase(Locale.ROOT);
            if (EXIT_COMMANDS.contains(command)) {
                return;
            }
            if (RESET_COMMANDS.contains(command)) {
                history.clear();
                choices = List.of();
            } else if (!command.isEmpty()) {
                Outcome outcome = answerInput(line.get());
                output.writeOutcome(outcome);
                if (outcome instanceof Outcome.Answered && !choices.isEmpty()) {
                    output.getStderr()
                            .println("\nType a number for:" + TerminalOutcomeFormatter.formatChoices(choices));
                }
                output.getStderr().println();
            }
        }
    }

    Outcome answerInput(String input) {
        Optional<ClarificationChoice> choice = IntStream.range(0, choices.size())
                .filter(index -> input.equals(Integer.toString(index + 1))
                        || input.equalsIgnoreCase(choices.get(index).label()))
                .mapToObj(choices::get)
                .findFirst();
        Optional<ReplayableQuery> choiceQuery = choice.flatMap(ClarificationChoice::query);

        // The label of a choice with a query may be a stored value. Keep it out of `history`, which is sent to the
        // model.
        String text = choiceQuery.isPresent()
                ? history.removeLast().question()
                : choice.map(ClarificationChoice::label).orElse(input);
        // The terminal has no threads, so a verified question starts a new conversation.
        FollowUpHistoryMode historyMode = choiceQuery.isEmpty()
                ? FollowUpHistoryMode.RESET_ON_VERIFIED_QUESTION
                : FollowUpHistoryMode.ALWAYS_FOLLOW_UP;
        QuestionResponse response = client.answerQuestion(QuestionRequest.of(text)
                .withQuery(choiceQuery)
                .withHistory(history, historyMode)
                .withConfirmation(this::confirmQuery));
        if (!response.followUp()) {
            history.clear();
        }
        response.outcome().parts().forEach(part -> recordTurn(text, part));
        return response.outcome();
    }

    private void recordTurn(String text, OutcomePart outcome) {
        choices = outcome.listChoices();
        if (outcome instanceof Outcome.Answered answered) {
            history.add(answered.query().toConversationTurn(text));
        } else if (outcome instanceof NeedsClarification clarification) {

            boolean quotesStoredValues =
                    choices.stream().anyMatch(choice -> choice.query().isPresent());
            history.add(new ConversationTurn(
                    text, "", quotesStoredValues ? Optional.empty() : Optional.of(clarification.question())));
        }
    }

    private synchronized boolean confirmQuery(String sql) {
        if (!requireConfirmation) {
            return true;
        }
        output.getStderr().println(AnsiTextStyle.highlightSql(sql));
        return lineReader
                .readLine("Run this? [y/N] ")
                .filter(reply -> reply.matches("(?i)y(es)?"))
                .isPresent();
    }
}
