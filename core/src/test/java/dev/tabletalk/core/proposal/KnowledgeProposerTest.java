package dev.tabletalk.core.proposal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.proposal.KnowledgeProposal.ProposedEntry;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntry.SemanticEntryKind;
import dev.tabletalk.core.semantic.SemanticEntryConverter;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class KnowledgeProposerTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2027-01-08T12:00Z");
    private static final TemporaryDatabase SHOP = TestDatabaseFactory.createDatabase(readSchemaSql());
    private static final QueryEngine ENGINE = createEngine(SHOP, Optional.empty());
    private static final KnowledgeProposal PROPOSAL = ENGINE.proposeKnowledge(KnowledgeBase.NONE, Asker.ANONYMOUS, NOW);

    @AfterAll
    static void closeEngine() {
        ENGINE.close();
    }

    @Test
    void proposesOnlyMetricsThatAddUpWithTheirFigures() {
        assertThat(listFigures(PROPOSAL, SemanticEntryKind.METRIC))
                .containsExactlyInAnyOrder(
                        "revenue: $123 for all time, $100 last month.",
                        "orders: 3 for all time, 1 last month.",
                        "cancelled orders: 1 for all time, 1 last month.",
                        "order item amount: 120 for all time, 100 last month.",
                        "order item quantity: 3 for all time, 2 last month.",
                        "customers: 2 in total.",
                        "new customers: 3 for all time, 1 last month.",
                        "products: 1 in total.",
                        "expense count: 2 in total.",
                        "payout amount: 1,500 JPY in total.",
                        "payout count: 1 in total.",
                        "subscription MRR: 10 in total.",
                        "subscriptions: 1 in total.",
                        "new subscriptions: 3 for all time, 2 last month.",
                        "MRR: 42 on the latest date.",
                        "wallet transactions: 2 in total.",
                        "shipments: 2 in total.",
                        "rentals: 2 for all time, 2 last month.",
                        "budget line amount: 600 in total.");
    }

    @Test
    void explainsOmittedSums() {
        assertThat(PROPOSAL.notes())
                .contains(
                        "No sum of expenses.amount: its rows may be in different currencies.",
                        "No sum of stock_snapshots.units_on_hand: it needs a date with one snapshot per day.",
                        "No sum of wallet_transactions.amount: it may add incoming to outgoing amounts.",
                        "No sum of shipments.quantity: its rows may be in different units.",
                        "No sum of census.population: some rows may be totals of others.",
                        "No metric of donations: it has several rows with the same id.");
    }

    @Test
    void cascadesTestFilterButKeepsSalesOfDeletedProduct() {
        assertThat(listFigures(PROPOSAL, SemanticEntryKind.TABLE_FILTER))
                .containsExactlyInAnyOrder(
                        "customers: Leaves out 1 of 4 rows. Their rows in orders and orders_backup are left out too.",
                        "products: Leaves out 1 of 2 rows. Their rows in order_items still count.");
        assertThat(listFigures(PROPOSAL, SemanticEntryKind.TABLE_PREFERENCE))
                .containsExactly("orders_backup: 5 rows. Looks like a copy of orders.");
    }

    @Test
    void separatesRowsThatShareAName() {
        assertThat(listFigures(PROPOSAL, SemanticEntryKind.DIMENSION))
                .contains("customer: 3 values: Alder #1, Alder #2, Birch.", "region: 2 values: South, North.")
                .noneMatch(figure -> figure.contains("password"));
    }

    @Test
    void proposesNothingThatExists() {
        KnowledgeBase approved = SemanticEntryConverter.combineEntries(
                PROPOSAL.entries().stream().map(ProposedEntry::entry).toList());
        assertThat(ENGINE.proposeKnowledge(approved, Asker.ANONYMOUS, NOW).entries())
                .isEmpty();
    }

    @Test
    void skipsRenamedAggregateAndTermDefinedInProse() {
        var calculation = new AggregateCalculation(
                "public.orders", "COUNT(*)", Optional.empty(), Optional.empty(), TimeAggregation.ALL);
        var knowledge = new KnowledgeBase(
                List.of(new TermDefinition("customer", "Someone who has paid.")),
                List.of(),
                new SemanticModel(
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(new MetricDefinition("purchases", calculation, "", List.of(), "", List.of())),
                        List.of()));
        assertThat(listFigures(ENGINE.proposeKnowledge(knowledge, Asker.ANONYMOUS, NOW), SemanticEntryKind.METRIC))
                .anyMatch(figure -> figure.startsWith("revenue:"))
                .noneMatch(figure -> figure.matches("(orders|customers|new customers):.*"));
    }

    @Test
    void appliesValidModelSuggestionsAndNotesTheOthers() {
        List<String> prompts = new ArrayList<>();
        KnowledgeProposal proposal = proposeWithModel((prompt, _) -> {
            String text = prompt.messages().getFirst().text();
            prompts.add(text);
            String reply = """
                    <think>{</think>```json
                    {"terms": [{"id": "<orders>", "name": "purchases", "synonyms": ["checkouts", "customers"]},
                               {"id": "<revenue>", "name": "products", "unit": "EUR", "description": "Takings"}],
                     "ratios": [{"name": "average order value", "numerator": "<revenue>", "denominator": "<orders>", "unit": "USD"},
                                {"name": "invented", "numerator": "m99", "denominator": "<orders>"}]}```""";
            return new ModelCompletion(
                    Pattern.compile("<(orders|revenue)>")
                            .matcher(reply)
                            .replaceAll(name -> findId(text, name.group(1))),
                    false,
                    ModelUsage.NONE);
        });

        assertThat(prompts)
                .singleElement()
                .asString()
                .contains("CREATE TABLE orders")
                .doesNotContain("password_hash", "Birch", "$123");
        assertThat(listFigures(proposal, SemanticEntryKind.METRIC))
                .contains(
                        "average order value: $41 for all time, $100 last month.",
                        "revenue: $123 for all time, $100 last month.");
        assertThat(findMetric(proposal, "purchases").synonyms()).containsExactly("orders", "checkouts");
        assertThat(findMetric(proposal, "revenue").description())
                .startsWith("Takings. ")
                .contains("Without cancelled rows");
        assertThat(proposal.notes())
                .anyMatch(note -> note.contains("ratio “invented” was left out"))
                .anyMatch(note -> note.contains("name “products” for revenue was left out"));
    }

    @Test
    void keepsOwnEntriesWhenModelFails() {
        List<LanguageModel> failingModels = List.of(
                (_, _) -> new ModelCompletion("{\"terms\": [{\"id\": \"m1\", \"na", true, ModelUsage.NONE),
                (_, _) -> new ModelCompletion("Sorry.", false, ModelUsage.NONE),
                (_, _) -> {
                    throw new OutageException(ProblemCode.DEADLINE_PASSED, "The model timed out.");
                });
        for (LanguageModel model : failingModels) {
            KnowledgeProposal proposal = proposeWithModel(model);
            assertThat(proposal.entries()).isEqualTo(PROPOSAL.entries());
            assertThat(proposal.notes()).anyMatch(note -> note.startsWith("The model's suggestions were left out"));
        }
    }

    @Test
    void boundsProposalForLargeSchema() {
        String sql = IntStream.range(0, 150)
                .mapToObj(
                        "CREATE TABLE shop%1$d_orders (id int PRIMARY KEY, total numeric, kind%1$d_status text);"
                                ::formatted)
                .collect(Collectors.joining());
        try (QueryEngine engine = createEngine(TestDatabaseFactory.createDatabase(sql), Optional.empty())) {
            KnowledgeProposal proposal = engine.proposeKnowledge(KnowledgeBase.NONE, Asker.ANONYMOUS, NOW);
            assertThat(listFigures(proposal, SemanticEntryKind.METRIC)).hasSize(KnowledgeProposer.MAX_METRICS);
            assertThat(proposal.notes()).anyMatch(note -> note.startsWith("Examined 40 of 150 tables"));
        }
    }

    private static KnowledgeProposal proposeWithModel(LanguageModel model) {
        try (QueryEngine engine = createEngine(SHOP, Optional.of(model))) {
            return engine.proposeKnowledge(KnowledgeBase.NONE, Asker.ANONYMOUS, NOW);
        }
    }

    private static String findId(String prompt, String name) {
        return Pattern.compile("(m\\d+): " + name + "\\.")
                .matcher(prompt)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static MetricDefinition findMetric(KnowledgeProposal proposal, String name) {
        return proposal.entries().stream()
                .flatMap(proposed -> proposed.entry().getModel().metrics().stream())
                .filter(metric -> metric.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> listFigures(KnowledgeProposal proposal, SemanticEntryKind kind) {
        return proposal.entries().stream()
                .filter(proposed -> proposed.entry().kind() == kind)
                .map(proposed -> proposed.entry().name() + ": " + proposed.figure())
                .toList();
    }

    private static QueryEngine createEngine(TemporaryDatabase database, Optional<LanguageModel> model) {
        return new QueryEngine(
                DatabaseLogin.parse(database.getReaderUrl()), DataAccessPolicy.DEFAULT, QueryLimits.DEFAULT, model);
    }

    private static String readSchemaSql() {
        try (var stream =
                Objects.requireNonNull(KnowledgeProposerTest.class.getResourceAsStream("/proposal/schema.sql"))) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
