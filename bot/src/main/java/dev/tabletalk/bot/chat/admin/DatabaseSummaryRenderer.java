package dev.tabletalk.bot.chat.admin;

import static dev.tabletalk.bot.chat.admin.AdminFormFactory.createButton;

import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.KeyValueListPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.LabeledValue;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase.AdminDatabaseOrigin;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase.OperatorDatabaseOrigin;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabasePolicyConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.List;

/// Renders a summary of one database's settings. Every database form returns to this view.
final class DatabaseSummaryRenderer {
    private DatabaseSummaryRenderer() {}

    static ClickResponse showDatabaseSummary(
            WorkspaceSnapshot workspaceSnapshot, String id, ReplyPart... statusMessages) {
        return workspaceSnapshot
                .findDatabase(id)
                .<ClickResponse>map(workspaceDatabase -> new ShowViewResponse(
                        buildSummaryView(workspaceSnapshot, workspaceDatabase, List.of(statusMessages))))
                .orElseGet(() -> new NoticeResponse(AdminActionRegistry.DATABASE_REMOVED_MESSAGE));
    }

    private static View buildSummaryView(
            WorkspaceSnapshot workspaceSnapshot, WorkspaceDatabase workspaceDatabase, List<ReplyPart> statusMessages) {
        DatabasePolicyConfig databasePolicyConfig = workspaceDatabase.rules();
        List<ReplyPart> parts = new ArrayList<>(statusMessages);
        parts.add(new KeyValueListPart(List.of(
                new LabeledValue("Connection", formatConnection(workspaceDatabase)),
                new LabeledValue("Access", formatAccessSummary(workspaceDatabase)),
                new LabeledValue("Used by default", formatDefaultScope(workspaceSnapshot, workspaceDatabase)),
                new LabeledValue(
                        "Sampling",
                        AdminTextFormatter.toSentenceCase(
                                databasePolicyConfig.policy().sampling().name())),
                new LabeledValue("Time zone", databasePolicyConfig.timeZone().getId()),
                new LabeledValue(
                        "Fiscal year starts in",
                        AdminTextFormatter.formatMonth(databasePolicyConfig.fiscalYearStart())))));
        parts.add(ReplyPart.createButtonGroup(
                createButton("Access", DatabaseAccessScreen.OPEN, workspaceDatabase.id()),
                createButton("Data settings", DataSettingsScreens.OPEN, workspaceDatabase.id()),
                createButton("What is hidden", DataSettingsScreens.HIDDEN, workspaceDatabase.id()),
                createButton("Default in channels", DatabaseAdminScreens.CHANNELS, workspaceDatabase.id())));
        ActionButton testButton = createButton("Test connection", DatabaseAdminScreens.TEST, workspaceDatabase.id());
        parts.add(
                workspaceDatabase.origin() instanceof AdminDatabaseOrigin
                        ? ReplyPart.createButtonGroup(
                                testButton,
                                createButton("Edit connection", ConnectionScreens.EDIT, workspaceDatabase.id()),
                                createButton("Remove", ConnectionScreens.REMOVE, workspaceDatabase.id()))
                        : ReplyPart.createButtonGroup(testButton));
        return new View(workspaceDatabase.name(), parts);
    }

    private static String formatConnection(WorkspaceDatabase workspaceDatabase) {
        return switch (workspaceDatabase.origin()) {
            case OperatorDatabaseOrigin _ -> "Set by the operator";
            case AdminDatabaseOrigin adminOrigin -> ConnectionForm.formatConnection(adminOrigin.address());
        };
    }

    private static String formatAccessSummary(WorkspaceDatabase workspaceDatabase) {
        int userCount = workspaceDatabase.grants().people().size();
        int channelCount = workspaceDatabase.grants().channels().size();
        String countsText = (userCount == 1 ? "1 person" : TextFormatter.formatCount(userCount) + " people") + " and "
                + TextFormatter.formatCount(channelCount, "channel");
        if (workspaceDatabase.isRestricted()) {
            return "Restricted to " + countsText;
        }
        return userCount + channelCount == 0 ? "Open to full members" : "Open to full members, plus " + countsText;
    }

    private static String formatDefaultScope(WorkspaceSnapshot workspaceSnapshot, WorkspaceDatabase workspaceDatabase) {
        int channelCount = workspaceSnapshot
                .setup()
                .findAssignedChannels(workspaceDatabase.id())
                .size();
        String channelCountText = TextFormatter.formatCount(channelCount, "channel");
        if (workspaceSnapshot
                .findDefaultDatabase()
                .filter(workspaceDatabase::equals)
                .isPresent()) {
            return channelCount == 0 ? "In the workspace" : "In the workspace, and set for " + channelCountText;
        }
        return channelCount == 0 ? "No" : "In " + channelCountText;
    }
}
