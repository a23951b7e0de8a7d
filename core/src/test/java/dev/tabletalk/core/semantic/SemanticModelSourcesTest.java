package dev.tabletalk.core.semantic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SemanticModelSourcesTest {
    private static final MetricDefinition REVENUE = createMetric("revenue", "sum(total)");
    private static final MetricDefinition FINANCE_REVENUE = createMetric("Revenue", "sum(net)", "finance");
    private static final MetricDefinition ORDERS = createMetric("order count", "count(*)");

    @Test
    void letsFileOverrideBaseAndChatOnlyAdd() {
        MetricDefinition refunds = createMetric("refunds", "sum(refunded)");
        var sources = new SemanticModelSources(
                createModel(createMetric("revenue", "sum(gross)"), ORDERS),
                KnowledgeBase.NONE.withSemanticModel(createModel(REVENUE)),
                SemanticEntryConverter.splitKnowledge(KnowledgeBase.NONE.withSemanticModel(
                        createModel(FINANCE_REVENUE, createMetric("Order_Count", "count(id)"), refunds))));

        assertThat(sources.buildKnowledge(List.of(), List.of())
                        .getSemanticModel()
                        .metrics())
                .containsExactly(REVENUE, ORDERS, refunds);
    }

    @Test
    void keepsBaseKeysAndAllFiltersOfTable() {
        var sources = new SemanticModelSources(
                createTableModel("From dbt", Optional.empty(), List.of(List.of("id"))),
                KnowledgeBase.NONE.withSemanticModel(createTableModel("From file", Optional.of("a"), List.of())),
                SemanticEntryConverter.splitKnowledge(KnowledgeBase.NONE.withSemanticModel(
                        createTableModel("From chat", Optional.of("b"), List.of()))));

        assertThat(sources.buildKnowledge(List.of(), List.of())
                        .getSemanticModel()
                        .tables())
                .containsExactly(
                        createTable("From file", Optional.of("a"), List.of(List.of("id"))),
                        createTable("", Optional.of("b"), List.of()));
    }

    @Test
    void selectsScopedMeaningInItsChannelAndReusesInstances() {
        var revenueQuestion = new VerifiedQuestion("Revenue by month", "SELECT 1", ResultLabels.NONE, "Admin");
        var otherQuestion = new VerifiedQuestion("Staff by site", "SELECT 2", ResultLabels.NONE, "Admin");
        var knowledge = new KnowledgeBase(
                List.of(new TermDefinition("revenue", "all orders")),
                List.of(revenueQuestion, otherQuestion),
                createModel(REVENUE, FINANCE_REVENUE, ORDERS));

        KnowledgeBase finance = knowledge.selectChannel(Optional.of("finance"));
        KnowledgeBase sales = knowledge.selectChannel(Optional.of("sales"));

        assertThat(finance)
                .isEqualTo(new KnowledgeBase(List.of(), List.of(otherQuestion), createModel(FINANCE_REVENUE, ORDERS)))
                .isSameAs(knowledge.selectChannel(Optional.of("finance")));
        assertThat(sales)
                .isEqualTo(knowledge.withSemanticModel(createModel(REVENUE, ORDERS)))
                .isSameAs(knowledge.selectChannel(Optional.empty()));
    }

    @Test
    void findsDependencyThroughFormulaThatSpellsNameWithUnderscores() {
        var basket = new MetricDefinition(
                "basket", new FormulaCalculation("revenue/order_count", List.of()), "", List.of("AOV"), "", List.of());
        var finder = new TermDependencyFinder(
                KnowledgeBase.NONE.withSemanticModel(createModel(REVENUE, ORDERS, basket)), List.of("order count"));

        assertThat(finder.findUsedTerm(new VerifiedQuestion("AOV by month", "", ResultLabels.NONE, "")))
                .contains("order count");
        assertThat(finder.findUsedTerm(new VerifiedQuestion("Revenue by month", "", ResultLabels.NONE, "")))
                .isEmpty();
    }

    private static MetricDefinition createMetric(String name, String expression, String... channels) {
        var calculation =
                new AggregateCalculation("orders", expression, Optional.empty(), Optional.empty(), TimeAggregation.ALL);
        return new MetricDefinition(name, calculation, "", List.of(), "", List.of(channels));
    }

    private static SemanticModel createModel(MetricDefinition... metrics) {
        return new SemanticModel(List.of(), List.of(), List.of(), List.of(metrics), List.of());
    }

    private static SemanticModel createTableModel(
            String description, Optional<String> filter, List<List<String>> keys) {
        return new SemanticModel(
                List.of(), List.of(createTable(description, filter, keys)), List.of(), List.of(), List.of());
    }

    private static TableDefinition createTable(String description, Optional<String> filter, List<List<String>> keys) {
        return new TableDefinition("orders", description, filter, true, TablePreference.NORMAL, keys, List.of());
    }
}
