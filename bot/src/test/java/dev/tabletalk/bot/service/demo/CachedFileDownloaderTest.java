package dev.tabletalk.bot.service.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CachedFileDownloaderTest {
    private static final String SHA_256_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    @TempDir
    Path directory;

    private final StringWriter progress = new StringWriter();
    private final AtomicInteger requestCount = new AtomicInteger();
    private final HttpServer server;

    CachedFileDownloaderTest() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    private CachedFileDownloader stubDownload(int status, String body) {
        server.createContext("/", exchange -> {
            try (exchange) {
                requestCount.incrementAndGet();
                exchange.sendResponseHeaders(status, body.length());
                exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
            }
        });
        return new CachedFileDownloader(
                URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/data.csv"),
                SHA_256_OF_ABC,
                directory.resolve("data.csv"));
    }

    @Test
    void reportsProgressAndRedownloadsOnlyCorruptFile() throws IOException {
        CachedFileDownloader downloader = stubDownload(200, "abc");

        assertThat(downloader.downloadFileUnlessCached(new PrintWriter(progress)))
                .hasContent("abc");
        assertThat(progress.toString()).contains("100%");
        Files.writeString(downloader.downloadFileUnlessCached(new PrintWriter(progress)), "ab");
        assertThat(requestCount).hasValue(1);
        assertThat(downloader.downloadFileUnlessCached(new PrintWriter(progress)))
                .hasContent("abc");
    }

    @Test
    void discardsDownloadOnHashMismatch() {
        assertThatThrownBy(() -> stubDownload(200, "abd").downloadFileUnlessCached(new PrintWriter(progress)))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageContainingAll("SHA-256", "--file");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void reportsHttpStatusOnFailure() {
        assertThatThrownBy(() -> stubDownload(503, "busy").downloadFileUnlessCached(new PrintWriter(progress)))
                .hasMessageContainingAll("HTTP 503", "--file");
    }
}
