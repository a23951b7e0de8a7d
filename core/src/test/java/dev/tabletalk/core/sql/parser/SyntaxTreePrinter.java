package dev.tabletalk.core.sql.parser;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.CommonTableExpression;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.AndExpression;
import dev.tabletalk.core.sql.ast.Expression.ArrayConstructor;
import dev.tabletalk.core.sql.ast.Expression.ArraySubquery;
import dev.tabletalk.core.sql.ast.Expression.ArraySubscript;
import dev.tabletalk.core.sql.ast.Expression.BetweenPredicate;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.CollateExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.ExistsPredicate;
import dev.tabletalk.core.sql.ast.Expression.FieldAccess;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.GroupingSet;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.InSubqueryPredicate;
import dev.tabletalk.core.sql.ast.Expression.IsPredicate;
import dev.tabletalk.core.sql.ast.Expression.LikePredicate;
import dev.tabletalk.core.sql.ast.Expression.NamedArgument;
import dev.tabletalk.core.sql.ast.Expression.OrExpression;
import dev.tabletalk.core.sql.ast.Expression.QuantifiedComparison;
import dev.tabletalk.core.sql.ast.Expression.RowConstructor;
import dev.tabletalk.core.sql.ast.Expression.SessionValueFunction;
import dev.tabletalk.core.sql.ast.Expression.SubqueryExpression;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.DerivedTable;
import dev.tabletalk.core.sql.ast.FromItem.FunctionTable;
import dev.tabletalk.core.sql.ast.FromItem.TableFunctionCall;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.FromItem.TableSampleClause;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation;
import dev.tabletalk.core.sql.ast.QueryBody.ValuesClause;
import dev.tabletalk.core.sql.ast.SelectItem;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.ast.TypeName;
import dev.tabletalk.core.sql.ast.WindowSpecification;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// Prints every field and span of a syntax tree as an S-expression, in the format that `syntax-trees.txt` defines.
///
/// All labels are string constants, so renaming a node type or a record component does not change the output.
final class SyntaxTreePrinter {
    private static final int MAX_LINE_LENGTH = 120;
    private static final String INDENT = "  ";

    private SyntaxTreePrinter() {}

    static String printTree(AstNode root) {
        return convertNode(root).formatIndentedTree("");
    }

    private static SExpression convertNode(AstNode node) {
        return switch (node) {
            case QueryBody body -> convertQueryBody(body);
            case FromItem item -> convertFromItem(item);
            case Expression expression -> convertExpression(expression);
            case CommonTableExpression commonTableExpression ->
                new SExpression("cte", commonTableExpression.span())
                        .addName("", commonTableExpression.name())
                        .addNames("columns=", commonTableExpression.columns())
                        .addNames("added-columns=", commonTableExpression.addedColumns())
                        .addChild(commonTableExpression.query())
                        .addGroup("cycle-marks", commonTableExpression.cycleMarks());
            case SelectItem item ->
                new SExpression("item", item.span())
                        .addName("as=", item.alias())
                        .addChild(item.expression());
            case SortKey key ->
                new SExpression("sort-key", key.span())
                        .addFlag("desc", key.descending())
                        .addFlag("nulls-first", key.nullsFirst())
                        .addChild(key.expression());
            case WindowSpecification windowSpecification ->
                new SExpression("window", windowSpecification.span())
                        .addName("name=", windowSpecification.name())
                        .addName("base=", windowSpecification.base())
                        .addGroup("partition-by", windowSpecification.partitionBy())
                        .addGroup("order-by", windowSpecification.orderBy())
                        .addGroup("frame-offsets", windowSpecification.frameOffsets());
            case TypeName type ->
                new SExpression("type", type.span())
                        .addName("schema=", type.schema())
                        .addAttribute(type.name())
                        .addFlag(
                                "modifiers=" + String.join(",", type.modifiers()),
                                !type.modifiers().isEmpty())
                        .addFlag("array", type.array());
        };
    }

