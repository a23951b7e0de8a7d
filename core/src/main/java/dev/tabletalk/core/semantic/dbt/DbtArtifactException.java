package dev.tabletalk.core.semantic.dbt;

import java.nio.file.Path;

/// A dbt artifact is missing, too large, malformed or of an unsupported version. The message names the
/// file.
public final class DbtArtifactException extends RuntimeException {
    DbtArtifactException(Path path, String cause) {
        super(path + ": " + cause);
    }
}
