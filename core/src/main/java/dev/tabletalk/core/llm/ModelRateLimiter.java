package dev.tabletalk.core.llm;

import java.time.Duration;

/// Limits the requests and tokens per minute sent to a provider.
public interface ModelRateLimiter {
    ModelRateLimiter UNLIMITED = _ -> Duration.ZERO;

    /// Reserves one request and `tokenCount` tokens and returns zero, or reserves nothing and returns the time
    /// until they are available.
    Duration reserveCapacity(long tokenCount);
}
