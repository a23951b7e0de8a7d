package dev.tabletalk.core.sql.analyzer;

import static dev.tabletalk.core.sql.analyzer.DateLiteral.MONTH_REGEX;
import static dev.tabletalk.core.sql.analyzer.DateLiteral.YEAR_REGEX;

import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ArrayConstructor;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Expression.QuantifiedComparison;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.SelectQuery;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Derives the [DateLiteral]s of a query, from each literal's text and the expression that it is compared with.
final class DateLiteralExtractor {

    /// Matches a value that is a date regardless of the other operand: 2026-12-01, 2026-12%, 1/12/2026, December
    /// 2026, 2026-Q4, FY26.
    private static final Pattern DATE = Pattern.compile(String.join(
            "|",
            "[%^]?" + YEAR_REGEX + "[-/.](?:\\d\\d?(?:[-/.]\\d\\d?(?:[ t].*)?)?)?[-%]*",
            "\\d\\d?[-/.]\\d\\d?[-/.]" + YEAR_REGEX + ".*",
            ".{0,5}\\b" + MONTH_REGEX + "\\b.{0,6}" + YEAR_REGEX + ".*",
            YEAR_REGEX + "[ -]?(?:[qwhm]\\d\\d?|" + MONTH_REGEX + ")",
            "[qh][1-4][ /-]?" + YEAR_REGEX,
            "fy ?\\d{2,4}.{0,4}"));

    /// Matches a value that is a date if the other operand is time-related: 2026, 202612, 20261201, or epoch
    /// seconds or milliseconds.
    private static final Pattern DATE_AS_NUMBER =
            Pattern.compile("%?" + YEAR_REGEX + "(?:\\d\\d){0,2}(?:\\.0)?%?|1\\d{9}(?:\\d{3})?");

    private static final Pattern PART_OF_YEAR = Pattern.compile("q?\\d\\d?|" + MONTH_REGEX);

    /// Matches sentinel dates that mean "always" or "never", or that serve as the origin of time buckets.
    private static final Pattern SENTINEL_DATE =
            Pattern.compile("(?:0001|1900|1970)-01-01.*|(?:2099|2999|9999)-.*|-?infinity|epoch");

    private static final Pattern RELATIVE_DATE_KEYWORD = Pattern.compile(".*\\b(?:now|today|tomorrow|yesterday)\\b.*");

    private static final Pattern TIME_KEYWORD = Pattern.compile(
            ".*(?:year|yr|yyyy|fy|date|day|month|quarter|period|season|cohort|time|epoch|_at\\b|_on\\b|\\bts\\b|jahr|ann[eéo]|año|\\bano\\b|年).*");

    private static final Pattern PART_OF_YEAR_KEYWORD =
            Pattern.compile(".*(?<![a-z])(?:month|mm|mon|quarter|qtr|q|week|iw)(?![a-z]).*");

    /// Matches the year of 2026-12-01, 1/12/2026, FY2026, 202612 and 20261201.
    private static final Pattern YEAR_IN_DATE = Pattern.compile("(?<!\\d)(" + YEAR_REGEX + ")(?:\\d\\d){0,2}(?!\\d)");

    private static final Pattern YEAR_KEYWORD = Pattern.compile("(?i)year|yyyy|\\byr\\b|\\bmake_(?:date|timestamp)");

    private final ResolvedQuery query;
    private final boolean hasYearKeyword;

    private DateLiteralExtractor(ResolvedQuery query) {
        this.query = query;
        this.hasYearKeyword = YEAR_KEYWORD.matcher(query.getSql()).find();
    }

    static List<DateLiteral> extractLiterals(QueryAnalysis analysis) {
        var extractor = new DateLiteralExtractor(analysis.getQuery());
        Map<Integer, DateLiteral> literalsByOffset = new TreeMap<>();
        for (AstNode parent : analysis.getQuery().getNodes()) {
            for (AstNode child : parent.getChildren()) {
                unwrapLiterals(child)
                        .filter(literal -> extractor.isFixedDate(literal, child, parent))
                        .forEach(literal -> literalsByOffset.put(
                                literal.span().start(),
                                new DateLiteral(literal.value(), extractor.findYear(literal, child, parent))));
            }
        }
        return List.copyOf(literalsByOffset.values());
    }

    /// Returns the year in `literal`. A number that is compared with nothing, as in `coalesce(fee, 2000)`, is as
    /// likely to be an amount, so it is a year only in a query that mentions years.
    private OptionalInt findYear(Literal literal, AstNode operand, AstNode parent) {
        Matcher year = YEAR_IN_DATE.matcher(literal.value());
        boolean mayBeAmount = literal.kind() != LiteralKind.STRING
                && !hasYearKeyword
                && findOtherOperand(operand, parent).isEmpty();
        return !mayBeAmount && year.find() ? OptionalInt.of(Integer.parseInt(year.group(1))) : OptionalInt.empty();
    }

