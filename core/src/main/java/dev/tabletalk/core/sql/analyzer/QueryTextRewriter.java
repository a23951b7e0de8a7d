package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.TextEdit;
import java.util.ArrayList;
import java.util.List;

/// Collects edits to a query's text, and renders the query or one of its nodes with them applied. Edits must not
/// overlap.
public final class QueryTextRewriter {

    private final String sql;
    private final List<TextEdit> edits = new ArrayList<>();

    public QueryTextRewriter(ResolvedQuery query) {
        sql = query.getSql();
    }

    public QueryTextRewriter replaceNode(AstNode node, String text) {
        return replaceSpan(node.span(), text);
    }

    public QueryTextRewriter replaceSpan(SourceSpan span, String text) {
        edits.add(new TextEdit(span, text));
        return this;
    }

    public QueryTextRewriter wrapNode(AstNode node, String prefix, String suffix) {
        return insertText(node.span().start(), prefix).insertText(node.span().end(), suffix);
    }

    /// Appends `expression` with the alias `name` to the select list of `select`.
    public QueryTextRewriter addColumn(SimpleSelect select, String expression, String name) {
        return insertText(select.items().getLast().span().end(), ", " + expression + " AS " + name);
    }

    public String renderNode(AstNode node) {
        return renderSpan(node.span());
    }

    public String renderQuery() {
        return renderSpan(new SourceSpan(0, sql.length()));
    }

    private String renderSpan(SourceSpan span) {
        List<TextEdit> relativeEdits = edits.stream()
                .filter(edit -> span.containsSpan(edit.span()))
                .map(edit -> new TextEdit(
                        new SourceSpan(
                                edit.span().start() - span.start(), edit.span().end() - span.start()),
                        edit.text()))
                .toList();
        return TextEdit.applyEdits(span.extractText(sql), relativeEdits);
    }

    private QueryTextRewriter insertText(int offset, String text) {
        edits.add(new TextEdit(new SourceSpan(offset, offset), text));
        return this;
    }
}
