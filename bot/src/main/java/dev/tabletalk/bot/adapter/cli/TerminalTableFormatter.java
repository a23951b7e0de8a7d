package dev.tabletalk.bot.adapter.cli;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.presentation.DisplayTable;
import dev.tabletalk.core.text.TextTruncator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jline.utils.WCWidth;

/// Formats a result table as aligned text columns.
final class TerminalTableFormatter {
    private static final int MAX_CELL_LENGTH = 60;

    private TerminalTableFormatter() {}

    static String formatTable(DisplayTable table) {
        List<String> headers = table.headers().stream()
                .map(header -> formatCell(header.text()))
                .toList();
        List<List<String>> rows = table.rows().stream()
                .map(row -> row.stream().map(TerminalTableFormatter::formatCell).toList())
                .toList();
        int[] widths = IntStream.range(0, headers.size())
                .map(column -> Stream.concat(Stream.of(headers), rows.stream())
                        .mapToInt(row -> getDisplayWidth(row.get(column)))
                        .max()
                        .orElse(0))
                .toArray();

        List<String> lines = new ArrayList<>();
        lines.add(AnsiTextStyle.BOLD.applyStyle(formatRow(headers, widths, table)));
        lines.add(AnsiTextStyle.FAINT.applyStyle(
                Arrays.stream(widths).mapToObj("─"::repeat).collect(joining("  "))));
        rows.forEach(row -> lines.add(formatRow(row, widths, table)));
        table.describeOmittedData(rows.size(), headers.size())
                .ifPresent(note -> lines.add(AnsiTextStyle.FAINT.applyStyle(note)));
        return String.join("\n", lines);
    }

    private static String formatRow(List<String> cells, int[] widths, DisplayTable table) {
        return IntStream.range(0, cells.size())
                .mapToObj(column -> {
                    String padding = " ".repeat(widths[column] - getDisplayWidth(cells.get(column)));
                    return table.headers().get(column).numeric()
                            ? padding + cells.get(column)
                            : cells.get(column) + padding;
                })
                .collect(joining("  "))
                .stripTrailing();
    }

    private static String formatCell(String text) {
        return TextTruncator.truncateText(AnsiTextStyle.sanitizeText(text.replaceAll("\\s+", " ")), MAX_CELL_LENGTH);
    }

    /// Returns the width of `text` in terminal columns: 2 for CJK characters and emoji, 0 for combining marks.
    private static int getDisplayWidth(String text) {
        return text.codePoints()
                .map(character -> Math.max(0, WCWidth.wcwidth(character)))
                .sum();
    }
}
