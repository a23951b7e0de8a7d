package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.ResultRowNormalizer;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.query.facts.TableFact.EncodedColumn;
import dev.tabletalk.core.query.facts.ValueEncoding;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ComparisonPredicate;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.TextEdit;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects numbers or dates that are stored as text or integers and are sorted, compared or subtracted
/// in that form. It decodes each such use and compares the results.
final class EncodedValueCheck {
    private static final Set<String> RANGE_OPERATORS = Set.of("<", "<=", ">", ">=", "between", "not between");
    private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    private final ResolvedQuery query;
    private final EncodedColumnGroup encodedColumns;
    private final List<TextEdit> edits = new ArrayList<>();
    private final Set<String> decodedColumns = new LinkedHashSet<>();

    private record EncodedColumnGroup(Table table, ValueEncoding encoding, Set<String> names) {}

    private EncodedValueCheck(ResolvedQuery query, EncodedColumnGroup encodedColumns) {
        this.query = query;
        this.encodedColumns = encodedColumns;
    }

    static Stream<Caveat> findCaveats(QueryTableFacts facts) {
        return facts.getQuery().getReferencedTables().stream()
                .flatMap(table -> facts
                        .findFacts(table, EncodedColumn.class)
                        .collect(Collectors.groupingBy(
                                EncodedColumn::encoding,
                                LinkedHashMap::new,
                                Collectors.mapping(EncodedColumn::column, Collectors.toSet())))
                        .entrySet()
                        .stream()
                        .map(entry -> new EncodedColumnGroup(table, entry.getKey(), entry.getValue())))
                .flatMap(columns -> new EncodedValueCheck(facts.getQuery(), columns).checkUses(facts).stream());
    }

    private Optional<Caveat> checkUses(QueryTableFacts facts) {
        ValueEncoding encoding = encodedColumns.encoding();
        query.getNodes().forEach(encoding.isStoredAsText() ? this::decodeTextUse : this::decodeIntegerUse);
        query.getAnalysis().getComparisons().stream()
                .filter(comparison -> isEncoded(comparison.operand()))
                .forEach(encoding.isStoredAsText() ? this::decodeTextComparison : this::decodeIntegerComparison);
        if (edits.isEmpty()) {
            return Optional.empty();
        }
        // Unlike in other checks, the order of the rows matters.
        ResultTable original = facts.getCheckContext().result();
        int rowLimit = original.truncated() ? original.rows().size() : Integer.MAX_VALUE;
        String column = decodedColumns.iterator().next();
        return SoundRewrite.runRewrite(facts.getCheckContext(), TextEdit.applyEdits(query.getSql(), edits))
                .filter(result -> !normalizeRows(result, rowLimit).equals(normalizeRows(original, rowLimit)))
                .map(_ -> Caveat.createRepairableCaveat(
                        CaveatCode.NUMBER_OR_DATE_AS_TEXT,
                        "%s in %s is %s, and it was used without being converted, which changes this result."
                                .formatted(
                                        TextFormatter.capitalizeFirstLetter(
                                                SchemaObjectNameFormatter.humanizeIdentifier(column)),
                                        QueryTableFacts.formatTableName(encodedColumns.table()),
                                        encoding.getDescription()),
                        "%s is %s. Sort, compare and calculate with %s."
                                .formatted(
                                        SqlQuoter.quoteIdentifier(column),
                                        encoding.getDescription(),
                                        encoding.formatDecodingSql(SqlQuoter.quoteIdentifier(column)))));
    }

    private void decodeTextUse(AstNode node) {
        boolean dayFirst = encodedColumns.encoding() == ValueEncoding.DAY_FIRST_TEXT;
        switch (node) {
            case SortKey key
            when isEncoded(query.resolveKeyExpression(key.expression())) && !isDistinctKey(key) -> {
                Expression value = query.resolveKeyExpression(key.expression());
                replaceNode(
                        key,
                        "%s IS NULL%s, %s"
                                .formatted(
                                        query.getSourceText(value),
                                        key.nullsFirst() ? " DESC" : "",
                                        formatSortKey(value, key.descending())));
            }
            case FunctionCall call
            when call.isAggregate()
                    && Set.of("min", "max").contains(call.getFunctionName())
                    && isEncoded(call.arguments().getFirst()) ->
                replaceNode(
                        call,
                        "(array_agg(%s ORDER BY %s)%s)[1]"
                                .formatted(
                                        query.getSourceText(call.arguments().getFirst()),
                                        formatSortKey(
                                                call.arguments().getFirst(),
                                                call.getFunctionName().equals("max")),
                                        call.filter()
                                                .map(filter -> " FILTER (WHERE " + query.getSourceText(filter) + ")")
                                                .orElse("")));
            case TypeCast cast
            when dayFirst && cast.type().getTypeFamily() == TypeFamily.DATE && isEncoded(cast.operand()) ->
                replaceNode(cast, decodeValue(cast.operand()));
            default -> {}
        }
    }

