package dev.tabletalk.bot.adapter.http;

import dev.tabletalk.bot.service.telemetry.RequestId;
import io.javalin.http.ContentType;
import io.javalin.http.Header;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/// A servlet filter that assigns every request an id and tracks in-flight requests, so that shutdown can wait for
/// them.
final class InFlightRequestFilter implements Filter {
    private static final String ID_HEADER = "X-Request-ID";

    private final Map<Thread, CompletableFuture<Void>> completionsByThread = new ConcurrentHashMap<>();
    private volatile boolean draining;

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain filterChain)
            throws IOException, ServletException {
        filterHttpRequest((HttpServletRequest) request, (HttpServletResponse) response, filterChain);
    }

    private void filterHttpRequest(HttpServletRequest request, HttpServletResponse response, FilterChain filterChain)
            throws IOException, ServletException {
        RequestId id = RequestId.parseOrGenerateId(request.getHeader(ID_HEADER));
        response.setHeader(ID_HEADER, id.text());
        var completion = new CompletableFuture<Void>();
        completionsByThread.put(Thread.currentThread(), completion);
        try {
            id.callWithRequestId(() -> {
                if (draining && !request.getRequestURI().equals(HealthApi.LIVENESS_PATH)) {
                    rejectRequest(response);
                } else {
                    filterChain.doFilter(request, response);
                }
                return response;
            });
        } catch (IOException | ServletException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            // The compiler widens the lambda's two checked exception types to Exception.
            throw new ServletException(e);
        } finally {
            completionsByThread.remove(Thread.currentThread());
            completion.complete(null);
        }
    }

    /// Rejects new requests and waits up to `timeout` for those in flight, then interrupts the remaining ones. An
    /// interrupted question that is waiting for the model ends as a failed outcome, which its caller receives.
    void drainRequests(Duration timeout) {
        draining = true;
        CompletableFuture.allOf(completionsByThread.values().toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        completionsByThread.keySet().forEach(Thread::interrupt);
    }

    private static void rejectRequest(HttpServletResponse response) throws IOException {
        var error = new ApiException(503, "STOPPING", "This replica is stopping. Try again.");
        response.setStatus(error.getStatus());
        response.setHeader(Header.CONNECTION, "close");
        response.setContentType(ContentType.JSON);
        response.getOutputStream().write(error.serializeBody());
    }
}
