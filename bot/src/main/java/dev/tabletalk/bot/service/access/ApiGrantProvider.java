package dev.tabletalk.bot.service.access;

import dev.tabletalk.bot.service.identity.Principal;
import java.util.List;

/// Grants the holder of the API token the databases of the API's workspace, under that workspace's policy.
/// The asker that a request names is unverified, so it never widens access.
public final class ApiGrantProvider implements DatabaseGrantProvider {
    private final SystemGrantProvider systemGrantProvider;

    public ApiGrantProvider(SystemGrantProvider systemGrantProvider) {
        this.systemGrantProvider = systemGrantProvider;
    }

    @Override
    public List<DatabaseGrant> listGrants(Principal principal) {
        return systemGrantProvider.listGrants(principal).stream()
                .filter(grant -> grant.getDatabase().isApiAllowed())
                .toList();
    }
}
