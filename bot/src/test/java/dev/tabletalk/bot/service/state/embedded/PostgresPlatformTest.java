package dev.tabletalk.bot.service.state.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresPlatformTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            Linux,      amd64,   false, binaries-linux-amd64-18,     linux-amd64
            Linux,      amd64,   true,  binaries-linux-amd64-alpine, linux-amd64-alpine
            Linux,      aarch64, false, binaries-linux-arm64v8,      linux-arm64
            Mac OS X,   aarch64, false, binaries-darwin,             macos
            Mac OS X,   x86_64,  false, binaries-darwin,             macos
            Windows 11, amd64,   false, binaries-windows,            windows
            """)
    void locatesBinariesOrReportsMissingArchiveName(
            String osName, String architecture, boolean isAlpine, String expectedJar, String expectedPlatform) {
        var platform = PostgresPlatform.of(osName, architecture, isAlpine);

        assertThat(platform.locateBinaries(getClass().getClassLoader()).toString())
                .contains(expectedJar);
        assertThatThrownBy(() -> platform.locateBinaries(ClassLoader.getPlatformClassLoader()))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageContaining("-" + expectedPlatform + ".tar.gz");
    }

    @Test
    void rejectsUnsupportedPlatform() {
        assertThatThrownBy(() -> PostgresPlatform.of("FreeBSD", "amd64", false))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageContainingAll("FreeBSD amd64", "state.url");
    }
}
