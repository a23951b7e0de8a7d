package dev.tabletalk.bot.service.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.TextFileReader;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class OwidCsvImporterTest {
    static final String SAMPLE_CSV =
            TextFileReader.readText(Path.of("src/test/resources/demo/invented-co2.csv"), 10_000);
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase("");
    private static final String COUNTRY_RANKING_SQL =
            "SELECT country, co2_mt, population FROM country_emissions ORDER BY 2 DESC";
    private static final List<List<String>> EXPECTED_RANKING = List.of(
            List.of("China", "900", "1000"), List.of("Côte d'Ivoire", "10", "1000"), List.of("Kosovo", "5", "1000"));

    @TempDir
    Path directory;

    @BeforeEach
    void resetSchema() {
        DATABASE.executeSql("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    }

    private void loadCsvFile(Path file) throws SQLException {
        try (Connection connection = DATABASE.connectAsOwner()) {
            new Co2DataLoader(
                            Optional.of(file),
                            Co2DataLoader.createReleaseDownloader(directory),
                            new PrintWriter(Writer.nullWriter()))
                    .loadDemoData(connection);
        }
    }

    private Path writeCsvFile(String text) throws IOException {
        return Files.writeString(directory.resolve("co2.csv"), text);
    }

    @Test
    void separatesCountriesFromAggregateRows() throws Exception {
        loadCsvFile(writeCsvFile(SAMPLE_CSV));

        assertThat(DATABASE.queryRows(COUNTRY_RANKING_SQL)).isEqualTo(EXPECTED_RANKING);
        assertThat(DATABASE.queryRows("SELECT country FROM country_greenhouse_gases"))
                .hasSize(4)
                .contains(List.of("Monaco"));
        assertThat(DATABASE.queryRows("SELECT co2_mt FROM world_emissions")).containsExactly(List.of("5000"));
        assertThat(DATABASE.queryRows("SELECT continent FROM continent_emissions"))
                .containsExactly(List.of("Asia"));
        assertThat(DATABASE.queryRows("SELECT kind, group_name FROM group_emissions ORDER BY kind"))
                .containsExactly(
                        List.of("income group", "High-income countries"),
                        List.of("international transport", "International aviation"),
                        List.of("other", "Asia (excl. China and India)"));
    }

    @ParameterizedTest
    @ValueSource(strings = {",", ";", "\t"})
    void importsSpreadsheetExportWithAnySeparator(String separator) throws Exception {
        String reorderedCsv = SAMPLE_CSV
                .replace("country,iso_code", " Country,ISO_CODE")
                .lines()
                .map(line -> String.join(",", List.of(line.split(",", -1)).reversed()) + ",\"an, extra\"")
                .collect(Collectors.joining("\r\n", "\uFEFF", "\r\n,,,\r\n\r\n"));
        loadCsvFile(writeCsvFile(reorderedCsv.replace(",", separator)));

        assertThat(DATABASE.queryRows(COUNTRY_RANKING_SQL)).isEqualTo(EXPECTED_RANKING);
    }

    @Test
    void importsGzippedFile() throws Exception {
        Path file = directory.resolve("co2.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(SAMPLE_CSV.getBytes(StandardCharsets.UTF_8));
        }
        loadCsvFile(file);

        assertThat(DATABASE.queryRows(COUNTRY_RANKING_SQL)).isEqualTo(EXPECTED_RANKING);
    }

    static Stream<Arguments> provideInvalidFiles() {
        return Stream.of(
                Arguments.of("", "is not Our World in Data's"),
                Arguments.of(SAMPLE_CSV.lines().findFirst().orElseThrow(), "no rows"),
                Arguments.of(SAMPLE_CSV.replace(",coal_co2,", ",coal,"), "columns of owid-co2-data.csv: coal_co2."),
                Arguments.of(SAMPLE_CSV.replace(",900,", ",\"9,00\","), "line 2: co2 is \"9,00\", not a number"),
                Arguments.of(SAMPLE_CSV.replace("CIV,2023", "CIV,"), "line 3: every row needs a country and a year"),
                Arguments.of(SAMPLE_CSV.replace("Kosovo", "China"), "line 4: this country already has a row for 2023"),
                Arguments.of(SAMPLE_CSV + "Zambia,ZMB,20", "line 11: it has 3 fields"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("provideInvalidFiles")
    void reportsCauseForInvalidFile(String text, String expectedMessage) {
        assertThatThrownBy(() -> loadCsvFile(writeCsvFile(text)))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageContaining(expectedMessage);
    }
}
