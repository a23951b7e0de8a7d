package dev.tabletalk.core.query.checks.expressions;

import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.Caveat.AlternativeReading;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.OrExpression;
import dev.tabletalk.core.text.TextFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects `a AND b OR c` where `a AND (b OR c)` is meant, and likewise `b OR c AND a`.
public record OperatorPrecedenceCheck(CheckContext checkContext, OrExpression disjunction) {
    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return checkContext
                .getQuery()
                .findNodes(OrExpression.class)
                .flatMap(disjunction ->
                        new OperatorPrecedenceCheck(checkContext, disjunction).checkDisjunction().stream())
                .limit(1);
    }

    private Optional<Caveat> checkDisjunction() {
        List<Expression> operands = disjunction.operands();
        List<Expression> first = operands.getFirst().splitConjuncts().toList();
        List<Expression> last = operands.getLast().splitConjuncts().toList();
        List<Expression> leading = first.subList(0, first.size() - 1);
        List<Expression> trailing = last.subList(1, last.size());
        List<Expression> shared =
                Stream.concat(leading.stream(), trailing.stream()).toList();
        List<Expression> alternatives = Stream.of(
                        List.of(first.getLast()), operands.subList(1, operands.size() - 1), List.of(last.getFirst()))
                .flatMap(List::stream)
                .toList();
        // A column that both sides test, as in `a = 1 AND b = 2 OR a = 3`, shows that the grouping is meant.
        if (collectColumns(shared).isEmpty()
                || !Collections.disjoint(collectColumns(leading), collectColumns(operands.subList(1, operands.size())))
                || !Collections.disjoint(
                        collectColumns(trailing), collectColumns(operands.subList(0, operands.size() - 1)))) {
            return Optional.empty();
        }
        boolean testsOneColumn = alternatives.stream()
                        .map(alternative -> collectColumns(List.of(alternative)))
                        .distinct()
                        .count()
                == 1;
        boolean lacksParentheses = (leading.isEmpty() || !isParenthesized(operands.getFirst()))
                && (trailing.isEmpty() || !isParenthesized(operands.getLast()));
        if (!testsOneColumn && !(lacksParentheses && (leading.isEmpty() || trailing.isEmpty()))) {
            return Optional.empty();
        }
        String condition =
                "%s AND (%s)".formatted(joinConditions(shared, " AND "), joinConditions(alternatives, " OR "));
        String soundSql = checkContext
                .createRewriter()
                .replaceNode(disjunction, condition)
                .renderQuery();
        if (!SoundRewrite.changesResult(checkContext, soundSql)) {
            return Optional.empty();
        }
        String sharedNames = formatColumnNames(shared);
        return Optional.of(new Caveat(
                CaveatCode.AND_OR_PRECEDENCE,
                "The condition on %1$s was not applied to every row: some rows were included for their %2$s, whatever their %1$s."
                        .formatted(sharedNames, formatColumnNames(alternatives)),
                Optional.of(
                                "AND binds tighter than OR, so %s applies to one alternative only. Put the alternatives in parentheses, or use IN."
                                        .formatted(sharedNames))
                        .filter(_ -> testsOneColumn && lacksParentheses),
                Optional.of(new AlternativeReading("Apply " + sharedNames + " to all", soundSql))));
    }

    private boolean isParenthesized(Expression operand) {
        String sql = checkContext.getQuery().getSql();
        return sql.substring(disjunction.span().start(), operand.span().start())
                .stripTrailing()
                .endsWith("(");
    }

    private Set<SourceColumn> collectColumns(List<Expression> conditions) {
        return conditions.stream()
                .flatMap(condition -> checkContext.getQuery().collectSourceColumns(condition).stream())
                .collect(Collectors.toSet());
    }

    private String joinConditions(List<Expression> conditions, String operator) {
        return conditions.stream()
                .map(condition -> "(" + checkContext.getQuery().getSourceText(condition) + ")")
                .collect(Collectors.joining(operator));
    }

    private String formatColumnNames(List<Expression> conditions) {
        return TextFormatter.formatList(collectColumns(conditions).stream()
                .map(column -> SchemaObjectNameFormatter.humanizeIdentifier(column.column()))
                .distinct()
                .sorted()
                .toList());
    }
}
