package dev.tabletalk.bot.adapter.slack.blocks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.reply.ReplyPart.ReplyTextStyle;
import dev.tabletalk.bot.chat.reply.ReplyPart.TextPart;
import dev.tabletalk.core.presentation.DisplayTable;
import dev.tabletalk.core.presentation.DisplayTable.ColumnHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Renders as much of a table as fits within a length limit, followed by a note about the omitted rows and columns.
final class SlackTableRenderer {
    private static final int MAX_ROWS = 99;
    private static final int MAX_COLUMNS = 20;
    private static final int MAX_CELL_LENGTH = 200;

    /// Slack allows 10,000 characters without documenting how it counts them, so the size is measured in UTF-8
    /// bytes.
    private static final int MAX_TABLE_BYTES = 9_500;

    /// Columns are dropped until this many rows fit. Rows are dropped after that.
    private static final int MIN_ROWS = 3;

    /// The number of monospaced characters that fit on one line of a modal.
    private static final int MAX_GRID_WIDTH = 62;

    private static final int CELL_WRAP_THRESHOLD = 30;

    private SlackTableRenderer() {}

    static List<ObjectNode> renderTableBlocks(DisplayTable table, int maxLength) {
        DisplayTable visibleTable =
                truncateTable(table, candidate -> countCellBytes(candidate) <= Math.min(maxLength, MAX_TABLE_BYTES));
        List<List<String>> cells = getCellTexts(visibleTable);
        ObjectNode block = SlackBlockFactory.createNodeWithType("table");
        ArrayNode columnSettings = block.putArray("column_settings");
        for (int column = 0; column < visibleTable.headers().size(); column++) {
            boolean numeric = visibleTable.headers().get(column).numeric();
            columnSettings
                    .addObject()
                    .put("align", numeric ? "right" : "left")
                    .put("is_wrapped", !numeric && computeColumnWidth(cells, column) > CELL_WRAP_THRESHOLD);
        }
        ArrayNode rows = block.putArray("rows");
        cells.forEach(row -> rows.add(SlackBlockFactory.createArrayNode(row.stream()
                .map(cell -> SlackBlockFactory.createNodeWithType("raw_text").put("text", cell))
                .toList())));

        List<ObjectNode> blocks = new ArrayList<>(List.of(block));
        createOmissionNote(table, visibleTable)
                .ifPresent(note -> blocks.addAll(SlackBlockFactory.createTextBlocks(note.style(), note.text())));
        return blocks;
    }

    /// Renders `table` as preformatted text, for surfaces that do not accept a table block.
    static List<TextPart> renderTableText(DisplayTable table, int maxLength) {
        DisplayTable visibleTable =
                truncateTable(table, candidate -> formatTable(candidate).length() <= maxLength);
        return Stream.concat(
                        Stream.of(new TextPart(ReplyTextStyle.CODE, formatTable(visibleTable))),
                        createOmissionNote(table, visibleTable).stream())
                .toList();
    }

    private static Optional<TextPart> createOmissionNote(DisplayTable table, DisplayTable visibleTable) {
        return table.describeOmittedData(
                        visibleTable.rows().size(), visibleTable.headers().size())
                .map(note -> new TextPart(ReplyTextStyle.NOTE, note));
    }

    private static DisplayTable truncateTable(DisplayTable table, Predicate<DisplayTable> fitsLimit) {
        if (fitsLimit.test(table.truncateToSize(MAX_ROWS, MAX_COLUMNS))) {
            return table.truncateToSize(MAX_ROWS, MAX_COLUMNS);
        }
        int columnCount =
                findMaxFittingCount(MAX_COLUMNS, count -> fitsLimit.test(table.truncateToSize(MIN_ROWS, count)));
        return table.truncateToSize(
                findMaxFittingCount(MAX_ROWS, count -> fitsLimit.test(table.truncateToSize(count, columnCount))),
                columnCount);
    }

    /// Returns the highest count up to `limit` that satisfies `predicate`, by binary search. The result is at
    /// least 1.
    private static int findMaxFittingCount(int limit, Predicate<Integer> predicate) {
        int low = 1;
        int high = limit;
        while (low < high) {
            int middle = (low + high + 1) / 2;
            if (predicate.test(middle)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /// Formats `table` as aligned columns if they fit in `MAX_GRID_WIDTH`, otherwise as one line per value, which
    /// stays readable when wrapped.
    private static String formatTable(DisplayTable table) {
        List<List<String>> cells = getCellTexts(table).stream()
                .map(row ->
                        row.stream().map(cell -> cell.replaceAll("\\s+", " ")).toList())
                .toList();
        List<String> headers = cells.getFirst();
        int[] widths = IntStream.range(0, headers.size())
                .map(column -> computeColumnWidth(cells, column))
                .toArray();
        if (cells.size() > 1 && IntStream.of(widths).sum() + 2 * (widths.length - 1) > MAX_GRID_WIDTH) {
            return cells.stream()
                    .skip(1)
                    .map(row -> IntStream.range(0, row.size())
                            .mapToObj(column -> headers.get(column) + ": " + row.get(column))
                            .collect(joining("\n")))
                    .collect(joining("\n\n"));
        }
        return cells.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(column -> padCell(
                                row.get(column),
                                widths[column],
                                table.headers().get(column).numeric()))
                        .collect(joining("  "))
                        .stripTrailing())
                .collect(joining("\n"));
    }

    private static String padCell(String cell, int width, boolean numeric) {
        String padding = " ".repeat(width - cell.length());
        return numeric ? padding + cell : cell + padding;
    }

    /// Returns the header row followed by the data rows, with each cell truncated to `MAX_CELL_LENGTH`.
    private static List<List<String>> getCellTexts(DisplayTable table) {
        return Stream.concat(
                        Stream.of(
                                table.headers().stream().map(ColumnHeader::text).toList()),
                        table.rows().stream())
                .map(row -> row.stream()
                        .map(cell -> SlackTextTruncator.truncateWithEllipsis(cell, MAX_CELL_LENGTH))
                        .toList())
                .toList();
    }

    private static int computeColumnWidth(List<List<String>> cells, int column) {
        return cells.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
    }

    private static int countCellBytes(DisplayTable table) {
        return getCellTexts(table).stream()
                .flatMap(List::stream)
                .mapToInt(cell -> cell.getBytes(UTF_8).length)
                .sum();
    }
}
