package dev.tabletalk.bot.service.state.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tabletalk.core.secrets.Secret;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;

/// Generates each secret once and stores it in a file that only its owner can read.
final class SecretFileManager {
    private static final int SECRET_BYTES = 32;

    private SecretFileManager() {}

    static Secret readOrGenerateSecret(Path file) throws IOException {
        if (Files.notExists(file)) {
            byte[] randomBytes = new byte[SECRET_BYTES];
            new SecureRandom().nextBytes(randomBytes);
            // A temporary file is created with owner-only permissions, and the atomic move prevents a partial file
            // after a crash.
            Path temporaryFile = Files.createTempFile(file.getParent(), "secret", null);
            try (FileChannel channel = FileChannel.open(temporaryFile, StandardOpenOption.WRITE)) {
                channel.write(
                        ByteBuffer.wrap(HexFormat.of().formatHex(randomBytes).getBytes(UTF_8)));
                channel.force(true);
            }
            Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return new Secret(Files.readString(file).strip());
    }
}
