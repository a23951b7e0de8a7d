package dev.tabletalk.evaluation;

import dev.tabletalk.bot.app.Main;
import dev.tabletalk.evaluation.bench.BenchmarkCommand;
import java.time.Clock;
import java.time.ZoneId;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/// The entry point of the `eval` and `bench` commands.
@Command(name = "tabletalk")
public final class EvaluationMain {

    private EvaluationMain() {}

    public static void main(String[] arguments) {
        var evalCommand = new EvalCommand(System.getenv(), Clock.system(ZoneId.systemDefault()));
        System.exit(createCommandLine(evalCommand).execute(arguments));
    }

    static CommandLine createCommandLine(EvalCommand evalCommand) {
        return Main.configureCommandLine(
                new CommandLine(new EvaluationMain()).addSubcommand(evalCommand).addSubcommand(new BenchmarkCommand()));
    }
}
