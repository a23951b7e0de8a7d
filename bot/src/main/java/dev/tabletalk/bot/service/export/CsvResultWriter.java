package dev.tabletalk.bot.service.export;

import dev.tabletalk.bot.service.query.CountingRowSink;
import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.schema.TypeFamily;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Streams result rows to a CSV file and collects the notes to show with it.
public final class CsvResultWriter implements CountingRowSink {
    private final TemporaryCsvFile file;
    private final ResultLabels labels;
    private final ZoneId zone;
    private final long maxCharacters;
    private List<ResultColumn> columns = List.of();
    private long characterCount;
    private int rowCount;
    private boolean truncated;
    private boolean hasValuesAlteredByExcel;
    private boolean hasMaskedCells;
    private boolean droppedFractionalSeconds;

    public CsvResultWriter(TemporaryCsvFile file, ResultLabels labels, ZoneId zone, long maxCharacters) {
        this.file = file;
        this.labels = labels;
        this.zone = zone;
        this.maxCharacters = maxCharacters;
    }

    @Override
    public void acceptColumns(List<ResultColumn> columns) {
        this.columns = columns;
        file.writeRow(columns.stream()
                .map(column -> formatColumnHeader(column.name()))
                .toList());
    }

    @Override
    public void acceptRow(List<@Nullable String> values) {
        if (characterCount >= maxCharacters) {
            truncated = true;
            return;
        }
        List<String> cells = new ArrayList<>(values.size());
        for (int index = 0; index < values.size(); index++) {
            String value = values.get(index);
            TypeFamily type = columns.get(index).type().family();
            String cell = value == null ? "" : CsvCellFormatter.formatCell(value, type, zone);
            droppedFractionalSeconds =
                    droppedFractionalSeconds || (value != null && CsvCellFormatter.hasFractionalSeconds(value, type));
            hasMaskedCells = hasMaskedCells || ResultTable.isMaskedCell(value);
            cells.add(cell);
            characterCount += cell.length() + 1;
            hasValuesAlteredByExcel = hasValuesAlteredByExcel || CsvCellFormatter.isAlteredByExcel(cell);
        }
        file.writeRow(cells);
        rowCount++;
    }

    private String formatColumnHeader(String column) {
        return labels.columns().stream()
                .filter(label -> label.name().equals(column) && !label.label().isBlank())
                .findFirst()
                .map(label -> label.unit().isBlank() ? label.label() : label.label() + " (" + label.unit() + ")")
                .orElse(column);
    }

    @Override
    public int getRowCount() {
        return rowCount;
    }

    /// Returns whether rows were omitted because the file reached `maxCharacters`.
    public boolean isTruncated() {
        return truncated;
    }

    public List<String> buildExportNotes() {
        List<String> notes = new ArrayList<>();
        if (hasMaskedCells) {
            notes.add(ResultTable.MASKING_NOTE);
        }
        if (columns.stream().anyMatch(column -> column.type().family() == TypeFamily.TIMESTAMP_WITH_ZONE)) {
            notes.add("Times are in " + zone + ".");
        }
        if (droppedFractionalSeconds) {
            notes.add(
                    "Fractions of a second are left out, because Excel would hide the date. To keep them, ask for the times as text.");
        }
        if (hasValuesAlteredByExcel) {
            notes.add(
                    "Some values have leading zeros or more than 15 digits. To keep them in Excel, import the file (Data, From Text/CSV) with those columns as text.");
        }
        return notes;
    }
}
