package dev.tabletalk.bot.chat.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class DateLiteralFinderTest {
    @TestFactory
    Stream<DynamicTest> findsFixedDateLiterals() throws IOException {
        TemporaryDatabase database = TestDatabaseFactory.createDatabase(
                "CREATE TABLE orders (id int, placed_on date, placed_at timestamptz, fiscal_year int, date_key int, amount int, note text)");
        Schema schema;
        try (var queryEngine = new QueryEngine(
                DatabaseLogin.parse(database.getReaderUrl()),
                DataAccessPolicy.DEFAULT,
                QueryLimits.DEFAULT,
                Optional.empty())) {
            schema = queryEngine.getSchema();
        }
        return Files.readAllLines(Path.of("src/test/resources/schedules/fixed-dates.sql")).stream()
                .filter(line -> !line.startsWith("--"))
                .map(line -> line.split(" --", 2))
                .map(row -> DynamicTest.dynamicTest(
                        row[0],
                        () -> assertThat(String.join(
                                        ", ",
                                        DateLiteralFinder.findFixedDates(
                                                ResolvedQuery.of(row[0], schema).getAnalysis())))
                                .as(row[0])
                                .isEqualTo(row[1].strip())));
    }
}
