package dev.tabletalk.core.execution;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Creates the exceptions for an unavailable database. Each message is one line with the cause and the corrective
/// action.
final class DatabaseOutageFactory {
    private DatabaseOutageFactory() {}

    static OutageException fromConnectionFailure(DatabaseLogin login, SQLException failure) {
        String sqlState = Objects.toString(failure.getSQLState(), "");
        // Connection poolers report every error under one SQLSTATE, so the message is inspected too. It is never
        // included in the result.
        String driverMessage = Objects.toString(failure.getMessage(), "").toLowerCase(Locale.ROOT);
        String messagePrefix = "The server at " + login.formatAddress();
        if (hasCause(failure, UnknownHostException.class)) {
            return createUnavailableException(
                    "The database host " + login.formatHosts() + " was not found. Check its spelling.");
        }
        if (hasCause(failure, SocketTimeoutException.class)) {
            return createTimeoutException(login);
        }
        Optional<String> tlsMessage = TlsFailureDescriber.describeTlsFailure(login, failure);
        if (tlsMessage.isPresent()) {
            return createLoginRejectedException(tlsMessage.get());
        }
        if (driverMessage.contains("unsupported startup parameter")) {
            return createLoginRejectedException(
                    messagePrefix + " is a connection pooler that rejects the URL's options,"
                            + " schema or currentSchema. Remove them, and use ALTER ROLE ... SET instead.");
        }
        if (sqlState.equals("3D000") || driverMessage.contains("no such database")) {
            return createLoginRejectedException(
                    messagePrefix + " has no database named \"" + login.database() + "\". Check the name.");
        }
        if (QueryErrorTranslator.isUnknownTimeZone(failure)) {
            return createLoginRejectedException(
                    messagePrefix + " does not know this machine's time zone. Start Tabletalk with TZ=UTC.");
        }
        if (driverMessage.contains("pg_hba.conf")) {
            return createLoginRejectedException(messagePrefix + " does not accept \"" + login.user()
                    + "\" from this machine. Allow it in pg_hba.conf, or set sslmode=require if it demands TLS.");
        }
        if (sqlState.startsWith("28")
                || driverMessage.contains("authentication")
                || driverMessage.contains("password")) {
            return createLoginRejectedException(
                    messagePrefix + " rejected the login \"" + login.user() + "\". Check the user name and password.");
        }
        if (login.options().containsKey("options")
                && (Set.of("22023", "42601", "42704").contains(sqlState)
                        || driverMessage.contains("permission denied to set"))) {
            return createLoginRejectedException(
                    messagePrefix + " rejected a setting in the URL's options. Check their names and values.");
        }
        return switch (sqlState) {
            case "42501" ->
                createLoginRejectedException("The login \"" + login.user() + "\" may not connect to \""
                        + login.database() + "\". Grant it CONNECT on that database.");
            case "53300" ->
                new OutageException(
                        ProblemCode.DATABASE_BUSY,
                        messagePrefix + " has no free connection. Try again shortly, or raise its connection limit.");
            case "57P03" -> createUnavailableException(messagePrefix + " is starting or stopping. Try again shortly.");
            default ->
                createUnavailableException("Cannot connect to PostgreSQL at " + login.formatAddress()
                        + ". Check the host and port, and that the server is running.");
        };
    }

    static OutageException createServerTypeException(DatabaseLogin login, String expectedServerType) {
        return createUnavailableException("No reachable server at " + login.formatAddress() + " is a "
                + expectedServerType + ". Check the hosts and target_session_attrs.");
    }

    static OutageException createTimeoutException(DatabaseLogin login) {
        return createUnavailableException("The server at " + login.formatAddress()
                + " did not answer in time. Check the host, the port and any firewall between.");
    }

    static OutageException createConnectionLostException(DatabaseLogin login) {
        return createUnavailableException(
                "The connection to the database at " + login.formatAddress() + " was lost. Try again shortly.");
    }

    static OutageException createDatabaseBusyException() {
        return new OutageException(
                ProblemCode.DATABASE_BUSY,
                "The database is already running as many queries as it is allowed. Try again shortly.");
    }

    static boolean hasCause(Throwable failure, Class<? extends Throwable> causeType) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(causeType::isInstance);
    }

    private static OutageException createUnavailableException(String message) {
        return new OutageException(ProblemCode.DATABASE_UNAVAILABLE, message);
    }

    private static OutageException createLoginRejectedException(String message) {
        return new OutageException(ProblemCode.LOGIN_REJECTED, message);
    }
}
