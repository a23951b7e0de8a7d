package dev.tabletalk.bot.adapter.teams.cards;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.reply.ReplyPart.ReplyTextStyle;
import dev.tabletalk.core.presentation.DisplayTable;
import dev.tabletalk.core.presentation.DisplayTable.ColumnHeader;
import dev.tabletalk.core.text.TextTruncator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Renders result tables and label-value pairs. A card cannot scroll horizontally, and a narrow column wraps a number
/// across lines, so each column is sized by its longest word and columns that do not fit are omitted.
final class CardTableRenderer {
    private static final int MAX_CELL_LENGTH = 100;
    private static final Pattern WHITESPACE = Pattern.compile("\\s+");

    // Widths are in characters.
    private static final int CARD_WIDTH = 115;
    private static final int SMALL_FONT_WIDTH_THRESHOLD = 50;
    private static final int MAX_WORD_WIDTH = 20;
    private static final int PADDING = 4;

    /// A column is widened by one character for every this many characters by which its longest cell exceeds its
    /// longest word.
    private static final int WRAPPABLE_CHARACTERS_PER_WIDTH_UNIT = 6;

    private final DisplayTable table;
    private final int[] widths;

    private CardTableRenderer(DisplayTable table) {
        this.table = table;
        this.widths = IntStream.range(0, table.headers().size())
                .map(this::computeColumnWidth)
                .toArray();
    }

    /// Renders the first `rowCount` rows and at most `columnCount` columns of `fullTable`, followed by a note on
    /// what is omitted.
    static List<ObjectNode> renderTable(DisplayTable fullTable, int rowCount, int columnCount) {
        DisplayTable visibleTable = fullTable.truncateToSize(
                rowCount, new CardTableRenderer(fullTable.truncateToSize(rowCount, columnCount)).countFittingColumns());
        List<ObjectNode> elements = new ArrayList<>(List.of(new CardTableRenderer(visibleTable).createTableElement()));
        fullTable
                .describeOmittedData(
                        visibleTable.rows().size(), visibleTable.headers().size())
                .ifPresent(note -> elements.add(AdaptiveCardElements.createStyledText(ReplyTextStyle.NOTE, note)));
        return elements;
    }

    /// Renders `label` and `value` as a `ColumnSet`, because a `FactSet` would interpret `value` as Markdown.
    static ObjectNode renderLabeledValue(String label, String value) {
        List<ObjectNode> columns = List.of(
                AdaptiveCardElements.createParentElement(
                                "Column",
                                "items",
                                List.of(AdaptiveCardElements.createRichTextBlock(
                                        label, run -> run.put("isSubtle", true))))
                        .put("width", 2),
                AdaptiveCardElements.createParentElement(
                                "Column", "items", List.of(AdaptiveCardElements.createPlainText(value)))
                        .put("width", 3));
        return AdaptiveCardElements.createParentElement("ColumnSet", "columns", columns)
                .put("spacing", "Small");
    }

    private ObjectNode createTableElement() {
        ObjectNode element = AdaptiveCardElements.createElement("Table").put("firstRowAsHeader", true);
        ArrayNode columns = element.putArray("columns");
        IntStream.of(widths).forEach(width -> columns.addObject().put("width", width));
        Consumer<ObjectNode> runStyler =
                IntStream.of(widths).sum() > SMALL_FONT_WIDTH_THRESHOLD ? run -> run.put("size", "Small") : _ -> {};
        ArrayNode rows = element.putArray("rows");
        rows.add(renderRow(
                        table.headers().stream().map(ColumnHeader::text).toList(),
                        runStyler.andThen(run -> run.put("weight", "Bolder")))
                .put("style", "emphasis"));
        table.rows().forEach(cells -> rows.add(renderRow(cells, runStyler)));
        return element.set(
                "fallback",
                AdaptiveCardElements.createStyledText(
                        ReplyTextStyle.NOTE, "This device cannot show the table. Open Teams on a computer to see it."));
    }

    private ObjectNode renderRow(List<String> cells, Consumer<ObjectNode> runStyler) {
        return AdaptiveCardElements.createParentElement(
                "TableRow",
                "cells",
                IntStream.range(0, cells.size())
                        .mapToObj(columnIndex -> {
                            ObjectNode text = AdaptiveCardElements.createRichTextBlock(
                                    TextTruncator.truncateText(cells.get(columnIndex), MAX_CELL_LENGTH), runStyler);
                            return table.headers().get(columnIndex).numeric()
                                    ? text.put("horizontalAlignment", "Right")
                                    : text;
                        })
                        .map(text -> AdaptiveCardElements.createParentElement("TableCell", "items", List.of(text)))
                        .toList());
    }

    private int countFittingColumns() {
        int count = widths.length;
        while (IntStream.of(widths).limit(count).sum() > CARD_WIDTH) {
            count--;
        }
        return count;
    }

    private int computeColumnWidth(int columnIndex) {
        List<String> cells = Stream.concat(
                        Stream.of(table.headers().get(columnIndex).text()),
                        table.rows().stream().map(row -> row.get(columnIndex)))
                .map(cell -> TextTruncator.truncateText(cell, MAX_CELL_LENGTH))
                .toList();
        int wordWidth = Math.min(MAX_WORD_WIDTH, findMaxLength(cells.stream().flatMap(WHITESPACE::splitAsStream)));
        return wordWidth
                + Math.ceilDiv(findMaxLength(cells.stream()) - wordWidth, WRAPPABLE_CHARACTERS_PER_WIDTH_UNIT)
                + PADDING;
    }

    private static int findMaxLength(Stream<String> texts) {
        return texts.mapToInt(String::length).max().orElse(0);
    }
}
