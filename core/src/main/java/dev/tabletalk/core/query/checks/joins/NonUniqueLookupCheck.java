package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Detects a count or percentile whose rows a many-to-one join repeats. No constraint backs a join that
/// was inferred or declared in the semantic model, so its target key may have duplicates.
/// [JoinFanOutCheck] covers sums and averages.
public record NonUniqueLookupCheck(CheckContext checkContext, QueryBlock block) {
    /// An equality in a join condition that follows a foreign key from `source` to `target`.
    private record KeyLookup(TableField source, TableField target) {
        boolean followsForeignKey() {
            return source.table().foreignKeys().stream()
                    .anyMatch(key -> key.target().equals(target.table().name())
                            && key.columns().contains(source.column().name())
                            && key.targetColumns().contains(target.column().name()));
        }
    }

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .filter(block -> block.findNodes(FunctionCall.class).anyMatch(NonUniqueLookupCheck::countsRows))
                .flatMap(block -> new NonUniqueLookupCheck(checkContext, block).checkLookups().stream())
                .limit(1);
    }

    private static boolean countsRows(FunctionCall call) {
        return call.isAggregate()
                && !call.distinct()
                && (call.getFunctionName().equals("count")
                        || call.getFunctionName().startsWith("percentile_"));
    }

    private Optional<Caveat> checkLookups() {
        List<KeyLookup> lookups = block.getJoins().stream()
                .flatMap(join -> join.on().stream()
                        .flatMap(Expression::splitConjuncts)
                        .flatMap(this::findLookups)
                        .filter(lookup -> lookup.target().from().equals(join.right())))
                .toList();
        List<FromItem> targets =
                lookups.stream().<FromItem>map(lookup -> lookup.target().from()).toList();
        return lookups.stream()
                .map(KeyLookup::source)
                .filter(source -> !targets.contains(source.from()))
                .findFirst()
                .flatMap(source -> probeRepeatedRows(source, targets));
    }

    private Stream<KeyLookup> findLookups(Expression condition) {
        if (!(condition instanceof BinaryOperation equality
                && equality.operator().equals("="))) {
            return Stream.empty();
        }
        ResolvedQuery query = checkContext.getQuery();
        return query.findTableField(equality.left()).stream()
                .flatMap(left -> query.findTableField(equality.right()).stream()
                        .flatMap(right -> Stream.of(new KeyLookup(left, right), new KeyLookup(right, left))))
                .filter(KeyLookup::followsForeignKey);
    }

    /// Probes only if nothing but `targets` can repeat the rows of `source`, because a one-to-many join
    /// repeats them intentionally.
    private Optional<Caveat> probeRepeatedRows(TableField source, List<FromItem> targets) {
        var tracer = new RowLineageTracer(checkContext.analysis());
        List<String> rowIds = tracer.traceRowIds(block, List.of(source), List.of());
        List<FromItem> multipliers = tracer.getMultiplyingSources();
        if (rowIds.isEmpty() || multipliers.isEmpty() || !targets.containsAll(multipliers)) {
            return Optional.empty();
        }
        String probe = "SELECT 1 %s GROUP BY %s HAVING count(*) > 1 LIMIT 1"
                .formatted(
                        ProbeSqlBuilder.formatFromAndWhere(block, tracer.getRewriter(), List.of()),
                        String.join(", ", rowIds));
        ProbeQueryResult result = checkContext
                .probeRunner()
                .probeRowExistence(ProbeSqlBuilder.buildStandaloneSql(block, probe, tracer.getRewriter()));
        if (result != ProbeQueryResult.CONFIRMED) {
            return Optional.empty();
        }
        String table = source.table().name().name();
        String targetNames = TextFormatter.formatList(multipliers.stream()
                .flatMap(target -> checkContext.getQuery().findSourceTable(target).stream())
                .map(target -> target.name().name())
                .distinct()
                .toList());
        return Optional.of(Caveat.createRepairableCaveat(
                CaveatCode.JOIN_REPEATS_ROWS,
                "Some rows of %s are counted more than once, because they have several matches in %s."
                        .formatted(
                                SchemaObjectNameFormatter.humanizeIdentifier(table),
                                SchemaObjectNameFormatter.humanizeIdentifier(targetNames)),
                "The join key is not unique in %s, so rows of %s are repeated. Join one row per key, or use EXISTS. If the repetition is meant, send the same SQL again."
                        .formatted(targetNames, table)));
    }
}
