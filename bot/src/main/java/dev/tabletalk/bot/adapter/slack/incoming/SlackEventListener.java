package dev.tabletalk.bot.adapter.slack.incoming;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.bot.adapter.slack.outgoing.SlackAddressMapper;
import dev.tabletalk.bot.adapter.slack.outgoing.SlackAudienceResolver;
import dev.tabletalk.bot.adapter.slack.outgoing.SlackUserDirectory;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationRegistry;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationStore;
import dev.tabletalk.bot.adapter.slack.web.SlackResponseParser;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/// Routes Events API events. They are read as JSON because Bolt has five unrelated classes for a user message, and
/// some of them do not expose whether a bot sent it.
final class SlackEventListener {
    /// Tolerance for Slack's clock being behind the state database's clock.
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(5);

    private final ChatEventHandler chatEventHandler;
    private final SlackInstallationRegistry installationRegistry;
    private final SlackInstallationStore store;
    private final SlackUserDirectory userDirectory;
    private final SlackAudienceResolver audienceResolver;
    private final SlackMessageListener messageListener;
    private final SlackHomeTabPublisher homeTabPublisher;

    SlackEventListener(
            ChatEventHandler chatEventHandler,
            SlackInstallationRegistry installationRegistry,
            SlackInstallationStore store,
            SlackUserDirectory userDirectory,
            SlackAudienceResolver audienceResolver) {
        this.chatEventHandler = chatEventHandler;
        this.installationRegistry = installationRegistry;
        this.store = store;
        this.userDirectory = userDirectory;
        this.audienceResolver = audienceResolver;
        this.messageListener = new SlackMessageListener(chatEventHandler);
        this.homeTabPublisher = new SlackHomeTabPublisher(chatEventHandler);
    }

    void handleEvent(WorkspaceId workspace, JsonNode envelope) {
        JsonNode event = envelope.path("event");
        String channel = event.path("channel").asText();
        switch (event.path("type").asText()) {
            case "message", "app_mention" -> {
                if (envelope.path("is_ext_shared_channel").asBoolean()) {
                    audienceResolver.markChannelExternallyShared(workspace, channel);
                }
                installationRegistry
                        .findClient(workspace)
                        .ifPresent(client -> messageListener.handleMessageEvent(client.installation(), event));
            }
            case "app_home_opened" -> {
                if (event.path("tab").asText("home").equals("home")) {
                    var sender = new MessageSender(
                            event.path("user").asText(),
                            SlackAddressMapper.createAddress(workspace, channel, Optional.empty()));
                    installationRegistry
                            .findClient(workspace)
                            .ifPresent(client -> homeTabPublisher.publishHomeTab(client, sender));
                }
            }
            case "member_joined_channel", "member_left_channel", "channel_shared", "channel_unshared" ->
                audienceResolver.invalidateChannel(workspace, channel);
            case "user_change" -> {
                if (installationRegistry
                        .findClient(workspace)
                        .filter(client -> userDirectory.invalidateUserIfChanged(
                                client,
                                SlackResponseParser.parseUser(event.path("user").toString())))
                        .isPresent()) {
                    audienceResolver.invalidateWorkspace(workspace);
                }
            }
            case "tokens_revoked" -> {
                if (!event.at("/tokens/bot").isEmpty() && !isReinstalledAfterEvent(workspace, envelope)) {
                    store.deleteInstallation(workspace);
                }
            }
            case "app_uninstalled" -> {
                if (!isReinstalledAfterEvent(workspace, envelope)) {
                    uninstallWorkspace(workspace);
                }
            }
            default -> {}
        }
    }

    /// Returns whether `workspace` was installed after the event in `envelope`. Slack retries for minutes, and a
    /// late event must not remove a newer installation.
    private boolean isReinstalledAfterEvent(WorkspaceId workspace, JsonNode envelope) {
        return envelope.has("event_time")
                && store.hasNewerInstallation(
                        workspace,
                        Instant.ofEpochSecond(envelope.path("event_time").asLong())
                                .plus(CLOCK_SKEW));
    }

    private void uninstallWorkspace(WorkspaceId workspace) {
        store.deleteInstallation(workspace);
        chatEventHandler.handleUninstall(workspace);
        userDirectory.invalidateWorkspace(workspace);
        audienceResolver.invalidateWorkspace(workspace);
    }
}
