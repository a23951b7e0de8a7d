package dev.tabletalk.bot.adapter.slack.web;

import com.slack.api.Slack;
import com.slack.api.SlackConfig;
import com.slack.api.audit.AuditConfig;
import com.slack.api.methods.MethodsConfig;
import com.slack.api.rate_limits.metrics.MetricsDatastore;
import com.slack.api.scim.SCIMConfig;
import com.slack.api.scim2.SCIM2Config;
import com.slack.api.util.http.SlackHttpClient;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Response;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Configures Slack's SDK to send each request exactly once, with no proxy, redirects, statistics or logging.
final class SlackSdkFactory {
    private static final Logger LOG = LoggerFactory.getLogger(SlackSdkFactory.class);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration IDLE_CONNECTION_TIMEOUT = Duration.ofSeconds(25);
    private static final int MAX_IDLE_CONNECTIONS = 64;

    private SlackSdkFactory() {}

    static Slack createSdk(URI apiUrl) {
        var config = new SlackConfig();
        config.setMethodsEndpointUrlPrefix(apiUrl.toString());
        config.setProxyUrl(null);
        config.setStatsEnabled(false);
        config.setHttpClientResponseHandlers(List.of());
        stopStatisticsThreads(config);
        OkHttpClient httpClient = SlackHttpClient.buildOkHttpClient(config)
                .newBuilder()
                .retryOnConnectionFailure(false)
                .addNetworkInterceptor(SlackSdkFactory::preventAutomaticRetry)
                .addNetworkInterceptor(SlackSdkFactory::enableTcpNoDelay)
                .proxy(Proxy.NO_PROXY)
                .protocols(List.of(Protocol.HTTP_1_1))
                .connectionPool(
                        new ConnectionPool(MAX_IDLE_CONNECTIONS, IDLE_CONNECTION_TIMEOUT.toSeconds(), TimeUnit.SECONDS))
                .connectTimeout(CONNECT_TIMEOUT)
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .callTimeout(CALL_TIMEOUT)
                .build();
        return Slack.getInstance(config, new SlackHttpClient(httpClient));
    }

    /// Closes the statistics stores, each of which starts a polling thread. `setStatsEnabled(false)` misses the
    /// SCIM 2 store of `config` and the stores of the SDK's static default configurations.
    private static void stopStatisticsThreads(SlackConfig config) {
        List<MetricsDatastore> stores = List.of(
                config.getSCIM2Config().getMetricsDatastore(),
                SlackConfig.DEFAULT.getMethodsConfig().getMetricsDatastore(),
                SlackConfig.DEFAULT.getAuditConfig().getMetricsDatastore(),
                SlackConfig.DEFAULT.getSCIMConfig().getMetricsDatastore(),
                SlackConfig.DEFAULT.getSCIM2Config().getMetricsDatastore(),
                MethodsConfig.DEFAULT_SINGLETON.getMetricsDatastore(),
                AuditConfig.DEFAULT_SINGLETON.getMetricsDatastore(),
                SCIMConfig.DEFAULT_SINGLETON.getMetricsDatastore(),
                SCIM2Config.DEFAULT_SINGLETON.getMetricsDatastore());
        for (MetricsDatastore store : stores) {
            try {
                store.close();
            } catch (Exception e) {
                LOG.warn("Closing a statistics store of Slack's SDK failed", e);
            }
        }
    }

    /// Removes `Retry-After` from a 503 response. OkHttp resends the request if it is 0, even with
    /// `retryOnConnectionFailure` disabled.
    private static Response preventAutomaticRetry(Interceptor.Chain chain) throws IOException {
        Response response = chain.proceed(chain.request());
        return response.code() == HttpURLConnection.HTTP_UNAVAILABLE
                ? response.newBuilder().removeHeader("Retry-After").build()
                : response;
    }

    /// Without `TCP_NODELAY`, a body that takes several writes waits for a delayed TCP acknowledgement.
    private static Response enableTcpNoDelay(Interceptor.Chain chain) throws IOException {
        Objects.requireNonNull(chain.connection()).socket().setTcpNoDelay(true);
        return chain.proceed(chain.request());
    }
}
