package dev.tabletalk.core.guard;

import dev.tabletalk.core.schema.AttributeKeyLocation.FreeTextKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.JsonDocumentKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.LookupTableKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.PseudonymKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.SiblingColumnKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.TextDocumentKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyMask;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ArraySubscript;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Finds out whether key masks change the result of a query. [KeyMaskSqlBuilder] protects the values
/// whatever this finds; its purpose is that a masked value does not pass for a missing one.
final class MaskedKeyAnalyzer {
    private static final Set<String> EXTRACTION_OPERATORS = Set.of("->", "->>", "#>", "#>>");
    private static final Set<String> PREDICATE_OPERATORS = Set.of("?", "?|", "?&", "@>", "@?", "@@");

    /// The operators and functions that yield a text or a boolean for the keys that they name.
    private static final Set<String> SCALAR_OPERATIONS =
            Set.of("->>", "#>>", "?", "?|", "?&", "@>", "json_extract_path_text", "jsonb_extract_path_text");

    private static final Pattern ARRAY_INDEX = Pattern.compile("-?\\d{1,4}");

    /// Matches a key in a JSON document or a JSON path.
    private static final Pattern EMBEDDED_KEY = Pattern.compile("(?<=\")[^\"]++(?=\"\\s*+:)|(?<=\\.|\\.\")\\w++");

    /// An expression that reads `container` by the keys in `selectors`.
    ///
    /// @param operation the operator or the function name
    private record JsonKeyAccessExpression(String operation, Expression container, List<Expression> selectors) {
        Stream<String> findAccessedKeys() {
            return selectors.stream()
                    .flatMap(selector -> selector.findNodes(Literal.class))
                    .flatMap(literal -> extractKeys(literal.value()));
        }

        boolean accessesOnlyHarmlessKeys(AttributeKeyMask mask) {
            return selectors.stream().allMatch(selector -> selector.stripCasts() instanceof Literal)
                    && findAccessedKeys().noneMatch(key -> isMaskedObjectKey(key, mask));
        }
    }

    private record MaskedColumn(Table table, Column column, AttributeKeyMask mask) {
        SourceColumn toSourceColumn() {
            return new SourceColumn(table.name(), column.name());
        }
    }

    private final ResolvedQuery query;
    private final List<MaskedColumn> maskedColumns = new ArrayList<>();

    MaskedKeyAnalyzer(ResolvedQuery query) {
        this.query = query;
        for (Table table : query.getReferencedTables()) {
            for (Column column : table.getVisibleColumns()) {
                column.masking().keyMasks().forEach(mask -> maskedColumns.add(new MaskedColumn(table, column, mask)));
            }
        }
    }

    /// Throws `SqlException` if the query asks a JSON column for a withheld key by name, or needs the value
    /// behind a pseudonym.
    void rejectHiddenJsonKeys() {
        if (maskedColumns.stream().anyMatch(masked -> masked.column().masking().isPseudonymized())) {
            new PseudonymUsageAnalyzer(query).rejectValueAccess();
        }
        for (MaskedColumn masked : maskedColumns) {
            if (masked.mask().location() instanceof JsonDocumentKeyLocation) {
                query.getNodes().stream()
                        .flatMap(node -> toKeyAccess(node).stream())
                        .filter(access ->
                                query.collectSourceColumns(access.container()).contains(masked.toSourceColumn()))
                        .flatMap(access ->
                                access.findAccessedKeys().filter(key -> isDeniedJsonKey(key, access, masked.mask())))
                        .findFirst()
                        .ifPresent(key -> {
                            throw SqlException.forHiddenKey(masked.table(), masked.column(), key);
                        });
            }
        }
    }

    /// Returns the columns with withheld keys that the query reads without confining itself to other
    /// keys.
    List<SourceColumn> findPartiallyReadColumns() {
        return maskedColumns.stream()
                .filter(this::mayReadHiddenKeys)
                .map(MaskedColumn::toSourceColumn)
                .distinct()
                .toList();
    }

    /// An unsampled name is refused only where it is certainly a key of the column. Elsewhere it may be
    /// an array element or a JSON path method, and the result gets a caveat instead.
    private boolean isDeniedJsonKey(String key, JsonKeyAccessExpression access, AttributeKeyMask mask) {
        return isMaskedObjectKey(key, mask)
                && (mask.hiddenKeys().contains(key)
                        || AttributeKeyMask.hasSensitiveSuffix(key)
                        || (EXTRACTION_OPERATORS.contains(access.operation())
                                && query.findTableField(findRootContainer(access.container(), mask))
                                        .isPresent()));
    }

    private static boolean isMaskedObjectKey(String key, AttributeKeyMask mask) {
        return mask.hidesKey(key) && !ARRAY_INDEX.matcher(key).matches();
    }

    private boolean mayReadHiddenKeys(MaskedColumn masked) {
        AttributeKeyMask mask = masked.mask();
        if (!query.collectSourceColumns(query.getSyntaxTree()).contains(masked.toSourceColumn())) {
            return false;
        }
        if (!mask.hidesListedOrUnsampledKeys()) {
            return query.findNodes(Literal.class).map(Literal::value).anyMatch(mask::hidesKey);
        }
        return switch (mask.location()) {
            case JsonDocumentKeyLocation _ -> readsWholeObject(masked);
            case PseudonymKeyLocation _ -> new PseudonymUsageAnalyzer(query).mayAffectResult(masked.toSourceColumn());
            case TextDocumentKeyLocation _, FreeTextKeyLocation _ -> true;
            case SiblingColumnKeyLocation(String keyColumn) ->
                !filtersByHarmlessKeys(masked, new SourceColumn(masked.table().name(), keyColumn));
            case LookupTableKeyLocation lookup ->
                !filtersByHarmlessKeys(masked, new SourceColumn(lookup.table(), lookup.labelColumn()));
        };
    }

