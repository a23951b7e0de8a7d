package dev.tabletalk.bot.adapter.teams;

import dev.tabletalk.bot.service.config.TeamsSettings;
import dev.tabletalk.core.secrets.Secret;
import java.net.URI;
import java.util.List;

/// Settings for the Microsoft 365 Agents Playground, a local emulator of the Teams client that sends unsigned
/// requests.
public final class TeamsPlaygroundSettings {
    private static final String TENANT_ID = "00000000-0000-0000-0000-0000000000001";
    private static final String CURRENT_USER_ID = "00000000-0000-0000-0000-0000000000020";
    private static final URI UNUSED_URL = URI.create("about:blank");

    private TeamsPlaygroundSettings() {}

    /// Returns settings that replace any configured credentials and make the Playground's user an admin.
    public static TeamsSettings createSettings() {
        return new TeamsSettings(
                "playground",
                new Secret("playground"),
                TENANT_ID,
                List.of(CURRENT_USER_ID),
                UNUSED_URL,
                UNUSED_URL,
                true);
    }
}
