package dev.tabletalk.bot.adapter.slack;

import com.slack.api.methods.response.oauth.OAuthV2AccessResponse;
import com.slack.api.methods.response.oauth.OAuthV2AccessResponse.Enterprise;
import com.slack.api.methods.response.oauth.OAuthV2AccessResponse.Team;
import dev.tabletalk.bot.adapter.slack.web.SlackException;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallation;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationRegistry;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationStore;
import dev.tabletalk.bot.adapter.slack.web.SlackWebApiClient;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.SlackSettings.SlackOAuthSettings;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.core.secrets.Secret;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.HttpStatus;
import io.javalin.http.SameSite;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import okhttp3.HttpUrl;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Handles OAuth installation for the workspaces that the operator allows. The OAuth `state` is stored in a browser
/// cookie, so any replica can complete an installation that another started.
final class SlackOAuthInstallHandler {
    static final List<String> SCOPES = List.of(
            "app_mentions:read",
            "channels:history",
            "channels:read",
            "chat:write",
            "commands",
            "files:read",
            "files:write",
            "groups:history",
            "groups:read",
            "im:history",
            "im:write",
            "mpim:history",
            "mpim:read",
            "users:read");

    private static final Logger LOG = LoggerFactory.getLogger(SlackOAuthInstallHandler.class);
    private static final String STATE_COOKIE = "tabletalk_slack_state";
    private static final Duration STATE_TTL = Duration.ofMinutes(10);

    private final SlackOAuthSettings oauth;
    private final URI apiUrl;
    private final SlackWebApiClient api;
    private final SlackInstallationRegistry installationRegistry;
    private final SlackInstallationStore store;

    private record OAuthResultPage(HttpStatus status, String text) {}

    SlackOAuthInstallHandler(
            SlackOAuthSettings oauth,
            URI apiUrl,
            SlackWebApiClient api,
            SlackInstallationRegistry installationRegistry,
            SlackInstallationStore store) {
        this.oauth = oauth;
        this.apiUrl = apiUrl;
        this.api = api;
        this.installationRegistry = installationRegistry;
        this.store = store;
    }

    void registerRoutes(RoutesConfig routes) {
        routes.get("/slack/install", this::startInstallation);
        routes.get("/slack/oauth_redirect", http -> {
            OAuthResultPage resultPage = completeInstallation(http);
            http.removeCookie(STATE_COOKIE)
                    .status(resultPage.status())
                    .contentType("text/plain; charset=utf-8")
                    .result(resultPage.text());
        });
    }

    private void startInstallation(Context http) {
        String state = UUID.randomUUID().toString();
        var cookie = new Cookie(STATE_COOKIE, state, "/", (int) STATE_TTL.toSeconds());
        cookie.setHttpOnly(true);
        cookie.setSameSite(SameSite.LAX);
        cookie.setSecure(oauth.redirectUrl()
                .filter(url -> url.getScheme().equals("https"))
                .isPresent());
        HttpUrl.Builder authorizeUrl = HttpUrl.get(
                        apiUrl.resolve("../oauth/v2/authorize").toString())
                .newBuilder()
                .addQueryParameter("client_id", oauth.clientId());
        oauth.redirectUrl().ifPresent(url -> authorizeUrl.addQueryParameter("redirect_uri", url.toString()));
        authorizeUrl.addQueryParameter("scope", String.join(",", SCOPES)).addQueryParameter("state", state);
        http.cookie(cookie).redirect(authorizeUrl.toString());
    }

    private OAuthResultPage completeInstallation(Context http) {
        String state = http.queryParam("state");
        String code = http.queryParam("code");
        if (state == null || state.isEmpty() || !state.equals(http.cookie(STATE_COOKIE))) {
            return new OAuthResultPage(
                    HttpStatus.BAD_REQUEST,
                    "This install has expired, or began in another browser. Start again from /slack/install.");
        }
        if (code == null) {
            return new OAuthResultPage(HttpStatus.BAD_REQUEST, "The install was cancelled. Nothing has changed.");
        }
        try {
            return processTokenResponse(api.callWithoutToken(methods ->
                    methods.oauthV2Access(request -> request.clientId(oauth.clientId())
                            .clientSecret(oauth.clientSecret().plaintext())
                            .redirectUri(oauth.redirectUrl().map(URI::toString).orElse(null))
                            .code(code))));
        } catch (SlackException e) {
            LOG.warn("The OAuth code exchange with oauth.v2.access failed", e);
            return new OAuthResultPage(
                    HttpStatus.BAD_GATEWAY,
                    "Slack did not complete the install (" + e.getErrorCode() + "). Start again from /slack/install.");
        } catch (OperatorConfigurationException e) {
            return new OAuthResultPage(
                    HttpStatus.SERVICE_UNAVAILABLE, "Tabletalk was not installed. " + e.getMessage());
        }
    }

    private OAuthResultPage processTokenResponse(OAuthV2AccessResponse tokenResponse) {
        WorkspaceId workspace = SlackInstallationRegistry.toWorkspaceId(
                Optional.ofNullable(tokenResponse.getTeam()).map(Team::getId).orElse(""));
        var token = new Secret(tokenResponse.getAccessToken());
        if (installationRegistry.isOperatorWorkspace(workspace)) {
            return new OAuthResultPage(HttpStatus.OK, "Tabletalk is already installed in this workspace.");
        }
        if (tokenResponse.isEnterpriseInstall()) {
            return rejectInstallation(token, "It is installed one workspace at a time, not for a whole organisation.");
        }
        if (!installationRegistry.isWorkspaceAllowed(workspace)) {
            return rejectInstallation(token, "Ask its operator to add " + workspace.id() + " to workspaces.allowed.");
        }
        if (tokenResponse.getExpiresIn() != null) {
            return rejectInstallation(token, "Its Slack app has token rotation turned on, which it does not support.");
        }
        store.saveInstallation(new SlackInstallation(
                workspace,
                tokenResponse.getBotUserId(),
                Optional.ofNullable(tokenResponse.getEnterprise())
                        .map(Enterprise::getId)
                        .orElse(""),
                token));
        return new OAuthResultPage(
                HttpStatus.OK, "Tabletalk is installed. Open it in Slack and go to its Home tab to add a database.");
    }

    /// Revokes `token`, which Slack has already issued, and returns a 403 page that states `reason`.
    private OAuthResultPage rejectInstallation(Secret token, String reason) {
        try {
            api.callMethodWithRetry(token, methods -> methods.authRevoke(request -> request));
        } catch (SlackException e) {
            LOG.warn("auth.revoke failed for a rejected installation; its token was discarded", e);
        }
        return new OAuthResultPage(HttpStatus.FORBIDDEN, "Tabletalk was not installed. " + reason);
    }
}
