package dev.tabletalk.bot.service.knowledge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.service.config.SettingsLoader;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseKey;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileRegistry;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceStore;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KnowledgeBaseStoreTest {
    private static final KnowledgeBaseKey SHOP_SCOPE =
            new KnowledgeBaseKey(new WorkspaceId(PlatformKind.SLACK, "T1"), "shop");

    @Test
    void propagatesChangesAcrossReplicasWithinScope() {
        try (var bot = new BotFixture("");
                var state = StateDatabase.openDatabase(SettingsLoader.parse(bot.formatSettings()))) {
            var firstReplica = new KnowledgeBaseStore(state.getJdbi(), Map.of(), new KnowledgeFileRegistry(List.of()));
            var secondReplica = new KnowledgeBaseStore(state.getJdbi(), Map.of(), new KnowledgeFileRegistry(List.of()));
            defineTerm(firstReplica, "first");
            KnowledgeBase cachedKnowledge = loadKnowledge(secondReplica, SHOP_SCOPE);
            assertThat(loadKnowledge(secondReplica, SHOP_SCOPE)).isSameAs(cachedKnowledge);

            IntStream.range(0, 20)
                    .parallel()
                    .forEach(index -> defineTerm(index % 2 == 0 ? firstReplica : secondReplica, "term " + index));

            assertThat(loadKnowledge(secondReplica, SHOP_SCOPE).getDefinitions())
                    .hasSize(21);
            assertThat(loadKnowledge(secondReplica, new KnowledgeBaseKey(SHOP_SCOPE.workspace(), "payroll")))
                    .isEqualTo(KnowledgeBase.NONE);
            assertThat(loadKnowledge(
                            secondReplica, new KnowledgeBaseKey(new WorkspaceId(PlatformKind.SLACK, "T2"), "shop")))
                    .isEqualTo(KnowledgeBase.NONE);
            new WorkspaceStore(state, List.of()).deleteWorkspace(SHOP_SCOPE.workspace());
            assertThat(loadKnowledge(secondReplica, SHOP_SCOPE)).isEqualTo(KnowledgeBase.NONE);
        }
    }

    @Test
    void suspendsTransitiveDependentsOfChangedDefinition() {
        var direct = new VerifiedQuestion("Refunds by month", "SELECT 1", ResultLabels.NONE, "Admin");
        var indirect = new VerifiedQuestion("Revenue by month", "SELECT 2", ResultLabels.NONE, "Admin");
        var reworded = new VerifiedQuestion(
                "Takings by month", "SELECT 3", "SELECT 3", ResultLabels.NONE, List.of("revenue"), "Admin");
        var unrelated = new VerifiedQuestion("Orders by month", "SELECT 4", ResultLabels.NONE, "Admin");
        KnowledgeBaseSnapshot snapshot = KnowledgeBaseSnapshot.of(new KnowledgeBase(
                List.of(
                        new TermDefinition("revenue", "sales less refunds"),
                        new TermDefinition("refund", "money returned")),
                List.of(direct, indirect, reworded, unrelated)));

        assertThat(snapshot.mergeKnowledge(createSingleTermKnowledge("Refund", "money  returned"))
                        .toActiveKnowledge()
                        .getVerifiedQuestions())
                .hasSize(4);
        assertThat(snapshot.mergeKnowledge(createSingleTermKnowledge("Refund", "money or credit returned"))
                        .toActiveKnowledge()
                        .getVerifiedQuestions())
                .containsExactly(unrelated);
        assertThat(snapshot.withoutTerm("REVENUE").toActiveKnowledge().getVerifiedQuestions())
                .containsExactly(direct, unrelated);
    }

    private static KnowledgeBase loadKnowledge(KnowledgeBaseStore store, KnowledgeBaseKey scope) {
        return store.loadActiveKnowledge(scope, () -> {});
    }

    private static void defineTerm(KnowledgeBaseStore store, String term) {
        store.updateKnowledge(
                SHOP_SCOPE,
                before -> before.mergeKnowledge(createSingleTermKnowledge(term, "a meaning")),
                _ -> List.of());
    }

    private static KnowledgeBase createSingleTermKnowledge(String term, String meaning) {
        return new KnowledgeBase(List.of(new TermDefinition(term, meaning)), List.of());
    }
}
