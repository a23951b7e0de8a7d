package dev.tabletalk.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextHelpersTest {
    @ParameterizedTest
    @CsvSource({
        "abcde, 5, abcde",
        "abcdef, 5, abcd…",
        "abc def, 5, abc…",
        "abc😀d, 5, abc…",
        "ab😀cd, 5, ab😀…",
        "ab👩‍💻cd, 6, ab…",
        "abc, 1, …"
    })
    void truncatesAtCharacterBoundary(String text, int maxLength, String expected) {
        assertThat(TextTruncator.truncateText(text, maxLength)).isEqualTo(expected);
    }

    @Property(seed = "11", tries = 300)
    void takesPrefixWithinLimit(@ForAll String text, @ForAll @IntRange(max = 12) int maxLength) {
        String textWithEmoji = "😀" + text + "🇫🇷";
        String prefix = TextTruncator.takePrefix(textWithEmoji, maxLength);
        assertThat(textWithEmoji).startsWith(prefix);
        assertThat(prefix.length()).isLessThanOrEqualTo(maxLength);
        assertThat(prefix.codePoints()).noneMatch(codePoint -> Character.getType(codePoint) == Character.SURROGATE);
    }

    @Test
    void collapsesLineBreaksAndControlCharacters() {
        assertThat(TextTruncator.truncateToSingleLine(" a\r\n\u2028b\0c ", 10)).isEqualTo("a b c");
    }

    @ParameterizedTest
    @CsvSource({
        "unit_price, unit price",
        "createdAt, created at",
        "HTTPStatus, http status",
        "userIDs, user ids",
        "soil_pH, soil ph",
        "B2B sales (%), b2b sales (%)"
    })
    void splitsIdentifierIntoWords(String name, String expected) {
        assertThat(String.join(" ", IdentifierSplitter.splitIdentifier(name))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "order_items, order_item",
        "product categories, product category",
        "cookies, cookie",
        "caches, cache",
        "batches, batch",
        "statuses, status",
        "bonuses, bonus",
        "warehouses, warehouse",
        "addresses, address",
        "sales_people, sales_person",
        "kpis, kpi",
        "ids, id",
        "status, status",
        "time series, time series",
        "analysis, analysis",
        "gas, gas"
    })
    void singularizesLastWord(String name, String expected) {
        assertThat(EnglishInflector.singularizeName(name)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"total, total, 0", "total, totla, 1", "total, tota, 1", "total, tidal, 2", "'', abc, 3"})
    void computesEditDistance(String from, String to, int expected) {
        assertThat(EditDistance.computeEditDistance(from, to)).isEqualTo(expected);
    }
}
