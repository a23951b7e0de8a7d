package dev.tabletalk.evaluation.jsonl;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/// A JSON Lines file of records of one type. An incomplete last line, left by a killed run, is ignored.
public final class JsonLinesFile<T> {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .addModule(new Jdk8Module())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final Path file;
    private final Class<T> type;

    public JsonLinesFile(Path file, Class<T> type) {
        this.file = file;
        this.type = type;
    }

    public List<T> readRecords() {
        return parseRecords(readCompleteLines());
    }

    /// Creates the file, or validates its records and removes an incomplete last line. Returns the existing
    /// records.
    public List<T> prepareForAppend() {
        String text = Files.exists(file) ? readCompleteLines() : "";
        List<T> records = parseRecords(text);
        try {
            Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
                channel.truncate(text.getBytes(StandardCharsets.UTF_8).length);
                if (!text.isEmpty() && !text.endsWith("\n")) {
                    channel.write(StandardCharsets.UTF_8.encode("\n"));
                }
            }
        } catch (IOException _) {
            throw createWriteException();
        }
        return records;
    }

    public void appendRecord(T record) {
        try {
            Files.writeString(file, JSON.writeValueAsString(record) + "\n", StandardOpenOption.APPEND);
        } catch (IOException _) {
            throw createWriteException();
        }
    }

    private List<T> parseRecords(String text) {
        List<String> lines = text.lines().toList();
        List<T> records = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            try {
                if (!lines.get(index).isBlank()) {
                    records.add(JSON.readValue(lines.get(index), type));
                }
            } catch (JsonProcessingException _) {
                throw new OperatorConfigurationException(
                        "%s, line %d: not a record in the format that this eval option writes. Check the path."
                                .formatted(file, index + 1));
            }
        }
        return records;
    }

    private String readCompleteLines() {
        try {
            // `Files.readString` would reject a last line that ends in an incomplete UTF-8 sequence.
            String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
            int lastLineOffset = text.lastIndexOf('\n') + 1;
            return isIncompleteLine(text.substring(lastLineOffset)) ? text.substring(0, lastLineOffset) : text;
        } catch (IOException _) {
            throw new OperatorConfigurationException(file + " cannot be read. Check the path.");
        }
    }

    private static boolean isIncompleteLine(String line) {
        try {
            JSON.readTree(line);
            return false;
        } catch (JsonProcessingException _) {
            return line.startsWith("{");
        }
    }

    private OperatorConfigurationException createWriteException() {
        return new OperatorConfigurationException(
                file + " cannot be written. Check the path, its permissions and the free space.");
    }
}
