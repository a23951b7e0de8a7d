package dev.tabletalk.core.sql.parser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin.JoinKind;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation.SetOperator;
import dev.tabletalk.core.sql.ast.SelectItem;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/// Compares the parser's trees, spans and error codes with `syntax-trees.txt`.
class SyntaxTreeTest {
    private static final Pattern CASE_START = Pattern.compile("^-- case: ", Pattern.MULTILINE);
    private static final Pattern CASE_BODY = Pattern.compile(
            "(?<name>[^\n]+)\n(?<sql>.*?)\n-- (?<kind>tree|expression|error):(?<expected>.+)", Pattern.DOTALL);

    /// One case of the fixture.
    ///
    /// @param expectationKind `tree`, `expression` or `error`
    private record SyntaxTreeCase(String name, String sql, String expectationKind, String expected) {}

    @TestFactory
    Stream<DynamicTest> parsesEachFixtureCase() throws IOException {
        return loadCases().stream().map(testCase -> dynamicTest(testCase.name(), () -> assertParseResult(testCase)));
    }

    @Test
    void coversEveryNodeTypeInFixture() throws IOException {
        assertThat(parseFixtureNodes().stream().<Class<?>>map(AstNode::getClass).distinct())
                .containsExactlyInAnyOrderElementsOf(
                        streamConcreteTypes(AstNode.class).distinct().toList());
    }

    @Test
    void coversEveryLiteralKindJoinKindAndSetOperatorInFixture() throws IOException {
        List<AstNode> nodes = parseFixtureNodes();

        assertThat(filterByType(nodes, Expression.Literal.class).map(Expression.Literal::kind))
                .contains(LiteralKind.values());
        assertThat(filterByType(nodes, TableJoin.class).map(TableJoin::kind)).contains(JoinKind.values());
        assertThat(filterByType(nodes, SetOperation.class).map(SetOperation::operator))
                .contains(SetOperator.values());
    }

    private static void assertParseResult(SyntaxTreeCase testCase) {
        if (testCase.expectationKind().equals("error")) {
            assertThatExceptionOfType(SqlException.class)
                    .isThrownBy(() -> parseStatement(testCase.sql()))
                    .extracting(exception -> exception.toProblem().code())
                    .isEqualTo(ProblemCode.valueOf(testCase.expected()));
        } else {
            assertThat(SyntaxTreePrinter.printTree(parseExpectedRoot(testCase)))
                    .as(testCase.sql())
                    .isEqualTo(testCase.expected());
        }
    }

    /// Returns the node whose tree `testCase` expects: the whole query, or the expression of its only select item.
    private static AstNode parseExpectedRoot(SyntaxTreeCase testCase) {
        SelectQuery query = parseStatement(testCase.sql());
        if (testCase.expectationKind().equals("tree")) {
            return query;
        }
        List<SelectItem> items = ((SimpleSelect) query.body()).items();
        assertThat(items).as("select items of %s", testCase.sql()).hasSize(1);
        return items.getFirst().expression();
    }

    private static SelectQuery parseStatement(String sql) {
        return SelectQueryParser.parseStatement(sql, SqlStatementSizeLimits.tokenizeWithinLimits(sql));
    }

    private static List<AstNode> parseFixtureNodes() throws IOException {
        return loadCases().stream()
                .filter(testCase -> !testCase.expectationKind().equals("error"))
                .flatMap(testCase -> parseExpectedRoot(testCase).traverseTree())
                .toList();
    }

    private static Stream<Class<?>> streamConcreteTypes(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(SyntaxTreeTest::streamConcreteTypes)
                : Stream.of(type);
    }

    private static <T extends AstNode> Stream<T> filterByType(List<AstNode> nodes, Class<T> type) {
        return nodes.stream().filter(type::isInstance).map(type::cast);
    }

    private static List<SyntaxTreeCase> loadCases() throws IOException {
        try (InputStream fixture = requireNonNull(SyntaxTreeTest.class.getResourceAsStream("/sql/syntax-trees.txt"))) {
            return CASE_START
                    .splitAsStream(new String(fixture.readAllBytes(), UTF_8).replace("\r\n", "\n"))
                    .skip(1)
                    .map(SyntaxTreeTest::parseCase)
                    .toList();
        }
    }

    private static SyntaxTreeCase parseCase(String text) {
        Matcher matcher = CASE_BODY.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("Expected `-- tree:`, `-- expression:` or `-- error:` in case: " + text);
        }
        return new SyntaxTreeCase(
                matcher.group("name"),
                matcher.group("sql"),
                matcher.group("kind"),
                matcher.group("expected").strip());
    }
}
