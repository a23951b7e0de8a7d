package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.Caveat.AlternativeReading;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.query.facts.FlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.BooleanFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.EarlierVersionFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.ExpiredFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.NullFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.PatternFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.ValueFlagCondition;
import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.query.facts.TableFactCache;
import dev.tabletalk.core.sql.analyzer.ComparisonPredicate;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.IsPredicate;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.OrExpression;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects a filter that leaves out cancelled or inactive rows although neither the question nor a
/// definition asks for it, and offers the reading that includes them.
final class ExcludedFlaggedRowsCheck {
    private static final Pattern LIVE_ROWS_REQUEST = Pattern.compile("(?i)\\b(active|enabled|current(ly)?|open|live"
            + "|valid|net|still|now|today|completed?|confirmed|successful|paying|cancel\\w*|refund\\w*|churn\\w*)\\b");
    private static final Pattern FALSE_LITERAL = Pattern.compile("(?i)false|f|no?|0");

    private ExcludedFlaggedRowsCheck() {}

    static Stream<Caveat> findCaveats(QueryTableFacts facts) {
        if (!facts.hasQuestion() || facts.getWording().containsPattern(LIVE_ROWS_REQUEST)) {
            return Stream.empty();
        }
        return facts.getCheckContext().getBlocks().stream()
                .filter(FlagRelevance::hasAdditiveAggregate)
                .flatMap(block -> block.getWhereConjuncts()
                        .flatMap(condition -> checkCondition(facts, block, condition).stream()))
                .limit(1);
    }

    private static Optional<Caveat> checkCondition(QueryTableFacts facts, QueryBlock block, Expression condition) {
        List<ResolvedField> fields = facts.getQuery().collectReferencedFields(condition).stream()
                .map(ResolvedField::stripAlias)
                .distinct()
                .toList();
        if (fields.size() != 1 || !(fields.getFirst().getDefiningField() instanceof TableField field)) {
            return Optional.empty();
        }
        return facts.findFacts(field.table(), RowFlag.class)
                .filter(flag -> flag.column().name().equals(field.column().name())
                        && (flag.kind() == RowFlagKind.CANCELLED || flag.kind() == RowFlagKind.INACTIVE)
                        && !flag.kind().isMentionedIn(facts.getWording().threadText())
                        && facts.getDefinitions().stream().noneMatch(flag.kind()::isMentionedIn)
                        && excludesFlaggedRows(condition, flag.condition()))
                .findFirst()
                .flatMap(flag -> {
                    String sql = removeConjunct(block, condition);
                    List<String> values = condition
                            .findNodes(Literal.class)
                            .map(Literal::value)
                            .filter(flag.kind()::isMentionedIn)
                            .toList();
                    String rows = FlagRelevance.describeRows(
                            values.isEmpty() ? flag : flag.withCondition(new ValueFlagCondition(values, true)),
                            field.table());
                    return Optional.of(sql)
                            .filter(rewrite -> TableFactCache.isLargeTable(field.table())
                                    ? facts.findPossibleCondition(field.table(), flag)
                                                    .isPresent()
                                            && probeForExcludedRows(facts.getCheckContext(), block, condition)
                                    : SoundRewrite.changesResult(facts.getCheckContext(), rewrite))
                            .map(_ -> new Caveat(
                                    CaveatCode.FLAGGED_ROWS_EXCLUDED,
                                    "This leaves out " + rows + ".",
                                    Optional.empty(),
                                    Optional.of(new AlternativeReading("With " + rows, sql))));
                });
    }

    /// Stops at the first row that `condition` excludes, and so does not repeat the scan of a large
    /// table.
    private static boolean probeForExcludedRows(CheckContext checkContext, QueryBlock block, Expression condition) {
        QueryTextRewriter negated = checkContext.createRewriter().wrapNode(condition, "NOT (", ")");
        String probe = "SELECT 1 " + ProbeSqlBuilder.formatFromAndWhere(block, negated, List.of()) + " LIMIT 1";
        return checkContext.probeRunner().probeRowExistence(ProbeSqlBuilder.buildStandaloneSql(block, probe, negated))
                == ProbeQueryResult.CONFIRMED;
    }

    /// Returns whether `condition`, which reads only the flag's column, is false for the flagged rows.
    private static boolean excludesFlaggedRows(Expression condition, FlagCondition flag) {
        Predicate<String> isFlaggedValue = value -> switch (flag) {
            case PatternFlagCondition pattern -> pattern.matchesValue(value);
            case ValueFlagCondition values -> values.values().contains(value);
            case BooleanFlagCondition(boolean flaggedValue) ->
                flaggedValue != FALSE_LITERAL.matcher(value).matches();
            case NullFlagCondition _, ExpiredFlagCondition _, EarlierVersionFlagCondition _ -> false;
        };
        return switch (condition) {
            case ColumnReference _ -> !isFlaggedValue.test("true");
            case UnaryOperation not -> !excludesFlaggedRows(not.operand(), flag);
            case OrExpression or -> or.operands().stream().anyMatch(operand -> excludesFlaggedRows(operand, flag));
            case IsPredicate is when is.test().equals("null") -> flag instanceof NullFlagCondition && !is.negated();
            case IsPredicate is -> is.negated() == isFlaggedValue.test(is.test());
            default ->
                ComparisonPredicate.normalizePredicate(condition).limit(1).anyMatch(comparison -> {
                    List<String> values = comparison.values().stream()
                            .flatMap(value -> value.findNodes(Literal.class))
                            .map(Literal::value)
                            .toList();
                    return Set.of("<>", "is distinct from").contains(comparison.operator())
                            ? values.stream().anyMatch(isFlaggedValue)
                            // Selecting one status of many is a different question, not a reading of this one.
                            : comparison.operator().equals("=")
                                    && values.size() == 1
                                    && values.getFirst().matches("(?i)true|false|[tfyn01]")
                                    && Stream.of("0", "1").anyMatch(isFlaggedValue)
                                    && !isFlaggedValue.test(values.getFirst());
                });
        };
    }

    private static String removeConjunct(QueryBlock block, Expression removed) {
        ResolvedQuery query = block.getQuery();
        String conditions = block.getWhereConjuncts()
                .filter(condition -> !condition.equals(removed))
                .map(condition ->
                        (condition instanceof OrExpression ? "(%s)" : "%s").formatted(query.getSourceText(condition)))
                .collect(Collectors.joining(" AND "));
        SourceSpan where = block.getSelect().where().orElseThrow().span();
        String prefix = query.getSql().substring(0, where.start());
        String prefixWithoutKeyword = prefix.replaceFirst("(?i)\\bWHERE\\s*$", "");
        boolean removesClause = conditions.isEmpty() && !prefixWithoutKeyword.equals(prefix);
        return (removesClause ? prefixWithoutKeyword : prefix + (conditions.isEmpty() ? "TRUE" : conditions))
                + query.getSql().substring(where.end());
    }
}
