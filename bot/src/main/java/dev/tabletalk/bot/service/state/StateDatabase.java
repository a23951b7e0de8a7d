package dev.tabletalk.bot.service.state;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.StateDatabaseSettings;
import dev.tabletalk.bot.service.state.embedded.EmbeddedPostgresServer;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.DatabaseServerAddress;
import dev.tabletalk.core.execution.TlsFailureDescriber;
import dev.tabletalk.core.secrets.Secret;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.StatementExceptions;

/// The bot's own database, migrated and pooled.
public final class StateDatabase implements AutoCloseable {
    private static final int MAX_POOL_SIZE = 16;
    private static final Duration CONNECTION_TIMEOUT = Duration.ofSeconds(10);

    /// A server that fails over may not close its connections. Without this timeout, the inbox would
    /// block on one for hours.
    private static final Duration SOCKET_TIMEOUT = Duration.ofSeconds(60);

    private final DatabaseLogin login;
    private final SecretCipher cipher;
    private final Optional<EmbeddedPostgresServer> embeddedServer;
    private final HikariDataSource pool;
    private final Jdbi jdbi;

    private StateDatabase(
            DatabaseLogin login, Optional<Secret> encryptionKey, Optional<EmbeddedPostgresServer> embeddedServer) {
        this.login = login;
        this.cipher = new SecretCipher(encryptionKey);
        this.embeddedServer = embeddedServer;
        this.pool = createConnectionPool(login);
        this.jdbi = Jdbi.create(pool);
        // By default Jdbi's exceptions quote the bound values, which here are questions and results.
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        migrateSchema();
    }

    /// Opens the state database after checking that it is not one of the databases in `settings` that users can
    /// query.
    public static StateDatabase openDatabase(ApplicationSettings settings) {
        for (DatabaseSettings queriedDatabase : settings.databases()) {
            if (settings.state()
                    .login()
                    .filter(stateLogin -> isSameDatabase(stateLogin, queriedDatabase.login()))
                    .isPresent()) {
                throw new OperatorConfigurationException("state.url names the same database as databases."
                        + queriedDatabase.id() + ". Set state.url to a dedicated database.");
            }
        }
        return openDatabase(settings.state());
    }

    /// Opens the state database, starting the embedded server unless `settings` has the login of an
    /// external one. Throws [OperatorConfigurationException].
    public static StateDatabase openDatabase(StateDatabaseSettings settings) {
        if (settings.login().isPresent()) {
            return new StateDatabase(settings.login().get(), settings.encryptionKey(), Optional.empty());
        }
        EmbeddedPostgresServer server = EmbeddedPostgresServer.startServer(settings.directory());
        try {
            Secret key = settings.encryptionKey().orElseGet(() -> server.getOrCreateSecret("encryption.key"));
            return new StateDatabase(server.getSuperuserLogin("postgres"), Optional.of(key), Optional.of(server));
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    public Jdbi getJdbi() {
        return jdbi;
    }

    public DataSource getDataSource() {
        return pool;
    }

    public SecretCipher getCipher() {
        return cipher;
    }

    /// Returns whether `candidate` connects to the state database itself.
    public boolean isStateDatabaseLogin(DatabaseLogin candidate) {
        return isSameDatabase(login, candidate);
    }

    @Override
    public void close() {
        pool.close();
        embeddedServer.ifPresent(EmbeddedPostgresServer::close);
    }

    private static HikariDataSource createConnectionPool(DatabaseLogin login) {
        var config = new HikariConfig();
        config.setPoolName("state");
        config.setJdbcUrl(login.toJdbcUrl());
        config.setUsername(login.user());
        config.setPassword(login.password().plaintext());
        config.setMaximumPoolSize(MAX_POOL_SIZE);
        config.setMinimumIdle(2);
        config.setConnectionTimeout(CONNECTION_TIMEOUT.toMillis());
        config.addDataSourceProperty("ApplicationName", "tabletalk-state");
        config.addDataSourceProperty("logServerErrorDetail", "false");
        config.addDataSourceProperty("tcpKeepAlive", "true");
        config.addDataSourceProperty("socketTimeout", Long.toString(SOCKET_TIMEOUT.toSeconds()));
        try {
            return new HikariDataSource(config);
        } catch (HikariPool.PoolInitializationException e) {
            if (e.getCause() instanceof SQLException failure) {
                TlsFailureDescriber.describeTlsFailure(login, failure).ifPresent(message -> {
                    throw new OperatorConfigurationException("Cannot use the state database. " + message);
                });
            }
            throw new OperatorConfigurationException(
                    "Cannot use the state database: " + describeDatabaseFailure(e) + ". Check state.url.");
        }
    }

    private void migrateSchema() {
        try {
            Flyway.configure().dataSource(pool).load().migrate();
        } catch (FlywayException e) {
            pool.close();
            throw new OperatorConfigurationException(
                    "Cannot set up the state database: " + describeDatabaseFailure(e) + ".");
        }
    }

    private static String describeDatabaseFailure(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException sqlException && sqlException.getSQLState() != null) {
                return switch (sqlException.getSQLState()) {
                    case "28000", "28P01", "08004" -> "the server rejected the user or password";
                    case "3D000" -> "the server has no database of that name";
                    case "42501" -> "its user needs the privileges to connect and to create tables";
                    case "08001", "08006", "57P03" -> "the server cannot be reached";
                    default -> "the server answered with SQLSTATE " + sqlException.getSQLState();
                };
            }
        }
        String firstLine =
                String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        return firstLine.contains("non-empty schema")
                ? "it holds other tables, and state.url must name a dedicated database"
                : firstLine;
    }

    private static boolean isSameDatabase(DatabaseLogin left, DatabaseLogin right) {
        return left.database().equals(right.database())
                && left.addresses().stream()
                        .anyMatch(leftAddress -> right.addresses().stream()
                                .anyMatch(rightAddress -> isSameServer(leftAddress, rightAddress)));
    }

    private static boolean isSameServer(DatabaseServerAddress left, DatabaseServerAddress right) {
        return left.port() == right.port()
                && !Collections.disjoint(resolveHostAddresses(left.host()), resolveHostAddresses(right.host()));
    }

    private static List<String> resolveHostAddresses(String host) {
        try {
            return Stream.of(InetAddress.getAllByName(host))
                    .map(address -> address.isLoopbackAddress() ? "loopback" : address.getHostAddress())
                    .toList();
        } catch (UnknownHostException _) {
            return List.of(host.toLowerCase(Locale.ROOT));
        }
    }
}
