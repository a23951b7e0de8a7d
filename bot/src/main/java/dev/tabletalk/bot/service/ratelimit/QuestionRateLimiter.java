package dev.tabletalk.bot.service.ratelimit;

import static dev.tabletalk.core.text.TextFormatter.formatCount;

import dev.tabletalk.bot.service.config.RateLimits;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.ratelimit.TokenBucketStore.TokenBucketLimit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/// Counts questions against the per-user and per-workspace rate limits. Each workspace has its own token buckets.
public final class QuestionRateLimiter implements RequestRateLimiter {
    private final TokenBucketStore buckets;
    private final RateLimits operatorLimits;

    public QuestionRateLimiter(TokenBucketStore buckets, RateLimits operatorLimits) {
        this.buckets = buckets;
        this.operatorLimits = operatorLimits;
    }

    @Override
    public Optional<RateLimitViolation> consumeRequestToken(Principal principal, RateLimits limits) {
        String workspaceKey = buildWorkspaceKey(principal.workspace());
        String userKey = workspaceKey + principal.id();
        List<TokenBucketLimit> userLimits = List.of(TokenBucketLimit.createPerMinuteLimit(limits.userPerMinute()));

        Optional<Duration> userRetryAfter = buckets.tryConsumeTokens(userKey, userLimits, 1);
        if (userRetryAfter.isPresent()) {
            return Optional.of(new RateLimitViolation(
                    userRetryAfter.get(),
                    "You have reached your limit of questions for this minute. "
                            + formatRetryHint(userRetryAfter.get())));
        }
        Optional<Duration> workspaceRetryAfter =
                buckets.tryConsumeTokens(workspaceKey, buildWorkspaceLimits(limits), 1);
        if (workspaceRetryAfter.isPresent()) {
            buckets.refundTokens(userKey, userLimits, 1);
        }
        return workspaceRetryAfter.map(retryAfter -> new RateLimitViolation(
                retryAfter, "This workspace has reached its limit of questions. " + formatRetryHint(retryAfter)));
    }

    /// Deletes the buckets of `workspace` and of its users.
    public void deleteWorkspaceBuckets(WorkspaceId workspace) {
        buckets.deleteBuckets(buildWorkspaceKey(workspace));
    }

    private static String buildWorkspaceKey(WorkspaceId workspace) {
        return workspace.toStorageKey() + "/";
    }

    /// Returns the workspace's limits together with `operatorLimits`. Raising a limit adds tokens, so without the
    /// operator's buckets an admin could gain tokens by lowering and raising a limit.
    private List<TokenBucketLimit> buildWorkspaceLimits(RateLimits limits) {
        return List.of(
                TokenBucketLimit.createPerMinuteLimit(limits.workspacePerMinute()),
                TokenBucketLimit.createPerDayLimit(limits.workspacePerDay()),
                TokenBucketLimit.createPerMinuteLimit(operatorLimits.workspacePerMinute())
                        .withName("minute ceiling"),
                TokenBucketLimit.createPerDayLimit(operatorLimits.workspacePerDay())
                        .withName("day ceiling"));
    }

    /// Formats `retryAfter`, rounded up so that a user who waits for the stated time is admitted.
    static String formatRetryHint(Duration retryAfter) {
        long seconds = Math.max(1, Math.ceilDiv(retryAfter.toMillis(), 1000));
        long minutes = Math.ceilDiv(seconds, 60);
        String durationText = seconds <= 90
                ? formatCount(seconds, "second")
                : minutes <= 90 ? formatCount(minutes, "minute") : formatCount(Math.ceilDiv(minutes, 60), "hour");
        return "Try again in " + durationText + ".";
    }
}
