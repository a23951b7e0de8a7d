package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.admin.DataSettingsForm.DataSettingsFormResult.InvalidDataSettingsForm;
import dev.tabletalk.bot.chat.admin.DataSettingsForm.DataSettingsFormResult.ValidDataSettingsForm;
import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallFailure;
import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallSuccess;
import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallTimeout;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.workspace.QueryEngineRegistry;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabasePolicyConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.SchemaObjectVisibility;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/// The screens that edit a database's visibility settings and list the tables and columns that are hidden as a result.
public final class DataSettingsScreens extends AdminScreenGroup {
    static final String OPEN = "admin.data";
    static final String HIDDEN = "admin.data.hidden";
    private static final String SAVE = "admin.data.save";

    private static final int MAX_LISTED_NAMES = 60;

    private final WorkspaceSetupEditor editor;
    private final QueryEngineRegistry queryEngineRegistry;

    public DataSettingsScreens(WorkspaceSetupEditor editor, QueryEngineRegistry queryEngineRegistry) {
        this.editor = editor;
        this.queryEngineRegistry = queryEngineRegistry;
    }

    @Override
    void registerActions(AdminActionRegistry adminActionRegistry) {
        adminActionRegistry.registerDatabaseAction(
                OPEN,
                (click, workspaceDatabase) ->
                        new ShowFormClickResponse(buildDataSettingsForm(click, workspaceDatabase)));
        adminActionRegistry.registerDatabaseAction(SAVE, this::saveDataSettings);
        adminActionRegistry.registerDatabaseAction(HIDDEN, this::showHiddenNames);
    }

    private static InputForm buildDataSettingsForm(AdminClickContext click, WorkspaceDatabase workspaceDatabase) {
        return new DataSettingsForm(click.workspace(), workspaceDatabase)
                .buildDataSettingsForm(AdminClickContext.createFingerprintedAction(
                        SAVE, workspaceDatabase.id(), workspaceDatabase.rules()));
    }

    private ClickResponse saveDataSettings(AdminClickContext click, WorkspaceDatabase workspaceDatabase) {
        if (!click.matchesFingerprint(workspaceDatabase.rules())) {
            return AdminFormFactory.createStaleFormResponse(buildDataSettingsForm(click, workspaceDatabase));
        }
        return switch (new DataSettingsForm(click.workspace(), workspaceDatabase).parseSubmission(click)) {
            case InvalidDataSettingsForm invalidForm -> new FormErrorsResponse(invalidForm.errors());
            case ValidDataSettingsForm(DatabasePolicyConfig databasePolicyConfig) ->
                validateHiddenNamesAndSave(click, workspaceDatabase, databasePolicyConfig);
        };
    }

    /// Saves `rules` unless a hidden name matches nothing in the schema. Such a name would make every question
    /// fail, so it is reported while the form is open.
    private ClickResponse validateHiddenNamesAndSave(
            AdminClickContext click, WorkspaceDatabase workspaceDatabase, DatabasePolicyConfig rules) {
        var checksByField = Map.of(
                DataSettingsForm.HIDE_TABLES,
                        startHiddenNameCheck(
                                click, workspaceDatabase, rules.policy().hideTables(), List.of()),
                DataSettingsForm.HIDE_COLUMNS,
                        startHiddenNameCheck(
                                click,
                                workspaceDatabase,
                                List.of(),
                                rules.policy().hideColumns()));
        Map<String, String> errors = new TreeMap<>();
        checksByField.forEach((field, check) -> {
            if (check.join() instanceof DatabaseCallFailure<DataAccessPolicy>(Problem problem)
                    && problem.code() == ProblemCode.POLICY_MISMATCH) {
                errors.put(field, extractFirstSentence(problem.message()));
            }
        });
        if (!errors.isEmpty()) {
            return new FormErrorsResponse(errors);
        }
        boolean allVerified =
                checksByField.values().stream().allMatch(check -> check.join() instanceof DatabaseCallSuccess);
        WorkspaceSnapshot updatedWorkspace = editor.saveWorkspaceChange(
                click,
                workspaceDatabase.name(),
                formatAuditDescription(rules),
                setup -> setup.withDatabase(workspaceDatabase.id(), database -> database.withPolicy(rules)));
        return DatabaseSummaryRenderer.showDatabaseSummary(
                updatedWorkspace,
                workspaceDatabase.id(),
                allVerified
                        ? ReplyPart.createParagraph("Saved.")
                        : ReplyPart.createWarning(
                                "Saved, but the database did not answer in time to check the names. Use Test connection in a moment."));
    }

