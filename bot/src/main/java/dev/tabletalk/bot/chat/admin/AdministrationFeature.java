package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.access.AdminDirectory;
import dev.tabletalk.bot.service.access.AdminDirectory.AdminRole;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.workspace.WorkspaceLoader;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Handles the `help` and `admin` commands, and verifies the admin role before any admin action runs.
public final class AdministrationFeature implements ChatFeatureHandler {
    static final String ADMINS_ONLY_MESSAGE = "Only an admin of this workspace can do that.";

    private static final Pattern COMMAND = Pattern.compile("(help|admin)[\\s.!?]*|\\?", Pattern.CASE_INSENSITIVE);

    private final AdminActionRegistry adminActionRegistry = new AdminActionRegistry();
    private final AdminDirectory adminDirectory;
    private final WorkspaceLoader workspaceLoader;
    private final ChatPlatformRegistry chatPlatformRegistry;
    private final HomeViewRenderer homeViewRenderer;

    public AdministrationFeature(
            AdminDirectory adminDirectory,
            WorkspaceLoader workspaceLoader,
            ChatPlatformRegistry chatPlatformRegistry,
            HomeViewRenderer homeViewRenderer,
            List<AdminScreenGroup> screens) {
        this.adminDirectory = adminDirectory;
        this.workspaceLoader = workspaceLoader;
        this.chatPlatformRegistry = chatPlatformRegistry;
        this.homeViewRenderer = homeViewRenderer;
        screens.forEach(group -> group.registerActions(adminActionRegistry));
    }

    @Override
    public boolean tryHandleCommand(IncomingMessage message) {
        Matcher command = COMMAND.matcher(message.text().strip());
        boolean addressed = message.addressing() == MessageAddressingMode.TO_BOT
                || message.addressing() == MessageAddressingMode.COMMAND;
        if (!addressed || !command.matches()) {
            return false;
        }
        if ("admin".equalsIgnoreCase(command.group(1))) {
            sendSettings(message.sender());
        } else {
            sendHelp(message.sender());
        }
        return true;
    }

    @Override
    public Optional<ClickResponse> handleClick(ClickEvent clickEvent) {
        return adminActionRegistry
                .findHandler(clickEvent.action().name())
                .map(handler ->
                        authorizeAdminClick(clickEvent).map(handler).orElse(new NoticeResponse(ADMINS_ONLY_MESSAGE)));
    }

    @Override
    public boolean handleDeferredClick(ClickEvent clickEvent) {
        Optional<Consumer<AdminClickContext>> deferredHandler =
                adminActionRegistry.findDeferredHandler(clickEvent.action().name());
        deferredHandler.ifPresent(handler -> authorizeAdminClick(clickEvent).ifPresent(handler));
        return deferredHandler.isPresent();
    }

    private Optional<AdminClickContext> authorizeAdminClick(ClickEvent clickEvent) {
        Principal principal = chatPlatformRegistry.resolvePrincipal(clickEvent.sender());
        Optional<AdminRole> role = adminDirectory.findAdminRole(principal);
        role.ifPresent(_ -> adminDirectory.recordAdminContact(principal));
        return role.map(adminRole -> new AdminClickContext(
                clickEvent,
                principal,
                adminRole,
                workspaceLoader.loadWorkspace(clickEvent.sender().getWorkspaceId())));
    }

    /// Sends help privately, because it names databases and tables that other channel members may have no access
    /// to.
    private void sendHelp(MessageSender sender) {
        ChatPlatform platform = chatPlatformRegistry.getPlatform(sender.getWorkspaceId());
        if (sender.address().kind() == ConversationKind.DIRECT) {
            platform.postMessage(
                    sender.address(),
                    new Reply(homeViewRenderer.renderHomeView(sender).parts()));
        } else {
            platform.sendEphemeralMessage(sender, new Reply(homeViewRenderer.renderHelp(sender)));
        }
    }

    private void sendSettings(MessageSender sender) {
        ChatPlatform platform = chatPlatformRegistry.getPlatform(sender.getWorkspaceId());
        if (!adminDirectory.isAdmin(chatPlatformRegistry.resolvePrincipal(sender))) {
            platform.sendEphemeralMessage(sender, Reply.ofText(ADMINS_ONLY_MESSAGE));
            return;
        }
        adminDirectory.recordAdminContact(sender.userId(), sender.address());
        var settings = new Reply(
                AdminHomeRenderer.renderSettingsSummary(workspaceLoader.loadWorkspace(sender.getWorkspaceId())));
        if (sender.address().kind() == ConversationKind.DIRECT) {
            platform.postMessage(sender.address(), settings);
        } else {
            platform.postMessage(platform.resolveDirectChat(sender), settings);
            platform.sendEphemeralMessage(sender, Reply.ofText("I have sent the settings to our one-to-one chat."));
        }
    }
}
