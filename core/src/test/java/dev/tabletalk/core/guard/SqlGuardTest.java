package dev.tabletalk.core.guard;

import static dev.tabletalk.core.guard.SqlGuardFixture.SHOP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.execution.ResultTable;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class SqlGuardTest {
    private static final Pattern TEST_CASE_PATTERN = Pattern.compile("-- case: (.*)\\n((?s:.*?))\\n-- gives: (.*)");

    @TestFactory
    Stream<DynamicTest> preservesQuerySemantics() {
        return loadTestCases("meaning.sql", (sql, expected) -> {
            String displaySql = SHOP.assertSqlAccepted(sql).getSql();

            assertThat(formatResult(SHOP.executeQuery(sql))).isEqualTo(expected);
            assertThat(formatResult(SHOP.executeQuery(displaySql))).isEqualTo(expected);
            assertThat(SHOP.assertSqlAccepted(displaySql).getSql()).isEqualTo(displaySql);
        });
    }

    @TestFactory
    Stream<DynamicTest> rejectsInvalidAndUnsafeStatements() {
        return loadTestCases("refusals.sql", (sql, expected) -> {
            Problem problem = SHOP.assertSqlRejected(sql);

            assertThat(problem.code() + (expected.contains(" ") ? " " + problem.message() : ""))
                    .isEqualTo(expected);
        });
    }

    @Test
    void formatsSqlAndPreservesRelativeDates() {
        ValidatedQuery query = SHOP.assertSqlAccepted("""
                WITH recent AS (SELECT * FROM orders WHERE placed > CURRENT_DATE - 30) /* why */ SELECT c.name,\
                sum(r.total) FILTER (WHERE r.status = 'paid') AS paid_total, count(DISTINCT r.placed) AS active_days FROM \
                customers c LEFT JOIN recent r ON r.customer_id = c.id GROUP BY 1 ORDER BY 2 DESC LIMIT 5;""");

        assertThat(query.getSql()).isEqualTo("""
                WITH recent AS (
                  SELECT *
                  FROM orders
                  WHERE placed > CURRENT_DATE - 30
                )
                SELECT c.name,
                  sum(r.total) FILTER (WHERE r.status = 'paid') AS paid_total,
                  count(DISTINCT r.placed) AS active_days
                FROM customers c
                LEFT JOIN recent r ON r.customer_id = c.id
                GROUP BY 1
                ORDER BY 2 DESC
                LIMIT 5""");
        assertThat(query.usesClock()).isTrue();
        assertThat(query.getTables()).extracting(table -> table.name().name()).containsExactly("orders", "customers");
    }

    @Test
    void excludesColumnAddedAfterProfiling() {
        SHOP.scratchDatabase()
                .executeSql(
                        "ALTER TABLE east.stock ADD COLUMN card_number text; INSERT INTO east.stock VALUES (1, 'SECRET')");

        assertThat(formatResult(SHOP.executeQuery("SELECT *, s FROM east.stock s")))
                .isEqualTo("id, s / 1, (1)");
        assertThat(SHOP.assertSqlRejected("SELECT card_number FROM east.stock").code())
                .isEqualTo(ProblemCode.UNKNOWN_COLUMN);
    }

    @Test
    void rejectsStatementsExceedingLimits() {
        String columnDoublingCtes = IntStream.range(0, 40)
                .mapToObj(i -> ", t%d AS (SELECT *, * FROM t%d)".formatted(i + 1, i))
                .collect(Collectors.joining());

        assertThat(List.of(
                        "SELECT '" + "x".repeat(100_000) + "'",
                        "SELECT 1 IN (" + "1,".repeat(10_000) + "1)",
                        "SELECT " + "(".repeat(5000) + "1" + ")".repeat(5000),
                        "SELECT " + "NOT ".repeat(5000) + "true",
                        "SELECT " + "ARRAY[".repeat(5000),
                        "SELECT " + "(SELECT ".repeat(5000),
                        "SELECT 1" + "+1".repeat(5000),
                        "SELECT 1" + "::int".repeat(5000),
                        "SELECT 1" + " UNION SELECT 1".repeat(5000),
                        "SELECT 1 FROM orders" + " JOIN orders".repeat(5000),
                        "WITH t0 AS (SELECT 1)" + columnDoublingCtes + " SELECT 1"))
                .allSatisfy(
                        sql -> assertThat(SHOP.assertSqlRejected(sql).code()).isEqualTo(ProblemCode.SQL_TOO_LARGE));
    }

    @Test
    void executesStatementsNearLimits() {
        assertThat(List.of(
                        "SELECT count(*) FROM orders WHERE id IN (" + "1,".repeat(9000) + "1)",
                        "SELECT count(*) FROM orders WHERE id = 1" + " OR id = 1".repeat(3000),
                        "SELECT " + "(SELECT ".repeat(60) + "1" + ")".repeat(60),
                        "SELECT " + "generate_series(".repeat(60) + "1" + ", 1)".repeat(60),
                        "SELECT 1" + "*1".repeat(390),
                        "SELECT 1" + " UNION SELECT 1".repeat(390)))
                .allSatisfy(sql -> assertThat(SHOP.executeQuery(sql).rows()).containsExactly(List.of("1")));
    }

    private static Stream<DynamicTest> loadTestCases(String fileName, BiConsumer<String, String> assertion) {
        String text = SqlGuardFixture.readResource(fileName)
                .replace("{BOM}", "\uFEFF")
                .replace("{NBSP}", "\u00A0");
        return TEST_CASE_PATTERN
                .matcher(text)
                .results()
                .map(match -> DynamicTest.dynamicTest(
                        match.group(1), () -> assertion.accept(match.group(2), match.group(3))));
    }

    private static String formatResult(ResultTable result) {
        return result.columns().stream().map(ResultColumn::name).collect(Collectors.joining(", "))
                + result.rows().stream()
                        .map(row -> " / " + String.join(", ", row))
                        .collect(Collectors.joining());
    }
}
