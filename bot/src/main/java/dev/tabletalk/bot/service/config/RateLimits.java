package dev.tabletalk.bot.service.config;

/// Limits on the number of questions. The operator's values are both the defaults and the maximums for every
/// workspace.
public record RateLimits(int userPerMinute, int workspacePerMinute, int workspacePerDay) {
    public static final RateLimits DEFAULT = new RateLimits(10, 120, 5000);
}
