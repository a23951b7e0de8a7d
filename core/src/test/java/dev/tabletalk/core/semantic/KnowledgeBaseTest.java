package dev.tabletalk.core.semantic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.presentation.ResultLabels;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KnowledgeBaseTest {
    private static final VerifiedQuestion ACME =
            new VerifiedQuestion("Revenue from \"Acme\" in 2025", "SELECT 1", ResultLabels.NONE, "an admin");
    private final KnowledgeBase knowledgeBase = new KnowledgeBase(
            List.of(
                    new TermDefinition("net revenue", "paid orders less refunds"),
                    new TermDefinition("paid order", "status is paid"),
                    new TermDefinition("churn", "no purchase for a year"),
                    new TermDefinition("IT", "department 7")),
            List.of(ACME));

    @ParameterizedTest
    @ValueSource(strings = {"revenue from “acme” in 2025?", "  REVENUE  from 'Acme'\u00a0in 2025 !"})
    void matchesQuestionIgnoringCaseWhitespaceAndPunctuation(String question) {
        assertThat(knowledgeBase.findVerifiedQuestion(question)).contains(ACME);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Revenue from \"Acme\" in 2026",
                "Revenue not from \"Acme\" in 2025",
                "Revenue from \"Acmes\" in 2025"
            })
    void returnsSimilarQuestionOnlyAsExample(String question) {
        assertThat(knowledgeBase.findVerifiedQuestion(question)).isEmpty();
        assertThat(knowledgeBase.findSimilarExamples(question, 3)).containsExactly(ACME);
    }

    @Test
    void selectsMentionedDefinitionsTransitively() {
        assertThat(knowledgeBase.findRelevantDefinitions("What is it, our net revenues?"))
                .extracting(TermDefinition::term)
                .containsExactly("net revenue", "paid order");
        assertThat(knowledgeBase.findRelevantDefinitions("Spend by IT"))
                .extracting(TermDefinition::term)
                .containsExactly("IT");
        assertThat(knowledgeBase.findSimilarExamples("Open tickets", 3)).isEmpty();
    }
}