    private static Optional<Expression> findOtherOperand(AstNode operand, AstNode parent) {
        return switch (parent) {
            case QuantifiedComparison quantified -> Optional.of(quantified.operand());
            // The values of `CASE month WHEN 12 THEN …` label rows and do not select them.
            case CaseExpression _ -> Optional.empty();
            case BinaryOperation operation ->
                ComparisonPredicate.normalizePredicate(operation)
                        .map(ComparisonPredicate::operand)
                        .filter(side -> !side.equals(operand))
                        .findFirst();
            case Expression predicate ->
                ComparisonPredicate.normalizePredicate(predicate)
                        .map(ComparisonPredicate::operand)
                        .findFirst();
            default -> Optional.empty();
        };
    }

    /// Returns the literals of `node`, unwrapping casts and arrays, so that the elements of `ARRAY[2025, 2026]`
    /// are classified by the expression that the array is compared with.
    private static Stream<Literal> unwrapLiterals(AstNode node) {
        return switch (node) {
            case Literal literal -> Stream.of(literal);
            case TypeCast cast -> unwrapLiterals(cast.operand());
            case ArrayConstructor array -> array.elements().stream().flatMap(DateLiteralExtractor::unwrapLiterals);
            default -> Stream.empty();
        };
    }

    private boolean isFixedDate(Literal literal, AstNode operand, AstNode parent) {
        String value = literal.value().toLowerCase(Locale.ROOT).strip();
        if (parent instanceof TypeCast
                || parent instanceof ArrayConstructor
                || isDateBinOrigin(operand, parent)
                || SENTINEL_DATE.matcher(value).matches()
                || RELATIVE_DATE_KEYWORD.matcher(value).matches()) {
            return false;
        }
        boolean isString = literal.kind() == LiteralKind.STRING;
        if (isString
                && (DATE.matcher(value).matches()
                        || (operand instanceof Expression cast
                                && query.inferTypeFamily(cast).isDateOrTimestamp()))) {
            return true;
        }
        Optional<Expression> otherOperand = findOtherOperand(operand, parent);
        if (otherOperand.isEmpty()) {
            return DATE_AS_NUMBER.matcher(value).matches() && !isQuantityContext(parent);
        }
        String otherOperandText = expandExpressionText(otherOperand.get());
        return (isString && query.inferTypeFamily(otherOperand.get()).isDateOrTimestamp())
                || (DATE_AS_NUMBER.matcher(value).matches()
                        && TIME_KEYWORD.matcher(otherOperandText).matches())
                || (PART_OF_YEAR.matcher(value).matches()
                        && PART_OF_YEAR_KEYWORD.matcher(otherOperandText).matches()
                        && isColumnEqualityFilter(otherOperand.get(), parent));
    }

    /// Returns whether `comparison` tests a table column for equality. `month = 12` selects December, whereas
    /// `month >= 4` usually determines the current fiscal year.
    private boolean isColumnEqualityFilter(Expression expression, AstNode comparison) {
        boolean isEquality = !(comparison instanceof BinaryOperation binaryOperation)
                || binaryOperation.operator().equals("=");
        return isEquality && !query.collectSourceColumns(expression).isEmpty();
    }

    private static boolean isDateBinOrigin(AstNode operand, AstNode parent) {
        return parent instanceof FunctionCall call
                && call.getFunctionName().equals("date_bin")
                && call.arguments().getLast().equals(operand);
    }

    /// Returns whether `parent` uses the literal as a quantity, as in `LIMIT 2000` and `pounds / 2000`.
    private static boolean isQuantityContext(AstNode parent) {
        return parent instanceof SelectQuery
                || (parent instanceof BinaryOperation binaryOperation
                        && Set.of("*", "/", "%").contains(binaryOperation.operator()));
    }

    /// Returns the lowercase text of `expression`, followed by the definitions of the aliases that it references.
    private String expandExpressionText(Expression expression) {
        Stream<String> definitions = expression
                .findNodes(ColumnReference.class)
                .flatMap(column -> query.findField(column).stream())
                .map(field -> field.getDefiningField() instanceof ComputedField computedField
                        ? query.getSourceText(computedField.expression())
                        : field.getDefiningField().name());
        return Stream.concat(Stream.of(query.getSourceText(expression)), definitions)
                .collect(Collectors.joining(" "))
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\s", " ");
    }
}
