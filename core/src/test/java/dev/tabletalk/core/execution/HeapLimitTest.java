package dev.tabletalk.core.execution;

import static dev.tabletalk.core.execution.QueryExecutorFixture.getFirstCell;
import static dev.tabletalk.core.execution.QueryExecutorFixture.getProblem;
import static dev.tabletalk.core.execution.QueryExecutorFixture.getResultTable;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/// Runs [HeapLimitedQuerySubprocess] in a JVM with a 256 MB heap, and with a time zone and locale that would visibly
/// change
/// any cell formatted with them.
class HeapLimitTest {
    @Test
    void handlesLargeResultsCellsAndErrorsInSmallHeap() throws IOException, InterruptedException {
        Process subprocess = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-Duser.timezone=Pacific/Chatham",
                        "-Duser.language=ar",
                        "-Duser.country=EG",
                        "-cp",
                        System.getProperty("java.class.path"),
                        HeapLimitedQuerySubprocess.class.getName(),
                        TestDatabaseFactory.createDatabase("").getReaderUrl())
                .redirectErrorStream(true)
                .start();
        String output = new String(subprocess.getInputStream().readAllBytes(), UTF_8);

        assertThat(subprocess.waitFor()).as(output).isZero();
    }

    static final class HeapLimitedQuerySubprocess {
        private static final Duration TIMEOUT = Duration.ofMinutes(2);

        private HeapLimitedQuerySubprocess() {}

        public static void main(String[] arguments) {
            try (var fixture = new QueryExecutorFixture(arguments[0], DataAccessPolicy.DEFAULT, 8)) {
                assertBufferedResultsAreBounded(fixture);
                assertExportsAreStreamed(fixture);
                assertThat(getProblem(fixture.executeSql("SELECT repeat(repeat('x', 1000), 270000)::int"))
                                .code())
                        .isEqualTo(ProblemCode.RESULT_TOO_LARGE);
                assertThat(getProblem(fixture.executeSql("SELECT repeat('x', 1000000)::int"))
                                .message())
                        .hasSizeLessThan(1000);
                assertThat(getFirstCell(
                                fixture.executeSql("SELECT concat(timestamptz '2027-01-01 03:00+00', ' ', 1234.5)")))
                        .isEqualTo("2027-01-01 03:00:00+00 1234.5");
            }
        }

        private static void assertBufferedResultsAreBounded(QueryExecutorFixture fixture) {
            assertThat(getResultTable(fixture.executeSql("SELECT generate_series(1, 2000000)"))
                            .rows())
                    .hasSize(1000);
            assertThat(getResultTable(fixture.executeSql("SELECT repeat(repeat('x', 1000), 270000)"))
                            .hasTruncatedCells())
                    .isTrue();
            String wideRowSql = "SELECT " + "repeat('x', 9000), ".repeat(40) + "n FROM generate_series(1, 1000) n";
            List<CompletableFuture<QueryExecutionResult>> concurrentResults = Stream.generate(
                            () -> CompletableFuture.supplyAsync(
                                    () -> fixture.executeSql(wideRowSql), Thread::startVirtualThread))
                    .limit(8)
                    .toList();
            assertThat(concurrentResults)
                    .allMatch(execution -> getResultTable(execution.join()).truncated());
        }

        private static void assertExportsAreStreamed(QueryExecutorFixture fixture) {
            var characterCount = new AtomicLong();
            Consumer<List<@Nullable String>> characterCounter = row ->
                    characterCount.addAndGet(requireNonNull(row.getFirst()).length());

            getResultTable(fixture.exportRows(
                    "SELECT repeat('x', 2000) FROM generate_series(1, 150000)", TIMEOUT, characterCounter));
            assertThat(characterCount.getAndSet(0)).isEqualTo(300_000_000);
            getResultTable(fixture.exportRows("SELECT repeat('x', 20000000), 'a', 'b'", TIMEOUT, characterCounter));
            assertThat(characterCount.getAndSet(0)).isEqualTo(20_000_000);
            assertThat(getProblem(fixture.exportRows("SELECT repeat('x', 30000000)", TIMEOUT, characterCounter))
                            .code())
                    .isEqualTo(ProblemCode.RESULT_TOO_LARGE);
            assertThat(characterCount).hasValue(0);
        }
    }
}
