package dev.tabletalk.core.sql.lexer;

import java.util.Collection;
import java.util.Comparator;

/// A replacement of `span` with `text`. An empty `span` makes it an insertion.
public record TextEdit(SourceSpan span, String text) {
    /// Returns `sql` with `edits` applied. The edits must not overlap.
    public static String applyEdits(String sql, Collection<TextEdit> edits) {
        var result = new StringBuilder();
        int copiedOffset = 0;
        for (TextEdit edit : edits.stream()
                .sorted(Comparator.comparingInt(edit -> edit.span().start()))
                .toList()) {
            result.append(sql, copiedOffset, edit.span().start()).append(edit.text());
            copiedOffset = edit.span().end();
        }
        return result.append(sql, copiedOffset, sql.length()).toString();
    }
}
