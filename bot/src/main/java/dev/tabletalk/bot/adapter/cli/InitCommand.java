package dev.tabletalk.bot.adapter.cli;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.bot.adapter.cli.TerminalQueryClient.TerminalQueryClientFactory;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.knowledge.file.ProposalFileFormatter;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.core.proposal.KnowledgeProposal;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "init", description = "Propose a knowledge file: metrics, dimensions and table filters.")
public final class InitCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Option(names = "--output", paramLabel = "FILE", description = "The file to create. Default: ID-knowledge.yaml.")
    private Optional<Path> outputOption = Optional.empty();

    @Mixin
    private ConfigFileOption configOption = new ConfigFileOption();

    @Mixin
    private DatabaseOption databaseOption = new DatabaseOption();

    private final TerminalQueryClientFactory clientFactory;

    public InitCommand(TerminalQueryClientFactory clientFactory) {
        this.clientFactory = clientFactory;
    }

    @Override
    public Integer call() {
        ApplicationSettings settings = configOption.loadSettings();
        DatabaseSettings database = databaseOption.selectDatabase(settings);
        Path outputFile =
                outputOption.orElse(Path.of(database.id() + "-knowledge.yaml")).toAbsolutePath();
        validateOutputFile(outputFile);
        KnowledgeProposal proposal;
        try (TerminalQueryClient client = clientFactory.openClient(settings, database, KnowledgeBase.NONE)) {
            client.verifyConnection();
            QueryService queryService = client.queryService();
            // The terminal's service grants exactly the selected database.
            proposal = queryService.proposeKnowledge(
                    queryService.listGrants(Principal.TERMINAL_USER).getFirst());
        }
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        proposal.notes().forEach(note -> out.println("Note: " + note.replaceAll("\\p{C}", " ")));
        if (proposal.entries().isEmpty()) {
            out.println("Found nothing new to propose, and wrote no file.");
            return 1;
        }
        List<String> instructions = List.of(
                "Nothing applies yet. Check each entry against its figure, and correct or delete it.",
                describeApproval(database, outputFile));
        String title = "Proposed by `tabletalk init`. The figures are of %s, with all table filters applied."
                .formatted(LocalDate.now(database.timeZone()));
        createFile(
                outputFile,
                ProposalFileFormatter.formatProposal(
                        proposal,
                        Stream.concat(Stream.of(title), instructions.stream()).toList()));
        out.printf("Wrote %s with %s.%n", outputFile, proposal.describeContents());
        instructions.forEach(out::println);
        return 0;
    }

    private static String describeApproval(DatabaseSettings database, Path outputFile) {
        String variable = "TABLETALK_DATABASES_%s_KNOWLEDGE"
                .formatted(database.id().toUpperCase(Locale.ROOT).replace('-', '_'));
        return database.knowledgeFile()
                .map(file -> "Then copy the entries that you approve into " + file + ".")
                .orElse("Then approve the file: set knowledge = \"%s\" under [databases.%s] in the settings, or set %s."
                        .formatted(outputFile, database.id(), variable));
    }

    /// Reports an unusable `outputFile` before the proposal, which can take minutes, is computed.
    private static void validateOutputFile(Path outputFile) {
        if (Files.exists(outputFile, LinkOption.NOFOLLOW_LINKS)) {
            throw new OperatorConfigurationException(
                    "%s already exists. Move it, or pass another file as --output.".formatted(outputFile));
        }
        if (!Files.isDirectory(requireNonNull(outputFile.getParent()))) {
            throw new OperatorConfigurationException(
                    "Cannot write %s: the --output directory does not exist.".formatted(outputFile));
        }
    }

    private static void createFile(Path outputFile, String text) {
        try {
            Files.writeString(outputFile, text, StandardOpenOption.CREATE_NEW);
        } catch (IOException _) {
            throw new OperatorConfigurationException(
                    "Cannot create %s. Check that the --output directory is writable and the file does not exist."
                            .formatted(outputFile));
        }
    }
}
