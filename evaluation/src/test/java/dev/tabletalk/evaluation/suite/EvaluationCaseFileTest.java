package dev.tabletalk.evaluation.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvaluationCaseFileTest {
    private static final String LINE = "{\"question\": \"Café?\", \"gold_sql\": \"SELECT 1\"}";

    private static List<EvaluationCase> parseCases(String text) throws IOException {
        return EvaluationCaseFile.readStream(
                        new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)), "team.jsonl")
                .cases();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\uFEFF@\r\n@\r\n", "\n@\n\n  @", "[\n@,\n@,\n]", "# Sales\n@\n// Support\n@\n"})
    void acceptsBomCrlfArraysAndComments(String layout) throws IOException {
        assertThat(parseCases(layout.replace("@", LINE))).hasSize(2).isEqualTo(parseCases(LINE + "\n" + LINE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"question": "Why?"                                          | this is not valid JSON
            {"question": "Why?", "question": "How?"}                     | Duplicate field 'question'
            "Why?"                                                       | expected an object
            {"question": " ", "gold_sql": "SELECT 1"}                    | "question" is missing
            {"question": "Why?", "gold": "SELECT 1"}                     | "gold_sql" is missing
            {"question": "Why?", "gold_sql": [1]}                        | must be text or a list of texts
            {"question": "Why?", "expect": "refusal"}                    | must be answer, clarify or decline
            {"question": "Why?", "expect": "decline", "gold_sql": "x"}   | cannot have "gold_sql"
            {"question": "Why?", "gold_sql": "SELECT 1", "ordered": 2}   | must be true or false
            {"question": "Why?", "gold_sql": "SELECT 1", "id": 1}        | the id "1" is used twice
            """)
    void reportsLineNumberAndCause(String secondLine, String expectedCause) {
        assertThatThrownBy(() -> parseCases(LINE + "\n" + secondLine + "\n" + LINE))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageContainingAll("team.jsonl, line 2: ", expectedCause);
    }

    @Test
    void selectsDeterministicNestedSamples() throws IOException {
        var suite = new EvaluationSuite(parseCases((LINE + "\n").repeat(100)), Map.of(), 0, () -> {});

        assertThat(suite.sampleCases(3, 1)).extracting(EvaluationCase::id).containsExactly("9", "28", "84");
        assertThat(suite.sampleCases(20, 1))
                .hasSize(20)
                .containsAll(suite.sampleCases(3, 1))
                .isNotEqualTo(suite.sampleCases(20, 2));
    }
}
