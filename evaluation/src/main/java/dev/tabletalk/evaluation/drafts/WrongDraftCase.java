package dev.tabletalk.evaluation.drafts;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/// A question with a plausible wrong draft and its sound twin.
record WrongDraftCase(String id, String question, String wrongSql, String rightSql, ZoneId timeZone) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /// Parses JSON Lines. `fileName` is used in error messages.
    static List<WrongDraftCase> parseCases(String text, String fileName) {
        List<String> lines = text.lines().toList();
        List<WrongDraftCase> cases = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            if (!lines.get(index).isBlank()) {
                cases.add(parse(lines.get(index), "%s, line %d".formatted(fileName, index + 1)));
            }
        }
        if (cases.isEmpty()) {
            throw new OperatorConfigurationException(fileName + " contains no cases.");
        }
        return List.copyOf(cases);
    }

    private static WrongDraftCase parse(String line, String location) {
        try {
            JsonNode entry = JSON.readTree(line);
            return new WrongDraftCase(
                    readRequiredText(entry, "id", location),
                    readRequiredText(entry, "question", location),
                    readRequiredText(entry, "wrong_sql", location),
                    readRequiredText(entry, "right_sql", location),
                    ZoneId.of(entry.path("time_zone").asText("UTC")));
        } catch (JsonProcessingException _) {
            throw new OperatorConfigurationException(location + ": this is not valid JSON.");
        } catch (DateTimeException e) {
            throw new OperatorConfigurationException(location + ": invalid time_zone. " + e.getMessage());
        }
    }

    private static String readRequiredText(JsonNode entry, String key, String location) {
        String text = entry.path(key).asText("");
        if (text.isBlank()) {
            throw new OperatorConfigurationException("%s: \"%s\" must be a non-empty string.".formatted(location, key));
        }
        return text;
    }
}
