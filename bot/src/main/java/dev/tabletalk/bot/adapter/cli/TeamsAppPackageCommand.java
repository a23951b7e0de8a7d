package dev.tabletalk.bot.adapter.cli;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.bot.adapter.teams.TeamsAppPackageBuilder;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "teams-package", description = "Build the app package to upload to Microsoft Teams.")
public final class TeamsAppPackageCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Option(names = "--app-id", required = true, paramLabel = "ID", description = "The bot's Microsoft App ID.")
    private String appId = "";

    @Option(
            names = "--website",
            paramLabel = "URL",
            description = "Your page about the bot, its terms and its privacy notice.")
    private URI website = TeamsAppPackageBuilder.PLACEHOLDER_WEBSITE;

    @Option(names = "--output", paramLabel = "FILE", description = "The output ZIP file. Default: ${DEFAULT-VALUE}.")
    private Path outputFile = Path.of("tabletalk-teams.zip");

    @Override
    public Integer call() throws IOException {
        byte[] zip = TeamsAppPackageBuilder.buildPackage(appId, website);
        try {
            Files.write(outputFile, zip);
        } catch (IOException _) {
            throw new OperatorConfigurationException(
                    "Cannot write %s. Check that the --output directory exists and is writable.".formatted(outputFile));
        }
        requireNonNull(command)
                .commandLine()
                .getOut()
                .printf("Wrote %s. Upload it in the Teams admin center, under Teams apps > Manage apps.%n", outputFile);
        return 0;
    }
}
