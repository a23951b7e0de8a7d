package dev.tabletalk.bot.service.query;

import dev.tabletalk.bot.service.ratelimit.RateLimitViolation;
import java.util.function.Function;

/// The result of a request to [QueryService]. Denied and rate-limited requests have been audited.
public sealed interface QueryAdmissionResult<T> {
    /// The database does not exist, or the principal may not use it.
    record DeniedQuery<T>() implements QueryAdmissionResult<T> {}

    record RateLimitedQuery<T>(RateLimitViolation violation) implements QueryAdmissionResult<T> {}

    record AdmittedQuery<T>(T value) implements QueryAdmissionResult<T> {}

    default <R> QueryAdmissionResult<R> mapValue(Function<T, R> mapper) {
        return switch (this) {
            case DeniedQuery<T> _ -> new DeniedQuery<>();
            case RateLimitedQuery<T>(RateLimitViolation violation) -> new RateLimitedQuery<>(violation);
            case AdmittedQuery<T>(T value) -> new AdmittedQuery<>(mapper.apply(value));
        };
    }
}
