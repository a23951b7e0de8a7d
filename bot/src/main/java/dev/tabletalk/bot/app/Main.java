package dev.tabletalk.bot.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tabletalk.bot.adapter.cli.AskCommand;
import dev.tabletalk.bot.adapter.cli.DemoCommand;
import dev.tabletalk.bot.adapter.cli.InitCommand;
import dev.tabletalk.bot.adapter.cli.RunSqlCommand;
import dev.tabletalk.bot.adapter.cli.TeamsAppPackageCommand;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.telemetry.LoggingConfiguration;
import dev.tabletalk.core.error.OutageException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/// The program's entry point.
@Command(
        name = "tabletalk",
        description = "Answers plain-English questions about a PostgreSQL database.",
        mixinStandardHelpOptions = true,
        version = "Tabletalk 0.1.0",
        scope = ScopeType.INHERIT,
        subcommands = {
            DemoCommand.class,
            InitCommand.class,
            AskCommand.class,
            RunSqlCommand.class,
            ServeCommand.class,
            DiagnosticsCommand.class,
            TeamsAppPackageCommand.class
        })
public final class Main {
    /// The exit code for invalid settings or arguments. An unanswered question exits with 1.
    private static final int SETUP_ERROR_EXIT_CODE = 2;

    private Main() {}

    public static void main(String[] arguments) {
        LoggingConfiguration.configureTerminalLogging();
        System.exit(createCommandLine().execute(arguments));
    }

    /// Creates the command line. Argument, setup and outage errors are printed as one line without a stack trace.
    public static CommandLine createCommandLine() {
        var commandLine = new CommandLine(new Main(), new CliCommandFactory());
        commandLine
                .getCommandSpec()
                .usageMessage()
                .footer("The launcher also has eval, bench and test: accuracy, speed and the test suite.");
        return configureCommandLine(commandLine);
    }

    public static CommandLine configureCommandLine(CommandLine commandLine) {
        return commandLine
                .setCaseInsensitiveEnumValuesAllowed(true)
                // Disable @file expansion, because a question may begin with @.
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8))
                .setParameterExceptionHandler((exception, _) -> reportSetupError(
                        exception.getCommandLine(),
                        exception.getMessage() + ". See `"
                                + exception.getCommandLine().getCommandSpec().qualifiedName() + " --help`."))
                .setExecutionExceptionHandler((exception, command, _) -> {
                    if (exception instanceof OperatorConfigurationException || exception instanceof OutageException) {
                        return reportSetupError(command, String.valueOf(exception.getMessage()));
                    }
                    throw exception;
                });
    }

    private static int reportSetupError(CommandLine command, String message) {
        command.getErr().println(message);
        return SETUP_ERROR_EXIT_CODE;
    }
}