    private static SExpression convertQueryBody(QueryBody body) {
        return switch (body) {
            case SelectQuery query ->
                new SExpression("query", query.span())
                        .addFlag("recursive", query.recursive())
                        .addFlag("with-ties", query.withTies())
                        .addGroup("with", query.ctes())
                        .addChild(query.body())
                        .addGroup("order-by", query.orderBy())
                        .addGroup("limit", query.limit())
                        .addGroup("offset", query.offset());
            case SimpleSelect select ->
                new SExpression("select", select.span())
                        .addFlag("distinct", select.distinct())
                        .addGroup("distinct-on", select.distinctOn())
                        .addChildren(select.items())
                        .addGroup("from", select.from())
                        .addGroup("where", select.where())
                        .addGroup("group-by", select.groupBy())
                        .addGroup("having", select.having())
                        .addGroup("windows", select.windows());
            case SetOperation operation -> {
                String label = switch (operation.operator()) {
                    case UNION -> "union";
                    case INTERSECT -> "intersect";
                    case EXCEPT -> "except";
                };
                yield new SExpression(label, operation.span())
                        .addFlag("all", operation.all())
                        .addChild(operation.left())
                        .addChild(operation.right());
            }
            case ValuesClause valuesClause ->
                new SExpression("values", valuesClause.span()).addChildren(valuesClause.rows());
        };
    }

    private static SExpression convertFromItem(FromItem item) {
        SExpression converted = switch (item) {
            case TableReference table ->
                new SExpression("table", table.span())
                        .addFlag("only", table.only())
                        .addPath(table.path())
                        .addConvertedNode(table.sample().stream().toList(), SyntaxTreePrinter::convertTableSample);
            case DerivedTable derivedTable ->
                new SExpression("derived-table", derivedTable.span())
                        .addFlag("lateral", derivedTable.lateral())
                        .addChild(derivedTable.query());
            case FunctionTable table ->
                new SExpression("function-table", table.span())
                        .addFlag("ordinality", table.ordinality())
                        .addConvertedNode(table.sources(), SyntaxTreePrinter::convertRowSource);
            case TableJoin join -> {
                String label = switch (join.kind()) {
                    case INNER -> "inner-join";
                    case LEFT -> "left-join";
                    case RIGHT -> "right-join";
                    case FULL -> "full-join";
                    case CROSS -> "cross-join";
                };
                yield new SExpression(label, join.span())
                        .addFlag("natural", join.natural())
                        .addNames("using=", join.using())
                        .addName("using-as=", join.usingAlias())
                        .addChild(join.left())
                        .addChild(join.right())
                        .addGroup("on", join.on());
            }
        };
        return item.alias()
                .map(alias -> converted.addName("as=", alias.name()).addNames("columns=", alias.columns()))
                .orElse(converted);
    }

    private static SExpression convertTableSample(TableSampleClause tableSampleClause) {
        return new SExpression("sample", tableSampleClause.span())
                .addName("", tableSampleClause.method())
                .addChildren(tableSampleClause.arguments());
    }

    private static SExpression convertRowSource(TableFunctionCall source) {
        return new SExpression("source")
                .addChild(source.function())
                .addConvertedNode(
                        source.declaredColumns(),
                        column -> new SExpression("declared-column")
                                .addName("", column.name())
                                .addChild(column.type()));
    }

