package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.Optional;
import java.util.Set;

/// Inlines views, including materialized views, because join fan-out can occur inside their definitions.
final class ViewInliner {
    private ViewInliner() {}

    /// Returns the context with the views in `names` replaced by their definitions. Returns empty if the query
    /// uses none or the guard rejects the result.
    static Optional<CheckContext> inlineViews(CheckContext checkContext, Set<TableName> names, Schema schema) {
        ResolvedQuery query = checkContext.getQuery();
        QueryTextRewriter queryTextRewriter = checkContext.createRewriter();
        for (TableReference reference : query.findNodes(TableReference.class).toList()) {
            String alias = SqlQuoter.quoteIdentifier(reference.findSourceName().orElseThrow());
            query.findTable(reference)
                    .filter(table -> names.contains(table.name()))
                    .flatMap(view -> schema.findViewDefinition(view.name()))
                    .map(definition -> definition.replaceFirst(";\\s*$", ""))
                    .ifPresent(
                            definition -> queryTextRewriter.replaceNode(reference, "(" + definition + ") AS " + alias));
        }
        return Optional.of(queryTextRewriter.renderQuery())
                .filter(sql -> !sql.equals(query.getSql()))
                .flatMap(checkContext.probeRunner()::validateSql)
                .flatMap(ValidatedQuery::findCompleteAnalysis)
                .map(checkContext::withEquivalentQuery);
    }
}
