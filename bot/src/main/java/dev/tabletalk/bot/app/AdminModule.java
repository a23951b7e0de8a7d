package dev.tabletalk.bot.app;

import dev.tabletalk.bot.chat.admin.AdminScreenGroup;
import dev.tabletalk.bot.chat.admin.AdministrationFeature;
import dev.tabletalk.bot.chat.admin.AuditExportScreen;
import dev.tabletalk.bot.chat.admin.ConnectionScreens;
import dev.tabletalk.bot.chat.admin.DataSettingsScreens;
import dev.tabletalk.bot.chat.admin.DatabaseAccessScreen;
import dev.tabletalk.bot.chat.admin.DatabaseAdminScreens;
import dev.tabletalk.bot.chat.admin.HomeViewRenderer;
import dev.tabletalk.bot.chat.admin.HomeViewSection;
import dev.tabletalk.bot.chat.admin.UsageScreen;
import dev.tabletalk.bot.chat.admin.WorkspaceSettingsScreens;
import dev.tabletalk.bot.chat.admin.WorkspaceSetupEditor;
import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.workspace.QueryEngineRegistry;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;

/// Constructs the Home view and the administration screens.
final class AdminModule {
    private final SharedDependencies sharedDependencies;
    private final SharedServicesModule services;
    private final ChatPlatformRegistry chatPlatformRegistry;
    private final HomeViewRenderer homeViewRenderer;

    AdminModule(
            SharedDependencies sharedDependencies,
            SharedServicesModule services,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.sharedDependencies = sharedDependencies;
        this.services = services;
        this.chatPlatformRegistry = chatPlatformRegistry;
        homeViewRenderer = new HomeViewRenderer(
                chatPlatformRegistry,
                services.databaseAuthorizer,
                services.adminDirectory,
                services.workspaceLoader,
                sharedDependencies.builtInKnowledge(),
                services.chatQueryService);
    }

    /// Creates the feature that handles the `help` and `admin` commands and all admin buttons and forms.
    ChatFeatureHandler createAdministrationFeature(Consumer<ClickEvent> enqueueClick) {
        Clock clock = sharedDependencies.clock();
        QueryEngineRegistry queryEngineRegistry = services.queryEngineRegistry;
        var editor = new WorkspaceSetupEditor(
                services.workspaceStore, services.workspaceLoader, queryEngineRegistry, services.auditLog);
        List<AdminScreenGroup> screens = List.of(
                new DatabaseAdminScreens(editor, queryEngineRegistry),
                new ConnectionScreens(
                        editor,
                        queryEngineRegistry,
                        services.hosts,
                        sharedDependencies.stateDatabase().getCipher()),
                new DatabaseAccessScreen(editor),
                new DataSettingsScreens(editor, queryEngineRegistry),
                new WorkspaceSettingsScreens(
                        editor, services.adminDirectory, services.workspaceLoader.getOperatorLimits()),
                new UsageScreen(
                        services.auditStore,
                        clock,
                        sharedDependencies.settings().state().retention()),
                new AuditExportScreen(
                        services.auditStore, services.auditLog, enqueueClick, chatPlatformRegistry, clock));
        return new AdministrationFeature(
                services.adminDirectory, services.workspaceLoader, chatPlatformRegistry, homeViewRenderer, screens);
    }

    void addHomeSection(HomeViewSection section) {
        homeViewRenderer.addSection(section);
    }

    View renderHomeView(MessageSender sender) {
        return homeViewRenderer.renderHomeView(sender);
    }
}
