package dev.tabletalk.bot.service.state.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.file.PathUtils;
import org.tukaani.xz.XZInputStream;

/// The PostgreSQL executables, extracted from the class path once per operating system user.
final class PostgresBinaries {
    /// The version of the bundled binaries. It is part of their directory name, so a start does not have to read
    /// the archive.
    static final String VERSION = "18.6.0";

    private static final String OS_NAME = System.getProperty("os.name");

    private final Path installDirectory;

    private PostgresBinaries(Path installDirectory) {
        this.installDirectory = installDirectory;
    }

    /// Extracts the binaries to the user's cache directory unless they are already there. Uses `fallbackDirectory`
    /// if the home directory is not writable, as in many containers.
    static PostgresBinaries extractBinariesIfMissing(Path fallbackDirectory) throws IOException {
        URL archiveLocation =
                PostgresPlatform.detectHostPlatform().locateBinaries(PostgresBinaries.class.getClassLoader());
        Path userHome = Path.of(System.getProperty("user.home"));
        Path cacheDirectory = Files.isWritable(userHome) ? userHome.resolve(".cache/tabletalk") : fallbackDirectory;
        Path installDirectory = cacheDirectory.resolve("postgresql-" + VERSION + "-" + System.getProperty("os.arch"));
        if (Files.notExists(installDirectory)) {
            Path temporaryDirectory = Files.createTempDirectory(Files.createDirectories(cacheDirectory), "unpacking");
            extractArchive(archiveLocation, temporaryDirectory);
            try {
                Files.move(temporaryDirectory, installDirectory, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                if (Files.notExists(installDirectory)) {
                    throw e;
                }
                PathUtils.deleteDirectory(temporaryDirectory); // another process extracted the binaries first
            }
        }
        return new PostgresBinaries(installDirectory);
    }

    /// Runs `program` until it exits. Returns empty if the exit code is 0, otherwise the program's output.
    Optional<String> runProgram(String program, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        if (OS_NAME.equals("Linux") && System.getProperty("user.name").equals("root")) {
            // PostgreSQL refuses to run as root. In a user namespace it can access root's files but has no root
            // privileges.
            command.addAll(List.of("unshare", "--user"));
        }
        command.add(installDirectory.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));

        // Output goes to a file because a server that outlives the program could keep a pipe open.
        Path outputFile = Files.createTempFile("tabletalk-" + program, null);
        try {
            var processBuilder = new ProcessBuilder(command)
                    .directory(installDirectory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(outputFile.toFile());
            processBuilder.environment().keySet().removeIf(name -> name.startsWith("PG"));
            processBuilder.environment().put("LC_ALL", "C");
            return processBuilder.start().waitFor() == 0
                    ? Optional.empty()
                    : Optional.of(new String(Files.readAllBytes(outputFile), UTF_8).strip());
        } finally {
            outputFile.toFile().delete();
        }
    }

    private static void extractArchive(URL archiveLocation, Path directory) throws IOException {
        try (InputStream archive = archiveLocation.openStream();
                var tar = new TarArchiveInputStream(new XZInputStream(archive))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path target = entry.resolveIn(directory);
                Files.createDirectories(target.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(target, Path.of(entry.getLinkName()));
                } else if (entry.isFile()) {
                    Files.copy(tar, target);
                    target.toFile().setExecutable(true);
                }
            }
        }
    }
}
