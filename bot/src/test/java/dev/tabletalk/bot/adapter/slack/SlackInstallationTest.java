package dev.tabletalk.bot.adapter.slack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlackInstallationTest {
    private final LoopbackSlack operatorSlack = new LoopbackSlack();
    private final LoopbackSlack customerSlack = operatorSlack.addWorkspace();
    private final SlackAdapterFixture fixture = new SlackAdapterFixture(
            operatorSlack, operatorSlack.getSettingsTomlWithOAuth(), List.of(customerSlack.getTeamId()));
    private final String customerAdminId = customerSlack.addUser("Bo", ChatUserRole.ADMIN, ZoneOffset.UTC);

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void installsAllowedWorkspaceWithEncryptedToken() {
        assertThat(customerSlack.installApp().statusCode()).isEqualTo(200);
        var chat = customerSlack.sendDirectMessage(customerAdminId, "revenue?");
        fixture.platform.postMessage(fixture.getLastSender().address(), Reply.ofText("Hello"));

        assertThat(customerSlack.awaitReply(chat).getText()).isEqualTo("Hello");
        assertThat(fixture.platform.isOperatorWorkspace(fixture.getLastSender().getWorkspaceId()))
                .isFalse();
        assertThat(fixture.platform.isOperatorWorkspace(fixture.sendMention().getWorkspaceId()))
                .isTrue();
        assertThat(queryStoredInstallations(customerSlack))
                .singleElement()
                .asString()
                .doesNotContain(customerSlack.getBotToken());
    }

    @Test
    void rejectsUnlistedWorkspaceAndRevokesToken() {
        LoopbackSlack unlistedSlack = operatorSlack.addWorkspace();
        HttpResponse<String> page = unlistedSlack.installApp();
        unlistedSlack.sendDirectMessage(unlistedSlack.addUser("Cy", ChatUserRole.ADMIN, ZoneOffset.UTC), "revenue?");

        assertThat(page.statusCode()).isEqualTo(403);
        assertThat(page.body()).contains(unlistedSlack.getTeamId(), "workspaces.allowed");
        assertThat(unlistedSlack.getBotToken()).isEmpty();
        assertThat(queryStoredInstallations(unlistedSlack)).isEmpty();
        assertThat(fixture.chat.messages).isEmpty();
    }

    @Test
    void preservesOperatorTokenOnReinstall() {
        assertThat(operatorSlack.installApp().body()).contains("already installed");
        assertThat(operatorSlack.getBotToken()).isNotEmpty();
    }

    @Test
    void rejectsOAuthRedirectWithoutStateCookie() throws Exception {
        try (var browser = HttpClient.newHttpClient()) {
            var redirectUrl =
                    URI.create("http://127.0.0.1:" + fixture.getPort() + "/slack/oauth_redirect?code=1&state=2");
            assertThat(browser.send(HttpRequest.newBuilder(redirectUrl).build(), HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(400);
        }
        assertThat(fixture.getCallCount("oauth.v2.access")).isZero();
    }

    @Test
    void deletesTokenOnRevokeAndWorkspaceOnUninstall() {
        customerSlack.installApp();
        customerSlack.revokeToken();
        assertThat(queryStoredInstallations(customerSlack)).isEmpty();
        assertThat(fixture.chat.uninstalledWorkspaces).isEmpty();

        customerSlack.installApp();
        customerSlack.redeliverUninstall(Duration.ofMinutes(5));
        assertThat(queryStoredInstallations(customerSlack)).hasSize(1);

        customerSlack.uninstallApp();
        assertThat(queryStoredInstallations(customerSlack)).isEmpty();
        assertThat(fixture.chat.uninstalledWorkspaces)
                .extracting(WorkspaceId::id)
                .containsExactly(customerSlack.getTeamId());
    }

    @Test
    void reportsSettingKeyForInvalidCredentials() {
        assertThat(SlackCredentialsValidator.validateCredentials(
                        SlackAdapterFixture.parseSlackSettings(operatorSlack.getSettingsToml())))
                .contains(operatorSlack.getTeamId());
        assertThatThrownBy(() -> new SlackAdapterFixture(
                        operatorSlack,
                        operatorSlack.getSettingsToml().replace(operatorSlack.getBotToken(), "xoxb-wrong"),
                        List.of()))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageStartingWith("Slack rejected slack.bot_token (invalid_auth). Copy")
                .hasMessageNotContaining("xoxb-wrong");
        assertThatThrownBy(() -> SlackCredentialsValidator.validateCredentials(SlackAdapterFixture.parseSlackSettings(
                        operatorSlack.getSettingsToml() + "app_token = \"xapp-wrong\"")))
                .hasMessageStartingWith("Slack rejected slack.app_token");
        operatorSlack.getFaultInjector().injectServiceUnavailable("auth.test", 3);
        assertThatThrownBy(() -> SlackCredentialsValidator.validateCredentials(
                        SlackAdapterFixture.parseSlackSettings(operatorSlack.getSettingsToml())))
                .hasMessageContaining("slack.api_url");
    }

    private static List<List<String>> queryStoredInstallations(LoopbackSlack workspace) {
        return SlackAdapterFixture.STATE_DATABASE.queryRows(
                "SELECT * FROM slack_installations WHERE workspace = 'SLACK:" + workspace.getTeamId() + "'");
    }
}
