package dev.tabletalk.bot.adapter.teams.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.service.config.TeamsSettings;
import dev.tabletalk.core.secrets.Secret;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.ReentrantLock;

/// Provides the bearer token that authenticates the bot to Teams. The token is fetched from the app's tenant and
/// cached until `EXPIRY_MARGIN` before it expires.
public final class TeamsAccessTokenProvider {
    private static final Duration EXPIRY_MARGIN = Duration.ofMinutes(5);

    private final TeamsSettings settings;
    private final TeamsSigningKeyProvider keyProvider;
    private final TeamsHttpClient httpClient;
    private final Clock clock;
    private final ReentrantLock fetchLock = new ReentrantLock();
    private Secret token = new Secret("");
    private volatile Instant renewAt = Instant.MIN;

    public TeamsAccessTokenProvider(
            TeamsSettings settings, TeamsSigningKeyProvider keyProvider, TeamsHttpClient httpClient, Clock clock) {
        this.settings = settings;
        this.keyProvider = keyProvider;
        this.httpClient = httpClient;
        this.clock = clock;
    }

    public Secret getAccessToken() {
        fetchLock.lock();
        try {
            if (clock.instant().isAfter(renewAt)) {
                fetchToken();
            }
            return token;
        } finally {
            fetchLock.unlock();
        }
    }

    void invalidateToken() {
        renewAt = Instant.MIN;
    }

    private void fetchToken() {
        String form = "grant_type=client_credentials&client_id=%s&client_secret=%s&scope=%s"
                .formatted(
                        encodeFormValue(settings.appId()),
                        encodeFormValue(settings.appSecret().plaintext()),
                        encodeFormValue(keyProvider.getIssuerName() + "/.default"));
        JsonNode tokenResponse =
                httpClient.sendRequestWithRetries(TeamsHttpClient.createRequestBuilder(settings.tokenUrl())
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(BodyPublishers.ofString(form))
                        .build());
        if (!tokenResponse.hasNonNull("access_token")) {
            throw new MessageDeliveryException("no_access_token", true);
        }
        token = new Secret(tokenResponse.path("access_token").asText());
        renewAt = clock.instant()
                .plusSeconds(tokenResponse.path("expires_in").asLong())
                .minus(EXPIRY_MARGIN);
    }

    private static String encodeFormValue(String value) {
        return URLEncoder.encode(value, UTF_8);
    }
}
