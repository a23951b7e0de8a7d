package dev.tabletalk.core.profiling;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.profiling.SchemaProfileBuilder.SamplingCache;
import dev.tabletalk.core.profiling.SchemaProfileBuilder.SchemaProfile;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.Schema;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/// Keeps the schema profile of one database up to date. It refreshes only on demand, so it sends no query to an idle
/// database and keeps no connection to it.
public final class SchemaProfiler implements AutoCloseable {
    /// How long after a catalog check the cached profile is used without another check.
    private static final Duration CACHE_TTL = Duration.ofSeconds(2);

    /// The resample interval is 100 times the duration of the last profiling run, clamped between this value and
    /// `MAX_RESAMPLE_INTERVAL`.
    private static final Duration MIN_RESAMPLE_INTERVAL = Duration.ofSeconds(10);

    private static final Duration MAX_RESAMPLE_INTERVAL = Duration.ofMinutes(30);

    /// If the samples are older than this, as after an idle night, a caller waits up to `RESAMPLE_WAIT_TIMEOUT`
    /// for new ones.
    private static final Duration STALE_SAMPLE_AGE = Duration.ofHours(1);

    private static final Duration RESAMPLE_WAIT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration FINGERPRINT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration CATALOG_TIMEOUT = Duration.ofMinutes(1);

    private final ReadOnlyDatabase database;
    private final DataAccessPolicy policy;
    private final InstantSource clock;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile @Nullable CachedSchemaProfile profile;
    private volatile @Nullable OutageException latestOutage;
    private volatile @Nullable Thread resampleThread;

    /// A profile with the times of its last catalog check, its last sampling and its next resampling.
    private record CachedSchemaProfile(
            SchemaProfile schemaProfile, Instant checkedAt, Instant sampledAt, Instant resampleDueAt) {}

    public SchemaProfiler(ReadOnlyDatabase database, DataAccessPolicy policy) {
        this(database, policy, InstantSource.system());
    }

    SchemaProfiler(ReadOnlyDatabase database, DataAccessPolicy policy, InstantSource clock) {
        this.database = database;
        this.policy = policy;
        this.clock = clock;
    }

    /// Returns the latest schema, which is the same instance until the schema or its sampled values change. Throws
    /// `OutageException` if the database cannot be profiled.
    public Schema getCurrentSchema() {
        CachedSchemaProfile cached = profile;
        return cached != null && isWithinCacheTtl(cached)
                ? cached.schemaProfile().schema()
                : loadSchema(false);
    }

    /// Like [#getCurrentSchema], but always checks for a schema change first.
    public Schema refreshSchema() {
        return loadSchema(true);
    }

    @Override
    public void close() {
        Optional.ofNullable(resampleThread).ifPresent(Thread::interrupt);
    }

