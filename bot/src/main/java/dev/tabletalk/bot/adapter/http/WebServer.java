package dev.tabletalk.bot.adapter.http;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.ServerSettings;
import dev.tabletalk.bot.service.telemetry.PrometheusMetrics;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.router.Endpoint;
import io.javalin.util.JavalinBindException;
import jakarta.servlet.DispatcherType;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jetty.server.AbstractConnector;
import org.eclipse.jetty.server.Server;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The HTTP server and the behaviour that all routes share: request ids, metrics, a uniform response to unexpected
/// errors, and draining on shutdown.
public final class WebServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);

    private static final long MAX_REQUEST_BYTES = 2 << 20;

    /// How long an interrupted request has to send its response.
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(3);

    /// The idle timeout during shutdown. It is short because Jetty's stop also waits for idle keep-alive
    /// connections.
    private static final Duration SHUTDOWN_IDLE_TIMEOUT = Duration.ofMillis(100);

    private final InFlightRequestFilter inFlightRequestFilter = new InFlightRequestFilter();
    private final Duration drainTimeout;
    private final Javalin http;

    /// Creates the server. On close, in-flight requests have `drainTimeout` to finish.
    public WebServer(PrometheusMetrics metrics, Duration drainTimeout, Consumer<RoutesConfig> routes) {
        this.drainTimeout = drainTimeout;
        http = Javalin.create(config -> {
            config.concurrency.useVirtualThreads = true;
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.http.maxRequestSize = MAX_REQUEST_BYTES;
            config.jetty.modifyServletContextHandler(
                    servlets -> servlets.addFilter(inFlightRequestFilter, "/*", EnumSet.of(DispatcherType.REQUEST)));
            config.routes.exception(Exception.class, WebServer::handleUnexpectedFailure);
            config.routes.exception(HttpResponseException.class, WebServer::handleHttpException);
            config.router.handlerWrapper(WebServer::wrapWithErrorHandler);
            registerMetrics(config, metrics);
            routes.accept(config.routes);
        });
    }

    /// Starts listening on the host and port in `serverSettings` and returns the bound port. Throws
    /// [OperatorConfigurationException] if binding fails.
    public int startListening(ServerSettings serverSettings) {
        try {
            http.start(serverSettings.host(), serverSettings.port());
        } catch (JavalinBindException _) {
            throw new OperatorConfigurationException(
                    "Cannot listen on %s:%d. Stop what is using that port, or change server.host or server.port."
                            .formatted(serverSettings.host(), serverSettings.port()));
        }

        return http.port();
    }

    @Override
    public void close() {
        inFlightRequestFilter.drainRequests(drainTimeout);
        Server jetty = http.jettyServer().server();
        jetty.setStopTimeout(STOP_TIMEOUT.toMillis());
        jetty.getBeans(AbstractConnector.class)
                .forEach(connector -> connector.setShutdownIdleTimeout(SHUTDOWN_IDLE_TIMEOUT.toMillis()));
        http.stop();
    }

    private static void registerMetrics(JavalinConfig config, PrometheusMetrics metrics) {
        config.routes.get(
                "/metrics",
                context -> context.contentType(PrometheusMetrics.CONTENT_TYPE).result(metrics.scrapeMetrics()));
        config.requestLogger.http((context, millis) -> metrics.recordHttpRequest(
                getRoutePattern(context), context.statusCode(), Duration.ofNanos((long) (millis * 1e6))));
    }

    private static String getRoutePattern(Context context) {
        Endpoint matched = context.endpoints().matchedHttpEndpoint();
        return matched == null ? "unknown" : matched.path;
    }

    /// Converts Javalin's own errors, such as an unknown path, to the API's error format. The response contains no
    /// part of the request.
    private static void handleHttpException(HttpResponseException exception, Context context) {
        HttpStatus status = HttpStatus.forStatus(exception.getStatus());
        new ApiException(status.getCode(), status.name(), status.getMessage() + ".").sendResponse(context);
    }

    /// Wraps the endpoint's handler to catch `Error`, because Javalin passes only `Exception` to its exception
    /// handlers.
    private static Handler wrapWithErrorHandler(Endpoint endpoint) {
        return context -> {
            try {
                endpoint.handler.handle(context);
            } catch (Error failure) {
                handleUnexpectedFailure(failure, context);
            }
        };
    }

    private static void handleUnexpectedFailure(Throwable failure, Context context) {
        LOG.error("HTTP request failed with an unexpected error", failure);
        // Failures of a queried database become outcomes, so an SQLException that reaches this handler comes from the
        // state database.
        boolean stateDatabaseUnavailable = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause ->
                        cause instanceof SQLException sqlException && isDatabaseConnectionFailure(sqlException));
        ApiException error = stateDatabaseUnavailable
                ? new ApiException(
                        503, "STATE_UNAVAILABLE", "The bot cannot reach its own database. Try again shortly.")
                : new ApiException(
                        500, "INTERNAL_ERROR", "Something went wrong. The log has more under this request id.");
        error.sendResponse(context);
    }

    /// Returns whether `failure` means that no connection was available, the pool closed a broken connection (no
    /// SQLSTATE), the connection was lost (class 08), or the server is restarting (57P).
    private static boolean isDatabaseConnectionFailure(SQLException failure) {
        String sqlState = failure.getSQLState();
        return failure instanceof SQLTransientConnectionException || sqlState == null || sqlState.matches("08.*|57P.*");
    }
}
