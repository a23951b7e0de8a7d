package dev.tabletalk.bot.adapter.slack.incoming;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.slack.api.Slack;
import com.slack.api.bolt.App;
import com.slack.api.bolt.AppConfig;
import com.slack.api.bolt.context.Context;
import com.slack.api.bolt.middleware.Middleware;
import com.slack.api.bolt.request.Request;
import com.slack.api.bolt.request.builtin.EventRequest;
import com.slack.api.bolt.response.Response;
import dev.tabletalk.bot.adapter.slack.outgoing.SlackPlatform;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationRegistry;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationStore;
import dev.tabletalk.bot.adapter.slack.web.SlackWorkspaceClient;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.service.config.SlackSettings;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Dispatches requests from both transports through a Bolt app. A request is acknowledged when its listener returns,
/// so a message is stored first; if storing fails, Slack redelivers it.
public final class SlackRequestDispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(SlackRequestDispatcher.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern MATCH_ALL = Pattern.compile(".*");

    private final SlackInstallationRegistry installationRegistry;
    private final App app;

    public SlackRequestDispatcher(
            SlackSettings settings,
            Slack sdk,
            ChatEventHandler chatEventHandler,
            SlackInstallationRegistry installationRegistry,
            SlackInstallationStore store,
            SlackPlatform platform) {
        this.installationRegistry = installationRegistry;
        var eventListener = new SlackEventListener(
                chatEventHandler,
                installationRegistry,
                store,
                platform.getUserDirectory(),
                platform.getAudienceResolver());
        var commandListener = new SlackCommandListener(chatEventHandler, platform);
        var interactionListener = new SlackInteractionListener(chatEventHandler, platform);

        // This is the only middleware. Bolt's default middleware would read SLACK_* variables and call auth.test for
        // each request.
        Middleware jsonEventMiddleware = (request, _, chain) -> {
            if (!(request instanceof EventRequest)) {
                return chain.next(request);
            }
            eventListener.handleEvent(
                    getWorkspaceId(request.getContext()), JSON.readTree(request.getRequestBodyAsString()));
            return Response.ok();
        };
        app = new App(
                AppConfig.builder()
                        .slack(sdk)
                        .clientId(null)
                        .appInitializersEnabled(false)
                        .build(),
                List.of(jsonEventMiddleware));
        app.command(settings.command(), (request, context) -> {
            try {
                commandListener.handleCommand(getWorkspaceClient(context).installation(), request.getPayload());
                return context.ack();
            } catch (RuntimeException e) {
                // Slack does not retry a command, so the user is asked to retry.
                LOG.warn("Handling a slash command failed", e);
                return context.ack("I could not take that question just now. Please try again.");
            }
        });
        app.blockAction(MATCH_ALL, (request, context) -> {
            interactionListener.handleButtonClick(getWorkspaceClient(context), request.getPayload());
            return context.ack();
        });
        app.viewSubmission(
                MATCH_ALL,
                (request, context) -> interactionListener
                        .handleViewSubmission(getWorkspaceClient(context), request.getPayload())
                        .map(body -> Response.json(200, body.toString()))
                        .orElseGet(context::ack));
    }

    AppConfig getAppConfig() {
        return app.config();
    }

    /// Dispatches `request`, which the caller must have authenticated. Returns status 500 if a listener throws.
    Response dispatchRequest(Request<?> request) {
        try {
            return app.run(request);
        } catch (Exception e) {
            LOG.warn("Handling a Slack request failed; it was not acknowledged", e);
            return Response.error(500);
        }
    }

    private SlackWorkspaceClient getWorkspaceClient(Context context) {
        return installationRegistry.getClient(getWorkspaceId(context));
    }

    /// Returns the workspace in which the app is installed. In a shared channel it can differ from the author's
    /// workspace.
    private static WorkspaceId getWorkspaceId(Context context) {
        return SlackInstallationRegistry.toWorkspaceId(Objects.requireNonNullElse(context.getTeamId(), ""));
    }
}
