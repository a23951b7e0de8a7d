package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.UserSelectInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.service.access.AdminDirectory;
import dev.tabletalk.bot.service.access.AdminDirectory.AdminRole;
import dev.tabletalk.bot.service.config.RateLimits;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import dev.tabletalk.core.text.TextFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;

/// The screens that set the workspace's default database, rate limits and appointed admins.
public final class WorkspaceSettingsScreens extends AdminScreenGroup {
    static final String DEFAULT = "admin.default";
    static final String LIMITS = "admin.limits";
    static final String ADMINS = "admin.admins";
    private static final String SAVE_DEFAULT = "admin.default.save";
    private static final String SAVE_LIMITS = "admin.limits.save";
    private static final String SAVE_ADMINS = "admin.admins.save";

    private static final SelectOption NO_DEFAULT = new SelectOption("(none)", "None: ask each time");

    private final WorkspaceSetupEditor editor;
    private final AdminDirectory adminDirectory;
    private final RateLimits operatorLimits;

    public WorkspaceSettingsScreens(
            WorkspaceSetupEditor editor, AdminDirectory adminDirectory, RateLimits operatorLimits) {
        this.editor = editor;
        this.adminDirectory = adminDirectory;
        this.operatorLimits = operatorLimits;
    }

    @Override
    void registerActions(AdminActionRegistry adminActionRegistry) {
        adminActionRegistry.registerAction(DEFAULT, WorkspaceSettingsScreens::openDefaultDatabaseForm);
        adminActionRegistry.registerAction(SAVE_DEFAULT, this::saveDefaultDatabase);
        adminActionRegistry.registerAction(LIMITS, this::openRateLimitsForm);
        adminActionRegistry.registerAction(SAVE_LIMITS, this::saveRateLimits);
        adminActionRegistry.registerAction(
                ADMINS, restrictToPlatformAdmins(click -> new ShowFormClickResponse(buildAdminsForm(click))));
        adminActionRegistry.registerAction(SAVE_ADMINS, restrictToPlatformAdmins(this::saveAdmins));
    }

    private static ClickResponse openDefaultDatabaseForm(AdminClickContext click) {
        WorkspaceSnapshot workspaceSnapshot = click.workspace();
        List<SelectOption> options = Stream.concat(
                        Stream.of(NO_DEFAULT),
                        workspaceSnapshot.databases().stream()
                                .map(workspaceDatabase ->
                                        new SelectOption(workspaceDatabase.id(), workspaceDatabase.name())))
                .toList();
        return new ShowFormClickResponse(AdminFormFactory.createForm(
                "Default database",
                "Questions go to the default unless their channel has a database of its own. With none, I ask anyone who has several to choose from.",
                new ButtonAction(SAVE_DEFAULT, ""),
                List.of(AdminFormFactory.createSelectField(
                        "database",
                        "Database",
                        "",
                        options,
                        workspaceSnapshot
                                .findDefaultDatabase()
                                .map(WorkspaceDatabase::id)
                                .orElse(NO_DEFAULT.value())))));
    }

    private ClickResponse saveDefaultDatabase(AdminClickContext click) {
        Optional<WorkspaceDatabase> selectedDatabase = click.workspace().findDatabase(click.getFieldText("database"));
        if (selectedDatabase.isEmpty() && !click.getFieldText("database").equals(NO_DEFAULT.value())) {
            return new FormErrorsResponse(Map.of("database", AdminActionRegistry.DATABASE_REMOVED_MESSAGE));
        }
        editor.saveWorkspaceChange(
                click,
                selectedDatabase.map(WorkspaceDatabase::name).orElse(""),
                selectedDatabase.isPresent() ? "Made it the default" : "Cleared the default database",
                setup -> setup.withDefaultDatabase(selectedDatabase.map(WorkspaceDatabase::id)));
        return new NoticeResponse(selectedDatabase
                .map(workspaceDatabase -> "Saved. The default is " + workspaceDatabase.name() + ".")
                .orElse("Saved. There is no default."));
    }

