package dev.tabletalk.bot.service.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.TypeFamily;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CsvResultWriterTest {
    private static final ZoneId BANGKOK = ZoneId.of("Asia/Bangkok");

    static Stream<Arguments> provideCellCases() {
        return Stream.of(
                Arguments.of(TypeFamily.TEXT, "=1+1", "'=1+1"),
                Arguments.of(TypeFamily.TEXT, "+44 20 7946", "'+44 20 7946"),
                Arguments.of(TypeFamily.TEXT, "@SUM(A1)", "'@SUM(A1)"),
                Arguments.of(TypeFamily.TEXT, "-2+3", "'-2+3"),
                Arguments.of(TypeFamily.TEXT, "  =1+1", "'  =1+1"),
                Arguments.of(TypeFamily.TEXT, "\t=1+1", "'\t=1+1"),
                Arguments.of(TypeFamily.TEXT, "＝1+1", "'＝1+1"),
                Arguments.of(TypeFamily.TEXT, "a;=1+1;b", "a;'=1+1;b"),
                Arguments.of(TypeFamily.TEXT, "a = b; c - d", "a = b; c - d"),
                Arguments.of(TypeFamily.TEXT, "Zoë, \"合同\"\nnext", "\"Zoë, \"\"合同\"\"\nnext\""),
                Arguments.of(TypeFamily.INTERVAL, "-1 days", "'-1 days"),
                Arguments.of(TypeFamily.INTEGER, "-42", "-42"),
                Arguments.of(TypeFamily.DECIMAL, "-12345678901234567890.123456789", "-12345678901234567890.123456789"),
                Arguments.of(TypeFamily.FLOAT, "-1.5e-07", "-1.5e-07"),
                Arguments.of(TypeFamily.FLOAT, "-Infinity", "'-Infinity"),
                Arguments.of(TypeFamily.MONEY, "-$1,234.50", "\"-$1,234.50\""),
                Arguments.of(TypeFamily.BOOLEAN, "f", "FALSE"),
                Arguments.of(TypeFamily.TIMESTAMP_WITH_ZONE, "2026-12-31 17:00:00+00", "2027-01-01 00:00:00"),
                Arguments.of(TypeFamily.TIMESTAMP_WITH_ZONE, "2027-01-01 08:30:00.123456+05:30", "2027-01-01 10:00:00"),
                Arguments.of(TypeFamily.TIMESTAMP_WITH_ZONE, "-infinity", "'-infinity"),
                Arguments.of(TypeFamily.TIMESTAMP, "2026-12-31 17:00:00", "2026-12-31 17:00:00"));
    }

    @ParameterizedTest
    @MethodSource("provideCellCases")
    void preservesCellValueAndEscapesFormulas(TypeFamily type, String storedValue, String expectedCell)
            throws IOException {
        try (var file = new TemporaryCsvFile()) {
            var writer = new CsvResultWriter(file, ResultLabels.NONE, BANGKOK, 1000);
            writer.acceptColumns(List.of(createColumn("value", type)));
            writer.acceptRow(List.of(storedValue));

            assertThat(Files.readString(file.flushAndGetPath())).isEqualTo("\uFEFFvalue\r\n" + expectedCell + "\r\n");
        }
    }

    @Test
    void addsWarningWhenCellsAreMasked() throws IOException {
        try (var file = new TemporaryCsvFile()) {
            var writer = new CsvResultWriter(file, ResultLabels.NONE, BANGKOK, 1000);
            writer.acceptColumns(List.of(createColumn("note", TypeFamily.TEXT)));
            writer.acceptRow(List.of("call back"));
            assertThat(writer.buildExportNotes()).isEmpty();

            writer.acceptRow(List.of("write to [masked]"));
            assertThat(writer.buildExportNotes()).singleElement().asString().contains("shown as [masked]");
        }
    }

    @Test
    void writesEscapedHeaderLabelsAndDeletesFileOnClose() throws IOException {
        var labels = new ResultLabels(
                "", "en", List.of(new ColumnLabel("co2", "Emissions", "Mt"), new ColumnLabel("b", "=B()", "")));
        Path path;
        try (var file = new TemporaryCsvFile()) {
            var writer = new CsvResultWriter(file, labels, BANGKOK, 1000);
            writer.acceptColumns(List.of(
                    createColumn("co2", TypeFamily.DECIMAL),
                    createColumn("b", TypeFamily.TEXT),
                    createColumn("@c", TypeFamily.TEXT)));
            writer.acceptRow(Arrays.asList("1.50", null, ""));
            path = file.flushAndGetPath();

            assertThat(Files.readString(path)).isEqualTo("\uFEFFEmissions (Mt),'=B(),'@c\r\n1.50,,\r\n");
        }
        assertThat(path).doesNotExist();
    }

    @Test
    void truncatesFileAtCharacterLimit() throws IOException {
        try (var file = new TemporaryCsvFile()) {
            var writer = new CsvResultWriter(file, ResultLabels.NONE, BANGKOK, 20);
            writer.acceptColumns(List.of(createColumn("note", TypeFamily.TEXT)));
            writer.acceptRow(List.of("ninechars"));
            writer.acceptRow(List.of("ninechars"));
            assertThat(writer.isTruncated()).isFalse();
            writer.acceptRow(List.of("ninechars"));

            assertThat(writer.isTruncated()).isTrue();
            assertThat(writer.getRowCount()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "9007199254740993, true",
        "00123, true",
        "999999999999999, false",
        "0.3333333333333333333, false",
        "0, false"
    })
    void detectsValuesAlteredByExcel(String value, boolean expected) {
        assertThat(CsvCellFormatter.isAlteredByExcel(value)).isEqualTo(expected);
    }

    private static ResultColumn createColumn(String name, TypeFamily type) {
        return new ResultColumn(name, new ColumnType(type.name(), type));
    }
}
