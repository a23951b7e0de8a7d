package dev.tabletalk.core.guard;

import static dev.tabletalk.core.guard.SqlGuardFixture.SHOP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Tests the name resolution that checks, receipts and view lineage depend on.
class SqlNameResolverTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WITH o(t) AS (SELECT total FROM orders) SELECT x FROM (SELECT t AS x FROM o) s | orders.total
            WITH orders AS (SELECT name AS total FROM customers) SELECT total FROM orders | customers.name
            SELECT name FROM customers UNION SELECT status FROM orders | customers.name orders.status
            SELECT id FROM customers RIGHT JOIN orders USING (id) | orders.id
            SELECT id FROM customers FULL JOIN orders USING (id) | customers.id orders.id
            SELECT (SELECT max(total) FROM orders WHERE status = name) FROM customers | orders.total orders.status customers.name
            SELECT to_json(d) FROM depots d | depots.id
            SELECT e.value FROM customers, json_each(extras) e | customers.extras
            WITH RECURSIVE r(a, b) AS (SELECT id, qty FROM orders UNION SELECT b, a FROM r) SELECT a FROM r | orders.id orders.qty
            """)
    void resolvesColumnOrigins(String sql, String expectedOrigins) {
        assertThat(resolveQuery(sql).getOutputFields().getFirst().origins())
                .map(origin -> origin.table().name() + "." + origin.column())
                .containsExactlyInAnyOrder(expectedOrigins.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            count(*) / count(id) | INTEGER
            sum(id) | INTEGER
            sum(qty) | DECIMAL
            avg(id) | DECIMAL
            100.0 * id | DECIMAL
            round(id) | FLOAT
            placed - CURRENT_DATE | INTEGER
            placed + interval '1 day' | TIMESTAMP
            date_trunc('month', placed) | TIMESTAMP_WITH_ZONE
            CASE WHEN true THEN 1 WHEN false THEN NULL ELSE total END | DECIMAL
            coalesce(placed, '2020-01-01') | DATE
            NOT id + 1 > 2 AND true | BOOLEAN
            with_tax(total) | OTHER
            """)
    void infersTypeFamily(String expression, TypeFamily expectedFamily) {
        assertThat(resolveQuery("SELECT " + expression + " FROM orders")
                        .getOutputFields()
                        .getFirst()
                        .family())
                .isEqualTo(expectedFamily);
    }

    @Test
    void assignsSpansByOperatorPrecedence() {
        ResolvedQuery query = resolveQuery("SELECT -id::int + (qty - 1) * 2 > 3 IS TRUE FROM orders");

        assertThat(query.getSyntaxTree().findNodes(BinaryOperation.class).map(query::getSourceText))
                .containsExactly(
                        "-id::int + (qty - 1) * 2 > 3", "-id::int + (qty - 1) * 2", "(qty - 1) * 2", "qty - 1");
    }

    @Test
    void prefersInputsInGroupByAndOutputsInOrderBy() {
        ResolvedQuery query =
                resolveQuery("SELECT upper(status) AS status FROM orders GROUP BY status, 1 ORDER BY status");
        var select = (SimpleSelect) query.getSyntaxTree().body();

        assertThat(select.groupBy())
                .map(key -> query.getSourceText(query.resolveKeyExpression(key)))
                .containsExactly("status", "upper(status)");
        assertThat(query.getSourceText(query.resolveKeyExpression(
                        query.getSyntaxTree().orderBy().getFirst().expression())))
                .isEqualTo("upper(status)");
    }

    @Test
    void acceptsColumnOfUnknownRecordTypeAsUnresolved() {
        assertThat(SHOP.assertSqlAccepted("SELECT b.depth FROM orders, unnest(boxes) b")
                        .getResolvedQuery())
                .isEmpty();
    }

    private static ResolvedQuery resolveQuery(String sql) {
        return SHOP.assertSqlAccepted(sql).getResolvedQuery().orElseThrow();
    }
}
