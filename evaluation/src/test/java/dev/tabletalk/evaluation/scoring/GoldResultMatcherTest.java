package dev.tabletalk.evaluation.scoring;

import static dev.tabletalk.evaluation.scoring.ResultTableLiteralParser.parseTable;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoldResultMatcherTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            rows in another order     | TEXT INTEGER    | a 1; b 2          | TEXT INTEGER         | b 2; a 1          | true
            extra and moved columns   | TEXT INTEGER    | a 1; b 2          | INTEGER INTEGER TEXT | 2 1 a; 1 2 b      | true
            values in the wrong rows  | TEXT INTEGER    | a 1; b 2          | TEXT INTEGER         | a 2; b 1          | false
            a missing column          | TEXT INTEGER    | a 1               | TEXT                 | a                 | false
            one column for two        | INTEGER INTEGER | 1 1               | INTEGER              | 1                 | false
            a repeated row            | TEXT            | a; b              | TEXT                 | a; a; b           | false
            another row repeated      | TEXT            | a; b; b           | TEXT                 | a; a; b           | false
            no rows on either side    | TEXT INTEGER    | ''                | TEXT                 | ''                | true
            NULL for zero             | INTEGER         | 0                 | INTEGER              | -                 | false
            trailing zeros            | INTEGER         | 600               | DECIMAL              | 600.00            | true
            rounded to cents          | DECIMAL         | 0.333333          | DECIMAL              | 0.33              | true
            rounded to one place      | DECIMAL         | 41.666            | DECIMAL              | 41.7              | true
            rounded away              | DECIMAL         | 0.04              | DECIMAL              | 0.0               | false
            whole-number division     | DECIMAL         | 33.333            | INTEGER              | 33                | false
            a large count off by one  | INTEGER         | 900000001         | INTEGER              | 900000000         | false
            a large sum off by a cent | DECIMAL         | 9000000.01        | DECIMAL              | 9000000.02        | false
            floating error            | FLOAT           | 33.333332         | DECIMAL              | 33.3333333333     | true
            rounding that makes a tie | DECIMAL TEXT    | 1.231 z; 1.234 a  | DECIMAL TEXT         | 1.23 a; 1.23 z    | true
            a year as text            | DECIMAL         | 2026; 999         | TEXT                 | 999; 2026         | true
            codes are not numbers     | TEXT            | 007               | TEXT                 | 7                 | false
            not a number              | FLOAT           | NaN; 1            | FLOAT                | 1; NaN            | true
            a day as its midnight     | DATE            | 2026-12-01        | TIMESTAMP_WITH_ZONE  | 2026-12-01_00:00:00+00 | true
            a month as text           | DATE            | 2026-12-01        | TEXT                 | 2026-12           | true
            another time of day       | DATE            | 2026-12-01        | TIMESTAMP            | 2026-12-01_09:00:00 | false
            """)
    void comparesRowsInAnyOrder(
            String name, String goldTypes, String gold, String types, String answer, boolean expectedMatch) {
        assertThat(GoldResultMatcher.matchesInAnyOrder(parseTable(goldTypes, gold), parseTable(types, answer)))
                .isEqualTo(expectedMatch);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the same order                 | b 3; c 2; a 1      | b 3; c 2; a 1      | true
            reversed                       | b 3; c 2; a 1      | a 1; c 2; b 3      | false
            a tie swapped                  | b 3; c 2; a 2      | b 3; a 2; c 2      | true
            a tie swapped below NULL       | d -; b 3; c 2; a 2 | d -; b 3; a 2; c 2 | true
            sorted by a column not shown   | b 1; c 1; a 1      | a 1; b 1; c 1      | false
            """)
    void comparesRowsInOrder(String name, String gold, String answer, boolean expectedMatch) {
        assertThat(GoldResultMatcher.matchesInOrder(
                        parseTable("TEXT INTEGER", gold), parseTable("TEXT INTEGER", answer)))
                .isEqualTo(expectedMatch);
    }

    @Test
    void skipsPermutationsOfIdenticalColumns() {
        String types = "TEXT ".repeat(30) + "TEXT INTEGER";
        String nulls = "- ".repeat(30);

        assertThat(GoldResultMatcher.matchesInAnyOrder(
                        parseTable(types, nulls + "a 1; " + nulls + "b 2"),
                        parseTable(types, nulls + "a 2; " + nulls + "b 1")))
                .isFalse();
    }
}
