package dev.tabletalk.core.execution;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tabletalk.core.secrets.Secret;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Parses connection URLs and libpq's `key=value` strings leniently. `java.net.URI` rejects too many common forms, and
/// includes the URL in its error messages.
final class ConnectionUrlParser {
    private static final int DEFAULT_PORT = 5432;

    /// The text around a URL that was copied from a shell command or an environment file.
    private static final Pattern SHELL_SYNTAX = Pattern.compile(
            "(?:psql\\s+|(?:export\\s+)?[A-Z_]+=)?(?<quote>['\"]?)(?<url>.*)\\k<quote>", Pattern.DOTALL);

    private static final Pattern SCHEME = Pattern.compile("(?i)(?:jdbc:)?postgres(?:ql)?(?:\\+\\w+)?://");
    private static final String SERVER = "(?:\\[[^],]*]|[^:/?@,]*)(?::\\d{0,9})?";
    private static final String ADDRESS =
            "(?<servers>" + SERVER + "(?:," + SERVER + ")*)(?:/(?<database>[^?@]*))?(?:\\?(?<query>[^@]*|\\w+=.*))?";
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?<host>.*?)(?::(?<port>\\d*))?");

    /// The JDBC form, in which `user` is a query parameter and `@` is not a delimiter.
    private static final Pattern USER_IN_OPTIONS = Pattern.compile("(?=[^?@]*\\?(?:.*&)?user=)" + ADDRESS);

    /// The `user:password@address` form. The password ends at the first `@` that is followed only by an
    /// address, so it may contain any character unescaped.
    private static final Pattern USER_IN_AUTHORITY =
            Pattern.compile("(?<user>[^:/?]*)(?::(?<password>.*?))?@" + ADDRESS);

    /// One `key=value` or `key='value'` pair. A backslash escapes the next character of the value.
    private static final Pattern KEYWORD_PARAMETER = Pattern.compile(
            "(?<name>\\w++)\\s*+=\\s*+(?:'(?<quoted>(?:[^'\\\\]|\\\\.)*+)'|(?!')(?<bare>(?:[^\\s\\\\]|\\\\.)*+))\\s*+");

    private static final Set<String> LOGIN_PARAMETERS = Set.of("host", "port", "dbname", "user", "password", "ssl");
    private static final Pattern UNESCAPED_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

    private ConnectionUrlParser() {}

    static DatabaseLogin parse(String text) {
        Matcher shellSyntax = SHELL_SYNTAX.matcher(text.strip());
        String url = (shellSyntax.matches() ? shellSyntax.group("url") : text).strip();
        Matcher scheme = SCHEME.matcher(url);
        if (scheme.lookingAt()) {
            return createLogin(parseUrlParameters(url.substring(scheme.end())));
        }
        if (KEYWORD_PARAMETER.matcher(url).lookingAt()) {
            return createLogin(parseKeywordParameters(url));
        }
        throw createMalformedUrlException("does not start with postgresql://");
    }

    /// Converts the part of a URL after the scheme to libpq's parameters. As in libpq, the query takes
    /// precedence.
    private static Map<String, String> parseUrlParameters(String afterScheme) {
        Matcher parts = USER_IN_OPTIONS.matcher(afterScheme);
        Map<String, String> parameters = new LinkedHashMap<>();
        if (!parts.matches()) {
            parts = USER_IN_AUTHORITY.matcher(afterScheme);
            if (!parts.matches()) {
                throw createMalformedUrlException(
                        afterScheme.contains("@") ? "has a host or port that cannot be read" : "names no user");
            }
            parameters.put("user", decodeUrlComponent(parts.group("user")));
            parameters.put("password", decodeUrlComponent(parts.group("password")));
        }
        var hosts = new StringJoiner(",");
        var ports = new StringJoiner(",");
        for (String server : parts.group("servers").split(",", -1)) {
            Matcher hostAndPort = HOST_AND_PORT.matcher(server);
            if (!hostAndPort.matches()) {
                throw createMalformedUrlException("has a host or port that cannot be read");
            }
            hosts.add(hostAndPort.group("host"));
            ports.add(Objects.toString(hostAndPort.group("port"), ""));
        }
        parameters.put("host", hosts.toString());
        parameters.put("port", ports.toString());
        parameters.put("dbname", decodeUrlComponent(parts.group("database")));
        parameters.putAll(parseQueryParameters(Objects.toString(parts.group("query"), "")));
        return parameters;
    }

    private static Map<String, String> parseQueryParameters(String query) {
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String parameter : query.split("&", -1)) {
            String[] nameAndValue = parameter.split("=", 2);
            if (!parameter.isEmpty()) {
                boolean hasValue = nameAndValue.length == 2;
                checkNameIsQuotable(nameAndValue[0], parameters, !hasValue || query.contains("@"));
                parameters.put(nameAndValue[0], hasValue ? decodeUrlComponent(nameAndValue[1]) : "");
            }
        }
        return parameters;
    }

    private static Map<String, String> parseKeywordParameters(String text) {
        Map<String, String> parameters = new LinkedHashMap<>();
        Matcher parameter = KEYWORD_PARAMETER.matcher(text);
        for (int offset = 0; offset < text.length(); offset = parameter.end()) {
            if (!parameter.region(offset, text.length()).lookingAt()) {
                throw new IllegalArgumentException("The database connection string is not a list of key=value pairs."
                        + " Put single quotes around a value that contains a space.");
            }
            checkNameIsQuotable(parameter.group("name"), parameters, false);
            String value = Objects.requireNonNullElse(parameter.group("quoted"), parameter.group("bare"));
            parameters.put(parameter.group("name"), value.replaceAll("\\\\(.)", "$1"));
        }
        return parameters;
    }

    /// Rejects an unknown option by its position if `name` may be the remainder of a password with an unescaped
    /// delimiter. [DriverOptionNormalizer] rejects any other by name.
    private static void checkNameIsQuotable(String name, Map<String, String> precedingParameters, boolean ambiguous) {
        if ((ambiguous || precedingParameters.containsKey("password") || !name.matches("[\\w.-]{1,63}"))
                && !LOGIN_PARAMETERS.contains(name)
                && !DriverOptionNormalizer.isKnownOption(name)) {
            throw DriverOptionNormalizer.createUnsupportedOptionException(
                    "at position " + (precedingParameters.size() + 1));
        }
    }

    private static DatabaseLogin createLogin(Map<String, String> parameters) {
        Map<String, String> options = new LinkedHashMap<>(parameters);
        options.keySet().removeAll(LOGIN_PARAMETERS);
        if ("true".equals(parameters.get("ssl"))) {
            options.putIfAbsent("sslmode", "verify-full");
        }
        String user = parameters.getOrDefault("user", "");
        String database = parameters.getOrDefault("dbname", "");
        return new DatabaseLogin(
                parseAddresses(parameters.getOrDefault("host", ""), parameters.getOrDefault("port", "")),
                database.isEmpty() ? user : database,
                user,
                new Secret(parameters.getOrDefault("password", "")),
                options);
    }

    /// Pairs the comma-separated lists `hostList` and `portList`. A single port applies to every host.
    private static List<DatabaseServerAddress> parseAddresses(String hostList, String portList) {
        String[] hosts = hostList.split(",", -1);
        String[] ports = portList.split(",", -1);
        if (ports.length != 1 && ports.length != hosts.length) {
            throw createMalformedUrlException("has " + ports.length + " ports for " + hosts.length + " hosts");
        }
        return IntStream.range(0, hosts.length)
                .mapToObj(index ->
                        new DatabaseServerAddress(hosts[index], parsePort(ports[ports.length == 1 ? 0 : index])))
                .toList();
    }

    private static int parsePort(String port) {
        if (!port.matches("\\d{0,9}")) {
            throw new IllegalArgumentException(DatabaseServerAddress.INVALID_PORT_MESSAGE);
        }
        return port.isEmpty() ? DEFAULT_PORT : Integer.parseInt(port);
    }

    /// Percent-decodes `text`. A plus sign, and a percent sign that starts no escape sequence, are kept
    /// literally.
    private static String decodeUrlComponent(@Nullable String text) {
        return text == null
                ? ""
                : URLDecoder.decode(
                        UNESCAPED_PERCENT.matcher(text).replaceAll("%25").replace("+", "%2B"), UTF_8);
    }

    private static IllegalArgumentException createMalformedUrlException(String reason) {
        return new IllegalArgumentException(
                "The database URL " + reason + ". Write it as postgresql://user:password@host:5432/database.");
    }
}
