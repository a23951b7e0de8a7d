package dev.tabletalk.bot.service.knowledge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.DbtProjectFixture;
import dev.tabletalk.bot.TestApiClient;
import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests `databases.ID.dbt_target` through chat and the HTTP API.
class DbtTargetSettingTest {
    private final WorkspaceFixture fixture = new WorkspaceFixture(new LoopbackSlack());

    @TempDir
    Path directory;

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void answersByNameOrLabelWithoutModel() throws IOException {
        fixture.startBot(DbtProjectFixture.createDatabaseSection(directory));

        assertThat(fixture.sendDirectMessage(fixture.member, "gross revenue by channel")
                        .getText())
                .contains("web", "700");
        assertThat(askForValue("takings")).isEqualTo("731");
        assertThat(fixture.getBot().getModel().getCallCount()).isZero();
    }

    @Test
    void keepsLastModelWhileArtifactsAreRewritten() throws IOException {
        fixture.startBot(DbtProjectFixture.createDatabaseSection(directory));
        Path path = directory.resolve("semantic_manifest.json");
        String changedText =
                DbtProjectFixture.SEMANTIC_MANIFEST.replace("\"expr\": \"total\"", "\"expr\": \"total + 1\"");

        Files.writeString(path, changedText.substring(0, 400));
        assertThat(askForValue("takings")).isEqualTo("731");
        Files.delete(path);
        assertThat(askForValue("takings")).isEqualTo("731");
        Files.writeString(path, changedText);
        assertThat(askForValue("takings")).isEqualTo("733");
    }

    @Test
    void letsKnowledgeFileOverrideMetricEvenWhileManifestIsBroken() throws IOException {
        Path file = Files.writeString(
                directory.resolve("shop.yaml"), "metrics: [{name: web takings, formula: gross revenue - 31}]");
        fixture.startBot(DbtProjectFixture.createDatabaseSection(directory) + "knowledge = '%s'\n".formatted(file));
        assertThat(askForValue("web takings")).isEqualTo("700");

        Files.writeString(directory.resolve("manifest.json"), "{");
        Files.writeString(file, "metrics: [{name: gross revenue, table: orders, expression: min(total)}]");

        assertThat(askForValue("double revenue")).isEqualTo("62");
    }

    private String askForValue(String question) {
        return new TestApiClient(fixture.getBot().getPort())
                .askQuestion(question)
                .at("/rows/0/0")
                .asText();
    }
}
