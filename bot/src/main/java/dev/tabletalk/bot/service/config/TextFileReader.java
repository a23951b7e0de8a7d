package dev.tabletalk.bot.service.config;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/// Reads a user-supplied UTF-8 text file.
public final class TextFileReader {
    private TextFileReader() {}

    /// Returns the text of `path` without a byte order mark. Throws [OperatorConfigurationException] if the
    /// file is missing,
    /// unreadable, not UTF-8, or larger than `maxBytes`.
    public static String readText(Path path, int maxBytes) {
        try {
            if (Files.size(path) > maxBytes) {
                throw new OperatorConfigurationException(
                        "%s is larger than the limit of %d bytes.".formatted(path, maxBytes));
            }
            return Files.readString(path).replaceFirst("^\uFEFF", "");
        } catch (NoSuchFileException _) {
            throw new OperatorConfigurationException(path + " does not exist. Check the path.");
        } catch (CharacterCodingException _) {
            throw new OperatorConfigurationException(path + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException _) {
            throw new OperatorConfigurationException(
                    path + " cannot be read. Check that it is a regular file with read permission.");
        }
    }
}
