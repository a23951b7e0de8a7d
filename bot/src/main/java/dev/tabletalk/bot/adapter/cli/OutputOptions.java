package dev.tabletalk.bot.adapter.cli;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.bot.adapter.http.OutcomeJsonSerializer;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.export.TemporaryCsvFile;
import dev.tabletalk.charts.ChartRenderer;
import dev.tabletalk.charts.PngImage;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.execution.ResultColumn;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// The `--format` and `--chart` options. Writes an [Outcome] in the selected format.
final class OutputOptions {
    enum OutputFormat {
        TABLE,
        JSON,
        CSV
    }

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), json or csv.")
    private OutputFormat format = OutputFormat.TABLE;

    @Option(names = "--chart", paramLabel = "FILE", description = "Save the chart as a PNG.")
    private Optional<Path> chartFile = Optional.empty();

    PrintWriter getStdout() {
        return requireNonNull(command).commandLine().getOut();
    }

    PrintWriter getStderr() {
        return requireNonNull(command).commandLine().getErr();
    }

    /// Writes `outcome` and returns the exit code: 0 if every part is answered, otherwise 1. In JSON and CSV format,
    /// standard
    /// output contains only the data.
    int writeOutcome(Outcome outcome) {
        if (format == OutputFormat.JSON) {
            getStdout().println(OutcomeJsonSerializer.serializeOutcome(outcome));
        } else {
            outcome.parts().forEach(this::writeOutcomePart);
        }
        if (outcome.getFirstPart() instanceof Outcome.Answered answered) {
            chartFile.ifPresent(file -> saveChart(answered, file));
        }
        return outcome.parts().stream().allMatch(Outcome.Answered.class::isInstance) ? 0 : 1;
    }

    private void writeOutcomePart(OutcomePart part) {
        if (format == OutputFormat.CSV && part instanceof Outcome.Answered answered) {
            writeCsv(answered);
        } else {
            (part instanceof Outcome.Answered ? getStdout() : getStderr())
                    .println(TerminalOutcomeFormatter.formatOutcome(part));
        }
    }

    private void writeCsv(Outcome.Answered answered) {
        try (var file = new TemporaryCsvFile()) {
            file.writeRow(
                    answered.result().columns().stream().map(ResultColumn::name).toList());
            answered.result()
                    .rows()
                    .forEach(row -> file.writeRow(
                            row.stream().map(cell -> cell == null ? "" : cell).toList()));
            // Strip the byte order mark: Excel needs it, but it would break the next program in a pipe.
            getStdout().print(Files.readString(file.flushAndGetPath()).substring(1));
            getStdout().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        answered.caveats().forEach(caveat -> getStderr().println(AnsiTextStyle.sanitizeText(caveat.message())));
    }

    private void saveChart(Outcome.Answered answered, Path file) {
        Optional<PngImage> image = answered.presentation().chart().flatMap(new ChartRenderer()::renderChart);
        if (image.isEmpty()) {
            getStderr().println("This result has no chart, so " + file + " was not written.");
            return;
        }
        try {
            Files.write(file, image.get().getBytes());
            getStderr().println("Chart saved to " + file);
        } catch (IOException _) {
            throw new OperatorConfigurationException(
                    "Cannot write " + file + ". Check that the --chart directory exists and is writable.");
        }
    }
}
