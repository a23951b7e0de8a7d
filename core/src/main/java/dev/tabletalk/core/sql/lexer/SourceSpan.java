package dev.tabletalk.core.sql.lexer;

/// A range of SQL text, from the offset `start` (inclusive) to `end` (exclusive).
public record SourceSpan(int start, int end) {
    public String extractText(String sql) {
        return sql.substring(start, end);
    }

    public boolean containsSpan(SourceSpan other) {
        return start <= other.start && other.end <= end;
    }
}
