package dev.tabletalk.bot.service.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.AppenderBase;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import dev.tabletalk.core.error.ProblemCode;
import java.io.IOException;
import java.net.URI;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class JsonLogFormatterTest {
    /// A string built at run time, like all external input, and so not interned.
    private static final String EXTERNAL_TEXT = "MARKER".toLowerCase(Locale.ROOT);

    private final LoggerContext loggerContext = new LoggerContext();
    private final List<String> lines = new ArrayList<>();

    @Test
    void redactsRuntimeTextInApplicationLogs() {
        Logger log = createCapturingLogger("dev.tabletalk.Careless");
        log.warn("Asked " + EXTERNAL_TEXT);
        log.warn(
                "Asked {} at {} with {}",
                EXTERNAL_TEXT,
                URI.create("https://" + EXTERNAL_TEXT),
                List.of(EXTERNAL_TEXT));
        log.atWarn()
                .addKeyValue(EXTERNAL_TEXT, 1)
                .addKeyValue("question", EXTERNAL_TEXT)
                .log("Asked");
        loggerContext.getMDCAdapter().put("question", EXTERNAL_TEXT);
        log.warn("Failed: {}", new IllegalStateException(EXTERNAL_TEXT));

        assertThat(lines).hasSize(4).noneMatch(line -> line.contains(EXTERNAL_TEXT));
        assertThat(lines.get(1)).contains("Asked [withheld] at [withheld] with [withheld]");
    }

    @Test
    void keepsNumbersEnumsLiteralsAndSafeValues() {
        createCapturingLogger("dev.tabletalk.Careful")
                .warn(
                        "{} {} {} {} {}",
                        7,
                        ProblemCode.MODEL_BUSY,
                        "a literal",
                        getClass().getName(),
                        new LogSafeValue("shop\n"));

        assertThat(lines.getFirst())
                .contains("7 MODEL_BUSY a literal " + getClass().getName() + " shop\\n");
    }

    @Test
    void withholdsMessageTextOfLibraryLogEvents() throws IOException {
        var failure = new IllegalStateException(EXTERNAL_TEXT, new SQLException(EXTERNAL_TEXT, "57P01"));
        failure.addSuppressed(new IOException(EXTERNAL_TEXT));
        createCapturingLogger("org.library.Pool").warn("Lost the secret {}", new LogSafeValue(EXTERNAL_TEXT), failure);

        JsonNode line = new ObjectMapper().readTree(lines.getFirst());
        assertThat(line.toString()).doesNotContain(EXTERNAL_TEXT, "secret");
        assertThat(line.path("origin").asText()).contains("JsonLogFormatterTest.java");
        assertThat(line.findValuesAsText("class"))
                .containsExactly("java.lang.IllegalStateException", "java.sql.SQLException");
        assertThat(line.at("/errors/1/code").asText()).isEqualTo("57P01");
        assertThat(line.at("/errors/0/frames/0").asText()).contains("withholdsMessageText");
    }

    @Test
    void addsRequestIdToLinesFromBackgroundWork() throws InterruptedException {
        Logger log = createCapturingLogger("dev.tabletalk.Background");

        new RequestId("first")
                .callWithRequestId(() -> BestEffortTaskExecutor.startBackgroundTask("Logging", () -> log.info("Task")))
                .join();
        new RequestId("second")
                .callWithRequestId(() -> BestEffortTaskExecutor.supplyAsync(() -> {
                    log.info("Supplier");
                    return true;
                }))
                .join();
        log.info("Outside a request");

        assertThat(lines)
                .satisfiesExactly(
                        line -> assertThat(line).contains("\"request_id\":\"first\""),
                        line -> assertThat(line).contains("\"request_id\":\"second\""),
                        line -> assertThat(line).doesNotContain("request_id"));
    }

    private Logger createCapturingLogger(String name) {
        var appender = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                lines.add(JsonLogFormatter.formatEvent(event));
            }
        };
        loggerContext.setMDCAdapter(new LogbackMDCAdapter());
        appender.start();
        Logger logger = loggerContext.getLogger(name);
        logger.setLevel(Level.INFO);
        logger.addAppender(appender);
        return logger;
    }
}
