package dev.tabletalk.bot.service.ratelimit;

import dev.tabletalk.bot.service.config.RateLimits;
import dev.tabletalk.bot.service.identity.Principal;
import java.util.Optional;

/// Counts the requests of one interface against its rate limits.
public interface RequestRateLimiter {
    RequestRateLimiter UNLIMITED = (_, _) -> Optional.empty();

    /// Consumes one token and returns empty. If a limit is exceeded, consumes nothing and returns the violation.
    ///
    /// @param limits the effective limits of the principal's workspace
    Optional<RateLimitViolation> consumeRequestToken(Principal principal, RateLimits limits);
}
