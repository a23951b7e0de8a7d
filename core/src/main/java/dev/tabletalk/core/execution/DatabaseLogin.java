package dev.tabletalk.core.execution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.secrets.Secret;
import java.io.File;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/// The addresses, credentials and driver options of a PostgreSQL database.
///
/// @param addresses the servers to try, in order. A connection may go to any of them, so a check of where the login
///     leads must cover all.
/// @param options driver options such as `sslmode`
public record DatabaseLogin(
        List<DatabaseServerAddress> addresses,
        String database,
        String user,
        Secret password,
        Map<String, String> options) {
    public DatabaseLogin {
        addresses = List.copyOf(addresses);
        checkArgument(!addresses.isEmpty(), "The database login has no host.");
        checkArgument(!user.isEmpty(), "The database login has no user name.");
        checkArgument(
                !(user + database + options.values()).contains("\0"),
                "The database user, name or options contain a NUL character.");
        checkArgument(!database.isEmpty(), "The database name is empty.");
        options = DriverOptionNormalizer.normalizeOptions(options);
    }

    /// Creates a login for a single server.
    public DatabaseLogin(
            String host, int port, String database, String user, Secret password, Map<String, String> options) {
        this(List.of(new DatabaseServerAddress(host, port)), database, user, password, options);
    }

    /// Parses `postgresql://user:password@host:port/database?option=value`, or libpq's `key=value` form.
    ///
    /// @throws IllegalArgumentException if `url` is invalid. The message describes the error and never includes
    ///     `url`.
    public static DatabaseLogin parse(String url) {
        return ConnectionUrlParser.parse(url);
    }

    /// Returns the JDBC URL with the addresses and options, but without `user` and `password`.
    public String toJdbcUrl() {
        Map<String, String> driverOptions = new TreeMap<>(options);
        // With sslmode=require, libpq verifies the server's certificate if the sslrootcert file exists. The driver
        // ignores the file in that mode.
        if ("require".equals(options.get("sslmode")) && new File(options.getOrDefault("sslrootcert", "")).isFile()) {
            driverOptions.put("sslmode", "verify-ca");
        }
        var query = new StringJoiner("&", "?", "").setEmptyValue("");
        driverOptions.forEach((name, value) -> query.add(formatDriverParameter(name, value)));
        return "jdbc:postgresql://" + formatAddress() + "/" + URLEncoder.encode(database, UTF_8) + query;
    }

    /// Returns this login with `address` as its only server, whether that is a primary or a standby.
    DatabaseLogin withSingleAddress(DatabaseServerAddress address) {
        Map<String, String> remainingOptions = new TreeMap<>(options);
        remainingOptions.remove("targetServerType");
        return new DatabaseLogin(List.of(address), database, user, password, remainingOptions);
    }

    String formatAddress() {
        return addresses.stream().map(DatabaseServerAddress::formatAddress).collect(joining(","));
    }

    String formatHosts() {
        return addresses.stream().map(DatabaseServerAddress::host).collect(joining(","));
    }

    /// Formats one URL parameter. The driver does not support libpq's `sslrootcert=system`, so that becomes an
    /// `sslfactory` that uses the JVM's trust store.
    private static String formatDriverParameter(String name, String value) {
        return name.equals("sslrootcert") && value.equals("system")
                ? "sslfactory=" + DefaultJavaSSLFactory.class.getName()
                : name + "=" + URLEncoder.encode(value, UTF_8);
    }

    private static void checkArgument(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
