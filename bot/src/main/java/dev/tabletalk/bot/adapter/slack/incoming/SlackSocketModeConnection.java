package dev.tabletalk.bot.adapter.slack.incoming;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.slack.api.bolt.request.Request;
import com.slack.api.bolt.request.RequestHeaders;
import com.slack.api.bolt.response.Response;
import com.slack.api.bolt.util.SlackRequestParser;
import com.slack.api.socket_mode.SocketModeClient;
import com.slack.api.socket_mode.impl.SocketModeClientJavaWSImpl;
import com.slack.api.socket_mode.request.EventsApiEnvelope;
import com.slack.api.socket_mode.request.InteractiveEnvelope;
import com.slack.api.socket_mode.request.SlashCommandsEnvelope;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import dev.tabletalk.core.secrets.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A Socket Mode connection. Bolt's client keeps it alive, and reconnects when it drops or Slack requests a refresh.
public final class SlackSocketModeConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SlackSocketModeConnection.class);
    private static final Set<String> REQUEST_ENVELOPE_TYPES =
            Set.of(EventsApiEnvelope.TYPE, InteractiveEnvelope.TYPE, SlashCommandsEnvelope.TYPE);

    private final SlackRequestDispatcher dispatcher;
    private final SlackRequestParser parser;
    private final SocketModeClient client;

    private SlackSocketModeConnection(SlackRequestDispatcher dispatcher, Secret appToken, String url)
            throws URISyntaxException {
        this.dispatcher = dispatcher;
        this.parser = new SlackRequestParser(dispatcher.getAppConfig());
        this.client = new ThreadPerMessageSocketClient(dispatcher, appToken, url);
        client.addWebSocketMessageListener(this::handleEnvelope);
        client.addWebSocketErrorListener(error -> LOG.warn("The Socket Mode connection failed", error));
    }

    public static SlackSocketModeConnection openConnection(
            SlackRequestDispatcher dispatcher, Secret appToken, String url) {
        try {
            var connection = new SlackSocketModeConnection(dispatcher, appToken, url);
            connection.client.connect();
            return connection;
        } catch (IOException | URISyntaxException _) {
            throw new OperatorConfigurationException(
                    "Slack's Socket Mode connection did not open. Check that this machine may open WebSockets to Slack.");
        }
    }

    @Override
    public void close() {
        try {
            client.close();
        } catch (IOException e) {
            LOG.warn("The Socket Mode connection did not close cleanly", e);
        }
    }

    private void handleEnvelope(String json) {
        JsonObject envelope = JsonParser.parseString(json).getAsJsonObject();
        if (!REQUEST_ENVELOPE_TYPES.contains(envelope.get("type").getAsString())) {
            return;
        }
        Request<?> request = parser.parse(SlackRequestParser.HttpRequest.builder()
                .socketMode(true)
                .requestBody(envelope.get("payload").toString())
                .headers(new RequestHeaders(Map.of()))
                .build());
        if (request == null) {
            return;
        }
        Response response = dispatcher.dispatchRequest(request);
        if (response.getStatusCode() == 200) {
            ObjectNode ack = JsonNodeFactory.instance
                    .objectNode()
                    .put("envelope_id", envelope.get("envelope_id").getAsString());
            if (response.getBody() != null) {
                ack.putRawValue("payload", new RawValue(response.getBody()));
            }
            client.sendSocketModeResponse(ack.toString());
        }
    }

    /// Processes each envelope on a new thread as it arrives, instead of using Bolt's small pool of workers that
    /// poll a queue.
    private static final class ThreadPerMessageSocketClient extends SocketModeClientJavaWSImpl {
        private static final int POLLING_WORKER_COUNT = 0;

        ThreadPerMessageSocketClient(SlackRequestDispatcher dispatcher, Secret appToken, String url)
                throws URISyntaxException {
            super(dispatcher.getAppConfig().getSlack(), appToken.plaintext(), url, POLLING_WORKER_COUNT);
        }

        @Override
        public void enqueueMessage(String message) {
            BestEffortTaskExecutor.startBackgroundTask("Handling an envelope", () -> {
                try {
                    processMessage(message);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }
}
