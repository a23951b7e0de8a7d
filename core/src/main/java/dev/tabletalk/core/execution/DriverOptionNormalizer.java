package dev.tabletalk.core.execution;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.postgresql.PGProperty;

/// Translates the connection options of libpq, Prisma and hosting providers to the JDBC driver's, and rejects the rest.
final class DriverOptionNormalizer {
    /// The allow-list of driver options. Other options load classes, write files, or override settings that the
    /// executor relies on.
    private static final List<String> DRIVER_OPTIONS = List.of(
            "sslmode",
            "sslrootcert",
            "sslcert",
            "sslkey",
            "sslNegotiation",
            "channelBinding",
            "gssEncMode",
            "connectTimeout",
            "ApplicationName",
            "currentSchema",
            "options",
            "targetServerType",
            "loadBalanceHosts");

    private static final List<String> TRANSLATED_OPTIONS = List.of("schema", "target_session_attrs");

    /// Options that tune another client's pool or sockets, or that label a URL. None affects security
    /// or results.
    private static final List<String> IGNORED_OPTIONS = List.of(
            "pgbouncer",
            "supa",
            "workaround",
            "uselibpqcompat",
            "connection_limit",
            "pool_timeout",
            "socket_timeout",
            "statement_cache_size",
            "max_connection_lifetime",
            "max_idle_connection_lifetime",
            "pool_max_conns",
            "pool_min_conns",
            "prepareThreshold",
            "tcpKeepAlive",
            "keepalives",
            "keepalives_idle",
            "keepalives_interval",
            "keepalives_count",
            "tcp_user_timeout",
            "fallback_application_name",
            "client_encoding",
            "sslcompression");

    /// Options of libpq and Prisma that select a server or restrict authentication, so that ignoring
    /// them is unsafe.
    private static final List<String> REJECTED_OPTIONS = List.of(
            "hostaddr",
            "service",
            "passfile",
            "require_auth",
            "requirepeer",
            "sslcrl",
            "sslcrldir",
            "sslsni",
            "sslcertmode",
            "ssl_min_protocol_version",
            "ssl_max_protocol_version",
            "sslaccept",
            "sslidentity");

    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    private DriverOptionNormalizer() {}

    /// Returns `options` with the driver's names and values. Normalizing the result again does not change it.
    ///
    /// @throws IllegalArgumentException if an option is unsupported or has an invalid value
    static Map<String, String> normalizeOptions(Map<String, String> options) {
        Map<String, String> driverOptions = new TreeMap<>();
        options.forEach((name, value) -> {
            if (findOptionName(IGNORED_OPTIONS.stream(), name).isEmpty()) {
                addDriverOption(
                        driverOptions,
                        findSupportedName(name).orElseThrow(() -> createUnsupportedOptionException(name)),
                        value);
            }
        });
        driverOptions.remove("options", "");
        if (!SSL_MODES.contains(driverOptions.getOrDefault("sslmode", "prefer"))) {
            throw new IllegalArgumentException("The sslmode must be one of " + String.join(", ", SSL_MODES) + ".");
        }
        if (!driverOptions.getOrDefault("connectTimeout", "0").matches("\\d{1,4}")) {
            throw new IllegalArgumentException("The connect_timeout must be a number of seconds.");
        }
        // Anyone can obtain a certificate from a public authority, so libpq requires the host name to match too.
        if ("system".equals(driverOptions.get("sslrootcert"))
                && Set.of("require", "verify-ca").contains(driverOptions.getOrDefault("sslmode", "require"))) {
            driverOptions.put("sslmode", "verify-full");
        }
        return Collections.unmodifiableMap(driverOptions);
    }

    /// Returns whether `name` is an option of a known client, supported or not.
    static boolean isKnownOption(String name) {
        Stream<String> knownNames = Stream.concat(
                Stream.of(TRANSLATED_OPTIONS, IGNORED_OPTIONS, REJECTED_OPTIONS).flatMap(List::stream),
                Stream.of(PGProperty.values()).map(PGProperty::getName));
        return findOptionName(knownNames, name).isPresent();
    }

    static IllegalArgumentException createUnsupportedOptionException(String description) {
        return new IllegalArgumentException("The database URL option " + description
                + " is not supported. The options are " + String.join(", ", DRIVER_OPTIONS) + ", "
                + String.join(", ", TRANSLATED_OPTIONS) + ".");
    }

    private static void addDriverOption(Map<String, String> driverOptions, String name, String value) {
        switch (name) {
            // Prisma's value is one case-sensitive name.
            case "schema" -> driverOptions.put("currentSchema", '"' + value.replace("\"", "\"\"") + '"');
            case "options" -> driverOptions.put(name, StartupOptionFilter.filterStartupOptions(value));
            case "target_session_attrs", "targetServerType" ->
                driverOptions.put("targetServerType", translateServerType(name, value));
            case "loadBalanceHosts" -> driverOptions.put(name, translateLoadBalancing(value));
            default -> driverOptions.put(name, value);
        }
    }

    /// Returns the driver's `targetServerType` for `value`. Every transaction on a queried database is
    /// read-only, so `read-write` selects the primary, and `read-only` accepts it if there is no
    /// standby.
    private static String translateServerType(String name, String value) {
        return switch (value) {
            case "any", "preferPrimary" -> value;
            case "primary", "read-write", "master" -> "primary";
            case "standby", "secondary" -> "secondary";
            case "prefer-standby", "read-only", "preferSecondary" -> "preferSecondary";
            default ->
                throw new IllegalArgumentException("The " + name
                        + " must be one of any, primary, read-write, standby, prefer-standby, read-only.");
        };
    }

    private static String translateLoadBalancing(String value) {
        return switch (value) {
            case "random", "true" -> "true";
            case "disable", "false" -> "false";
            default -> throw new IllegalArgumentException("The load_balance_hosts must be random or disable.");
        };
    }

    private static Optional<String> findSupportedName(String name) {
        return findOptionName(Stream.concat(DRIVER_OPTIONS.stream(), TRANSLATED_OPTIONS.stream()), name);
    }

    /// Finds `name` in `candidates`, ignoring case and underscores, so that `connect_timeout` is
    /// `connectTimeout`.
    private static Optional<String> findOptionName(Stream<String> candidates, String name) {
        return candidates
                .filter(candidate -> candidate.replace("_", "").equalsIgnoreCase(name.replace("_", "")))
                .findFirst();
    }
}
