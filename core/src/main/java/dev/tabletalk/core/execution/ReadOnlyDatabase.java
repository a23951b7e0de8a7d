package dev.tabletalk.core.execution;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.ReadOnlyTransaction.TransactionOptions;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.postgresql.core.BaseConnection;

/// A pool of read-only connections to one database. The constructor opens no connection, so an outage cannot prevent
/// startup.
public final class ReadOnlyDatabase implements AutoCloseable {
    private static final Duration VERIFY_TIMEOUT = Duration.ofSeconds(30);

    /// The time that the server has, after the statement timeout expires, to report that it cancelled the
    /// statement.
    private static final Duration CANCELLATION_GRACE_PERIOD = Duration.ofSeconds(2);

    /// How long an abandoned query keeps its permit. A few built-in functions ignore the statement timeout, so the
    /// query may still be running.
    private static final Duration ABANDONED_QUERY_RELEASE_DELAY = Duration.ofSeconds(30);

    /// The code that runs in one transaction. It is retried once if the connection is lost before the transaction
    /// begins.
    public interface TransactionCallback<T> {
        T runInTransaction(ReadOnlyTransaction transaction) throws SQLException;
    }

    private final DatabaseLogin login;
    private final ConnectionPool pool;
    private final Semaphore queryPermits;
    private final ColumnTypeCache typeCache = new ColumnTypeCache();
    private volatile boolean verified;

    public ReadOnlyDatabase(DatabaseLogin login, int maxConcurrentQueries) {
        this.login = login;
        queryPermits = new Semaphore(maxConcurrentQueries, true);
        // The 3 extra connections are for profiling and health checks, which slow queries must not block.
        pool = new ConnectionPool(login, maxConcurrentQueries + 3);
    }

    /// Throws `OutageException` unless the database is reachable and the login has no write privilege.
    public void verifyReadOnlyAccess() {
        Optional<String> rejectionMessage;
        try {
            rejectionMessage = runTransaction(
                    TransactionOptions.forInternalSql(VERIFY_TIMEOUT),
                    transaction -> WritePrivilegeChecker.findRejectionMessage(transaction, login));
        } catch (SQLException e) {
            throw createCatalogOutageException(e);
        }
        verified = rejectionMessage.isEmpty();
        if (rejectionMessage.isPresent()) {
            throw new OutageException(ProblemCode.LOGIN_CAN_WRITE, rejectionMessage.get());
        }
    }

    /// Runs `callback` in a read-only transaction. Intended for internal SQL, such as the profiler's.
    ///
    /// @param timeout the timeout of each statement
    /// @throws SQLException if a statement fails. An unavailable database throws `OutageException` instead.
    public <T> T runInternalTransaction(Duration timeout, TransactionCallback<T> callback) throws SQLException {
        requireReadOnlyLogin();
        return runTransaction(TransactionOptions.forInternalSql(timeout), callback);
    }

    /// Returns the exception to throw when a catalog query fails with `failure`.
    public static OutageException createCatalogOutageException(SQLException failure) {
        return new OutageException(
                ProblemCode.DATABASE_UNAVAILABLE,
                "The database's catalog could not be read (SQLSTATE " + failure.getSQLState()
                        + "). Check that it is PostgreSQL 12 or newer and is not overloaded.");
    }

    /// Like [#runInternalTransaction], but for a drafted query: first waits up to `timeout` for a query permit.
    <T> T runQueryTransaction(Duration timeout, ZoneId zone, TransactionCallback<T> callback) throws SQLException {
        requireReadOnlyLogin();
        acquireQueryPermit(timeout);
        boolean abandoned = false;
        try {
            return runTransaction(TransactionOptions.forQuery(timeout, zone), callback);
        } catch (SQLException e) {
            abandoned = DatabaseOutageFactory.hasCause(e, SocketTimeoutException.class);
            throw e;
        } finally {
            if (abandoned) {
                CompletableFuture.delayedExecutor(ABANDONED_QUERY_RELEASE_DELAY.toSeconds(), TimeUnit.SECONDS)
                        .execute(queryPermits::release);
            } else {
                queryPermits.release();
            }
        }
    }

    ColumnTypeCache getTypeCache() {
        return typeCache;
    }

    @Override
    public void close() {
        pool.close();
    }

    private void requireReadOnlyLogin() {
        if (!verified) {
            verifyReadOnlyAccess();
        }
    }

    private void acquireQueryPermit(Duration timeout) {
        try {
            if (!queryPermits.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                throw DatabaseOutageFactory.createDatabaseBusyException();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw DatabaseOutageFactory.createDatabaseBusyException();
        }
    }

    private <T> T runTransaction(TransactionOptions options, TransactionCallback<T> callback) throws SQLException {
        for (boolean firstAttempt = true; ; firstAttempt = false) {
            Connection pooledConnection = pool.borrowConnection();
            // Bypasses the pool's proxy so that the pool does not log errors, whose messages may contain stored
            // values.
            BaseConnection connection = pooledConnection.unwrap(BaseConnection.class);
            var transaction = new ReadOnlyTransaction(connection, options);
            try {
                connection.setNetworkTimeout(
                        Runnable::run,
                        Math.toIntExact(options.timeout()
                                .plus(CANCELLATION_GRACE_PERIOD)
                                .toMillis()));
                return callback.runInTransaction(transaction);
            } catch (SQLException e) {
                if (!QueryErrorTranslator.isConnectionLost(e)) {
                    throw e;
                }
                pool.evictAllConnections();
                if (transaction.isStarted() || !firstAttempt) {
                    throw DatabaseOutageFactory.createConnectionLostException(login);
                }
            } finally {
                if (transaction.isConnectionReusable() && tryRollback(connection)) {
                    pooledConnection.close();
                } else {
                    connection.abort(Runnable::run);
                    pool.evictConnection(pooledConnection);
                }
            }
        }
    }

    private static boolean tryRollback(Connection connection) {
        try (Statement statement = connection.createStatement()) {
            statement.execute("ROLLBACK");
            return true;
        } catch (SQLException _) {
            return false;
        }
    }
}