    private static SExpression convertExpression(Expression expression) {
        SourceSpan span = expression.span();
        return switch (expression) {
            case Expression.Literal literal -> {
                String label = switch (literal.kind()) {
                    case STRING -> "string";
                    case INTEGER -> "integer";
                    case DECIMAL -> "decimal";
                    case BOOLEAN -> "boolean";
                    case BITS -> "bits";
                    case NULL -> "null";
                };
                yield new SExpression(label, span).addText(literal.value());
            }
            case ColumnReference column ->
                new SExpression("column", span)
                        .addPath(Stream.concat(column.qualifier().stream(), Stream.of(column.name()))
                                .toList());
            case ColumnWildcard columnWildcard -> new SExpression("star", span).addPath(columnWildcard.qualifier());
            case SessionValueFunction value ->
                new SExpression("session-value", span)
                        .addAttribute(value.keyword())
                        .addFlag(
                                "precision=" + value.precision().orElse(""),
                                value.precision().isPresent());
            case TypeCast cast ->
                new SExpression("cast", span).addChild(cast.operand()).addChild(cast.type());
            case UnaryOperation unaryOperation ->
                new SExpression("unary", span)
                        .addText(unaryOperation.operator())
                        .addChild(unaryOperation.operand());
            case BinaryOperation binaryOperation ->
                new SExpression("binary", span)
                        .addText(binaryOperation.operator())
                        .addChild(binaryOperation.left())
                        .addChild(binaryOperation.right());
            case AndExpression andExpression -> new SExpression("and", span).addChildren(andExpression.operands());
            case OrExpression orExpression -> new SExpression("or", span).addChildren(orExpression.operands());
            case IsPredicate isPredicate ->
                new SExpression("is", span)
                        .addFlag("not", isPredicate.negated())
                        .addText(isPredicate.test())
                        .addChild(isPredicate.operand());
            case LikePredicate likePredicate ->
                new SExpression("like", span)
                        .addFlag("not", likePredicate.negated())
                        .addText(likePredicate.operator())
                        .addChild(likePredicate.operand())
                        .addChild(likePredicate.pattern())
                        .addGroup("escape", likePredicate.escape());
            case BetweenPredicate betweenPredicate ->
                new SExpression("between", span)
                        .addFlag("not", betweenPredicate.negated())
                        .addFlag("symmetric", betweenPredicate.symmetric())
                        .addChild(betweenPredicate.operand())
                        .addChild(betweenPredicate.low())
                        .addChild(betweenPredicate.high());
            case InListPredicate in ->
                new SExpression("in-list", span)
                        .addFlag("not", in.negated())
                        .addChild(in.operand())
                        .addGroup("elements", in.values());
            case InSubqueryPredicate in ->
                new SExpression("in-query", span)
                        .addFlag("not", in.negated())
                        .addChild(in.operand())
                        .addChild(in.query());
            case QuantifiedComparison quantifiedComparison ->
                new SExpression("quantified", span)
                        .addText(quantifiedComparison.operator())
                        .addAttribute(quantifiedComparison.all() ? "all" : "any")
                        .addChild(quantifiedComparison.operand())
                        .addChild(quantifiedComparison.candidates());
            case ExistsPredicate existsPredicate -> new SExpression("exists", span).addChild(existsPredicate.query());
            case SubqueryExpression subqueryExpression ->
                new SExpression("subquery", span).addChild(subqueryExpression.query());
            case ArraySubquery array -> new SExpression("array-query", span).addChild(array.query());
            case ArrayConstructor array -> new SExpression("array", span).addChildren(array.elements());
            case RowConstructor rowConstructor -> new SExpression("row", span).addChildren(rowConstructor.elements());
            case CaseExpression caseExpression ->
                new SExpression("case", span)
                        .addGroup("operand", caseExpression.operand())
                        .addConvertedNode(
                                caseExpression.branches(),
                                branch -> new SExpression("when")
                                        .addChild(branch.condition())
                                        .addChild(branch.result()))
                        .addGroup("else", caseExpression.elseResult());
            case FunctionCall call ->
                new SExpression("call", span)
                        .addName("schema=", call.schema())
                        .addName("", call.function())
                        .addFlag("distinct", call.distinct())
                        .addChildren(call.arguments())
                        .addGroup("order-by", call.orderBy())
                        .addGroup("filter", call.filter())
                        .addGroup("over", call.window());
            case NamedArgument argument ->
                new SExpression("named-argument", span)
                        .addName("", argument.name())
                        .addChild(argument.value());
            case ArraySubscript subscript ->
                new SExpression("subscript", span)
                        .addFlag("slice", subscript.slice())
                        .addChild(subscript.container())
                        .addGroup("bounds", subscript.bounds());
            case FieldAccess access ->
                new SExpression("field-access", span)
                        .addName("", access.field())
                        .addChild(access.row());
            case CollateExpression collateExpression ->
                new SExpression("collate", span)
                        .addPath(collateExpression.collation())
                        .addChild(collateExpression.operand());
            case GroupingSet grouping ->
                new SExpression("grouping-set", span)
                        .addAttribute(grouping.kind())
                        .addChildren(grouping.elements());
        };
    }

