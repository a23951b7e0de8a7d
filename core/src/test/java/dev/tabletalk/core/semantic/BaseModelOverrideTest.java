package dev.tabletalk.core.semantic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BaseModelOverrideTest {
    @Test
    void replacesQualifiedBaseEntriesWithUnqualifiedFileEntries() {
        SemanticModel base = createModel("marts.orders", "From dbt.", TablePreference.STAGING, "marts.customers.id");
        SemanticModel file = createModel("orders", "From the file.", TablePreference.PREFERRED, "buyers.id");

        var sources = new SemanticModelSources(base, KnowledgeBase.NONE.withSemanticModel(file), List.of());

        assertThat(sources.buildKnowledge(List.of(), List.of()).getSemanticModel())
                .isEqualTo(file);
    }

    private static SemanticModel createModel(
            String table, String description, TablePreference preference, String joinTarget) {
        return new SemanticModel(
                List.of(),
                List.of(new TableDefinition(
                        table, description, Optional.empty(), true, preference, List.of(), List.of())),
                List.of(new JoinDefinition(table + ".buyer_id", joinTarget)),
                List.of(),
                List.of());
    }
}
