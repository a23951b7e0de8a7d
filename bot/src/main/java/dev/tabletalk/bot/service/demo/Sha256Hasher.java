package dev.tabletalk.bot.service.demo;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/// Computes SHA-256 hashes as hexadecimal strings.
final class Sha256Hasher {
    private Sha256Hasher() {}

    static String hashText(String text) {
        return hashBytes(text.getBytes(StandardCharsets.UTF_8));
    }

    static String hashBytes(byte[] bytes) {
        return HexFormat.of().formatHex(createDigest().digest(bytes));
    }

    static String hashFile(Path file) {
        MessageDigest digest = createDigest();
        try (InputStream input = new DigestInputStream(Files.newInputStream(file), digest)) {
            input.transferTo(OutputStream.nullOutputStream());
        } catch (NoSuchFileException _) {
            throw new OperatorConfigurationException(file + " does not exist. Check the path.");
        } catch (IOException _) {
            throw new OperatorConfigurationException(
                    file + " cannot be read. Check that it is a file and that you may read it.");
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private static MessageDigest createDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
