package dev.tabletalk.evaluation.scoring;

import static dev.tabletalk.evaluation.scoring.ResultTableLiteralParser.parseTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BirdBenchmarkScorerTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            repeats are dropped          | TEXT INTEGER | a 1; b 2 | TEXT DECIMAL | a 1.0; a 1; b 2 | true  | 1
            rows are paired by position  | TEXT INTEGER | a 1; b 2 | TEXT INTEGER | b 2; a 1        | true  | 0
            swapped columns              | TEXT INTEGER | a 1      | INTEGER TEXT | 1 a             | false | 1
            an extra column              | TEXT         | a; b     | TEXT INTEGER | a 1; b 2        | false | 0.6667
            a missing row, a wrong value | TEXT INTEGER | a 1; b 2 | TEXT INTEGER | a 9             | false | 0.3333
            no rows on either side       | TEXT         | ''       | TEXT         | ''              | true  | 1
            no rows in the answer        | TEXT         | a        | TEXT         | ''              | false | 0
            a float that is exact        | FLOAT        | 0.5      | DECIMAL      | 0.50            | true  | 1
            a float that is not          | FLOAT        | 0.1      | DECIMAL      | 0.1             | false | 0
            a number as text             | INTEGER      | 1        | TEXT         | 1               | false | 0
            """)
    void matchesOfficialBirdScores(
            String name,
            String goldTypes,
            String gold,
            String answerTypes,
            String answer,
            boolean exact,
            double softF1) {
        BirdBenchmarkScorer score =
                BirdBenchmarkScorer.of(parseTable(goldTypes, gold), parseTable(answerTypes, answer));

        assertThat(score.exact()).isEqualTo(exact);
        assertThat(score.softF1()).isCloseTo(softF1, within(0.0001));
    }
}
