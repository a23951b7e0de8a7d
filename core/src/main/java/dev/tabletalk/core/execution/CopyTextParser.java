package dev.tabletalk.core.execution;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Parses PostgreSQL's `COPY` text format: one line per row, tabs between cells, and backslash escapes.
final class CopyTextParser {
    private CopyTextParser() {}

    /// Returns the first `cellCount` cells of `line`. Unescapes `line` in place, so that a large row is not held
    /// in memory twice.
    static List<@Nullable String> parseCells(byte[] line, int cellCount) {
        List<@Nullable String> cells = new ArrayList<>(cellCount);
        for (int readIndex = 0; cells.size() < cellCount; readIndex++) {
            int startIndex = readIndex;
            int writeIndex = readIndex;
            boolean isNull = line[readIndex] == '\\' && line[readIndex + 1] == 'N';
            for (; line[readIndex] != '\t' && line[readIndex] != '\n'; readIndex++) {
                line[writeIndex++] = line[readIndex] == '\\' ? decodeEscape(line[++readIndex]) : line[readIndex];
            }
            cells.add(isNull ? null : new String(line, startIndex, writeIndex - startIndex, UTF_8));
        }
        return cells;
    }

    private static byte decodeEscape(byte escapeCharacter) {
        return switch (escapeCharacter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'v' -> 0x0B;
            default -> escapeCharacter;
        };
    }
}
