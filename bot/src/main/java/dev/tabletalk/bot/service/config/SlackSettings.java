package dev.tabletalk.bot.service.config;

import dev.tabletalk.core.secrets.Secret;
import java.net.URI;
import java.util.Optional;

/// The `[slack]` section.
///
/// @param appToken enables Socket Mode
/// @param signingSecret enables signed HTTP requests at `/slack/events`
/// @param command the slash command, such as `/ask`
public record SlackSettings(
        Optional<Secret> botToken,
        Optional<Secret> appToken,
        Optional<Secret> signingSecret,
        URI apiUrl,
        String command,
        Optional<SlackOAuthSettings> oauth) {
    public record SlackOAuthSettings(String clientId, Secret clientSecret, Optional<URI> redirectUrl) {}
}
