package dev.tabletalk.core.query.values.spelling;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextSimilarityLevelTest {
    @ParameterizedTest
    @CsvSource({
        "strasse, Straße, SAME",
        "in progress, IN_PROGRESS, SAME",
        "USA, U.S.A., SAME",
        "istanbul, İstanbul, SAME",
        "acme, The ACME Company, EXTRA_WORDS",
        "paid, partially paid, FUZZY_MATCH",
        "Goolge, Google LLC, FUZZY_MATCH",
        "Smith John, John Smith, FUZZY_MATCH",
        "Micro, Microsoft, FUZZY_MATCH",
        "USA, United States, FUZZY_MATCH",
        "active, inactive, UNRELATED",
        "C, C++, UNRELATED",
        "A, A-, UNRELATED",
        "1.5, 15, FUZZY_MATCH",
        "INV-1001, INV-1002, UNRELATED",
        "Peru, Chad, UNRELATED"
    })
    void classifiesSimilarity(String typed, String stored, TextSimilarityLevel expected) {
        assertThat(TextSimilarityLevel.classifySimilarity(typed, stored)).isEqualTo(expected);
    }
}
