package dev.tabletalk.core.execution;

import java.util.regex.Pattern;

/// The TCP address of one PostgreSQL server.
///
/// @param host a host name or IP address; an IPv6 address has no brackets
public record DatabaseServerAddress(String host, int port) {
    static final String INVALID_PORT_MESSAGE = "The database port must be a number from 1 to 65535.";

    private static final Pattern HOST_PATTERN = Pattern.compile("[\\w.-]+|[\\p{XDigit}.]*:[\\p{XDigit}:.]+");

    public DatabaseServerAddress {
        host = host.replaceFirst("^\\[(.*)]$", "$1");
        if (!HOST_PATTERN.matcher(host).matches()) {
            throw new IllegalArgumentException("The database host must be one host name or IP address.");
        }
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException(INVALID_PORT_MESSAGE);
        }
    }

    String formatAddress() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
