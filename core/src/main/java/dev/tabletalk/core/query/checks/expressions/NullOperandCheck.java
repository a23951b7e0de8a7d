package dev.tabletalk.core.query.checks.expressions;

import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.Caveat.AlternativeReading;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Detects `sum(a - b)` that skips the rows where `b` is NULL, and so loses their `a` too.
public final class NullOperandCheck {
    private NullOperandCheck() {}

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .flatMap(block -> checkBlock(checkContext, block).stream())
                .limit(1);
    }

    private static Optional<Caveat> checkBlock(CheckContext checkContext, QueryBlock block) {
        ResolvedQuery query = checkContext.getQuery();
        List<Expression> nullableTerms = block.findNodes(FunctionCall.class)
                .filter(call -> call.isAggregate() && call.getFunctionName().equals("sum"))
                .flatMap(sum -> sum.arguments().stream())
                .flatMap(argument -> splitTerms(argument).skip(1))
                .filter(term -> query.inferTypeFamily(term).isNumber()
                        && (isOuterJoined(term, block)
                                || query.findTableField(term)
                                        .filter(field -> field.column().nullable())
                                        .isPresent()))
                .toList();
        QueryTextRewriter rewriter = checkContext.createRewriter();
        nullableTerms.forEach(term -> rewriter.wrapNode(term, "coalesce(", ", 0)"));
        if (nullableTerms.isEmpty() || !SoundRewrite.changesResult(checkContext, rewriter.renderQuery())) {
            return Optional.empty();
        }
        String names = TextFormatter.formatList(nullableTerms.stream()
                .flatMap(term -> query.findField(term).stream())
                .map(field -> SchemaObjectNameFormatter.humanizeIdentifier(field.name()))
                .distinct()
                .toList());
        return Optional.of(new Caveat(
                CaveatCode.BLANK_TERM_DROPS_ROWS,
                "A total leaves out every row with a blank %s, including the row's other amounts.".formatted(names),
                nullableTerms.stream()
                        .filter(term -> isOuterJoined(term, block))
                        .findFirst()
                        .map(term ->
                                "%1$s is NULL where the outer join has no match, so sum skips the whole row. Use coalesce(%1$s, 0)."
                                        .formatted(query.getSourceText(term))),
                Optional.of(new AlternativeReading("Count blanks as zero", rewriter.renderQuery()))));
    }

    private static Stream<Expression> splitTerms(Expression expression) {
        return expression instanceof BinaryOperation operation
                        && Set.of("+", "-").contains(operation.operator())
                ? Stream.concat(splitTerms(operation.left()), splitTerms(operation.right()))
                : Stream.of(expression);
    }

    private static boolean isOuterJoined(Expression term, QueryBlock block) {
        return block.getQuery().findField(term).stream()
                .flatMap(ResolvedField::findSourceFromItems)
                .anyMatch(block::isOnNullableSide);
    }
}
