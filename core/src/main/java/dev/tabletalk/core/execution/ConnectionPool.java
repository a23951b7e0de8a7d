package dev.tabletalk.core.execution;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tabletalk.core.error.OutageException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/// A HikariCP pool that keeps no idle connections beyond `IDLE_TIMEOUT` and reports a connection failure as soon as it
/// occurs.
final class ConnectionPool implements AutoCloseable {
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

    /// The minimum connection timeout that HikariCP allows. HikariCP reports a connection failure only
    /// after this timeout expires.
    private static final Duration BORROW_POLL_TIMEOUT = Duration.ofMillis(250);

    /// One thread runs the maintenance tasks of all pools, because there may be hundreds of pools.
    private static final ScheduledThreadPoolExecutor MAINTENANCE_EXECUTOR = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("database-housekeeper").daemon().factory());

    static {
        MAINTENANCE_EXECUTOR.setRemoveOnCancelPolicy(true);
    }

    private final DatabaseLogin login;
    private final DatabaseConnector connector;
    private final HikariDataSource pool;
    private volatile @Nullable OutageException latestFailure;

    ConnectionPool(DatabaseLogin login, int maxPoolSize) {
        this.login = login;
        connector = new DatabaseConnector(login);
        var config = new HikariConfig();
        config.setDataSource(new PGSimpleDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return openConnection();
            }
        });
        config.setMaximumPoolSize(maxPoolSize);
        config.setMinimumIdle(0);
        config.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        config.setKeepaliveTime(0);
        config.setConnectionTimeout(BORROW_POLL_TIMEOUT.toMillis());
        config.setInitializationFailTimeout(-1);
        config.setScheduledExecutor(MAINTENANCE_EXECUTOR);
        // The driver uses this setting to split statements, before a transaction can change it. PgBouncer tracks the
        // setting per client.
        config.setConnectionInitSql("SET standard_conforming_strings = on");
        pool = new HikariDataSource(config);
    }

    Connection borrowConnection() {
        OutageException previousFailure = latestFailure;
        long deadlineNanos = System.nanoTime()
                + connector.getMaxOpenDuration().plusSeconds(1).toNanos();
        while (true) {
            try {
                return pool.getConnection();
            } catch (SQLTransientConnectionException _) {
                OutageException failure = latestFailure;
                if (failure != null && !failure.equals(previousFailure)) {
                    throw new OutageException(
                            failure.toProblem().code(), failure.toProblem().message());
                }
                if (System.nanoTime() - deadlineNanos > 0) {
                    throw DatabaseOutageFactory.createTimeoutException(login);
                }
            } catch (SQLException _) {
                throw DatabaseOutageFactory.createConnectionLostException(login);
            }
        }
    }

    void evictConnection(Connection connection) {
        pool.evictConnection(connection);
    }

    /// Evicts all pooled connections. When one connection is broken, the others are probably broken too.
    void evictAllConnections() {
        pool.getHikariPoolMXBean().softEvictConnections();
    }

    @Override
    public void close() {
        pool.close();
    }

    private Connection openConnection() throws SQLException {
        try {
            return connector.openConnection();
        } catch (OutageException outage) {
            latestFailure = outage;
            throw new SQLException(outage.getMessage(), outage);
        }
    }
}
