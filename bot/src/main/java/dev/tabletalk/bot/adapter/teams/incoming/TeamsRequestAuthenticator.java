package dev.tabletalk.bot.adapter.teams.incoming;

import com.auth0.jwt.JWT;
import com.auth0.jwt.exceptions.JWTDecodeException;
import com.auth0.jwt.interfaces.DecodedJWT;
import com.microsoft.bot.connector.authentication.AuthenticationConstants;
import com.microsoft.bot.connector.authentication.ChannelValidation;
import com.microsoft.bot.connector.authentication.JwtTokenExtractor;
import com.microsoft.bot.connector.authentication.TokenValidationParameters;
import dev.tabletalk.bot.adapter.teams.web.TeamsHttpClient;
import dev.tabletalk.bot.adapter.teams.web.TeamsSigningKeyProvider;
import dev.tabletalk.bot.adapter.teams.web.TeamsTenantAllowList;
import dev.tabletalk.bot.service.config.TeamsSettings;
import io.javalin.http.Context;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;

/// Accepts only requests that Teams sent to this app from an allowed tenant. The SDK's adapter is not used, because it
/// also accepts the tokens of emulators and other bots, which do not authenticate the service URL that the bot's
/// access token is then sent to.
public final class TeamsRequestAuthenticator {
    private static final String TEAMS_CHANNEL_ID = "msteams";
    private static final String BEARER_PREFIX = "Bearer ";

    private final TeamsSettings settings;
    private final TeamsSigningKeyProvider keyProvider;
    private final TeamsTenantAllowList allowedTenants;

    public TeamsRequestAuthenticator(
            TeamsSettings settings, TeamsSigningKeyProvider keyProvider, TeamsTenantAllowList allowedTenants) {
        this.settings = settings;
        this.keyProvider = keyProvider;
        this.allowedTenants = allowedTenants;
    }

    TeamsActivity authenticateRequest(Context request) throws TeamsRequestRejectedException {
        TeamsActivity activity =
                settings.playground() ? validatePlaygroundRequest(request) : authenticateTeamsRequest(request);
        if (!activity.getChannelId().equals(TEAMS_CHANNEL_ID)) {
            throw TeamsRequestRejectedException.forForbiddenRequest("not_teams");
        }
        if (activity.listTenants().size() != 1 || !allowedTenants.allowsWorkspace(activity.getWorkspaceId())) {
            throw TeamsRequestRejectedException.forForbiddenRequest("tenant_not_allowed");
        }
        return activity;
    }

    private TeamsActivity authenticateTeamsRequest(Context request) throws TeamsRequestRejectedException {
        DecodedJWT token = verifyToken(Objects.requireNonNullElse(request.header("Authorization"), ""));
        if (!settings.appId().equalsIgnoreCase(token.getClaim("aud").asString())) {
            throw TeamsRequestRejectedException.forUnauthenticatedRequest("token_for_another_app");
        }
        if (token.getExpiresAtAsInstant() == null) {
            throw TeamsRequestRejectedException.forUnauthenticatedRequest("token_never_expires");
        }
        TeamsActivity activity = TeamsActivity.parse(request.bodyAsBytes());
        if (!activity.getServiceUrl()
                .equals(token.getClaim(AuthenticationConstants.SERVICE_URL_CLAIM)
                        .asString())) {
            throw TeamsRequestRejectedException.forUnauthenticatedRequest("token_for_another_service_url");
        }
        URI serviceUri = parseServiceUrl(activity);
        if (!"https".equals(serviceUri.getScheme()) && !TeamsHttpClient.isLoopback(serviceUri)) {
            throw TeamsRequestRejectedException.forForbiddenRequest("service_url_not_https");
        }
        return activity;
    }

    /// Returns the token in the `authorization` header after the SDK has validated its issuer, signature and
    /// validity period, and that its key is endorsed for Teams.
    private DecodedJWT verifyToken(String authorization) throws TeamsRequestRejectedException {
        if (!authorization.regionMatches(true, 0, BEARER_PREFIX, 0, BEARER_PREFIX.length())) {
            throw TeamsRequestRejectedException.forUnauthenticatedRequest("no_token");
        }
        try {
            DecodedJWT token = JWT.decode(authorization.substring(BEARER_PREFIX.length()));
            var validationParameters = new TokenValidationParameters(ChannelValidation.getTokenValidationParameters());
            validationParameters.validIssuers = List.of(keyProvider.getIssuerName());
            validationParameters.issuerSigningKeyResolver =
                    _ -> id -> keyProvider.findSigningKey(String.valueOf(id)).orElse(null);
            var extractor = new JwtTokenExtractor(
                    validationParameters, settings.openIdUrl().toString(), List.of("RS256"));
            if (token.getIssuer() == null
                    || extractor.getIdentity(authorization, TEAMS_CHANNEL_ID).join() == null) {
                throw TeamsRequestRejectedException.forUnauthenticatedRequest("unknown_issuer_or_key");
            }
            return token;
        } catch (JWTDecodeException | CompletionException _) {
            throw TeamsRequestRejectedException.forUnauthenticatedRequest("invalid_token");
        }
    }

    /// Accepts an unsigned request only if its service URL is on loopback and it has no `Origin` header. A web
    /// page can also reach a loopback port, but the browser always sends that header.
    private static TeamsActivity validatePlaygroundRequest(Context request) throws TeamsRequestRejectedException {
        TeamsActivity activity = TeamsActivity.parse(request.bodyAsBytes());
        if (request.header("Origin") != null || !TeamsHttpClient.isLoopback(parseServiceUrl(activity))) {
            throw TeamsRequestRejectedException.forForbiddenRequest("not_the_playground");
        }
        return activity;
    }

    private static URI parseServiceUrl(TeamsActivity activity) throws TeamsRequestRejectedException {
        try {
            return new URI(activity.getServiceUrl());
        } catch (URISyntaxException _) {
            throw TeamsRequestRejectedException.forForbiddenRequest("bad_service_url");
        }
    }
}
