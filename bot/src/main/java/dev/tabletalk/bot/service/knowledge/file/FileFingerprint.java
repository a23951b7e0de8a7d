package dev.tabletalk.bot.service.knowledge.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The attributes by which a changed file is detected. `fileKey` changes when the file is replaced by a
/// rename or a symbolic link, as in a Kubernetes volume.
record FileFingerprint(
        FileTime modifiedAt,
        long size,
        boolean readable,
        @Nullable Object fileKey) {
    /// Returns the fingerprint of each of `paths`, or empty for one that does not exist.
    static List<Optional<FileFingerprint>> readFingerprints(List<Path> paths) {
        return paths.stream().map(FileFingerprint::readFingerprint).toList();
    }

    private static Optional<FileFingerprint> readFingerprint(Path path) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            return Optional.of(new FileFingerprint(
                    attributes.lastModifiedTime(), attributes.size(), Files.isReadable(path), attributes.fileKey()));
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
