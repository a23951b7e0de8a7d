package dev.tabletalk.bot.service.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.TestApiClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class StoredWorkspaceConfigTest {
    @Test
    void preservesReleasedJsonInRoundTrip() throws IOException {
        String releasedJson = Pattern.compile("'(\\{\"admins\".*})'")
                .matcher(Files.readString(Path.of("src/test/resources/released/0.1.0/state.sql")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);

        WorkspaceConfig config = StoredWorkspaceConfig.deserializeConfig(releasedJson);

        assertThat(config.findDatabaseConfig("shop")
                        .rules()
                        .orElseThrow()
                        .policy()
                        .hideColumns())
                .containsExactly("orders.margin");
        assertThat(TestApiClient.parseJson(StoredWorkspaceConfig.serializeConfig(config)))
                .isEqualTo(TestApiClient.parseJson(releasedJson));
    }
}
