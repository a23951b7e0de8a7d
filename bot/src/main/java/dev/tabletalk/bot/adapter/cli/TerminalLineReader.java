package dev.tabletalk.bot.adapter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/// Reads lines with editing and history. Opens the terminal lazily, because most commands read no input.
final class TerminalLineReader implements AutoCloseable {
    private @Nullable LineReader reader;

    /// Returns the next line without surrounding whitespace, or empty at the end of input or on Ctrl-C.
    synchronized Optional<String> readLine(String prompt) {
        try {
            return Optional.of(getOrCreateReader().readLine(prompt).strip());
        } catch (EndOfFileException | UserInterruptException _) {
            return Optional.empty();
        }
    }

    private LineReader getOrCreateReader() {
        if (reader == null) {
            try {
                // Prompts go to standard error, so that they stay out of piped JSON or CSV.
                Terminal terminal = TerminalBuilder.builder()
                        .dumb(true)
                        .encoding(UTF_8)
                        .systemOutput(TerminalBuilder.SystemOutput.ForcedSysErr)
                        .build();
                reader = LineReaderBuilder.builder()
                        .terminal(terminal)
                        .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                        .build();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return reader;
    }

    @Override
    public synchronized void close() throws IOException {
        if (reader != null) {
            reader.getTerminal().close();
        }
    }
}
