package dev.tabletalk.bot.adapter.teams;

import dev.tabletalk.bot.adapter.teams.web.TeamsAccessTokenProvider;
import dev.tabletalk.bot.adapter.teams.web.TeamsHttpClient;
import dev.tabletalk.bot.adapter.teams.web.TeamsSigningKeyProvider;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.TeamsSettings;
import java.time.Clock;

/// Validates the operator's Teams settings by calling Microsoft. Each failure is a [OperatorConfigurationException]
/// whose message
/// names the setting to correct.
public final class TeamsCredentialsValidator {
    private TeamsCredentialsValidator() {}

    /// Fetches the signing keys and an access token with `settings`, and returns a one-line summary of what was
    /// verified.
    public static String validateCredentials(TeamsSettings settings) {
        if (settings.tenantId().contains(".")) {
            throw new OperatorConfigurationException(
                    "Invalid teams.tenant_id: expected a tenant id, got a domain name. Copy the Directory (tenant) ID from the app's Overview page in Entra.");
        }
        if (settings.admins().stream().anyMatch(admin -> admin.contains("@"))) {
            throw new OperatorConfigurationException(
                    "Invalid teams.admins: expected object ids, got an email address. Copy each admin's Object ID from their page under Users in Entra.");
        }
        var httpClient = new TeamsHttpClient();
        var keyProvider = new TeamsSigningKeyProvider(settings.openIdUrl(), httpClient, Clock.systemUTC());
        try {
            keyProvider.getIssuerName();
        } catch (MessageDeliveryException e) {
            throw new OperatorConfigurationException(
                    "Microsoft's signing keys could not be read from %s (%s). Check the network and teams.openid_url."
                            .formatted(settings.openIdUrl().getHost(), e.getMessage()));
        }
        try {
            new TeamsAccessTokenProvider(settings, keyProvider, httpClient, Clock.systemUTC()).getAccessToken();
        } catch (MessageDeliveryException e) {
            throw new OperatorConfigurationException("The token request to %s failed (%s). %s"
                    .formatted(settings.tokenUrl().getHost(), e.getMessage(), describeRecoveryAction(e)));
        }
        return "the app id and secret work in tenant " + settings.tenantId()
                + (settings.admins().isEmpty() ? "; teams.admins is empty" : "")
                + "; only a message from Teams can test the endpoint";
    }

    private static String describeRecoveryAction(MessageDeliveryException failure) {
        return switch (TeamsHttpClient.findServiceErrorCode(failure).orElse("")) {
            case "AADSTS7000215" -> "teams.app_secret is wrong. Copy the secret's Value, not its Secret ID.";
            case "AADSTS7000222" -> "teams.app_secret has expired. Create a new secret under Certificates & secrets.";
            case "AADSTS700016" -> "That tenant has no such app. Check teams.app_id and teams.tenant_id.";
            default ->
                failure.isRetryable()
                        ? "Check the network and teams.token_url."
                        : "Check teams.app_id, teams.app_secret and teams.tenant_id.";
        };
    }
}
