package dev.tabletalk.bot.chat.admin;

import static dev.tabletalk.bot.chat.admin.AdminFormFactory.createButton;

import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.KeyValueListPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.LabeledValue;
import dev.tabletalk.bot.service.config.RateLimits;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.List;

/// Renders a summary of the workspace's settings, with a button for each admin screen.
final class AdminHomeRenderer {
    private AdminHomeRenderer() {}

    static List<ReplyPart> renderSettingsSummary(WorkspaceSnapshot workspaceSnapshot) {
        RateLimits limits = workspaceSnapshot.limits();
        List<ActionButton> databaseButtons = new ArrayList<>();
        workspaceSnapshot
                .databases()
                .forEach(workspaceDatabase -> databaseButtons.add(createButton(
                        "Manage " + workspaceDatabase.name(), DatabaseAdminScreens.OPEN, workspaceDatabase.id())));
        databaseButtons.add(createButton("Add a database", ConnectionScreens.ADD, ""));
        return List.of(
                ReplyPart.createHeading("Administration"),
                new KeyValueListPart(List.of(
                        new LabeledValue(
                                "Default database",
                                workspaceSnapshot
                                        .findDefaultDatabase()
                                        .map(WorkspaceDatabase::name)
                                        .orElse("None")),
                        new LabeledValue(
                                "Named admins",
                                TextFormatter.formatCount(
                                        workspaceSnapshot.setup().admins().size())),
                        new LabeledValue(
                                "Questions per person",
                                TextFormatter.formatCount(limits.userPerMinute()) + " a minute"),
                        new LabeledValue(
                                "Questions in all",
                                TextFormatter.formatCount(limits.workspacePerMinute()) + " a minute, "
                                        + TextFormatter.formatCount(limits.workspacePerDay()) + " a day"))),
                new ButtonGroupPart(databaseButtons),
                ReplyPart.createButtonGroup(
                        createButton("Default database", WorkspaceSettingsScreens.DEFAULT, ""),
                        createButton("Rate limits", WorkspaceSettingsScreens.LIMITS, ""),
                        createButton("Admins", WorkspaceSettingsScreens.ADMINS, ""),
                        createButton("Usage", UsageScreen.OPEN, ""),
                        createButton("Audit log", AuditExportScreen.OPEN, "")));
    }
}