    private void decodeTextComparison(ComparisonPredicate comparison) {
        ValueEncoding encoding = encodedColumns.encoding();
        Predicate<Expression> isIsoDate = value -> encoding.isDate()
                && value instanceof Literal literal
                && ISO_DATE.matcher(literal.value()).matches();
        Predicate<Expression> isEncodedLiteral =
                value -> value instanceof Literal literal && encoding.matchesValue(literal.value());
        if (RANGE_OPERATORS.contains(comparison.operator())
                && comparison.values().stream()
                        .allMatch(isIsoDate.or(isEncodedLiteral).or(this::isEncoded))) {
            replaceNode(comparison.operand(), decodeValue(comparison.operand()));
            comparison.values().stream()
                    .filter(isEncodedLiteral)
                    .forEach(value -> replaceNode(value, encoding.formatDecodingSql(query.getSourceText(value))));
        }
    }

    private void decodeIntegerUse(AstNode node) {
        ValueEncoding encoding = encodedColumns.encoding();
        switch (node) {
            case BinaryOperation difference
            when encoding == ValueEncoding.DATE_KEY
                    && difference.operator().equals("-")
                    && isEncoded(difference.left())
                    && isEncoded(difference.right()) ->
                replaceNode(difference, decodeValue(difference.left()) + " - " + decodeValue(difference.right()));
            case FunctionCall call
            when encoding == ValueEncoding.EPOCH_MILLISECONDS
                    && call.getFunctionName().equals("to_timestamp")
                    && isEncoded(call.arguments().getFirst()) ->
                replaceNode(call, decodeValue(call.arguments().getFirst()));
            default -> {}
        }
    }

    /// Corrects days that are subtracted from a `YYYYMMDD` key, and seconds that are compared with
    /// milliseconds.
    private void decodeIntegerComparison(ComparisonPredicate comparison) {
        ValueEncoding encoding = encodedColumns.encoding();
        for (Expression value : comparison.values()) {
            String sql = query.getSourceText(value);
            if (encoding == ValueEncoding.DATE_KEY
                    && value instanceof BinaryOperation offset
                    && Set.of("+", "-").contains(offset.operator())
                    && offset.right() instanceof Literal dayCount
                    && dayCount.value().matches("(?!.00)\\d{1,3}")) {
                recordColumn(comparison.operand());
                replaceNode(
                        value,
                        "to_char(%s %s %s, 'YYYYMMDD')::int"
                                .formatted(
                                        encoding.formatDecodingSql("(" + query.getSourceText(offset.left()) + ")"),
                                        offset.operator(),
                                        dayCount.value()));
            } else if (encoding == ValueEncoding.EPOCH_MILLISECONDS
                    && sql.matches("(?is).*\\bepoch\\b.*")
                    && !sql.matches("(?s).*(1000|1e3).*")) {
                recordColumn(comparison.operand());
                replaceNode(value, "(" + sql + ") * 1000");
            }
        }
    }

    private boolean isEncoded(Expression expression) {
        return query.findTableField(expression)
                .filter(field -> field.table()
                                .name()
                                .equals(encodedColumns.table().name())
                        && encodedColumns.names().contains(field.column().name()))
                .isPresent();
    }

    /// Returns whether `DISTINCT` requires the query to sort by exactly the expression of `key`.
    private boolean isDistinctKey(SortKey key) {
        return query.getAnalysis()
                .findEnclosingBlock(key)
                .map(QueryBlock::getSelect)
                .filter(select -> select.hasPlainDistinct()
                        || select.distinctOn().stream()
                                .map(query::getSourceText)
                                .anyMatch(query.getSourceText(key.expression())::equals))
                .isPresent();
    }

    private String formatSortKey(Expression value, boolean descending) {
        return decodeValue(value) + (descending ? " DESC" : "") + " NULLS LAST";
    }

    private String decodeValue(Expression value) {
        recordColumn(value);
        return encodedColumns.encoding().formatLenientDecodingSql(query.getSourceText(value));
    }

    private void recordColumn(Expression value) {
        decodedColumns.add(query.findTableField(value).orElseThrow().column().name());
    }

    /// Replaces `node` unless an earlier edit overlaps it.
    private void replaceNode(AstNode node, String sql) {
        SourceSpan span = node.span();
        if (edits.stream().noneMatch(edit -> edit.span().containsSpan(span) || span.containsSpan(edit.span()))) {
            edits.add(new TextEdit(span, sql));
        }
    }

    private static List<List<String>> normalizeRows(ResultTable result, int rowLimit) {
        return result.rows().stream()
                .limit(rowLimit)
                .map(ResultRowNormalizer::normalizeRow)
                .toList();
    }
}