    /// Returns whether each reference to the table has a condition that admits only harmless keys.
    private boolean filtersByHarmlessKeys(MaskedColumn masked, SourceColumn keyColumn) {
        long filterCount = Stream.concat(
                        query.findNodes(SimpleSelect.class).map(SimpleSelect::where),
                        query.findNodes(TableJoin.class).map(TableJoin::on))
                .flatMap(Optional::stream)
                .flatMap(Expression::splitConjuncts)
                .filter(condition -> switch (condition) {
                    case BinaryOperation(var _, Expression left, String operator, Expression right) ->
                        operator.equals("=")
                                && isReferenceToColumn(left, keyColumn)
                                && isHarmlessKey(right, masked.mask());
                    case InListPredicate(var _, Expression operand, boolean negated, List<Expression> values) ->
                        !negated
                                && isReferenceToColumn(operand, keyColumn)
                                && values.stream().allMatch(value -> isHarmlessKey(value, masked.mask()));
                    default -> false;
                })
                .count();
        return filterCount >= findTableReferences(masked).count();
    }

    private static boolean isHarmlessKey(Expression expression, AttributeKeyMask mask) {
        return expression
                .findStringLiteral()
                .filter(literal -> !mask.hidesKey(literal.value()))
                .isPresent();
    }

    /// Returns whether the query uses a document, or an object in it, other than to read a scalar by
    /// its key.
    private boolean readsWholeObject(MaskedColumn masked) {
        SourceColumn source = masked.toSourceColumn();
        List<Expression> containers = query.findNodes(Expression.class)
                .flatMap(expression -> findScalarAccess(expression).stream())
                .map(access -> findRootContainer(access, masked.mask()))
                .toList();
        List<ColumnReference> references = query.findNodes(ColumnReference.class)
                .filter(reference -> isReferenceToColumn(reference, source))
                .toList();
        return references.isEmpty()
                || !containers.containsAll(references)
                || findTableReferences(masked).anyMatch(query::hasImplicitColumnUse)
                || query.getOutputFields().stream().anyMatch(field -> isFieldFromColumn(field, source));
    }

    /// Returns the key access that `expression` is or casts, if the result cannot be an object.
    private Optional<Expression> findScalarAccess(Expression expression) {
        Expression operand = expression.stripCasts();
        return toKeyAccess(operand)
                .filter(access -> SCALAR_OPERATIONS.contains(access.operation())
                        || (expression instanceof TypeCast
                                && query.inferTypeFamily(expression).isNumber()))
                .map(_ -> operand);
    }

    /// Returns `expression` without the accesses by harmless keys that are applied to it.
    private static Expression findRootContainer(Expression expression, AttributeKeyMask mask) {
        return toKeyAccess(expression)
                .filter(access -> access.accessesOnlyHarmlessKeys(mask))
                .map(access -> findRootContainer(access.container(), mask))
                .orElse(expression);
    }

    private Stream<TableReference> findTableReferences(MaskedColumn masked) {
        return query.findNodes(TableReference.class)
                .filter(reference -> query.findTable(reference).equals(Optional.of(masked.table())));
    }

    private boolean isReferenceToColumn(Expression expression, SourceColumn column) {
        return query.findField(expression)
                .filter(field -> isFieldFromColumn(field, column))
                .isPresent();
    }

    private static boolean isFieldFromColumn(ResolvedField field, SourceColumn column) {
        return field.findTableField()
                .filter(tableField -> tableField.origins().contains(column))
                .isPresent();
    }

    private static Optional<JsonKeyAccessExpression> toKeyAccess(AstNode node) {
        return switch (node) {
            case BinaryOperation(var _, Expression left, String operator, Expression right)
            when EXTRACTION_OPERATORS.contains(operator) || PREDICATE_OPERATORS.contains(operator) ->
                Optional.of(new JsonKeyAccessExpression(operator, left, List.of(right)));
            case ArraySubscript subscript ->
                Optional.of(new JsonKeyAccessExpression("->", subscript.container(), subscript.bounds()));
            case FunctionCall call
            when call.getFunctionName().matches("jsonb?_(?:extract_path|path_|exists|value|query).*")
                    && !call.arguments().isEmpty() ->
                Optional.of(new JsonKeyAccessExpression(
                        call.getFunctionName(),
                        call.arguments().getFirst(),
                        call.arguments().subList(1, call.arguments().size())));
            default -> Optional.empty();
        };
    }

    /// Returns the keys in `literal`, which is a key, an array of keys, a JSON document or a JSON path.
    private static Stream<String> extractKeys(String literal) {
        if (literal.startsWith("{") && !literal.contains(":")) {
            return Pattern.compile("[{}\",]+")
                    .splitAsStream(literal)
                    .map(String::strip)
                    .filter(key -> !key.isEmpty());
        }
        return literal.contains("\":") || literal.contains("$.") || literal.contains("$[")
                ? EMBEDDED_KEY.matcher(literal).results().map(MatchResult::group)
                : Stream.of(literal);
    }
}
