package dev.tabletalk.bot.app;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.bot.adapter.cli.AnsiTextStyle;
import dev.tabletalk.bot.adapter.cli.ConfigFileOption;
import dev.tabletalk.bot.app.doctor.DiagnosticResult;
import dev.tabletalk.bot.app.doctor.DiagnosticResult.DiagnosticStatus;
import dev.tabletalk.bot.app.doctor.DiagnosticRunner;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "doctor", description = "Test each configured component and report how to fix failures.")
final class DiagnosticsCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Mixin
    private ConfigFileOption configOption = new ConfigFileOption();

    private boolean hasFailure;

    @Override
    public Integer call() {
        DiagnosticRunner.runDiagnostics(configOption::loadSettings, this::printResult);
        return hasFailure ? 1 : 0;
    }

    private void printResult(DiagnosticResult result) {
        hasFailure |= result.status() == DiagnosticStatus.FAULT;
        String statusLabel = switch (result.status()) {
            case OK -> AnsiTextStyle.LITERAL.applyStyle("ok   ");
            case OFF -> AnsiTextStyle.FAINT.applyStyle("off  ");
            case FAULT -> AnsiTextStyle.WARNING.applyStyle("FAULT");
        };
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        out.printf("%s  %s: %s%n", statusLabel, result.component(), AnsiTextStyle.sanitizeText(result.detail()));
    }
}
