package dev.tabletalk.bot.service.workspace;

import java.util.List;

/// The hosts on which the operator lets admins add a database. An entry without a port allows every port of its host.
/// IPv6 addresses are written in brackets.
public record DatabaseHostAllowList(List<String> entries) {
    public boolean isHostAllowed(String host, int port) {
        String formattedHost = host.contains(":") ? "[" + host + "]" : host;
        return entries.stream()
                .anyMatch(entry ->
                        entry.equalsIgnoreCase(formattedHost) || entry.equalsIgnoreCase(formattedHost + ":" + port));
    }
}
