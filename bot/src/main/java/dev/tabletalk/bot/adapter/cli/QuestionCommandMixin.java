package dev.tabletalk.bot.adapter.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// The question arguments shared by `ask` and `demo`, and the code that answers the question.
final class QuestionCommandMixin {
    @Parameters(paramLabel = "QUESTION", arity = "0..*", description = "If omitted, an interactive session starts.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--confirm", description = "Show each query and ask before it runs.")
    private boolean requireConfirmation;

    /// Answers the question, or starts an interactive session if none was given. Returns the exit code.
    int answerQuestions(TerminalQueryClient client, OutputOptions output) throws IOException {
        try (var lineReader = new TerminalLineReader()) {
            var session = new TerminalSession(client, lineReader, output, requireConfirmation);
            if (!words.isEmpty()) {
                return output.writeOutcome(session.answerInput(getQuestionText()));
            }
            client.verifyConnection();
            session.runPromptLoop();
            return 0;
        }
    }

    /// Returns the question, or an empty string if none was given.
    String getQuestionText() {
        return String.join(" ", words);
    }
}
