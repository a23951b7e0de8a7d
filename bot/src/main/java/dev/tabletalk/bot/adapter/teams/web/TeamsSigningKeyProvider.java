package dev.tabletalk.bot.adapter.teams.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.bot.connector.authentication.AuthenticationConstants;
import com.microsoft.bot.connector.authentication.OpenIdMetadataKey;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import java.math.BigInteger;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.RSAPublicKeySpec;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Provides the issuer name and signing keys for the tokens of incoming activities, from the issuer's OpenID document.
/// Unlike the SDK's key cache, it has a request timeout and keeps the cached keys when a reload fails.
public final class TeamsSigningKeyProvider {
    private static final Logger LOG = LoggerFactory.getLogger(TeamsSigningKeyProvider.class);
    private static final Duration KEY_TTL = Duration.ofHours(24);

    /// Limits the reload rate, because any sender can trigger a reload with a token that has an unknown key id.
    private static final Duration MIN_RELOAD_INTERVAL = Duration.ofMinutes(5);

    private final URI openIdUrl;
    private final TeamsHttpClient httpClient;
    private final Clock clock;
    private final ReentrantLock loadLock = new ReentrantLock();
    private volatile Optional<TeamsIssuerMetadata> cachedMetadata = Optional.empty();
    private volatile Instant nextReloadAt = Instant.MIN;

    private record TeamsIssuerMetadata(String issuerName, Map<String, OpenIdMetadataKey> keys, Instant staleAt) {}

    public TeamsSigningKeyProvider(URI openIdUrl, TeamsHttpClient httpClient, Clock clock) {
        this.openIdUrl = openIdUrl;
        this.httpClient = httpClient;
        this.clock = clock;
    }

    /// Returns the issuer name, which differs between Microsoft's clouds. Throws [MessageDeliveryException] if
    /// the OpenID
    /// document is not cached and cannot be fetched.
    public String getIssuerName() {
        return cachedMetadata.orElseGet(this::loadInitialMetadata).issuerName();
    }

    public Optional<OpenIdMetadataKey> findSigningKey(String keyId) {
        TeamsIssuerMetadata metadata = cachedMetadata.orElseGet(this::loadInitialMetadata);
        if (!metadata.keys().containsKey(keyId) || clock.instant().isAfter(metadata.staleAt())) {
            reloadMetadata();
        }
        return cachedMetadata.map(latest -> latest.keys().get(keyId));
    }

    private TeamsIssuerMetadata loadInitialMetadata() {
        loadLock.lock();
        try {
            return cachedMetadata.orElseGet(this::fetchMetadata);
        } finally {
            loadLock.unlock();
        }
    }

    private void reloadMetadata() {
        loadLock.lock();
        try {
            if (clock.instant().isAfter(nextReloadAt)) {
                fetchMetadata();
            }
        } catch (MessageDeliveryException e) {
            LOG.warn("Microsoft's signing keys could not be reloaded", e);
        } finally {
            loadLock.unlock();
        }
    }

    private TeamsIssuerMetadata fetchMetadata() {
        nextReloadAt = clock.instant().plus(MIN_RELOAD_INTERVAL);
        try {
            JsonNode document = httpClient.sendRequestWithRetries(
                    TeamsHttpClient.createRequestBuilder(openIdUrl).build());
            Map<String, OpenIdMetadataKey> keys = new HashMap<>();
            for (JsonNode key : httpClient
                    .sendRequestWithRetries(TeamsHttpClient.createRequestBuilder(
                                    URI.create(document.path("jwks_uri").asText()))
                            .build())
                    .path("keys")) {
                if (key.path("kty").asText().equals("RSA")) {
                    keys.put(key.path("kid").asText(), parseSigningKey(key));
                }
            }
            if (keys.isEmpty()) {
                throw new MessageDeliveryException("no_signing_keys", true);
            }
            var loaded = new TeamsIssuerMetadata(
                    document.path("issuer").asText(AuthenticationConstants.TO_BOT_FROM_CHANNEL_TOKEN_ISSUER),
                    keys,
                    clock.instant().plus(KEY_TTL));
            cachedMetadata = Optional.of(loaded);
            return loaded;
        } catch (GeneralSecurityException | IllegalArgumentException _) {
            throw new MessageDeliveryException("not_an_openid_document", true);
        }
    }

    private static OpenIdMetadataKey parseSigningKey(JsonNode json) throws GeneralSecurityException {
        var key = new OpenIdMetadataKey();
        key.key = (RSAPublicKey) KeyFactory.getInstance("RSA")
                .generatePublic(new RSAPublicKeySpec(
                        decodeUnsignedInteger(json.path("n")), decodeUnsignedInteger(json.path("e"))));
        key.endorsements =
                json.path("endorsements").valueStream().map(JsonNode::asText).toList();
        return key;
    }

    private static BigInteger decodeUnsignedInteger(JsonNode base64) {
        return new BigInteger(1, Base64.getUrlDecoder().decode(base64.asText()));
    }
}
