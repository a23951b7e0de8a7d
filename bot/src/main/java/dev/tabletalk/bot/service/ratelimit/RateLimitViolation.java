package dev.tabletalk.bot.service.ratelimit;

import java.time.Duration;

/// An exceeded rate limit.
///
/// @param retryAfter the time until the limit admits another request
/// @param message the explanation, for the principal only
public record RateLimitViolation(Duration retryAfter, String message) {}