    private CompletableFuture<DatabaseCallResult<DataAccessPolicy>> startHiddenNameCheck(
            AdminClickContext click, WorkspaceDatabase workspaceDatabase, List<String> tables, List<String> columns) {
        var policy = new DataAccessPolicy(SamplingLevel.OFF, tables, columns, List.of(), List.of());
        return DatabaseCallResult.callAsyncWithTimeout(() -> tables.isEmpty() && columns.isEmpty()
                ? policy
                : queryEngineRegistry.verifyPolicyAgainstSchema(
                        click.workspace().id(), workspaceDatabase, policy));
    }

    private static String extractFirstSentence(String text) {
        return text.split("(?<=\\.) ", 2)[0];
    }

    private ClickResponse showHiddenNames(AdminClickContext click, WorkspaceDatabase workspaceDatabase) {
        DatabaseCallResult<Schema> schemaResult = DatabaseCallResult.callWithTimeout(() -> queryEngineRegistry
                .getQueryEngine(click.workspace(), workspaceDatabase)
                .getSchema());
        List<ReplyPart> parts = new ArrayList<>(
                switch (schemaResult) {
                    case DatabaseCallSuccess<Schema> success -> renderHiddenNames(success.value());
                    case DatabaseCallFailure<Schema> failure ->
                        List.of(ReplyPart.createWarning(failure.problem().message()));
                    case DatabaseCallTimeout<Schema> _ ->
                        List.of(ReplyPart.createWarning(DatabaseCallResult.TIMEOUT_MESSAGE));
                });
        parts.add(ReplyPart.createButtonGroup(
                AdminFormFactory.createButton("Data settings", OPEN, workspaceDatabase.id()),
                AdminFormFactory.createButton("Back", DatabaseAdminScreens.OPEN, workspaceDatabase.id())));
        return new ShowViewResponse(new View("What is hidden", parts));
    }

    private static List<ReplyPart> renderHiddenNames(Schema schema) {
        Map<SchemaObjectVisibility, List<String>> namesByVisibility = new EnumMap<>(SchemaObjectVisibility.class);
        for (Table table : schema.getAllTables()) {
            if (table.partitionOf().isPresent()) {
                continue;
            }
            if (table.isHidden()) {
                namesByVisibility
                        .computeIfAbsent(table.visibility(), _ -> new ArrayList<>())
                        .add(table.name() + " (whole table)");
            } else {
                table.columns().stream()
                        .filter(Column::isHidden)
                        .forEach(column -> namesByVisibility
                                .computeIfAbsent(column.visibility(), _ -> new ArrayList<>())
                                .add(table.name() + "." + column.name()));
            }
        }

        List<ReplyPart> parts = new ArrayList<>();
        namesByVisibility.forEach((reason, hiddenNames) -> parts.add(ReplyPart.createParagraph(
                describeVisibility(reason) + ":\n" + TextFormatter.formatList(hiddenNames, MAX_LISTED_NAMES))));
        if (namesByVisibility.isEmpty()) {
            parts.add(
                    ReplyPart.createParagraph("Nothing is hidden. People can ask about all that the login can read."));
        }
        return parts;
    }

    private static String describeVisibility(SchemaObjectVisibility reason) {
        return switch (reason) {
            case HIDDEN_BY_ADMIN -> "Hidden by an admin or the operator";
            case HIDDEN_BY_DEFAULT -> "Hidden by default, as likely credentials or personal data";
            case HIDDEN_BY_ORIGIN -> "Hidden because it draws on something hidden";
            case NOT_GRANTED -> "Not granted to the login";
            case VISIBLE -> "Not hidden";
        };
    }

    private static String formatAuditDescription(DatabasePolicyConfig databasePolicyConfig) {
        DataAccessPolicy policy = databasePolicyConfig.policy();
        return "Set data settings: sampling " + policy.sampling().name().toLowerCase(Locale.ROOT)
                + "; hidden tables: " + AdminTextFormatter.formatList(policy.hideTables())
                + "; hidden columns: " + AdminTextFormatter.formatList(policy.hideColumns())
                + "; columns to show: " + AdminTextFormatter.formatList(policy.allowColumns())
                + "; time zone " + databasePolicyConfig.timeZone() + "; fiscal year from "
                + AdminTextFormatter.formatMonth(databasePolicyConfig.fiscalYearStart());
    }
}
