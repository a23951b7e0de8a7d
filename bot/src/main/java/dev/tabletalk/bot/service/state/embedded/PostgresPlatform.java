package dev.tabletalk.bot.service.state.embedded;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;

/// A platform that has a PostgreSQL build. Each release archive contains the build of one platform.
enum PostgresPlatform {
    LINUX_AMD64("linux-amd64", "postgres-linux-x86_64.txz"),
    LINUX_AMD64_ALPINE("linux-amd64-alpine", "postgres-linux-x86_64-alpine_linux.txz"),
    LINUX_ARM64("linux-arm64", "postgres-linux-arm_64.txz"),
    /// Universal binaries, for Intel and Apple silicon.
    MACOS("macos", "postgres-darwin-x86_64.txz"),
    /// Also runs on ARM, under emulation.
    WINDOWS("windows", "postgres-windows-x86_64.txz");

    /// The argument of `./release`, and the suffix of the archive's name.
    private final String id;

    private final String resourceName;

    PostgresPlatform(String id, String resourceName) {
        this.id = id;
        this.resourceName = resourceName;
    }

    static PostgresPlatform detectHostPlatform() {
        return of(
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Files.exists(Path.of("/etc/alpine-release")));
    }

    /// Returns the platform for the values of `os.name` and `os.arch`. Throws [OperatorConfigurationException]
    /// if there is none.
    static PostgresPlatform of(String osName, String architecture, boolean isAlpine) {
        if (osName.startsWith("Mac")) {
            return MACOS;
        }
        if (osName.startsWith("Windows")) {
            return WINDOWS;
        }
        return switch (osName + " " + architecture) {
            case "Linux amd64", "Linux x86_64" -> isAlpine ? LINUX_AMD64_ALPINE : LINUX_AMD64;
            case "Linux aarch64" -> LINUX_ARM64;
            default ->
                throw new OperatorConfigurationException(
                        "There is no embedded PostgreSQL build for %s %s. To run `serve`, set state.url to a PostgreSQL database."
                                .formatted(osName, architecture));
        };
    }

    /// Returns the location of this platform's compressed binaries. Throws [OperatorConfigurationException],
    /// naming the release
    /// archive that contains them, if `classLoader` does not.
    URL locateBinaries(ClassLoader classLoader) {
        URL location = classLoader.getResource(resourceName);
        if (location == null) {
            throw new OperatorConfigurationException(
                    "This release archive is for another platform: it has no PostgreSQL build for %s. Use tabletalk-VERSION-%s.tar.gz, which `./release %s` makes."
                            .formatted(id, id, id));
        }
        return location;
    }
}
