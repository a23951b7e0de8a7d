package dev.tabletalk.bot.adapter.http;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.trace.QuestionTrace;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// Serializes an [Outcome] to JSON. Every key is always present, so clients need not test for missing keys.
public final class OutcomeJsonSerializer {
    static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModules(new Jdk8Module(), new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    private OutcomeJsonSerializer() {}

    /// Returns the keys of the first part, except that `answer`, `trace`, `attempts` and `usage` cover the whole
    /// question, and `parts` holds every part.
    public static String serializeOutcome(Outcome outcome) {
        List<ObjectNode> parts =
                outcome.parts().stream().map(OutcomeJsonSerializer::toJson).toList();
        ObjectNode json = parts.getFirst().deepCopy();
        json.put(
                "answer",
                parts.stream().map(part -> part.path("answer").asText()).collect(joining(" ")));
        putTrace(json, outcome.trace());
        json.putArray("parts").addAll(parts);
        return serializeToJson(json);
    }

    private static ObjectNode toJson(OutcomePart outcome) {
        ObjectNode json = createDefaultOutcomeJson()
                .put("status", outcome.getStatusName())
                .putPOJO(
                        "choices",
                        outcome.listChoices().stream()
                                .map(choice -> new ClarificationChoiceJson(
                                        choice.label(), choice.query().map(ReplayableQuery::sql)))
                                .toList());
        switch (outcome) {
            case Outcome.Answered answered -> putAnswer(json, answered);
            case NeedsClarification clarification -> json.put("answer", clarification.question());
            case UnanswerableOutcome unanswerable ->
                putProblem(json, new Problem(ProblemCode.NOT_IN_DATA, unanswerable.reason()));
            case RefusedOutcome refusedOutcome -> putProblem(json, refusedOutcome.problem());
            case FailedOutcome failedOutcome -> putProblem(json, failedOutcome.problem());
        }
        putTrace(json, outcome.trace());
        return json;
    }

    private static void putTrace(ObjectNode json, QuestionTrace trace) {
        json.putPOJO(
                "trace",
                trace.steps().stream()
                        .map(step -> new TraceStepJson(step.name(), step.status(), step.attempt(), step.millis()))
                        .toList());
        json.putPOJO("attempts", trace.attempts()).putPOJO("usage", trace.usage());
    }

    static String serializeToJson(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    private static ObjectNode createDefaultOutcomeJson() {
        ObjectNode json = MAPPER.createObjectNode();
        Stream.of("status", "source", "answer", "receipt", "sql", "drafted_sql").forEach(json::putNull);
        json.putObject("plan");
        Stream.of("columns", "rows").forEach(json::putArray);
        json.put("truncated", false);
        Stream.of("caveats", "choices", "definitions").forEach(json::putArray);
        Stream.of("verified_by", "chart", "problem").forEach(json::putNull);
        return json;
    }

    private static void putAnswer(ObjectNode json, Outcome.Answered answered) {
        // Caveats that indicate a probable error are prepended, so a client that shows only `answer` still shows them.
        String answer = Stream.concat(
                        answered.caveats().stream()
                                .filter(caveat -> caveat.repair().isPresent())
                                .map(Caveat::message),
                        Stream.of(answered.presentation().finding()))
                .collect(joining(" "));
        json.put("source", answered.getSource().name().toLowerCase(Locale.ROOT))
                .put("answer", answer)
                .put("receipt", answered.presentation().receipt())
                .put("sql", answered.query().sql())
                .put("drafted_sql", answered.query().draftedSql())
                .putPOJO("plan", answered.plan())
                .putPOJO(
                        "columns",
                        answered.result().columns().stream()
                                .map(column -> new ResultColumnJson(
                                        column.name(), column.type().name()))
                                .toList())
                .putPOJO("rows", answered.result().rows())
                .put("truncated", answered.result().truncated())
                .putPOJO(
                        "caveats",
                        answered.caveats().stream()
                                .map(caveat -> new CaveatJson(caveat.code().name(), caveat.message()))
                                .toList())
                .putPOJO("definitions", answered.definitions())
                .putPOJO("verified_by", answered.verifiedBy())
                .putPOJO("chart", answered.presentation().chart());
    }

    private static void putProblem(ObjectNode json, Problem problem) {
        json.put("answer", problem.message()).putPOJO("problem", problem);
    }

    private record ResultColumnJson(String name, String type) {}

    private record CaveatJson(String code, String message) {}

    private record ClarificationChoiceJson(String label, Optional<String> sql) {}

    private record TraceStepJson(String step, String status, int attempt, double millis) {}
}
