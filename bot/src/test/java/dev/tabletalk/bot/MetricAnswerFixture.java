package dev.tabletalk.bot;

import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// A small database with a knowledge file, for tests of metric answers through each interface.
public final class MetricAnswerFixture {
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase("""
            CREATE TABLE customers (id int PRIMARY KEY, region text, is_test boolean NOT NULL, email text);
            CREATE TABLE orders (
              id int PRIMARY KEY, customer_id int REFERENCES customers, channel text, placed_on date, total int);
            CREATE TABLE bookings (id int PRIMARY KEY, status text NOT NULL, fee int);
            INSERT INTO customers VALUES (1, 'EMEA', false), (2, 'APAC', false), (3, 'EMEA', true);
            INSERT INTO orders VALUES (1, 1, 'web', '2025-11-05', 700), (2, 1, 'store', '2025-12-20', 31),
              (3, 2, 'web', '2025-12-10', 244), (4, 3, 'web', '2025-12-11', 9000);
            INSERT INTO bookings SELECT n, CASE WHEN n <= 4 THEN 'cancelled' ELSE 'confirmed' END, 11 FROM generate_series(1, 40) n;
            ANALYZE;
            """);

    private MetricAnswerFixture() {}

    /// Writes the knowledge file to `directory`, and returns the settings of the database `shop`.
    public static String createDatabaseSection(Path directory, String... extraMetrics) {
        String knowledge = """
            instructions: [Amounts are in US dollars.]
            tables: [{name: customers, filter: "NOT is_test AND email IS DISTINCT FROM 'zork'"}]
            metrics: [{name: revenue, table: orders, expression: sum(total), time: placed_on, unit: USD, synonyms: [sales]}, %s]
            dimensions: [{name: region, column: customers.region}, {name: channel, column: orders.channel}]
            """.formatted(String.join(", ", extraMetrics));
        try {
            return BotFixture.formatDatabaseSection("shop", DATABASE)
                    + "knowledge = '%s'\n".formatted(Files.writeString(directory.resolve("shop.yaml"), knowledge));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
