package dev.tabletalk.bot.app;

import dev.tabletalk.bot.adapter.cli.AskCommand;
import dev.tabletalk.bot.adapter.cli.DemoCommand;
import dev.tabletalk.bot.adapter.cli.InitCommand;
import dev.tabletalk.bot.adapter.cli.RunSqlCommand;
import picocli.CommandLine;
import picocli.CommandLine.IFactory;

/// Constructs the commands that have dependencies, and leaves all other types to picocli.
final class CliCommandFactory implements IFactory {
    @Override
    public <K> K create(Class<K> type) throws Exception {
        if (type == AskCommand.class) {
            return type.cast(new AskCommand(TerminalModule::openClient));
        }
        if (type == DemoCommand.class) {
            return type.cast(new DemoCommand(TerminalModule::openClient));
        }
        if (type == InitCommand.class) {
            return type.cast(new InitCommand(TerminalModule::openClient));
        }
        if (type == RunSqlCommand.class) {
            return type.cast(new RunSqlCommand(TerminalModule::openClient));
        }
        return CommandLine.defaultFactory().create(type);
    }
}