    private static String formatSpan(SourceSpan span) {
        return "@" + span.start() + "-" + span.end();
    }

    /// A mutable `(head attribute… child…)` list. The `add` methods skip false flags and empty values.
    private static final class SExpression {
        private final Optional<SourceSpan> span;
        private final List<String> headTokens = new ArrayList<>();
        private final List<SExpression> children = new ArrayList<>();

        SExpression(String label) {
            this.span = Optional.empty();
            headTokens.add(label);
        }

        SExpression(String label, SourceSpan span) {
            this.span = Optional.of(span);
            headTokens.add(label + formatSpan(span));
        }

        SExpression addAttribute(String attribute) {
            headTokens.add(attribute);
            return this;
        }

        SExpression addFlag(String attribute, boolean isSet) {
            return isSet ? addAttribute(attribute) : this;
        }

        SExpression addText(String text) {
            return addAttribute(
                    "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'");
        }

        SExpression addName(String prefix, Identifier identifier) {
            return addAttribute(prefix + formatName(identifier));
        }

        SExpression addName(String prefix, Optional<Identifier> name) {
            return addNames(prefix, name.stream().toList());
        }

        SExpression addNames(String prefix, List<Identifier> names) {
            return addFlag(prefix + names.stream().map(this::formatName).collect(joining(",")), !names.isEmpty());
        }

        SExpression addPath(List<Identifier> path) {
            return addFlag(path.stream().map(this::formatName).collect(joining(".")), !path.isEmpty());
        }

        SExpression addChild(AstNode node) {
            return addChildren(List.of(node));
        }

        SExpression addChildren(List<? extends AstNode> nodes) {
            return addConvertedNode(nodes, SyntaxTreePrinter::convertNode);
        }

        <T> SExpression addConvertedNode(List<T> values, Function<T, SExpression> converter) {
            values.stream().map(converter).forEach(children::add);
            return this;
        }

        SExpression addGroup(String label, Optional<? extends AstNode> node) {
            return addGroup(label, node.stream().toList());
        }

        SExpression addGroup(String label, List<? extends AstNode> nodes) {
            if (!nodes.isEmpty()) {
                children.add(new SExpression(label).addChildren(nodes));
            }
            return this;
        }

        /// Returns one line if it fits in `MAX_LINE_LENGTH`, and otherwise one line for the head and each child.
        String formatIndentedTree(String indent) {
            String line = indent + formatSingleLine();
            if (line.length() <= MAX_LINE_LENGTH || children.isEmpty()) {
                return line;
            }
            return children.stream()
                    .map(child -> child.formatIndentedTree(indent + INDENT))
                    .collect(joining("\n", indent + "(" + String.join(" ", headTokens) + "\n", ")"));
        }

        private String formatSingleLine() {
            return Stream.concat(headTokens.stream(), children.stream().map(SExpression::formatSingleLine))
                    .collect(joining(" ", "(", ")"));
        }

        private String formatName(Identifier identifier) {
            String text =
                    identifier.quoted() ? '"' + identifier.value().replace("\"", "\\\"") + '"' : identifier.value();
            return span.equals(Optional.of(identifier.span())) ? text : text + formatSpan(identifier.span());
        }
    }
}
