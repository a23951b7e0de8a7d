package dev.tabletalk.bot.adapter.slack.incoming;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.slack.api.app_backend.SlackSignature;
import com.slack.api.bolt.request.Request;
import com.slack.api.bolt.request.RequestHeaders;
import com.slack.api.bolt.request.builtin.SSLCheckRequest;
import com.slack.api.bolt.response.Response;
import com.slack.api.bolt.util.SlackRequestParser;
import dev.tabletalk.core.secrets.Secret;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/// Receives signed HTTP requests from Slack. The body is parsed only after its signature is verified.
public final class SlackHttpEndpoint implements Handler {
    public static final String PATH = "/slack/events";
    private static final Pattern EPOCH_SECONDS_PATTERN = Pattern.compile("\\d{1,12}");

    private final SlackRequestDispatcher dispatcher;
    private final SlackSignature.Verifier verifier;
    private final SlackRequestParser parser;

    public SlackHttpEndpoint(SlackRequestDispatcher dispatcher, Secret signingSecret) {
        this.dispatcher = dispatcher;
        this.verifier = new SlackSignature.Verifier(new SlackSignature.Generator(signingSecret.plaintext()));
        this.parser = new SlackRequestParser(dispatcher.getAppConfig());
    }

    @Override
    public void handle(Context http) {
        String body = new String(http.bodyAsBytes(), UTF_8);
        String timestamp =
                Objects.requireNonNullElse(http.header(SlackSignature.HeaderNames.X_SLACK_REQUEST_TIMESTAMP), "");
        String signature = Objects.requireNonNullElse(http.header(SlackSignature.HeaderNames.X_SLACK_SIGNATURE), "");
        if (!EPOCH_SECONDS_PATTERN.matcher(timestamp).matches() || !verifier.isValid(timestamp, body, signature)) {
            http.status(HttpStatus.UNAUTHORIZED);
            return;
        }
        Request<?> request = parser.parse(SlackRequestParser.HttpRequest.builder()
                .requestUri(PATH)
                .requestBody(body)
                .headers(new RequestHeaders(Map.of()))
                .build());
        if (request == null || request instanceof SSLCheckRequest) {
            return;
        }
        Response response = dispatcher.dispatchRequest(request);
        http.status(response.getStatusCode());
        if (response.getBody() != null) {
            http.contentType(response.getContentType())
                    .result(response.getBody().getBytes(UTF_8));
        }
    }
}
