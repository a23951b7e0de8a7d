package dev.tabletalk.bot.adapter.slack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.bot.adapter.slack.incoming.SlackHttpEndpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SlackManifestTest {
    @Test
    void declaresSameScopesAndEventsInBothManifests() throws IOException {
        JsonNode socketManifest = readManifest("socket-mode.json");
        JsonNode httpManifest = readManifest("http.json");

        for (JsonNode manifest : List.of(socketManifest, httpManifest)) {
            assertThat(manifest.at("/oauth_config/scopes/bot"))
                    .map(JsonNode::asText)
                    .isEqualTo(SlackOAuthInstallHandler.SCOPES);
        }
        assertThat(httpManifest.at("/settings/event_subscriptions/bot_events"))
                .isNotEmpty()
                .isEqualTo(socketManifest.at("/settings/event_subscriptions/bot_events"));
        assertThat(httpManifest.findValuesAsText("request_url"))
                .hasSize(2)
                .allMatch(url -> url.endsWith(SlackHttpEndpoint.PATH));
    }

    private static JsonNode readManifest(String name) throws IOException {
        return new ObjectMapper().readTree(Path.of("../manifests/slack", name).toFile());
    }
}
