package dev.tabletalk.bot.service.knowledge.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.text.period.PeriodLength;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnowledgeFileCodecTest {
    private static final String VALID_YAML = """
            definitions:
              - term: revenue
                meaning: paid orders
            verified:
              - question: Revenue by month
                language: no
                sql: |
                  SELECT 1
                  FROM orders
                columns:
                  - {name: revenue, label: Revenue, unit: USD}
                verified_by: Finance
            """;

    private static final String MODEL_YAML = """
            instructions:
              - Amounts are in US dollars.
            tables:
              - name: customers
                description: One row per paying company.
                filter: NOT is_test
                cascade: false
                unique_keys:
                  - [tenant, code]
                columns:
                  - {name: fee, description: Monthly fee, unit: USD cents}
              - name: orders_backup
                deprecated: true
            joins:
              - {from: orders.buyer, to: customers.id}
            metrics:
              - name: revenue
                table: orders
                expression: sum(total)
                filter: status <> 'cancelled'
                time: order_date
                unit: USD
                synonyms: [sales]
                description: Order totals before refunds.
              - name: MRR
                table: mrr_snapshots
                expression: sum(mrr)
                time: snapshot_month
                over_time: last
              - name: growth
                formula: revenue / earlier - 1
                inputs:
                  - {name: earlier, metric: revenue, filter: total > 0, offset: 1 fiscal_year}
                channels: [C1, C2]
              - name: revenue
                cumulative: revenue
                window: 7 days
                channels: [C2]
              - name: revenue to date
                cumulative: revenue
                reset: year
                cutoff: first_day
              - name: strict revenue
                formula: revenue + 1
                keep_nulls: true
              - name: last balance
                table: accounts
                expression: sum(balance)
                time: day
                over_time: last
                over_time_by: [account_id]
              - name: filtered balance
                table: accounts
                expression: sum(balance)
                time: day
                over_time: last
                over_filtered_rows: true
            dimensions:
              - name: region
                column: sales.customers.region
                synonyms: [territory]
              - name: large order
                table: orders
                expression: total > 100
            definitions:
              - term: revenue
                meaning: paid orders
                channels: [C1]
            """;

    @Test
    void preservesLayoutAndParsesScalarsAsStrings() {
        KnowledgeBase parsed = KnowledgeFileCodec.parseKnowledge(VALID_YAML);
        assertThat(parsed.getVerifiedQuestions().getFirst().labels().language()).isEqualTo("no");
        assertThat(KnowledgeFileCodec.serializeKnowledge(parsed)).isEqualTo(VALID_YAML.replace(": no", ": 'no'"));
    }

    @Test
    void parsesSemanticModel() {
        SemanticModel model = KnowledgeFileCodec.parseKnowledge(MODEL_YAML).getSemanticModel();

        assertThat(model.tables())
                .extracting(TableDefinition::filter, TableDefinition::cascade, TableDefinition::preference)
                .containsExactly(
                        tuple(Optional.of("NOT is_test"), false, TablePreference.NORMAL),
                        tuple(Optional.empty(), true, TablePreference.DEPRECATED));
        assertThat(model.metrics())
                .map(MetricDefinition::calculation)
                .contains(
                        new AggregateCalculation(
                                "mrr_snapshots",
                                "sum(mrr)",
                                Optional.empty(),
                                Optional.of("snapshot_month"),
                                TimeAggregation.LAST),
                        new CumulativeCalculation(
                                "revenue", Optional.of(new PeriodLength(7, PeriodUnit.DAY)), Optional.empty()));
        assertThat(model.dimensions())
                .extracting(DimensionDefinition::table, DimensionDefinition::expression)
                .containsExactly(tuple("sales.customers", "region"), tuple("orders", "total > 100"));
    }

    @Test
    void preservesSemanticModelInRoundTrip() {
        assertThat(KnowledgeFileCodec.serializeKnowledge(KnowledgeFileCodec.parseKnowledge(MODEL_YAML)))
                .isEqualTo(MODEL_YAML);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '~', textBlock = """
            cascade: false         @ cascade: never           @ Line 7: "cascade" must be true or false
            filter: NOT is_test    @ filter:                  @ Line 6: this entry has no "filter"
            name: orders_backup    @ name: Customers          @ Line 12: line 4 has the same table
            from: orders.buyer     @ from: buyer              @ Line 15: "from" must be written as table.column
            over_time: last        @ over_time: latest        @ Line 29: "over_time" must be one of all, first, last
            name: MRR              @ name: Revenue            @ Line 25: line 17 has the same metric
            name: growth           @ name: revenue            @ Line 35: line 30 has the same metric
            window: 7 days         @ window: a week           @ Line 37: "window" must be a count and a unit
            window: 7 days         @ table: orders            @ Line 37: unknown key "table"
            expression: total > 100 @ column: orders.total    @ Line 64: a dimension has either
            channels: [C1, C2]     @ channels: ['#finance']   @ Line 34: "channels" takes the ids
            """)
    void rejectsMalformedSemanticEntryWithLineNumberAndReason(
            String validFragment, String invalidFragment, String expectedMessage) {
        String yaml = MODEL_YAML.replace(validFragment, invalidFragment);
        assertThatThrownBy(() -> KnowledgeFileCodec.parseKnowledge(yaml)).hasMessageStartingWith(expectedMessage);
    }

    @Test
    void ignoresByteOrderMarkCrlfAndComments() {
        assertThat(KnowledgeFileCodec.parseKnowledge("\uFEFF"
                        + VALID_YAML
                                .replace("paid orders", "paid orders # agreed")
                                .replace("\n", "\r\n")))
                .isEqualTo(KnowledgeFileCodec.parseKnowledge(VALID_YAML));
    }

    @Test
    void preservesArbitraryTextInRoundTrip() {
        List<String> fragments = List.of(
                "a", " ", "\n", "\r", "\t", ": ", " #", "- ", "'", "\"", "\\", "null", "~", "007", "é", "合", "😀", "\0",
                "\u0085", "\u2028", "\u00a0", "\uFEFF", "&", "!", "*", "{", ",", "|", "---", "...", "?", "%", "<<");
        var random = new Random(7);
        Supplier<String> randomText = () -> random.ints(random.nextInt(6), 0, fragments.size())
                .mapToObj(fragments::get)
                .collect(Collectors.joining());
        Supplier<String> randomNonBlankText = () -> randomText.get() + "x" + randomText.get();
        for (int iteration = 0; iteration < 1_000; iteration++) {
            var labels = new ResultLabels(
                    randomText.get(),
                    randomText.get(),
                    List.of(new ColumnLabel(randomNonBlankText.get(), randomText.get(), randomText.get())));
            var knowledgeBase = new KnowledgeBase(
                    List.of(new TermDefinition(randomNonBlankText.get(), randomNonBlankText.get())),
                    List.of(new VerifiedQuestion(
                            randomNonBlankText.get(),
                            randomNonBlankText.get(),
                            randomNonBlankText.get(),
                            labels,
                            List.of(randomText.get()),
                            randomText.get())));
            String yaml = KnowledgeFileCodec.serializeKnowledge(knowledgeBase);
            assertThat(KnowledgeFileCodec.parseKnowledge(yaml)).as(yaml).isEqualTo(knowledgeBase);
        }
        assertThat(KnowledgeFileCodec.parseKnowledge(KnowledgeFileCodec.serializeKnowledge(KnowledgeBase.NONE)))
                .isEqualTo(KnowledgeBase.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '~', textBlock = """
            verified:            @ verifed:                                  @ Line 4: unknown key "verifed"
            unit: USD            @ units: USD                                @ Line 11: unknown key "units"
            meaning: paid orders @ meaning:                                  @ Line 3: this entry has no "meaning"
            meaning: paid orders @ term: sales                               @ Line 3: "term" appears twice
            meaning: paid orders @ meaning: paid: not refunded               @ Line 3: this is not valid YAML
            meaning: paid orders @ meaning: "paid orders                     @ Line 3: this is not valid YAML
            meaning: paid orders @ meaning: tagged #vip                      @ Line 3: YAML takes the #
            term: revenue        @ term:\u00a0revenue                        @ Line 2: there is a no-break space
            ~  - term~           @ ~\t- term~                                @ Line 2: YAML is indented with spaces
            definitions:         @ ```yaml\\ndefinitions:                     @ Line 1: a code fence
            meaning: paid orders @ meaning: [paid]                           @ Line 3: "meaning" must be text
            meaning: paid orders @ meaning: !cancelled orders                @ Line 3: "meaning" starts with
            verified:            @ ~  - {term: REVENUE, meaning: x}\\nverified:~ @ Line 4: line 2 has the same term
            verified_by: Finance @ ~\\n  - {question: revenue by month., sql: x}~ @ Line 13: line 5 has the same question
            """)
    void rejectsInvalidFileWithLineNumberAndReason(
            String validFragment, String invalidFragment, String expectedMessage) {
        assertThatThrownBy(() -> KnowledgeFileCodec.parseKnowledge(
                        VALID_YAML.replace(validFragment, invalidFragment.replace("\\n", "\n"))))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageStartingWith(expectedMessage);
    }

    @Test
    void rejectsEmptyOversizedDeeplyNestedAndNonUtf8Input() {
        assertThatThrownBy(() -> KnowledgeFileCodec.parseKnowledge("# nothing\n"))
                .hasMessageContaining("empty");
        assertThatThrownBy(() -> KnowledgeFileCodec.parseKnowledge("\n".repeat(KnowledgeFileCodec.MAX_BYTES + 1)))
                .hasMessageContaining("8 MB");
        assertThatThrownBy(() -> KnowledgeFileCodec.parseKnowledge("[".repeat(10_000)))
                .isInstanceOf(OperatorConfigurationException.class);
        assertThatThrownBy(() -> KnowledgeFileCodec.decodeUtf8(new byte[] {(byte) 0xE9, 'x'}))
                .hasMessageContaining("UTF-8");
    }
}
