package dev.tabletalk.core.execution;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.postgresql.Driver;

/// Opens a connection to the first reachable server of a login that has the requested server type.
///
/// The driver's own selection is not used, because it takes a primary for a standby whenever the login has
/// `default_transaction_read_only`, as the recommended login does.
final class DatabaseConnector {
    private static final int DEFAULT_CONNECT_TIMEOUT_SECONDS = 5;

    private final DatabaseLogin login;
    private final List<ReplicationRole> serverTypesByPreference;

    private enum ReplicationRole {
        ANY,
        PRIMARY,
        STANDBY
    }

    DatabaseConnector(DatabaseLogin login) {
        this.login = login;
        serverTypesByPreference = switch (login.options().getOrDefault("targetServerType", "any")) {
            case "primary" -> List.of(ReplicationRole.PRIMARY);
            case "secondary" -> List.of(ReplicationRole.STANDBY);
            case "preferPrimary" -> List.of(ReplicationRole.PRIMARY, ReplicationRole.ANY);
            case "preferSecondary" -> List.of(ReplicationRole.STANDBY, ReplicationRole.ANY);
            default -> List.of(ReplicationRole.ANY);
        };
    }

    /// Returns a new connection. Throws [OutageException] if no server is usable.
    Connection openConnection() {
        List<DatabaseServerAddress> candidates = new ArrayList<>(login.addresses());
        if ("true".equals(login.options().get("loadBalanceHosts"))) {
            Collections.shuffle(candidates);
        }
        List<OutageException> failures = new ArrayList<>();
        for (ReplicationRole replicationRole : serverTypesByPreference) {
            for (DatabaseServerAddress address : List.copyOf(candidates)) {
                DatabaseLogin serverLogin = login.withSingleAddress(address);
                try {
                    Connection connection = connectToServer(serverLogin);
                    if (matchServerTypeOrClose(connection, replicationRole)) {
                        return connection;
                    }
                } catch (SQLException e) {
                    candidates.remove(address);
                    failures.add(DatabaseOutageFactory.fromConnectionFailure(serverLogin, e));
                }
            }
        }
        // A rejected login needs a change of settings, so it is reported in preference to an unreachable server.
        throw failures.stream()
                .filter(failure -> failure.toProblem().code() == ProblemCode.LOGIN_REJECTED)
                .findFirst()
                .orElseGet(() -> candidates.isEmpty()
                        ? failures.getFirst()
                        : DatabaseOutageFactory.createServerTypeException(
                                login,
                                serverTypesByPreference.contains(ReplicationRole.PRIMARY) ? "primary" : "standby"));
    }

    /// Returns an upper bound on the time that [#openConnection] takes: a connect and a read timeout
    /// per attempt.
    Duration getMaxOpenDuration() {
        return Duration.ofSeconds(
                2L * getConnectTimeoutSeconds() * login.addresses().size() * serverTypesByPreference.size());
    }

    private Connection connectToServer(DatabaseLogin serverLogin) throws SQLException {
        var properties = new Properties();
        properties.setProperty("user", login.user());
        properties.setProperty("password", login.password().plaintext());
        properties.setProperty("ApplicationName", "tabletalk");
        properties.setProperty("connectTimeout", String.valueOf(getConnectTimeoutSeconds()));
        properties.setProperty("socketTimeout", String.valueOf(getConnectTimeoutSeconds()));
        properties.setProperty("tcpKeepAlive", "true");
        // Disables named prepared statements, which would not exist on the next server connection that PgBouncer
        // assigns.
        properties.setProperty("prepareThreshold", "0");
        return requireNonNull(new Driver().connect(serverLogin.toJdbcUrl(), properties));
    }

    /// Returns true if the server of `connection` has `expectedType`. Otherwise closes `connection`.
    private static boolean matchServerTypeOrClose(Connection connection, ReplicationRole expectedType)
            throws SQLException {
        boolean matches = false;
        try {
            matches = expectedType == ReplicationRole.ANY || expectedType == queryServerType(connection);
            return matches;
        } finally {
            if (!matches) {
                connection.close();
            }
        }
    }

    private static ReplicationRole queryServerType(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT pg_catalog.pg_is_in_recovery()")) {
            return row.next() && row.getBoolean(1) ? ReplicationRole.STANDBY : ReplicationRole.PRIMARY;
        }
    }

    private int getConnectTimeoutSeconds() {
        int configuredSeconds = Integer.parseInt(login.options().getOrDefault("connectTimeout", "0"));
        return configuredSeconds > 0 ? configuredSeconds : DEFAULT_CONNECT_TIMEOUT_SECONDS;
    }
}
