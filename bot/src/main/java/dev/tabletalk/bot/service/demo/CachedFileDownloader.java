package dev.tabletalk.bot.service.demo;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;

/// Downloads `url` to `target` once. The file is stored only if its SHA-256 equals `sha256`.
record CachedFileDownloader(URI url, String sha256, Path target) {
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final int BYTES_PER_MEGABYTE = 1_000_000;
    private static final int MAX_MEGABYTES = 50;

    Path downloadFileUnlessCached(PrintWriter progress) {
        if (Files.isRegularFile(target) && Sha256Hasher.hashFile(target).equals(sha256)) {
            return target;
        }
        try {
            byte[] body = downloadBody(progress);
            if (!Sha256Hasher.hashBytes(body).equals(sha256)) {
                throw new IOException("the response body does not have the expected SHA-256 " + sha256);
            }
            Path temporaryFile = Files.write(Files.createTempFile(target.resolveSibling(""), "download", null), body);
            return Files.move(temporaryFile, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            String cause = e instanceof UnknownHostException ? "the host was not found" : e.getMessage();
            throw new OperatorConfigurationException(
                    "Cannot download %s (%s). Try again, or load a copy with --file.".formatted(url, cause));
        }
    }

    /// Downloads the response body. Uses `HttpURLConnection` because `HttpClient` cannot time out a stalled body.
    private byte[] downloadBody(PrintWriter progress) throws IOException {
        var connection = (HttpURLConnection) url.toURL().openConnection();
        connection.setConnectTimeout(TIMEOUT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        progress.print("Downloading " + target.getFileName());
        progress.flush();
        try {
            if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw new IOException("HTTP " + connection.getResponseCode());
            }
            return readBody(connection.getInputStream(), connection.getContentLengthLong(), progress);
        } finally {
            progress.println();
            progress.flush();
            connection.disconnect();
        }
    }

    private byte[] readBody(InputStream input, long contentLength, PrintWriter progress) throws IOException {
        var body = new ByteArrayOutputStream();
        for (byte[] chunk = input.readNBytes(BYTES_PER_MEGABYTE);
                chunk.length > 0;
                chunk = input.readNBytes(BYTES_PER_MEGABYTE)) {
            body.write(chunk);
            if (body.size() > MAX_MEGABYTES * BYTES_PER_MEGABYTE) {
                throw new IOException("the response body is larger than " + MAX_MEGABYTES + " MB");
            }
            String percentage = contentLength > 0 ? " (" + 100L * body.size() / contentLength + "%)" : "";
            progress.printf(
                    Locale.ROOT,
                    "\rDownloading %s: %.1f MB%s",
                    target.getFileName(),
                    (double) body.size() / BYTES_PER_MEGABYTE,
                    percentage);
            progress.flush();
        }
        return body.toByteArray();
    }
}
