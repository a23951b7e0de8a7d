package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.ChannelSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.UserSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase.AdminDatabaseOrigin;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase.OperatorDatabaseOrigin;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabaseAccessConfig;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The form that sets a database to open or restricted and lists its allowed users and channels.
public final class DatabaseAccessScreen extends AdminScreenGroup {
    static final String OPEN = "admin.access";
    private static final String SAVE = "admin.access.save";

    private static final SelectOption OPEN_OPTION = new SelectOption("open", "Open: every full member");
    private static final SelectOption RESTRICTED_OPTION =
            new SelectOption("restricted", "Restricted: only the people below");

    private final WorkspaceSetupEditor editor;

    public DatabaseAccessScreen(WorkspaceSetupEditor editor) {
        this.editor = editor;
    }

    @Override
    void registerActions(AdminActionRegistry adminActionRegistry) {
        adminActionRegistry.registerDatabaseAction(
                OPEN, (_, workspaceDatabase) -> new ShowFormClickResponse(buildAccessForm(workspaceDatabase)));
        adminActionRegistry.registerDatabaseAction(SAVE, this::saveAccessSettings);
    }

    private static InputForm buildAccessForm(WorkspaceDatabase workspaceDatabase) {
        DatabaseAccessConfig databaseAccessConfig = workspaceDatabase.grants();
        boolean addedByAdmin = workspaceDatabase.origin() instanceof AdminDatabaseOrigin;
        String peopleHint = addedByAdmin
                ? "Guests and people from other organisations get nothing unless they are named here."
                : "A guest, or someone from another organisation, must be named by the operator too.";
        String channelsHint = "Everyone in these channels can read the answers posted there. "
                + (addedByAdmin
                        ? "List a channel that has guests, or is shared, only if they may see this data."
                        : "A channel that has guests, or is shared, must be listed by the operator too.");
        return AdminFormFactory.createForm(
                "Access",
                "Who may ask about " + workspaceDatabase.name()
                        + "? Answers appear in the channels below and, if it is open, in any channel that holds only full members. Anywhere else they go to the asker privately.",
                AdminClickContext.createFingerprintedAction(SAVE, workspaceDatabase.id(), databaseAccessConfig),
                List.of(
                        AdminFormFactory.createSelectField(
                                "mode",
                                "Who may ask",
                                "",
                                findOperatorRestriction(workspaceDatabase).isPresent()
                                        ? List.of(RESTRICTED_OPTION)
                                        : List.of(OPEN_OPTION, RESTRICTED_OPTION),
                                (workspaceDatabase.isRestricted() ? RESTRICTED_OPTION : OPEN_OPTION).value()),
                        new FormField(
                                "people",
                                "People",
                                peopleHint,
                                false,
                                new UserSelectInput(databaseAccessConfig.people())),
                        new FormField(
                                "channels",
                                "Channels",
                                channelsHint,
                                false,
                                new ChannelSelectInput(databaseAccessConfig.channels()))));
    }

    private ClickResponse saveAccessSettings(AdminClickContext click, WorkspaceDatabase workspaceDatabase) {
        if (!click.matchesFingerprint(workspaceDatabase.grants())) {
            return AdminFormFactory.createStaleFormResponse(buildAccessForm(workspaceDatabase));
        }
        var databaseAccessConfig = new DatabaseAccessConfig(
                !click.getFieldText("mode").equals(OPEN_OPTION.value()),
                click.getSelectedIds("people"),
                click.getSelectedIds("channels"));
        Map<String, String> errors = findOperatorRestriction(workspaceDatabase)
                .map(operatorGrants -> validateGrantsWithinRestriction(databaseAccessConfig, operatorGrants))
                .orElse(Map.of());
        if (!errors.isEmpty()) {
            return new FormErrorsResponse(errors);
        }
        String description =
                "Set access: " + (databaseAccessConfig.restricted() ? RESTRICTED_OPTION : OPEN_OPTION).value()
                        + "; people: " + AdminTextFormatter.formatList(databaseAccessConfig.people()) + "; channels: "
                        + AdminTextFormatter.formatList(databaseAccessConfig.channels());
        return editor.saveDatabaseChange(
                click, workspaceDatabase, description, database -> database.withAccess(databaseAccessConfig));
    }

    private static Optional<DatabaseAccessConfig> findOperatorRestriction(WorkspaceDatabase workspaceDatabase) {
        return workspaceDatabase.origin() instanceof OperatorDatabaseOrigin operatorOrigin
                ? Optional.of(operatorOrigin.getOperatorGrants()).filter(DatabaseAccessConfig::restricted)
                : Optional.empty();
    }

    private static Map<String, String> validateGrantsWithinRestriction(
            DatabaseAccessConfig requested, DatabaseAccessConfig operatorGrants) {
        Map<String, String> errors = new LinkedHashMap<>();
        if (!requested.restricted()) {
            errors.put("mode", "The operator has restricted this database, so it cannot be opened here.");
        }
        if (!operatorGrants.people().containsAll(requested.people())) {
            errors.put("people", "You can take people off the operator's list, but only the operator can add to it.");
        }
        if (!operatorGrants.channels().containsAll(requested.channels())) {
            errors.put(
                    "channels", "You can take channels off the operator's list, but only the operator can add to it.");
        }
        return errors;
    }
}
