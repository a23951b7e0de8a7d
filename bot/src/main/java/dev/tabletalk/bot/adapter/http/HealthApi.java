package dev.tabletalk.bot.adapter.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/// The liveness, readiness and health endpoints. They need no token and report only `ok` or `unavailable`.
public final class HealthApi {
    static final String LIVENESS_PATH = "/api/live";

    private final TimeLimitedHealthCheck stateProbe;
    private final List<TimeLimitedHealthCheck> databaseProbes;

    public HealthApi(List<BooleanSupplier> databaseHealthChecks, BooleanSupplier isStateDatabaseReachable) {
        this.stateProbe = new TimeLimitedHealthCheck(isStateDatabaseReachable);
        this.databaseProbes =
                databaseHealthChecks.stream().map(TimeLimitedHealthCheck::new).toList();
    }

    public void registerRoutes(RoutesConfig routes) {
        routes.get(LIVENESS_PATH, context -> sendHealthStatus(context, true));
        routes.get(
                "/api/ready",
                context -> sendHealthStatus(context, stateProbe.checkHealth().join()));
        routes.get("/api/health", context -> sendHealthStatus(context, areAllDatabasesHealthy()));
    }

    private boolean areAllDatabasesHealthy() {
        List<CompletableFuture<Boolean>> concurrentChecks =
                databaseProbes.stream().map(TimeLimitedHealthCheck::checkHealth).toList();
        return concurrentChecks.stream().allMatch(CompletableFuture::join);
    }

    private static void sendHealthStatus(Context context, boolean healthy) {
        context.status(healthy ? 200 : 503)
                .contentType(ContentType.APPLICATION_JSON)
                .result(OutcomeJsonSerializer.serializeToJson(Map.of("status", healthy ? "ok" : "unavailable")));
    }
}
