package dev.tabletalk.evaluation.suite;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// One JSON object of a question file, in Tabletalk's format or BIRD Mini-Dev's.
///
/// @param location the file name and line number, for error messages
record EvaluationCaseFileEntry(JsonNode fields, String location) {
    /// Converts this entry to a case. `position` is its 1-based position in the file and provides the default id.
    EvaluationCase toEvaluationCase(int position) {
        if (!fields.isObject()) {
            throw createEntryException("expected an object such as {\"question\": \"...\", \"gold_sql\": \"...\"}");
        }
        String question =
                readString("question").orElseThrow(() -> createEntryException("\"question\" is missing or empty"));
        String evidence = readString("evidence").orElse("");
        if (fields.has("db_id") && fields.has("SQL")) {
            // BIRD's ids are not unique, and its PostgreSQL release is a single database regardless of `db_id`.
            return new EvaluationCase(
                    "bird-" + position,
                    "",
                    readString("difficulty").orElse("other"),
                    question,
                    List.of(),
                    evidence,
                    ExpectedCaseOutcome.ANSWER,
                    readStringList("SQL"),
                    false);
        }
        List<String> goldSql = readStringList("gold_sql");
        return new EvaluationCase(
                readString("id").orElse(String.valueOf(position)),
                readString("database").orElse(""),
                readString("category").orElse("other"),
                question,
                readStringList("history"),
                evidence,
                resolveExpectation(goldSql),
                goldSql,
                readBoolean("ordered", false));
    }

    boolean hasValidGoldSql() {
        return readBoolean("runs", true) && readBoolean("matches_sqlite", true);
    }

    OperatorConfigurationException createEntryException(String cause) {
        return new OperatorConfigurationException("%s: %s.".formatted(location, cause));
    }

    private ExpectedCaseOutcome resolveExpectation(List<String> goldSql) {
        boolean hasEmptyGoldArray = fields.path("gold_sql").isArray() && goldSql.isEmpty();
        ExpectedCaseOutcome expectation = readString("expect")
                .map(this::parseExpectation)
                .orElse(hasEmptyGoldArray ? ExpectedCaseOutcome.DECLINE : ExpectedCaseOutcome.ANSWER);
        if (expectation == ExpectedCaseOutcome.ANSWER && goldSql.isEmpty()) {
            throw createEntryException("\"gold_sql\" is missing. Add it, or set \"expect\" to clarify or decline");
        }
        if (expectation == ExpectedCaseOutcome.DECLINE && !goldSql.isEmpty()) {
            throw createEntryException("a question that should be declined cannot have \"gold_sql\"");
        }
        return expectation;
    }

    private ExpectedCaseOutcome parseExpectation(String name) {
        return Arrays.stream(ExpectedCaseOutcome.values())
                .filter(expectation -> expectation.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() ->
                        createEntryException("\"expect\" must be answer, clarify or decline, got \"" + name + "\""));
    }

    private Optional<String> readString(String field) {
        JsonNode value = fields.path(field);
        if (value.isContainerNode()) {
            throw createEntryException("\"%s\" must be text".formatted(field));
        }
        return Optional.of(value.asText("").strip()).filter(text -> !text.isEmpty());
    }

    /// Reads `field` as a list of strings. A single string is treated as a list of one.
    private List<String> readStringList(String field) {
        JsonNode value = fields.path(field);
        if (!fields.hasNonNull(field) || value.isTextual()) {
            return readString(field).stream().toList();
        }
        if (!value.isArray()
                || value.valueStream()
                        .anyMatch(item -> !item.isTextual() || item.asText().isBlank())) {
            throw createEntryException("\"%s\" must be text or a list of texts".formatted(field));
        }
        return value.valueStream().map(item -> item.asText().strip()).toList();
    }

    private boolean readBoolean(String field, boolean defaultValue) {
        return readString(field)
                .map(value -> switch (value.toLowerCase(Locale.ROOT)) {
                    case "true" -> true;
                    case "false" -> false;
                    default ->
                        throw createEntryException("\"%s\" must be true or false, got \"%s\"".formatted(field, value));
                })
                .orElse(defaultValue);
    }
}
