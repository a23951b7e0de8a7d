package dev.tabletalk.core.query.checks.runner;

import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.Literal;

/// Removes the text literals of the conditions that a repair hint quotes. Value matching may have
/// replaced them with stored values, which the model must not see.
final class RepairHintRedactor {
    private RepairHintRedactor() {}

    static Caveat redactLiterals(Caveat caveat, ResolvedQuery query) {
        return new Caveat(
                caveat.code(),
                caveat.message(),
                caveat.repair().map(hint -> redactConditions(hint, query)),
                caveat.alternative());
    }

    private static String redactConditions(String hint, ResolvedQuery query) {
        String redactedHint = hint;
        for (Expression condition : query.findNodes(Expression.class)
                .filter(node -> isTextCondition(node, query))
                .toList()) {
            var rewriter = new QueryTextRewriter(query);
            condition
                    .findNodes(Literal.class)
                    .filter(literal -> literal.findStringLiteral().isPresent())
                    .forEach(literal -> rewriter.replaceNode(literal, "'…'"));
            redactedHint = redactedHint.replace(query.getSourceText(condition), rewriter.renderNode(condition));
        }
        return redactedHint;
    }

    private static boolean isTextCondition(Expression expression, ResolvedQuery query) {
        return !(expression instanceof Literal)
                && (expression instanceof CaseExpression || query.inferTypeFamily(expression) == TypeFamily.BOOLEAN)
                && expression
                        .findNodes(ColumnReference.class)
                        .anyMatch(column -> !query.inferTypeFamily(column).isDateOrTimestamp());
    }
}
