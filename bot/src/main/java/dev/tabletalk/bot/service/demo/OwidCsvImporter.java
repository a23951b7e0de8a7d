package dev.tabletalk.bot.service.demo;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.writer.CsvWriter;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.postgresql.PGConnection;

/// Validates a copy of `owid-co2-data.csv` and imports it into the table `owid`. The table's columns determine which
/// CSV columns are required.
final class OwidCsvImporter {
    private static final int MAX_ROWS = 500_000;
    private static final int HEADER_PREFIX_BYTES = 200;
    private static final Pattern NUMBER_PATTERN =
            Pattern.compile("[-+]?(\\d{1,20}(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d{1,2})?");
    private static final Pattern YEAR_PATTERN = Pattern.compile("\\d{1,4}");
    /// The markers that R and pandas write for a missing number.
    private static final Set<String> MISSING_VALUE_MARKERS = Set.of("", "NA", "NaN", "nan");

    private final Path file;

    private record RequiredCsvColumn(String name, boolean numeric) {}

    OwidCsvImporter(Path file) {
        this.file = file;
    }

    void importRows(Connection connection) throws SQLException {
        List<RequiredCsvColumn> columns = readRequiredColumns(connection);
        try (InputStream fileInput = Files.newInputStream(file);
                var decompressedInput = new BufferedInputStream(
                        file.toString().endsWith(".gz") ? new GZIPInputStream(fileInput) : fileInput);
                CsvReader<CsvRecord> records = CsvReader.builder()
                        .detectBomHeader(true)
                        .fieldSeparator(detectFieldSeparator(decompressedInput))
                        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                        .ofCsvRecord(decompressedInput)) {
            String rows = projectColumns(
                    records.stream()
                            .filter(record -> !record.getFields().stream().allMatch(String::isBlank))
                            .iterator(),
                    columns);
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY owid FROM STDIN (FORMAT csv)", new StringReader(rows));
        } catch (IOException | UncheckedIOException | CsvParseException e) {
            throw new OperatorConfigurationException("%s cannot be read as CSV (%s). Get a fresh copy."
                    .formatted(file, Objects.requireNonNullElse(e.getCause(), e).getMessage()));
        }
    }

    /// Returns the first comma, semicolon or tab in the header, or a comma if there is none. Spreadsheets in many
    /// European locales use semicolons.
    private static char detectFieldSeparator(BufferedInputStream bytes) throws IOException {
        bytes.mark(HEADER_PREFIX_BYTES);
        String headerPrefix = new String(bytes.readNBytes(HEADER_PREFIX_BYTES), StandardCharsets.ISO_8859_1);
        bytes.reset();
        return (char) headerPrefix
                .chars()
                .filter(character -> ",;\t".indexOf(character) >= 0)
                .findFirst()
                .orElse(',');
    }

    private static List<RequiredCsvColumn> readRequiredColumns(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet emptyResult = statement.executeQuery("TABLE owid")) {
            List<RequiredCsvColumn> columns = new ArrayList<>();
            for (int column = 1; column <= emptyResult.getMetaData().getColumnCount(); column++) {
                columns.add(new RequiredCsvColumn(
                        emptyResult.getMetaData().getColumnName(column),
                        emptyResult.getMetaData().isSigned(column)));
            }
            return columns;
        }
    }

    /// Validates `records` and returns them as CSV that contains only `columns`, in that order.
    private String projectColumns(Iterator<CsvRecord> records, List<RequiredCsvColumn> columns) throws IOException {
        List<String> header = readHeader(records, columns);
        Set<String> seenRowKeys = new HashSet<>();
        var text = new StringWriter();
        try (CsvWriter csvWriter = CsvWriter.builder().build(text)) {
            while (records.hasNext()) {
                CsvRecord record = records.next();
                validateRecord(record, header, seenRowKeys);
                csvWriter.writeRecord(columns.stream()
                        .map(column -> readCellValue(record, header.indexOf(column.name()), column))
                        .toList());
            }
        }
        if (seenRowKeys.isEmpty()) {
            throw new OperatorConfigurationException(file + " has a header but no rows. Get a fresh copy.");
        }
        return text.toString();
    }

    private List<String> readHeader(Iterator<CsvRecord> records, List<RequiredCsvColumn> columns) {
        List<String> header = records.hasNext()
                ? records.next().getFields().stream()
                        .map(name -> name.strip().toLowerCase(Locale.ROOT))
                        .toList()
                : List.of();
        List<String> invalidColumns = columns.stream()
                .map(RequiredCsvColumn::name)
                .filter(name -> Collections.frequency(header, name) != 1)
                .toList();
        if (invalidColumns.size() == columns.size()) {
            throw new OperatorConfigurationException(
                    file + " is not Our World in Data's owid-co2-data.csv: its first line should be a"
                            + " header with columns such as country, year and co2.");
        }
        if (!invalidColumns.isEmpty()) {
            throw new OperatorConfigurationException("%s lacks or repeats these columns of owid-co2-data.csv: %s."
                    .formatted(file, String.join(", ", invalidColumns)));
        }
        return header;
    }

    private void validateRecord(CsvRecord record, List<String> header, Set<String> seenRowKeys) {
        if (record.getFieldCount() != header.size()) {
            throw createRecordException(
                    record, "it has %d fields, but the header has %d".formatted(record.getFieldCount(), header.size()));
        }
        String country = record.getField(header.indexOf("country")).strip();
        String year = record.getField(header.indexOf("year")).strip();
        if (country.isEmpty() || !YEAR_PATTERN.matcher(year).matches()) {
            throw createRecordException(record, "every row needs a country and a year such as 2020");
        }
        if (country.indexOf('\uFFFD') >= 0) {
            throw createRecordException(record, "this is not UTF-8 text. Save the file as UTF-8");
        }
        if (!seenRowKeys.add(year + country)) {
            throw createRecordException(record, "this country already has a row for " + year);
        }
        if (seenRowKeys.size() > MAX_ROWS) {
            throw createRecordException(record, "the file has more than %d rows".formatted(MAX_ROWS));
        }
    }

    private String readCellValue(CsvRecord record, int fieldIndex, RequiredCsvColumn column) {
        String value = record.getField(fieldIndex).strip();
        if (MISSING_VALUE_MARKERS.contains(value)) {
            return "";
        }
        if (column.numeric() && !NUMBER_PATTERN.matcher(value).matches()) {
            throw createRecordException(
                    record,
                    "%s is \"%.30s\", not a number such as 1234.5"
                            .formatted(column.name(), value.replaceAll("\\p{Cntrl}", " ")));
        }
        return value;
    }

    private OperatorConfigurationException createRecordException(CsvRecord record, String cause) {
        return new OperatorConfigurationException(
                "%s, line %d: %s.".formatted(file, record.getStartingLineNumber(), cause));
    }
}
