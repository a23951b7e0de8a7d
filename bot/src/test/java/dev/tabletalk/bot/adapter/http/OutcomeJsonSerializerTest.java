package dev.tabletalk.bot.adapter.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.MultipartOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.core.trace.QuestionTrace;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutcomeJsonSerializerTest {
    private static final OutcomePart UNANSWERABLE =
            new UnanswerableOutcome("There is no churn table.", QuestionTrace.EMPTY);
    private static final OutcomePart FAILED =
            new FailedOutcome(new Problem(ProblemCode.QUERY_TIMEOUT, "It took too long."), QuestionTrace.EMPTY);

    @Test
    void serializesSingleOutcomeAsOnePart() throws IOException {
        assertThat(serializeToTree(FAILED).path("parts").findValuesAsText("status"))
                .containsExactly("failed");
    }

    @Test
    void usesStatusOfFirstPartAndJoinsAnswersOfAllParts() throws IOException {
        var trace = new QuestionTrace(List.of(), List.of(), new ModelUsage(1, 900, 0, 40));

        JsonNode json = serializeToTree(new MultipartOutcome(List.of(UNANSWERABLE, FAILED), trace));

        assertThat(json.path("status").asText()).isEqualTo("unanswerable");
        assertThat(json.path("answer").asText()).isEqualTo("There is no churn table. It took too long.");
        assertThat(json.at("/usage/input_tokens").asInt()).isEqualTo(900);
        assertThat(json.path("parts").findValuesAsText("code")).containsExactly("NOT_IN_DATA", "QUERY_TIMEOUT");
    }

    private static JsonNode serializeToTree(Outcome outcome) throws IOException {
        return new ObjectMapper().readTree(OutcomeJsonSerializer.serializeOutcome(outcome));
    }
}
