package dev.tabletalk.bot.adapter.teams;

import static dev.tabletalk.bot.chat.WorkspaceFixture.QUESTION;
import static dev.tabletalk.bot.chat.WorkspaceFixture.SHOP;
import static dev.tabletalk.bot.chat.WorkspaceFixture.SHOP_TOTAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.auth0.jwt.JWTCreator;
import com.auth0.jwt.algorithms.Algorithm;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.SettingsLoader;
import dev.tabletalk.testkit.teams.FakeTeamsTokenIssuer;
import dev.tabletalk.testkit.teams.LoopbackTeams;
import dev.tabletalk.testkit.teams.TeamsApiOperation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TeamsAuthenticationTest {
    private final LoopbackTeams teams = new LoopbackTeams();
    private final FakeTeamsTokenIssuer tokenIssuer = teams.getTokenIssuer();
    private final WorkspaceFixture workspaceFixture = new WorkspaceFixture(teams);

    /// A second server, which a sender could name as the service URL to obtain the bot's access token.
    private final LoopbackTeams otherServer = new LoopbackTeams();

    TeamsAuthenticationTest() {
        workspaceFixture.startBot(
                BotFixture.formatDatabaseSection("shop", SHOP) + "[workspaces]\nallowed = [\"PARTNER\"]");
        assertThat(workspaceFixture
                        .sendDirectMessage(workspaceFixture.member, QUESTION)
                        .getText())
                .contains(SHOP_TOTAL);
    }

    @AfterAll
    void stopServers() {
        workspaceFixture.close();
        otherServer.close();
    }

    @TestFactory
    Stream<DynamicTest> rejectsInvalidTokens() {
        return Stream.of(
                dynamicTest(
                        "no header",
                        () -> assertRequestRejected(401, buildQuestionActivity().toString(), Map.of())),
                dynamicTest(
                        "another scheme",
                        () -> assertRequestRejected(
                                401,
                                buildQuestionActivity().toString(),
                                Map.of("Authorization", "Basic " + tokenIssuer.getValidToken()))),
                createInvalidTokenTest("empty", () -> ""),
                createInvalidTokenTest("malformed", () -> "not.a.token"),
                createInvalidTokenTest("trailing words", () -> tokenIssuer.getValidToken() + " more"),
                createInvalidTokenTest(
                        "another key under a known id",
                        () -> tokenIssuer.signWithUnpublishedKey(tokenIssuer.buildValidClaims())),
                createInvalidTokenTest(
                        "alg none", () -> tokenIssuer.buildValidClaims().sign(Algorithm.none())),
                createInvalidTokenTest(
                        "HMAC", () -> tokenIssuer.buildValidClaims().sign(Algorithm.HMAC256("any secret"))),
                createInvalidClaimsTest("unknown key id", claims -> claims.withKeyId("unknown")),
                createInvalidClaimsTest("no key id", claims -> claims.withKeyId(null)),
                createInvalidClaimsTest(
                        "key not endorsed for Teams", claims -> claims.withKeyId(FakeTeamsTokenIssuer.WEB_CHAT_KEY_ID)),
                createInvalidClaimsTest("wrong issuer", claims -> claims.withIssuer("https://issuer.invalid")),
                createInvalidClaimsTest("no issuer", claims -> claims.withNullClaim("iss")),
                createInvalidClaimsTest(
                        "emulator",
                        claims -> claims.withIssuer("https://sts.windows.net/d6d49420-f39b-4df7-a1dc-d59a935871db/")
                                .withClaim("ver", "1.0")),
                createInvalidClaimsTest(
                        "skill",
                        claims -> claims.withIssuer(
                                        "https://login.microsoftonline.com/" + teams.getTenantId() + "/v2.0")
                                .withClaim("ver", "2.0")
                                .withClaim("azp", "another-app")),
                createInvalidClaimsTest("wrong audience", claims -> claims.withAudience("another-app")),
                createInvalidClaimsTest("no audience", claims -> claims.withNullClaim("aud")),
                createInvalidClaimsTest(
                        "six minutes past expiry",
                        claims -> claims.withExpiresAt(Instant.now().minus(Duration.ofMinutes(6)))),
                createInvalidClaimsTest(
                        "not valid yet",
                        claims -> claims.withNotBefore(Instant.now().plus(Duration.ofHours(1)))),
                createInvalidClaimsTest("no expiry", claims -> claims.withNullClaim("exp")),
                createInvalidClaimsTest(
                        "another service URL", claims -> claims.withClaim("serviceurl", otherServer.getServiceUrl())),
                createInvalidClaimsTest("no service URL", claims -> claims.withNullClaim("serviceurl")));
    }

    @TestFactory
    Stream<DynamicTest> rejectsInvalidActivitiesDespiteValidToken() {
        return Stream.of(
                createInvalidActivityTest(
                        "another service URL",
                        401,
                        activity -> activity.put("serviceUrl", otherServer.getServiceUrl())),
                createInvalidActivityTest("no service URL", 401, activity -> activity.remove("serviceUrl")),
                createInvalidActivityTest("web chat", 403, activity -> activity.put("channelId", "webchat")),
                createInvalidActivityTest("no channel", 403, activity -> activity.remove("channelId")),
                createInvalidActivityTest("another tenant", 403, activity -> {
                    activity.withObject("/conversation").put("tenantId", otherServer.getTenantId());
                    activity.withObject("/channelData/tenant").put("id", otherServer.getTenantId());
                }),
                createInvalidActivityTest(
                        "two tenants",
                        403,
                        activity -> activity.withObject("/channelData/tenant").put("id", otherServer.getTenantId())),
                createInvalidActivityTest(
                        "no tenant",
                        403,
                        activity -> activity.without("channelData")
                                .withObject("/conversation")
                                .remove("tenantId")),
                dynamicTest(
                        "not JSON",
                        () -> assertRequestRejected(400, "{", buildBearerHeader(tokenIssuer.getValidToken()))));
    }

    @Test
    void acceptsExpiredTokenWithinClockSkew() {
        String token = tokenIssuer.signToken(
                tokenIssuer.buildValidClaims().withExpiresAt(Instant.now().minus(Duration.ofMinutes(1))));

        assertThat(teams.postRequest(buildQuestionActivity().toString(), buildBearerHeader(token)))
                .isEqualTo(200);
        assertThat(teams.awaitPrivateReply(workspaceFixture.member).getText()).contains(SHOP_TOTAL);
    }

    @Test
    void acceptsAllowedTenantButHidesOperatorDatabases() {
        ObjectNode activity = buildQuestionActivity().without("channelData");
        activity.withObject("/conversation").put("tenantId", "partner");

        assertThat(teams.awaitReply(teams.sendActivity(activity)).getText()).contains("no database yet");
    }

    @Test
    void keepsCachedKeysDuringOutageAndFetchesRotatedKey() {
        workspaceFixture.getBot().setClock(Instant.now().plus(Duration.ofHours(25)));
        int keyFetchCount = teams.getCallCounts().getOrDefault(TeamsApiOperation.KEYS, 0);
        teams.getFaultInjector().failNextCalls(TeamsApiOperation.KEYS, 1, 500);
        assertThat(workspaceFixture
                        .sendDirectMessage(workspaceFixture.member, QUESTION)
                        .getText())
                .contains(SHOP_TOTAL);
        assertThat(teams.getCallCounts()).containsEntry(TeamsApiOperation.KEYS, keyFetchCount + 1);

        tokenIssuer.rotateKeyId();
        workspaceFixture.getBot().setClock(Instant.now().plus(Duration.ofHours(26)));
        assertThat(workspaceFixture
                        .sendDirectMessage(workspaceFixture.member, QUESTION)
                        .getText())
                .contains(SHOP_TOTAL);
    }

    @Test
    void reportsInvalidSettingInCredentialValidation() {
        assertThat(validateCredentials(toml -> toml)).contains("work in tenant " + teams.getTenantId());
        Map.<String, UnaryOperator<String>>of(
                        "teams.app_secret is wrong", toml -> toml.replace("app_secret = \"", "app_secret = \"x"),
                        "no such app", toml -> toml.replace("app_id = \"", "app_id = \"x"),
                        "teams.openid_url", toml -> toml.replace("/openid", "/missing"),
                        "domain name", toml -> toml.replace(teams.getTenantId(), "example.onmicrosoft.com"),
                        "email address", toml -> toml.replace(workspaceFixture.admin, "admin@example.com"))
                .forEach((message, modifier) -> assertThatThrownBy(() -> validateCredentials(modifier))
                        .isInstanceOf(OperatorConfigurationException.class)
                        .hasMessageContaining(message));
    }

    private String validateCredentials(UnaryOperator<String> modifier) {
        return TeamsCredentialsValidator.validateCredentials(
                SettingsLoader.parse(modifier.apply(teams.getSettingsToml()))
                        .teams()
                        .orElseThrow());
    }

    private DynamicTest createInvalidClaimsTest(String name, UnaryOperator<JWTCreator.Builder> modifier) {
        return createInvalidTokenTest(
                name, () -> tokenIssuer.signToken(modifier.apply(tokenIssuer.buildValidClaims())));
    }

    private DynamicTest createInvalidTokenTest(String name, Supplier<String> token) {
        return dynamicTest(
                name,
                () -> assertRequestRejected(401, buildQuestionActivity().toString(), buildBearerHeader(token.get())));
    }

    private DynamicTest createInvalidActivityTest(String name, int expectedStatus, Consumer<ObjectNode> modifier) {
        return dynamicTest(name, () -> {
            ObjectNode activity = buildQuestionActivity();
            modifier.accept(activity);
            assertRequestRejected(expectedStatus, activity.toString(), buildBearerHeader(tokenIssuer.getValidToken()));
        });
    }

    /// Asserts that the request gets `expectedStatus`, causes no API call and enqueues no job, so no call can
    /// follow later.
    private void assertRequestRejected(int expectedStatus, String body, Map<String, String> headers) {
        String queuedCountSql = "SELECT count(*) FROM inbox WHERE delivery = '"
                + body.replaceFirst(".*?\"id\":\"(\\d+)\".*", "$1") + "'";
        Map<TeamsApiOperation, Integer> callCountsBefore = teams.getCallCounts();

        assertThat(teams.postRequest(body, headers)).isEqualTo(expectedStatus);

        assertThat(workspaceFixture.getBot().getStateDatabase().queryRows(queuedCountSql))
                .containsExactly(List.of("0"));
        assertThat(teams.getCallCounts()).isEqualTo(callCountsBefore);
        assertThat(otherServer.getCallCounts()).isEmpty();
    }

    private ObjectNode buildQuestionActivity() {
        return teams.buildMessageActivity(
                workspaceFixture.member, teams.getDirectChat(workspaceFixture.member), QUESTION);
    }

    private static Map<String, String> buildBearerHeader(String token) {
        return Map.of("Authorization", "Bearer " + token);
    }
}
