package dev.tabletalk.testkit;

import java.nio.file.Path;

/// Locates the public data sets in `shared/data` next to the repository, for the tests tagged `shared`.
public final class PublicDatasetLocator {
    private PublicDatasetLocator() {}

    /// Returns the directory of the data set `name`, relative to a module directory.
    public static Path getDatasetDirectory(String name) {
        return Path.of("../../shared/data", name);
    }
}
