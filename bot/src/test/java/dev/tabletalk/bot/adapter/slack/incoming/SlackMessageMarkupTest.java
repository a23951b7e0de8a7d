package dev.tabletalk.bot.adapter.slack.incoming;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlackMessageMarkupTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '¦', textBlock = """
            <@UBOT>: top customers                                 => top customers
            hey <@UBOT|tabletalk> top customers                    => hey top customers
            <@UBOT>\u00a0revenue                                   => revenue
            orders from <http://acme.com|acme.com>                 => orders from acme.com
            visits to <https://a.example/x_y_z?p=1&amp;q=$2>       => visits to https://a.example/x_y_z?p=1&q=$2
            tickets by <mailto:a@b.example|a@b.example>            => tickets by a@b.example
            <@U1> <#C1|sales> <!here> <!subteam^S1|@data>          => @U1 #sales @here @data
            since <!date^1^{date}|1 January>                       => since 1 January
            a &lt; 5 &amp; b &gt; 3, &amp;lt; and &lt;@U1&gt;      => a < 5 & b > 3, &lt; and <@U1>
            a < 5 and b > 3                                        => a < 5 and b > 3
            *net revenue* by _region_?                             => net revenue by region?
            count(*) and count(*), 2*3*4, 2 * 3 * 4, order_line_id => count(*) and count(*), 2*3*4, 2 * 3 * 4, order_line_id
            sum of `_raw_` in ```a *b* c```                        => sum of _raw_ in a *b* c
            """)
    void convertsMarkupToPlainText(String markup, String expected) {
        assertThat(new SlackMessageMarkup(markup).toPlainText("UBOT")).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "a ", "<a", " _a"})
    void parsesMaximumLengthMessage(String repeatedText) {
        String text = "*" + repeatedText.repeat(40_000 / repeatedText.length());

        assertThat(new SlackMessageMarkup(text).toPlainText("UBOT")).isEqualTo(text.strip());
    }
}
