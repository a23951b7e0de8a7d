package dev.tabletalk.core.query.facts;

import java.util.List;
import java.util.Map;

/// What the prompt says about one table, in addition to its comments. Each note is one line.
///
/// @param columnNotes the notes by column name
public record TableNotes(List<String> tableNotes, Map<String, List<String>> columnNotes) {
    public static final TableNotes EMPTY = new TableNotes(List.of(), Map.of());

    public List<String> getColumnNotes(String column) {
        return columnNotes.getOrDefault(column, List.of());
    }
}
