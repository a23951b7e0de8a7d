package dev.tabletalk.bot.adapter.teams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.app.BotApplication;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.SettingsLoader;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.teams.LoopbackTeams;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TeamsPlaygroundSettingsTest {
    @Test
    void bindsToLoopbackAndAcceptsOnlyLocalUnsignedActivities() {
        try (var teams = new LoopbackTeams();
                var bot = new BotFixture("")) {
            ApplicationSettings settings = SettingsLoader.parse(
                            bot.formatSettings().replace("[server]", "[server]\nhost = \"0.0.0.0\""))
                    .withPlayground(TeamsPlaygroundSettings.createSettings());
            assertThat(settings.server().host()).isEqualTo("127.0.0.1");

            String person = teams.addUser("Ana", ChatUserRole.MEMBER, ZoneOffset.UTC);
            String otherTenantActivity = teams.buildMessageActivity(person, teams.getDirectChat(person), "")
                    .put("type", "typing")
                    .toString();
            String playgroundActivity = otherTenantActivity.replace(
                    teams.getTenantId(),
                    TeamsPlaygroundSettings.createSettings().tenantId());
            try (BotApplication botApplication =
                    BotApplication.startApplication(settings, Clock.systemUTC(), Map.of())) {
                teams.connectToBot(botApplication.getPort());

                assertThat(teams.postRequest(playgroundActivity, Map.of())).isEqualTo(200);
                assertThat(teams.postRequest(otherTenantActivity, Map.of())).isEqualTo(403);
                assertThat(teams.postRequest(playgroundActivity, Map.of("Origin", "https://page.invalid")))
                        .isEqualTo(403);
                assertThat(teams.postRequest(playgroundActivity.replace("127.0.0.1", "127.0.0.1.invalid"), Map.of()))
                        .isEqualTo(403);
            }
        }
    }

    @Test
    void rejectsEmptyAppId() {
        assertThatThrownBy(() -> SettingsLoader.parse("[teams]\napp_id = \"\"\napp_secret = \"s\"\ntenant_id = \"t\""))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageContaining("app_id");
    }
}
