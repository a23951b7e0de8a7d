package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.admin.ConnectionForm.ConnectionFormResult.InvalidConnectionForm;
import dev.tabletalk.bot.chat.admin.ConnectionForm.ConnectionFormResult.ValidConnectionForm;
import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallFailure;
import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallSuccess;
import dev.tabletalk.bot.chat.admin.DatabaseCallResult.DatabaseCallTimeout;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.state.SecretCipher;
import dev.tabletalk.bot.service.workspace.DatabaseHostAllowList;
import dev.tabletalk.bot.service.workspace.QueryEngineRegistry;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase.AdminDatabaseOrigin;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase.OperatorDatabaseOrigin;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabaseAccessConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabaseConnectionConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import dev.tabletalk.core.error.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;

/// The screens that add, edit and remove a workspace's own databases.
public final class ConnectionScreens extends AdminScreenGroup {
    static final String ADD = "admin.connection.add";
    static final String EDIT = "admin.connection.edit";
    static final String REMOVE = "admin.connection.remove";
    private static final String SAVE_NEW = "admin.connection.add.save";
    private static final String SAVE_EDIT = "admin.connection.edit.save";
    private static final String CONFIRM_REMOVAL = "admin.connection.remove.confirm";

    /// Each database costs the operator a connection pool and a schema profile.
    private static final int MAX_DATABASES = 50;

    private final WorkspaceSetupEditor editor;
    private final QueryEngineRegistry queryEngineRegistry;
    private final DatabaseHostAllowList hosts;
    private final SecretCipher cipher;

    public ConnectionScreens(
            WorkspaceSetupEditor editor,
            QueryEngineRegistry queryEngineRegistry,
            DatabaseHostAllowList hosts,
            SecretCipher cipher) {
        this.editor = editor;
        this.queryEngineRegistry = queryEngineRegistry;
        this.hosts = hosts;
        this.cipher = cipher;
    }

    @Override
    void registerActions(AdminActionRegistry adminActionRegistry) {
        adminActionRegistry.registerAction(
                ADD,
                click -> checkAddPreconditions(click)
                        .orElseGet(() -> new ShowFormClickResponse(ConnectionForm.buildConnectionForm(
                                "Add a database", new ButtonAction(SAVE_NEW, ""), ConnectionForm.EMPTY_CONNECTION))));
        adminActionRegistry.registerAction(
                SAVE_NEW, click -> checkAddPreconditions(click).orElseGet(() -> addDatabase(click)));
        registerConnectionAction(
                adminActionRegistry,
                EDIT,
                (click, databaseConnectionConfig) -> new ShowFormClickResponse(ConnectionForm.buildConnectionForm(
                        "Edit connection",
                        new ButtonAction(SAVE_EDIT, click.getActionArgument()),
                        databaseConnectionConfig)));
        registerConnectionAction(adminActionRegistry, SAVE_EDIT, this::updateConnection);
        registerConnectionAction(adminActionRegistry, REMOVE, ConnectionScreens::showRemovalConfirmation);
        registerConnectionAction(adminActionRegistry, CONFIRM_REMOVAL, this::removeDatabase);
    }

    private static void registerConnectionAction(
            AdminActionRegistry adminActionRegistry,
            String action,
            BiFunction<AdminClickContext, DatabaseConnectionConfig, ClickResponse> handler) {
        adminActionRegistry.registerDatabaseAction(
                action, (click, workspaceDatabase) -> switch (workspaceDatabase.origin()) {
                    case AdminDatabaseOrigin adminOrigin -> handler.apply(click, adminOrigin.address());
                    case OperatorDatabaseOrigin _ ->
                        new NoticeResponse("Only the operator can change or remove this connection.");
                });
    }

    /// Returns a notice if no database can be added. Also called before the form opens, so that nobody enters a
    /// password that cannot be saved.
    private Optional<ClickResponse> checkAddPreconditions(AdminClickContext click) {
        if (hosts.entries().isEmpty()) {
            return createNotice(
                    "The bot's operator must first allow your database's host, in workspaces.database_hosts.");
        }
        if (!cipher.hasKey()) {
            return createNotice(SecretCipher.MISSING_KEY_MESSAGE);
        }
        if (click.workspace().databases().size() >= MAX_DATABASES) {
            return createNotice("A workspace can have at most " + MAX_DATABASES + " databases. Remove one first.");
        }
        return Optional.empty();
    }

    private ClickResponse addDatabase(AdminClickContext click) {
        String id = UUID.randomUUID().toString();
        var creatorOnlyGrants =
                new DatabaseAccessConfig(true, List.of(click.getSender().userId()), List.of());
        return validateAndSaveConnection(
                click, ConnectionForm.EMPTY_CONNECTION, (databaseConnectionConfig, statusMessage) -> {
                    WorkspaceSnapshot updatedWorkspace = editor.saveWorkspaceChange(
                            click,
                            databaseConnectionConfig.name(),
                            "Added it: " + formatAuditDescription(databaseConnectionConfig),
                            setup -> setup.withDatabase(
                                    id,
                                    database -> database.withConnection(databaseConnectionConfig)
                                            .withAccess(creatorOnlyGrants)));
                    return DatabaseSummaryRenderer.showDatabaseSummary(
                            updatedWorkspace,
                            id,
                            statusMessage,
                            ReplyPart.createParagraph(
                                    "For now only you can ask about it. Look at what is hidden, then let others in under Access."));
                });
    }

