package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NonUniqueJoinTest {
    private static final SensitiveDataFixture BASE = SensitiveDataFixture.of(TestDatabaseFactory.createDatabase("""
            CREATE TABLE orders (id int PRIMARY KEY, zone_ref int, store_id int, total int);
            INSERT INTO orders VALUES (1, 1, 1, 1), (2, 2, 2, 10);
            CREATE TABLE zones (code int, label text, is_current boolean);
            INSERT INTO zones VALUES (1, 'north', false), (1, 'north', true), (2, 'south', true);
            CREATE TABLE stores (id int, region text);
            INSERT INTO stores VALUES (1, 'east'), (1, 'west'), (2, 'west');
            CREATE TABLE items (order_id int REFERENCES orders);
            INSERT INTO items VALUES (2), (2);
            """));
    private static final SensitiveDataFixture FIXTURE = new SensitiveDataFixture(BASE.engine()
            .withSemanticModel(new SemanticModel(
                    List.of(),
                    List.of(),
                    List.of(new JoinDefinition("orders.zone_ref", "zones.code")),
                    List.of(),
                    List.of())));

    @AfterAll
    static void closeFixture() {
        BASE.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT label, sum(total) FROM orders LEFT JOIN zones ON code = zone_ref GROUP BY 1          | true
            SELECT label, count(*) FROM orders LEFT JOIN zones ON code = zone_ref GROUP BY 1            | true
            SELECT region, count(*) FROM orders o LEFT JOIN stores s ON s.id = o.store_id GROUP BY 1    | true
            SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total) FROM orders JOIN zones ON code = zone_ref | true
            SELECT count(*) FROM orders JOIN zones ON code = zone_ref WHERE is_current                  | false
            SELECT count(DISTINCT id) FROM orders JOIN zones ON code = zone_ref                         | false
            SELECT count(*) FROM orders JOIN items ON order_id = id JOIN zones ON code = zone_ref       | false
            SELECT count(*) FROM items JOIN orders ON order_id = id JOIN zones ON code = zone_ref       | false
            """)
    void warnsOnlyIfDuplicateTargetKeyRepeatsAggregatedRows(String sql, boolean expectsCaveat) {
        assertThat(FIXTURE.queryCaveatCodes(sql).contains(CaveatCode.JOIN_REPEATS_ROWS))
                .isEqualTo(expectsCaveat);
    }
}
