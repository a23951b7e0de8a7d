package dev.tabletalk.bot.adapter.teams.incoming;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TeamsMessageTextTest {
    /// `mentions` is a semicolon-separated list of `id:name` pairs, one per mention entity.
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <at>C++ [Bot</at> total sales                           | bot:C++ [Bot      | total sales              | true  | false
            <at>Bot</at>, is a < b and c > d?                       | bot:Bot           | is a < b and c > d?      | true  | false
            <at>Bot</at>&nbsp;R&amp;D\u00A0spend &gt; 5 &amp;lt;    | bot:Bot           | R&D spend > 5 &lt;       | true  | false
            <at>Data</at> <at>Bot</at> total sales                  | bot:Data;bot:Bot  | total sales              | true  | false
            <at>Q&amp;A</at> total sales                            | bot:Q&A           | total sales              | true  | false
            <at id="0">Tabletalk</at> total sales                   |                   | total sales              | true  | false
            <quoted messageId="17"/> <at>Bot</at> and last year?    | bot:Bot           | and last year?           | true  | false
            <at>Bot</at> orders by <at>Ana $1</at>                  | bot:Bot;a:Ana $1  | orders by Ana $1         | true  | true
            <at>Tabletalk</at> look at this                         | a:Tabletalk       | Tabletalk look at this   | false | true
            is <b> a tag?                                           |                   | is <b> a tag?            | false | false
            """)
    void removesOnlyTeamsMarkup(
            String markup,
            @Nullable String mentions,
            String expectedText,
            boolean mentionsBot,
            boolean mentionsOthers) {
        ObjectNode json = new ObjectMapper().createObjectNode().put("text", markup);
        json.putObject("recipient").put("id", "bot").put("name", "Tabletalk");
        for (String mention : mentions == null ? new String[0] : mentions.split(";", -1)) {
            String[] idAndName = mention.split(":", 2);
            json.withArray("entities")
                    .addObject()
                    .put("type", "mention")
                    .putObject("mentioned")
                    .put("id", idAndName[0])
                    .put("name", idAndName[1]);
        }

        assertThat(TeamsMessageText.of(new TeamsActivity(json)))
                .isEqualTo(new TeamsMessageText(expectedText, mentionsBot, mentionsOthers));
    }
}