    private ClickResponse updateConnection(AdminClickContext click, DatabaseConnectionConfig previous) {
        return validateAndSaveConnection(click, previous, (databaseConnectionConfig, statusMessage) -> {
            String description = "Changed the connection of " + previous.name() + ": "
                    + formatAuditDescription(databaseConnectionConfig)
                    + (databaseConnectionConfig.sealedPassword().equals(previous.sealedPassword())
                            ? ""
                            : ", password entered");
            WorkspaceSnapshot updatedWorkspace = editor.saveWorkspaceChange(
                    click,
                    databaseConnectionConfig.name(),
                    description,
                    setup -> setup.withDatabase(
                            click.getActionArgument(), database -> database.withConnection(databaseConnectionConfig)));
            return DatabaseSummaryRenderer.showDatabaseSummary(
                    updatedWorkspace, click.getActionArgument(), statusMessage);
        });
    }

    /// Validates the form, tests the login and calls `save`. A login whose test times out is saved too, because it
    /// is verified again before any use.
    private ClickResponse validateAndSaveConnection(
            AdminClickContext click,
            DatabaseConnectionConfig previous,
            BiFunction<DatabaseConnectionConfig, ReplyPart, ClickResponse> save) {
        return switch (ConnectionForm.parseSubmission(click, previous, hosts)) {
            case InvalidConnectionForm invalidForm -> new FormErrorsResponse(invalidForm.errors());
            case ValidConnectionForm validConnectionForm
            when isDatabaseNameTaken(click, validConnectionForm.address().name()) ->
                createFieldError(ConnectionForm.NAME, "Another database has this name.");
            case ValidConnectionForm _
            when !cipher.hasKey() -> createFieldError(ConnectionForm.PASSWORD, SecretCipher.MISSING_KEY_MESSAGE);
            case ValidConnectionForm validConnectionForm -> {
                WorkspaceId workspace = click.workspace().id();
                DatabaseConnectionConfig databaseConnectionConfig = validConnectionForm
                        .newPassword()
                        .map(password -> validConnectionForm
                                .address()
                                .withEncryptedPassword(cipher.encryptSecret(workspace, password)))
                        .orElse(validConnectionForm.address());
                yield switch (DatabaseCallResult.callWithTimeout(
                        () -> queryEngineRegistry.verifyConnection(workspace, databaseConnectionConfig))) {
                    case DatabaseCallSuccess<DatabaseConnectionConfig> success ->
                        save.apply(
                                success.value(),
                                ReplyPart.createParagraph("Saved. The connection works and the login is read-only."));
                    case DatabaseCallTimeout<DatabaseConnectionConfig> _ ->
                        save.apply(
                                databaseConnectionConfig,
                                ReplyPart.createWarning(
                                        "Saved, but the database has not answered yet. Use Test connection in a moment."));
                    case DatabaseCallFailure<DatabaseConnectionConfig>(Problem problem) ->
                        createFieldError(selectErrorField(problem), problem.message());
                };
            }
        };
    }

    private static ClickResponse showRemovalConfirmation(
            AdminClickContext click, DatabaseConnectionConfig databaseConnectionConfig) {
        return new ShowViewResponse(new View(
                "Remove a database",
                List.of(
                        ReplyPart.createWarning(
                                "Remove " + databaseConnectionConfig.name()
                                        + "? Its password, settings, definitions and verified questions are erased, and its earlier answers can no longer be opened or followed up. The database itself is not touched."),
                        ReplyPart.createButtonGroup(
                                AdminFormFactory.createButton("Remove it", CONFIRM_REMOVAL, click.getActionArgument()),
                                AdminFormFactory.createButton(
                                        "Keep it", DatabaseAdminScreens.OPEN, click.getActionArgument())))));
    }

    private ClickResponse removeDatabase(AdminClickContext click, DatabaseConnectionConfig databaseConnectionConfig) {
        editor.saveWorkspaceChange(
                click,
                databaseConnectionConfig.name(),
                "Removed it",
                setup -> setup.withoutDatabase(click.getActionArgument()));
        return new NoticeResponse("Removed " + databaseConnectionConfig.name() + ".");
    }

    private static boolean isDatabaseNameTaken(AdminClickContext click, String name) {
        return click.workspace().databases().stream()
                .anyMatch(other ->
                        other.name().equalsIgnoreCase(name) && !other.id().equals(click.getActionArgument()));
    }

    /// Returns the field most closely related to `problem`. A form can show an error only under a field, and the
    /// message is self-contained, so an approximate match is enough.
    private static String selectErrorField(Problem problem) {
        return switch (problem.code()) {
            case LOGIN_CAN_WRITE -> ConnectionForm.USER;
            case LOGIN_REJECTED -> {
                if (problem.message().contains("TLS")) {
                    yield ConnectionForm.TLS;
                }
                yield problem.message().contains("password") ? ConnectionForm.PASSWORD : ConnectionForm.DATABASE;
            }
            default -> ConnectionForm.HOST;
        };
    }

    private static String formatAuditDescription(DatabaseConnectionConfig databaseConnectionConfig) {
        return ConnectionForm.formatConnection(databaseConnectionConfig) + ", TLS "
                + databaseConnectionConfig.sslMode();
    }

    private static ClickResponse createFieldError(String field, String message) {
        return new FormErrorsResponse(Map.of(field, message));
    }

    private static Optional<ClickResponse> createNotice(String text) {
        return Optional.of(new NoticeResponse(text));
    }
}
