package dev.tabletalk.bot.adapter.slack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.slack.api.app_backend.SlackSignature;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Tests literal payloads that contain only the fields that the bot requires.
class SlackMinimalPayloadTest {
    private final SlackAdapterFixture fixture = new SlackAdapterFixture();

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void acceptsClickPayloadWithOnlyMessageOrContainerField() throws Exception {
        sendClick("\"channel\": {\"id\": \"C1\"}, \"message\": {\"ts\": \"1.2\", \"thread_ts\": \"1.1\"}", "a");
        sendClick("\"container\": {\"channel_id\": \"C1\", \"message_ts\": \"1.1\"}", "b");

        assertThat(fixture.chat.clicks)
                .extracting(clickEvent ->
                        SlackAdapterFixture.toThreadAddress(clickEvent.sender().address()))
                .containsExactly(new ChatThreadAddress("C1", "1.1"), new ChatThreadAddress("C1", "1.1"));
        assertThat(fixture.chat.clicks).extracting(ClickEvent::id).doesNotHaveDuplicates();
    }

    @Test
    void acceptsViewWithoutMetadata() throws Exception {
        sendClick("\"view\": {\"id\": \"V1\", \"type\": \"home\"}", "a");

        assertThat(fixture.chat.clicks)
                .extracting(clickEvent -> clickEvent.action().argument())
                .containsExactly("a");
        assertThat(fixture.getCallCount("views.publish")).isEqualTo(1);
    }

    @Test
    void assignsSameIdOnlyToIdenticalCommands() throws Exception {
        sendCommand("revenue");
        sendCommand("revenue");
        sendCommand("refunds");

        assertThat(fixture.chat.messages.stream().map(IncomingMessage::id).distinct())
                .hasSize(2);
    }

    private void sendClick(String sourceFields, String value) throws Exception {
        postSignedForm(
                Map.of("payload", """
                {"type": "block_actions", "team": {"id": "%s"}, "user": {"id": "%s"}, "trigger_id": "t", %s,
                 "actions": [{"action_id": "open#0", "value": "%s"}]}
                """.formatted(fixture.slack.getTeamId(), fixture.userId, sourceFields, value)));
    }

    private void sendCommand(String text) throws Exception {
        postSignedForm(Map.of(
                "command",
                "/ask",
                "text",
                text,
                "team_id",
                fixture.slack.getTeamId(),
                "user_id",
                fixture.userId,
                "channel_id",
                fixture.channelId,
                "trigger_id",
                "t"));
    }

    private void postSignedForm(Map<String, String> form) throws Exception {
        String body = form.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(joining("&"));
        String timestamp = Long.toString(Instant.now().getEpochSecond());
        String secret = SlackAdapterFixture.parseSlackSettings(fixture.slack.getSettingsToml())
                .signingSecret()
                .orElseThrow()
                .plaintext();
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + fixture.getPort() + "/slack/events"))
                .header("X-Slack-Request-Timestamp", timestamp)
                .header("X-Slack-Signature", new SlackSignature.Generator(secret).generate(timestamp, body))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        try (var httpClient = HttpClient.newHttpClient()) {
            assertThat(httpClient
                            .send(request, HttpResponse.BodyHandlers.ofString())
                            .statusCode())
                    .isEqualTo(200);
        }
    }
}
