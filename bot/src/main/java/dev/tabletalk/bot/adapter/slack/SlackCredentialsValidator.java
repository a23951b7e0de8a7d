package dev.tabletalk.bot.adapter.slack;

import static java.util.stream.Collectors.joining;

import com.slack.api.methods.response.auth.AuthTestResponse;
import dev.tabletalk.bot.adapter.slack.web.SlackException;
import dev.tabletalk.bot.adapter.slack.web.SlackException.SlackFailureKind;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallation;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationRegistry;
import dev.tabletalk.bot.adapter.slack.web.SlackMethodCall;
import dev.tabletalk.bot.adapter.slack.web.SlackWebApiClient;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.SlackSettings;
import dev.tabletalk.core.secrets.Secret;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Validates the operator's tokens by calling Slack. Each failure is a [OperatorConfigurationException] that names
/// the setting and the
/// fix.
public final class SlackCredentialsValidator {
    private static final Pattern TOKEN_PATTERN = Pattern.compile("[!-~]+");

    private final SlackSettings settings;
    private final SlackWebApiClient api;

    SlackCredentialsValidator(SlackSettings settings, SlackWebApiClient api) {
        this.settings = settings;
        this.api = api;
    }

    /// Validates every token in `settings` and returns a one-line summary. Does not open a WebSocket.
    public static String validateCredentials(SlackSettings settings) {
        var validator = new SlackCredentialsValidator(settings, new SlackWebApiClient(settings.apiUrl()));
        return Stream.of(
                        validator
                                .fetchOperatorInstallation()
                                .map(installation -> "the bot token works in workspace "
                                        + installation.workspace().id()),
                        settings.appToken().map(validator::fetchSocketUrl).map(_ -> "the app token works"),
                        settings.signingSecret().map(_ -> "only a request from Slack can test the signing secret"),
                        settings.oauth().map(_ -> "only an install can test the client secret"))
                .flatMap(Optional::stream)
                .collect(joining("; "));
    }

    Optional<SlackInstallation> fetchOperatorInstallation() {
        return settings.botToken().map(token -> {
            String recoveryHint = "Copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page.";
            AuthTestResponse identity = callApiWithToken(
                    token, methods -> methods.authTest(request -> request), "slack.bot_token", recoveryHint);
            if (identity.getBotId() == null) {
                throw new OperatorConfigurationException("slack.bot_token is not a bot's token. " + recoveryHint);
            }
            if (identity.isEnterpriseInstall()) {
                throw new OperatorConfigurationException(
                        "slack.bot_token belongs to an organisation-wide install. Install the app in a single workspace.");
            }
            return new SlackInstallation(
                    SlackInstallationRegistry.toWorkspaceId(identity.getTeamId()),
                    identity.getUserId(),
                    Objects.requireNonNullElse(identity.getEnterpriseId(), ""),
                    token);
        });
    }

    String fetchSocketUrl(Secret appToken) {
        return callApiWithToken(
                        appToken,
                        methods -> methods.appsConnectionsOpen(request -> request),
                        "slack.app_token",
                        "Turn on Socket Mode, and make an app-level token (xapp-…) with the scope connections:write on the app's Basic Information page.")
                .getUrl();
    }

    private <T> T callApiWithToken(Secret token, SlackMethodCall<T> call, String settingKey, String recoveryHint) {
        if (!TOKEN_PATTERN.matcher(token.plaintext()).matches()) {
            throw new OperatorConfigurationException(
                    settingKey + " contains whitespace or a character outside printable ASCII. " + recoveryHint);
        }
        try {
            return api.callMethodWithRetry(token, call);
        } catch (SlackException e) {
            throw new OperatorConfigurationException(
                    e.getKind() == SlackFailureKind.REJECTED
                                    && !e.getErrorCode().startsWith("http_")
                            ? "Slack rejected %s (%s). %s".formatted(settingKey, e.getErrorCode(), recoveryHint)
                            : "No valid response from Slack at %s (%s). Check the network and slack.api_url."
                                    .formatted(settings.apiUrl().getHost(), e.getErrorCode()));
        }
    }
}