    private Schema loadSchema(boolean forceCheck) {
        CachedSchemaProfile refreshedProfile = refreshCachedProfile(forceCheck);
        Thread runningThread = resampleThread;
        // A JSON column that was empty may now contain sensitive data, which must be hidden before this question runs.
        boolean shouldWait = refreshedProfile.schemaProfile().hasUnclassifiedJson()
                || clock.instant().isAfter(refreshedProfile.sampledAt().plus(STALE_SAMPLE_AGE));
        if (runningThread != null && shouldWait) {
            try {
                runningThread.join(RESAMPLE_WAIT_TIMEOUT);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }
        return requireNonNull(profile).schemaProfile().schema();
    }

    private CachedSchemaProfile refreshCachedProfile(boolean forceCheck) {
        OutageException previousOutage = latestOutage;
        lock.lock();
        try {
            // Threads that waited for the lock rethrow the outage of the check that just failed, so that each does not
            // wait for its own timeout.
            OutageException outage = latestOutage;
            if (outage != null && !outage.equals(previousOutage)) {
                throw outage;
            }
            CachedSchemaProfile cached = profile;
            if (cached == null || forceCheck || !isWithinCacheTtl(cached)) {
                cached = cached == null ? createCachedProfile(SamplingCache.EMPTY) : revalidateProfile(cached);
                profile = cached;
                startResampleIfDue(cached);
            }
            return cached;
        } catch (OutageException e) {
            latestOutage = e;
            throw e;
        } finally {
            lock.unlock();
        }
    }

    private CachedSchemaProfile revalidateProfile(CachedSchemaProfile cached) {
        SchemaProfile schemaProfile = cached.schemaProfile();
        if (!readFingerprint().equals(schemaProfile.fingerprint())) {
            // The change may be a grant that gives the login a write privilege.
            database.verifyReadOnlyAccess();
            schemaProfile = reuseSchemaIfUnchanged(
                    schemaProfile,
                    createCachedProfile(schemaProfile.samplingCache()).schemaProfile());
        }
        return new CachedSchemaProfile(schemaProfile, clock.instant(), cached.sampledAt(), cached.resampleDueAt());
    }

    private void startResampleIfDue(CachedSchemaProfile cached) {
        Thread previousThread = resampleThread;
        if (clock.instant().isAfter(cached.resampleDueAt()) && (previousThread == null || !previousThread.isAlive())) {
            resampleThread = Thread.ofVirtual()
                    .name("resample")
                    .start(() -> resampleValues(cached.schemaProfile().samplingCache()));
        }
    }

    private void resampleValues(SamplingCache samplingCache) {
        try {
            storeResampledProfile(createCachedProfile(samplingCache.withoutSamples()));
        } catch (OutageException e) {
            // The next question encounters the same outage and reports it.
            LoggerFactory.getLogger(SchemaProfiler.class)
                    .debug(
                            "Resampling failed with problem code {}",
                            e.toProblem().code());
        }
    }

    /// Stores `newProfile` unless the catalog fingerprint changed during resampling, in which case the next check
    /// starts another resampling.
    private void storeResampledProfile(CachedSchemaProfile newProfile) {
        lock.lock();
        try {
            CachedSchemaProfile cached = requireNonNull(profile);
            if (cached.schemaProfile()
                    .fingerprint()
                    .equals(newProfile.schemaProfile().fingerprint())) {
                profile = new CachedSchemaProfile(
                        reuseSchemaIfUnchanged(cached.schemaProfile(), newProfile.schemaProfile()),
                        cached.checkedAt(),
                        newProfile.sampledAt(),
                        newProfile.resampleDueAt());
            }
        } finally {
            lock.unlock();
        }
    }

    private CachedSchemaProfile createCachedProfile(SamplingCache samplingCache) {
        Instant start = clock.instant();
        try {
            SchemaProfile schemaProfile = new SchemaProfileBuilder(
                            database.runInternalTransaction(CATALOG_TIMEOUT, CatalogReader::readCatalog), policy)
                    .buildProfile(database, samplingCache);
            Instant end = clock.instant();
            long resampleIntervalMillis = Math.clamp(
                    100 * Duration.between(start, end).toMillis(),
                    MIN_RESAMPLE_INTERVAL.toMillis(),
                    MAX_RESAMPLE_INTERVAL.toMillis());
            return new CachedSchemaProfile(schemaProfile, end, end, end.plusMillis(resampleIntervalMillis));
        } catch (SQLException e) {
            throw ReadOnlyDatabase.createCatalogOutageException(e);
        }
    }

    private String readFingerprint() {
        try {
            return database.runInternalTransaction(FINGERPRINT_TIMEOUT, CatalogReader::readFingerprint);
        } catch (SQLException e) {
            throw ReadOnlyDatabase.createCatalogOutageException(e);
        }
    }

    private boolean isWithinCacheTtl(CachedSchemaProfile cached) {
        return Duration.between(cached.checkedAt(), clock.instant()).abs().compareTo(CACHE_TTL) < 0;
    }

    /// Returns `newProfile` with the schema instance of `oldProfile` if the schemas are equivalent, because
    /// callers rebuild their indexes for each new instance.
    private static SchemaProfile reuseSchemaIfUnchanged(SchemaProfile oldProfile, SchemaProfile newProfile) {
        return newProfile.schema().hasSameContent(oldProfile.schema())
                ? newProfile.withSchema(oldProfile.schema())
                : newProfile;
    }
}
