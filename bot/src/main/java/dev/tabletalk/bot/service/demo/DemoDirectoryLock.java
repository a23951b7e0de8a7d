package dev.tabletalk.bot.service.demo;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// An exclusive lock on a numbered data directory. Only one process can use a server's directory, so a demo that
/// starts while another is running takes the next number, and reuses any data that an earlier run loaded there.
final class DemoDirectoryLock implements AutoCloseable {
    /// File locks are held per process, and a second attempt on the same file would release the first lock.
    private static final Set<Path> LOCKED_BY_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path directory;
    private final FileChannel lock;

    private DemoDirectoryLock(Path directory, FileChannel lock) {
        this.directory = directory;
        this.lock = lock;
    }

    static DemoDirectoryLock lockFirstFreeDirectory(Path parent) {
        try {
            for (int directoryNumber = 1; ; directoryNumber++) {
                Path directory = Files.createDirectories(parent.resolve(String.valueOf(directoryNumber)))
                        .toRealPath();
                if (LOCKED_BY_THIS_PROCESS.add(directory)) {
                    var directoryLock = new DemoDirectoryLock(
                            directory,
                            FileChannel.open(
                                    directory.resolve("taken"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
                    if (directoryLock.lock.tryLock() != null) {
                        return directoryLock;
                    }
                    directoryLock.close();
                }
            }
        } catch (IOException _) {
            throw new OperatorConfigurationException(
                    "The demo cannot store its data in %s. Make it writable, or set TABLETALK_STATE_DIRECTORY."
                            .formatted(parent));
        }
    }

    Path getDirectory() {
        return directory;
    }

    @Override
    public void close() {
        if (!lock.isOpen()) {
            return;
        }
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            LOCKED_BY_THIS_PROCESS.remove(directory);
        }
    }
}
