package dev.tabletalk.evaluation.suite;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/// The cases of a file that contains a sequence or an array of JSON objects.
///
/// @param skippedCount the number of entries that mark their gold SQL as invalid
record EvaluationCaseFile(List<EvaluationCase> cases, int skippedCount) {
    private static final int MAX_BYTES = 64 << 20;
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxDocumentLength(MAX_BYTES).build())
            .build());

    static EvaluationCaseFile readFile(Path file) {
        try (InputStream fileStream = Files.newInputStream(file);
                InputStream decompressedStream =
                        file.toString().endsWith(".gz") ? new GZIPInputStream(fileStream) : fileStream) {
            return readStream(decompressedStream, file.toString());
        } catch (NoSuchFileException _) {
            throw new OperatorConfigurationException(
                    file + " does not exist. Give a question file, a suite directory, shop, co2, safety or drafts.");
        } catch (IOException e) {
            throw new OperatorConfigurationException("%s cannot be read: %s.".formatted(file, e.getMessage()));
        }
    }

    static EvaluationCaseFile readStream(InputStream input, String fileName) throws IOException {
        Map<String, EvaluationCase> casesById = new LinkedHashMap<>();
        int skippedCount = 0;
        int entryLine = 0;
        try (JsonParser parser = JSON.createParser(input)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
                    continue;
                }
                entryLine = parser.currentTokenLocation().getLineNr();
                var entry = new EvaluationCaseFileEntry(
                        JSON.readTree(parser), "%s, line %d".formatted(fileName, entryLine));
                EvaluationCase evaluationCase = entry.toEvaluationCase(casesById.size() + skippedCount + 1);
                if (!entry.hasValidGoldSql()) {
                    skippedCount++;
                } else if (casesById.putIfAbsent(evaluationCase.id(), evaluationCase) != null) {
                    throw entry.createEntryException("the id \"%s\" is used twice".formatted(evaluationCase.id()));
                }
                entryLine = 0;
            }
        } catch (JsonProcessingException e) {
            throw createInvalidJsonException(fileName, entryLine, e);
        }
        if (casesById.isEmpty()) {
            throw new OperatorConfigurationException(fileName + " contains no question that can be scored.");
        }
        return new EvaluationCaseFile(List.copyOf(casesById.values()), skippedCount);
    }

    /// Creates the exception for invalid JSON. Reports `entryLine` if it is set, because the parser detects a
    /// missing brace only on the next line.
    private static OperatorConfigurationException createInvalidJsonException(
            String fileName, int entryLine, JsonProcessingException parseError) {
        int line = entryLine > 0 || parseError.getLocation() == null
                ? entryLine
                : parseError.getLocation().getLineNr();
        String cause = parseError.getOriginalMessage().replaceAll("(?s)\\s*(\\(start marker|\\R).*", "");
        return new OperatorConfigurationException(
                "%s, line %d: this is not valid JSON (%s).".formatted(fileName, line, cause));
    }
}
