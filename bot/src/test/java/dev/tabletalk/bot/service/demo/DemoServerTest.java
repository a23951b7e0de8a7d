package dev.tabletalk.bot.service.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.execution.DatabaseLogin;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoServerTest {
    private static final Clock SATURDAY_CLOCK = Clock.fixed(Instant.parse("2027-01-02T12:00:00Z"), ZoneOffset.UTC);
    private static final String ORDERS_CHECKSUM_SQL =
            "SELECT max(order_date) || ' ' || md5(string_agg(orders::text, '' ORDER BY id)) FROM orders";

    @TempDir
    static Path directory;

    private final StringWriter progress = new StringWriter();

    private DemoDatabaseServer startDemo(DemoDataset dataset, Optional<Path> file, Clock clock) {
        progress.getBuffer().setLength(0);
        return DemoDatabaseServer.startServer(dataset, file, directory, clock, new PrintWriter(progress));
    }

    @Test
    void reusesShopDataUntilDateChangesAndAllowsConcurrentDemos() throws SQLException {
        startDemo(DemoDataset.SHOP, Optional.empty(), SATURDAY_CLOCK).close();
        try (DemoDatabaseServer first = startDemo(DemoDataset.SHOP, Optional.empty(), SATURDAY_CLOCK)) {
            assertThat(progress.toString()).isEmpty();
            try (DemoDatabaseServer second = startDemo(DemoDataset.SHOP, Optional.empty(), SATURDAY_CLOCK)) {
                assertThat(queryValue(second, ORDERS_CHECKSUM_SQL))
                        .startsWith("2027-01-02")
                        .isEqualTo(queryValue(first, ORDERS_CHECKSUM_SQL));
            }
            assertThatThrownBy(() -> queryValue(first, "COMMIT; BEGIN READ WRITE; DELETE FROM refunds"))
                    .hasMessageContaining("permission denied");
        }
        try (DemoDatabaseServer aucklandDemo =
                startDemo(DemoDataset.SHOP, Optional.empty(), SATURDAY_CLOCK.withZone(ZoneId.of("Pacific/Auckland")))) {
            assertThat(queryValue(aucklandDemo, ORDERS_CHECKSUM_SQL)).startsWith("2027-01-03");
        }
    }

    @Test
    void reloadsChangedFileAndRollsBackFailedLoad() throws IOException, SQLException {
        Path file = directory.resolve("co2.csv");
        String modifiedCsv = OwidCsvImporterTest.SAMPLE_CSV.replace(",900,", ",901,");
        startDemo(DemoDataset.CO2, Optional.of(Files.writeString(file, OwidCsvImporterTest.SAMPLE_CSV)), SATURDAY_CLOCK)
                .close();
        assertThat(progress.toString()).contains("Our World in Data");
        startDemo(DemoDataset.CO2, Optional.of(Files.writeString(file, modifiedCsv)), SATURDAY_CLOCK)
                .close();

        Files.writeString(file, modifiedCsv + "Cut short,");
        assertThatThrownBy(() -> startDemo(DemoDataset.CO2, Optional.of(file), SATURDAY_CLOCK))
                .isInstanceOf(OperatorConfigurationException.class);

        try (DemoDatabaseServer demo =
                startDemo(DemoDataset.CO2, Optional.of(Files.writeString(file, modifiedCsv)), SATURDAY_CLOCK)) {
            assertThat(progress.toString()).isEmpty();
            assertThat(queryValue(demo, "SELECT max(co2_mt) FROM country_emissions"))
                    .isEqualTo("901");
        }
    }

    @Test
    void rejectsFileOptionForShopDataset() {
        assertThatThrownBy(() -> startDemo(DemoDataset.SHOP, Optional.of(Path.of("co2.csv")), SATURDAY_CLOCK))
                .hasMessageContaining("--dataset co2");
    }

    private static String queryValue(DemoDatabaseServer demo, String sql) throws SQLException {
        DatabaseLogin login = demo.getSettings().login();
        try (Connection connection = DriverManager.getConnection(
                        login.toJdbcUrl(), login.user(), login.password().plaintext());
                ResultSet result = connection.createStatement().executeQuery(sql)) {
            result.next();
            return result.getString(1);
        }
    }
}
