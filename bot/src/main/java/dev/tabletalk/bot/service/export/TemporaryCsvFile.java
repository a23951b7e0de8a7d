package dev.tabletalk.bot.service.export;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// A temporary, Excel-compatible CSV file whose cells are escaped against formula injection. Closing it deletes the
/// file.
public final class TemporaryCsvFile implements AutoCloseable {
    /// Without it, Excel reads UTF-8 as the local code page.
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    private final Path path;
    private final CsvWriter csv;

    public TemporaryCsvFile() throws IOException {
        path = Files.createTempFile("tabletalk-", ".csv");
        Writer writer = Files.newBufferedWriter(path);
        writer.write(BYTE_ORDER_MARK);
        csv = CsvWriter.builder().build(writer);
    }

    public void writeRow(List<String> cells) {
        csv.writeRecord(cells.stream().map(CsvCellFormatter::escapeFormula).toList());
    }

    /// Flushes the rows and returns the file's path, which is valid until [#close].
    public Path flushAndGetPath() throws IOException {
        csv.flush();
        return path;
    }

    @Override
    public void close() throws IOException {
        try {
            csv.close();
        } finally {
            Files.deleteIfExists(path);
        }
    }
}
