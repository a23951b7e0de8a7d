package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallFailure;
import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallSuccess;
import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallTimeout;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.ChannelSelectInput;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.workspace.QueryEngineRegistry;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;

/// The screens that show a database, test its connection, and set the channels in which it is the default.
public final class DatabaseAdminScreens extends AdminScreenGroup {
    static final String OPEN = "admin.database";
    static final String TEST = "admin.database.test";
    static final String CHANNELS = "admin.database.channels";
    private static final String SAVE_CHANNELS = "admin.database.channels.save";

    private final WorkspaceSetupEditor editor;
    private final QueryEngineRegistry queryEngineRegistry;

    public DatabaseAdminScreens(WorkspaceSetupEditor editor, QueryEngineRegistry queryEngineRegistry) {
        this.editor = editor;
        this.queryEngineRegistry = queryEngineRegistry;
    }

    @Override
    void registerActions(AdminActionRegistry adminActionRegistry) {
        adminActionRegistry.registerDatabaseAction(
                OPEN,
                (click, workspaceDatabase) ->
                        DatabaseSummaryRenderer.showDatabaseSummary(click.workspace(), workspaceDatabase.id()));
        adminActionRegistry.registerDatabaseAction(TEST, this::testConnection);
        adminActionRegistry.registerDatabaseAction(CHANNELS, DatabaseAdminScreens::openChannelsForm);
        adminActionRegistry.registerDatabaseAction(SAVE_CHANNELS, this::saveChannels);
    }

    private ClickResponse testConnection(AdminClickContext click, WorkspaceDatabase workspaceDatabase) {
        DatabaseCallResult<ReplyPart> testResult = DatabaseCallResult.callWithTimeout(() -> {
            QueryEngine queryEngine = queryEngineRegistry.getQueryEngine(click.workspace(), workspaceDatabase);
            return queryEngine
                    .checkHealth()
                    .map(problem -> ReplyPart.createWarning(problem.message()))
                    .orElseGet(() -> ReplyPart.createParagraph(
                            "The connection works and the login is read-only. People can ask about "
                                    + TextFormatter.formatCount(
                                            queryEngine
                                                    .getSchema()
                                                    .getVisibleTables()
                                                    .size(),
                                            "table")
                                    + "."));
        });
        return DatabaseSummaryRenderer.showDatabaseSummary(
                click.workspace(),
                workspaceDatabase.id(),
                switch (testResult) {
                    case DatabaseCallSuccess<ReplyPart> success -> success.value();
                    case DatabaseCallFailure<ReplyPart> failure ->
                        ReplyPart.createWarning(failure.problem().message());
                    case DatabaseCallTimeout<ReplyPart> _ ->
                        ReplyPart.createWarning(DatabaseCallResult.TIMEOUT_MESSAGE);
                });
    }

    private static ClickResponse openChannelsForm(AdminClickContext click, WorkspaceDatabase workspaceDatabase) {
        return new ShowFormClickResponse(AdminFormFactory.createForm(
                "Default in channels",
                "Questions in these channels go to " + workspaceDatabase.name()
                        + ", whatever the workspace's default. This gives nobody access.",
                new ButtonAction(SAVE_CHANNELS, workspaceDatabase.id()),
                List.of(new FormField(
                        "channels",
                        "Channels",
                        "A channel has one database, so it leaves any that it had before.",
                        false,
                        new ChannelSelectInput(
                                click.workspace().setup().findAssignedChannels(workspaceDatabase.id()))))));
    }

    private ClickResponse saveChannels(AdminClickContext click, WorkspaceDatabase workspaceDatabase) {
        List<String> channels = click.getSelectedIds("channels");
        WorkspaceSnapshot updatedWorkspace = editor.saveWorkspaceChange(
                click,
                workspaceDatabase.name(),
                "Made it the default in channels: " + AdminTextFormatter.formatList(channels),
                setup -> setup.withChannels(workspaceDatabase.id(), channels));
        return DatabaseSummaryRenderer.showDatabaseSummary(
                updatedWorkspace, workspaceDatabase.id(), ReplyPart.createParagraph("Saved."));
    }
}
