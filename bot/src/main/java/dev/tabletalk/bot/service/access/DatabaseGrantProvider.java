package dev.tabletalk.bot.service.access;

import dev.tabletalk.bot.service.identity.Principal;
import java.util.List;
import java.util.Optional;

/// Decides which databases the principals of one interface may use.
public interface DatabaseGrantProvider {
    /// Returns a grant for every database that `principal` may use.
    List<DatabaseGrant> listGrants(Principal principal);

    default Optional<DatabaseGrant> findGrant(Principal principal, String databaseId) {
        return listGrants(principal).stream()
                .filter(grant -> grant.getDatabaseId().equals(databaseId))
                .findFirst();
    }
}
