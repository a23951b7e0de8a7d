package dev.tabletalk.bot.service.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.service.config.RateLimits;
import dev.tabletalk.bot.service.config.StateDatabaseSettings;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.MemberProfile;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuestionRateLimiterTest {
    private static final Instant START = Instant.parse("2027-01-02T09:00:00Z");
    private static final RateLimits OPERATOR_LIMITS = new RateLimits(10, 100, 5000);
    private static final StateDatabase STATE = StateDatabase.openDatabase(new StateDatabaseSettings(
            Optional.of(
                    DatabaseLogin.parse(TestDatabaseFactory.createDatabase("").getOwnerUrl())),
            Path.of("unused"),
            Optional.empty(),
            Duration.ofDays(1)));

    private final WorkspaceId workspace = createWorkspaceId();

    @AfterAll
    static void closeStateDatabase() {
        STATE.close();
    }

    @Test
    void reportsRetryDelayAndAdmitsUserAfterIt() {
        var limits = new RateLimits(1, 100, 2);
        assertThat(checkRateLimit(0, "ana", limits)).isEmpty();
        assertThat(checkRateLimit(20, "ana", limits))
                .contains("You have reached your limit of questions for this minute. Try again in 40 seconds.");
        assertThat(checkRateLimit(60, "ana", limits)).isEmpty();
        assertThat(checkRateLimit(3600, "ana", limits))
                .contains("This workspace has reached its limit of questions. Try again in 11 hours.");
        assertThat(checkRateLimit(86_400, "ana", limits)).isEmpty();
    }

    @Test
    void refillsGraduallyAcrossEndOfMinute() {
        assertThat(checkRateLimit(0, "ana", OPERATOR_LIMITS)).isEmpty();

        assertThat(countAdmittedQuestionsAt(58, 20, "ana", OPERATOR_LIMITS)).isEqualTo(10);
        assertThat(countAdmittedQuestionsAt(62, 20, "ana", OPERATOR_LIMITS)).isZero();
        assertThat(countAdmittedQuestionsAt(70, 20, "ana", OPERATOR_LIMITS)).isEqualTo(2);
    }

    @Test
    void keepsWorkspaceTokensWhenUserLimitIsExceeded() {
        var limits = new RateLimits(1, 2, 2);
        assertThat(countAdmittedQuestions(5, "ana", limits)).isOne();
        assertThat(countAdmittedQuestions(5, "ben", limits)).isOne();
    }

    @Test
    void refundsUserTokenWhenWorkspaceLimitIsExceeded() {
        assertThat(countAdmittedQuestions(5, "ana", new RateLimits(3, 1, 5000))).isOne();
        assertThat(countAdmittedQuestions(5, "ana", new RateLimits(3, 100, 5000)))
                .isEqualTo(2);
    }

    @Test
    void appliesLoweredLimitImmediately() {
        assertThat(countAdmittedQuestions(1, "ana", OPERATOR_LIMITS)).isOne();
        assertThat(countAdmittedQuestions(5, "ana", new RateLimits(2, 100, 5000)))
                .isEqualTo(2);
    }

    @Test
    void enforcesOperatorLimitWhenLimitIsLoweredAndRaised() {
        long admittedCount = 0;
        for (int round = 0; round < 12; round++) {
            admittedCount += countAdmittedQuestions(10, "high" + round, OPERATOR_LIMITS)
                    + countAdmittedQuestions(1, "low" + round, new RateLimits(10, 1, 5000));
        }
        assertThat(admittedCount).isEqualTo(OPERATOR_LIMITS.workspacePerMinute());
    }

    @Test
    void isolatesBucketsBetweenWorkspaces() {
        var limits = new RateLimits(1, 1, 1);
        assertThat(countAdmittedQuestions(3, "ana", limits)).isOne();
        assertThat(createRateLimiter(0).consumeRequestToken(createPrincipal(createWorkspaceId(), "ana"), limits))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"PT0.001S, 1 second", "PT59.2S, 60 seconds", "PT91S, 2 minutes", "PT90M1S, 2 hours"})
    void roundsRetryDelayUp(Duration retryAfter, String expectedText) {
        assertThat(QuestionRateLimiter.formatRetryHint(retryAfter)).isEqualTo("Try again in " + expectedText + ".");
    }

    private long countAdmittedQuestions(int questionCount, String userId, RateLimits limits) {
        return countAdmittedQuestionsAt(0, questionCount, userId, limits);
    }

    private long countAdmittedQuestionsAt(int elapsedSeconds, int questionCount, String userId, RateLimits limits) {
        return IntStream.range(0, questionCount)
                .filter(_ -> checkRateLimit(elapsedSeconds, userId, limits).isEmpty())
                .count();
    }

    private Optional<String> checkRateLimit(int elapsedSeconds, String userId, RateLimits limits) {
        return createRateLimiter(elapsedSeconds)
                .consumeRequestToken(createPrincipal(workspace, userId), limits)
                .map(RateLimitViolation::message);
    }

    private static QuestionRateLimiter createRateLimiter(int elapsedSeconds) {
        return new QuestionRateLimiter(
                new TokenBucketStore(STATE, Clock.fixed(START.plusSeconds(elapsedSeconds), ZoneOffset.UTC)),
                OPERATOR_LIMITS);
    }

    private static Principal createPrincipal(WorkspaceId id, String userId) {
        return Principal.fromMemberProfile(
                userId,
                new ConversationAddress(id, ConversationKind.DIRECT, "D1", Optional.empty(), ""),
                new MemberProfile(userId, MemberRole.MEMBER, Optional.empty()));
    }

    private static WorkspaceId createWorkspaceId() {
        return new WorkspaceId(PlatformKind.SLACK, UUID.randomUUID().toString());
    }
}