    private ClickResponse openRateLimitsForm(AdminClickContext click) {
        RateLimits limits = click.workspace().limits();
        return new ShowFormClickResponse(AdminFormFactory.createForm(
                "Rate limits",
                "How many questions may be asked. Someone who goes over is told privately when to try again.",
                new ButtonAction(SAVE_LIMITS, ""),
                List.of(
                        createLimitField(
                                "person_minute",
                                "Each person, per minute",
                                limits.userPerMinute(),
                                operatorLimits.userPerMinute()),
                        createLimitField(
                                "workspace_minute",
                                "Whole workspace, per minute",
                                limits.workspacePerMinute(),
                                operatorLimits.workspacePerMinute()),
                        createLimitField(
                                "workspace_day",
                                "Whole workspace, per day",
                                limits.workspacePerDay(),
                                operatorLimits.workspacePerDay()))));
    }

    private ClickResponse saveRateLimits(AdminClickContext click) {
        Map<String, String> errors = new LinkedHashMap<>();
        var limits = new RateLimits(
                parseLimitField(click, "person_minute", operatorLimits.userPerMinute(), errors),
                parseLimitField(click, "workspace_minute", operatorLimits.workspacePerMinute(), errors),
                parseLimitField(click, "workspace_day", operatorLimits.workspacePerDay(), errors));
        if (!errors.isEmpty()) {
            return new FormErrorsResponse(errors);
        }
        String description = "Set rate limits: %d per person per minute, %d per minute, %d per day"
                .formatted(limits.userPerMinute(), limits.workspacePerMinute(), limits.workspacePerDay());
        editor.saveWorkspaceChange(click, "", description, setup -> setup.withLimits(limits));
        return new NoticeResponse("Saved. The limits apply from now.");
    }

    private static FormField createLimitField(String name, String label, int current, int maxValue) {
        return AdminFormFactory.createTextField(
                name,
                label,
                "The operator allows up to " + TextFormatter.formatCount(maxValue) + ".",
                String.valueOf(current));
    }

    private static int parseLimitField(
            AdminClickContext click, String field, int maxValue, Map<String, String> errors) {
        OptionalInt limit = AdminFormFactory.parseIntegerInRange(click.getFieldText(field), 1, maxValue);
        if (limit.isEmpty()) {
            errors.put(field, "Give a whole number from 1 to " + TextFormatter.formatCount(maxValue) + ".");
        }
        return limit.orElse(maxValue);
    }

    private static Function<AdminClickContext, ClickResponse> restrictToPlatformAdmins(
            Function<AdminClickContext, ClickResponse> handler) {
        return click -> click.role() == AdminRole.PLATFORM
                ? handler.apply(click)
                : new NoticeResponse("Only the workspace's own admins and owners can name admins.");
    }

    private static InputForm buildAdminsForm(AdminClickContext click) {
        List<String> appointedAdmins = click.workspace().setup().admins();
        return AdminFormFactory.createForm(
                "Admins",
                "The workspace's own admins and owners are always admins here. People you name can do all that they can, except change this list.",
                AdminClickContext.createFingerprintedAction(SAVE_ADMINS, "", appointedAdmins),
                List.of(new FormField(
                        "people",
                        "Named admins",
                        "Naming has no effect on a guest or someone from another organisation.",
                        false,
                        new UserSelectInput(appointedAdmins))));
    }

    private ClickResponse saveAdmins(AdminClickContext click) {
        if (!click.matchesFingerprint(click.workspace().setup().admins())) {
            return AdminFormFactory.createStaleFormResponse(buildAdminsForm(click));
        }
        List<String> userIds = click.getSelectedIds("people");
        editor.saveWorkspaceChange(
                click,
                "",
                "Named admins: " + AdminTextFormatter.formatList(userIds),
                setup -> setup.withAdmins(userIds));
        userIds.forEach(userId ->
                adminDirectory.recordAdminContact(userId, click.getSender().address()));
        return new NoticeResponse(
                "Saved. This workspace has " + TextFormatter.formatCount(userIds.size(), "named admin") + ".");
    }
}
