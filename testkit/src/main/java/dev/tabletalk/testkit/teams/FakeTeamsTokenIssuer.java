package dev.tabletalk.testkit.teams;

import com.auth0.jwt.JWT;
import com.auth0.jwt.JWTCreator;
import com.auth0.jwt.algorithms.Algorithm;
import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.interfaces.RSAPrivateKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/// Issues valid and invalid tokens for the activities sent to the bot.
public final class FakeTeamsTokenIssuer {
    /// The id of a published key that is endorsed only for Web Chat.
    public static final String WEB_CHAT_KEY_ID = "web-chat-key";

    static final String ISSUER = "https://api.botframework.com";

    private static final KeyPair KEY_PAIR = generateKeyPair();

    private final String appId;
    private final String serviceUrl;
    private volatile String keyId = "key-" + UUID.randomUUID();
    private volatile String validToken;

    FakeTeamsTokenIssuer(String appId, String serviceUrl) {
        this.appId = appId;
        this.serviceUrl = serviceUrl;
        this.validToken = signToken(buildValidClaims());
    }

    public String getValidToken() {
        return validToken;
    }

    /// Returns the claims of a valid token, for a test to modify.
    public JWTCreator.Builder buildValidClaims() {
        return JWT.create()
                .withKeyId(keyId)
                .withIssuer(ISSUER)
                .withAudience(appId)
                .withClaim("serviceurl", serviceUrl)
                .withExpiresAt(Instant.now().plus(Duration.ofDays(1)));
    }

    public String signToken(JWTCreator.Builder claims) {
        return claims.sign(Algorithm.RSA256((RSAPrivateKey) KEY_PAIR.getPrivate()));
    }

    public String signWithUnpublishedKey(JWTCreator.Builder claims) {
        return claims.sign(Algorithm.RSA256((RSAPrivateKey) generateKeyPair().getPrivate()));
    }

    /// Publishes the key under a new id, which later tokens use.
    public void rotateKeyId() {
        keyId = "key-" + UUID.randomUUID();
        validToken = signToken(buildValidClaims());
    }

    JsonNode buildKeySet() {
        return TeamsJsonUtils.createObject(
                "keys",
                List.of(buildJsonWebKey(keyId, "msteams", "webchat"), buildJsonWebKey(WEB_CHAT_KEY_ID, "webchat")));
    }

    private static JsonNode buildJsonWebKey(String id, String... endorsements) {
        var key = (RSAPublicKey) KEY_PAIR.getPublic();
        return TeamsJsonUtils.createObject(
                "kty",
                "RSA",
                "kid",
                id,
                "n",
                encodeBase64Url(key.getModulus()),
                "e",
                encodeBase64Url(key.getPublicExponent()),
                "endorsements",
                endorsements);
    }

    private static String encodeBase64Url(BigInteger number) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(number.toByteArray());
    }

    private static KeyPair generateKeyPair() {
        try {
            var generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return generator.generateKeyPair();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
