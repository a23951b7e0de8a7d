package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.InputForm.FormField;
import dev.tabletalk.bot.chat.reply.InputForm.FormInput.PasswordInput;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.service.workspace.DatabaseHostAllowList;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabaseConnectionConfig;
import dev.tabletalk.core.secrets.Secret;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/// Builds and validates the database connection form. Each field is validated separately, and none can contain a URL
/// or a driver option.
final class ConnectionForm {
    static final String NAME = "name";
    static final String HOST = "host";
    static final String PASSWORD = "password";
    private static final String PORT = "port";
    static final String DATABASE = "database";
    static final String USER = "user";
    static final String TLS = "tls";

    static final DatabaseConnectionConfig EMPTY_CONNECTION =
            new DatabaseConnectionConfig("", "", 5432, "", "", "", "verify-full");

    private static final List<SelectOption> TLS_MODES = List.of(
            new SelectOption("verify-full", "Required, with the certificate checked"),
            new SelectOption("require", "Required, with any certificate"),
            new SelectOption("disable", "Off"));

    private static final Pattern NAME_PATTERN = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} _.-]{0,23}");
    private static final Pattern HOST_PATTERN =
            Pattern.compile("[\\w.-]{1,253}|\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]{1,40}");

    /// Excludes control characters: a NUL would terminate the field in PostgreSQL's startup message, and the rest
    /// would be parsed as options.
    private static final Pattern SINGLE_LINE_PATTERN = Pattern.compile("\\P{Cc}{1,128}");

    private ConnectionForm() {}

    sealed interface ConnectionFormResult {
        /// `address` keeps its previous encrypted password until the caller encrypts `newPassword`.
        record ValidConnectionForm(DatabaseConnectionConfig address, Optional<Secret> newPassword)
                implements ConnectionFormResult {}

        record InvalidConnectionForm(Map<String, String> errors) implements ConnectionFormResult {}
    }

    static InputForm buildConnectionForm(String title, ButtonAction saveAction, DatabaseConnectionConfig initial) {
        boolean isNew = initial.equals(EMPTY_CONNECTION);
        return AdminFormFactory.createForm(
                title,
                "Use a login that can only read. One that can write is refused.",
                saveAction,
                List.of(
                        AdminFormFactory.createTextField(
                                NAME, "Name", "What people will call it, such as Sales.", initial.name()),
                        AdminFormFactory.createTextField(
                                HOST, "Host", "One that the bot's operator has allowed.", initial.host()),
                        AdminFormFactory.createTextField(PORT, "Port", "", String.valueOf(initial.port())),
                        AdminFormFactory.createTextField(
                                DATABASE, "Database", "Its name in PostgreSQL.", initial.database()),
                        AdminFormFactory.createTextField(USER, "User", "", initial.user()),
                        new FormField(
                                PASSWORD,
                                "Password",
                                isNew
                                        ? "Stored encrypted and never shown again."
                                        : "Needed again if anything but the name changes.",
                                isNew,
                                new PasswordInput()),
                        AdminFormFactory.createSelectField(TLS, "Encryption (TLS)", "", TLS_MODES, initial.sslMode())));
    }

    static ConnectionFormResult parseSubmission(
            AdminClickContext click, DatabaseConnectionConfig previous, DatabaseHostAllowList hosts) {
        OptionalInt port = AdminFormFactory.parseIntegerInRange(click.getFieldText(PORT), 1, 65_535);
        String host = click.getFieldText(HOST).replaceFirst("^\\[(.*)]$", "$1");
        var databaseConnectionConfig = new DatabaseConnectionConfig(
                click.getFieldText(NAME),
                host,
                port.orElse(0),
                click.getFieldText(DATABASE),
                click.getFieldText(USER),
                previous.sealedPassword(),
                click.getFieldText(TLS));
        String password = click.click().getFieldText(PASSWORD);

        Map<String, String> errors = new LinkedHashMap<>();
        if (!NAME_PATTERN.matcher(databaseConnectionConfig.name()).matches()) {
            errors.put(NAME, "Use up to 24 letters, digits, spaces, dots, dashes or underscores.");
        }
        if (!HOST_PATTERN.matcher(host).matches()) {
            errors.put(HOST, "Give one host name or IP address, with no port and no URL around it.");
        } else if (port.isPresent() && !hosts.isHostAllowed(host, databaseConnectionConfig.port())) {
            errors.put(
                    HOST,
                    "The operator has not allowed this host and port. Ask them to add it to workspaces.database_hosts.");
        }
        if (port.isEmpty()) {
            errors.put(PORT, "Give a number from 1 to 65535.");
        }
        if (!SINGLE_LINE_PATTERN.matcher(databaseConnectionConfig.database()).matches()) {
            errors.put(DATABASE, "Give the database's name, in up to 128 characters on one line.");
        }
        if (!SINGLE_LINE_PATTERN.matcher(databaseConnectionConfig.user()).matches()) {
            errors.put(USER, "Give the user's name, in up to 128 characters on one line.");
        }
        if (TLS_MODES.stream().noneMatch(mode -> mode.value().equals(databaseConnectionConfig.sslMode()))) {
            errors.put(TLS, "Choose one of the options.");
        }
        // Otherwise an admin who does not know the stored password could redirect it to a server that they control.
        if (password.isEmpty() && !isSameConnection(databaseConnectionConfig, previous)) {
            errors.put(
                    PASSWORD,
                    previous.equals(EMPTY_CONNECTION)
                            ? "Give the password."
                            : "Give the password again, since the connection has changed.");
        }
        return errors.isEmpty()
                ? new ConnectionFormResult.ValidConnectionForm(
                        databaseConnectionConfig,
                        password.isEmpty() ? Optional.empty() : Optional.of(new Secret(password)))
                : new ConnectionFormResult.InvalidConnectionForm(errors);
    }

    static String formatConnection(DatabaseConnectionConfig databaseConnectionConfig) {
        return databaseConnectionConfig.database() + " on " + databaseConnectionConfig.host() + ", port "
                + databaseConnectionConfig.port() + ", as " + databaseConnectionConfig.user();
    }

    private static boolean isSameConnection(DatabaseConnectionConfig left, DatabaseConnectionConfig right) {
        return left.host().equals(right.host())
                && left.port() == right.port()
                && left.database().equals(right.database())
                && left.user().equals(right.user())
                && left.sslMode().equals(right.sslMode());
    }
}
