package dev.tabletalk.core.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.JsonKeyProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.ValueRangeProfile;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableSamplerTest {
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase("""
            CREATE TYPE tier AS ENUM ('SMB', 'ENT');
            CREATE TABLE tickets WITH (autovacuum_enabled = false) AS SELECT n AS id,
                (ARRAY['open', 'In Progress'])[1 + n % 2] AS status, 'SMB'::tier AS tier, n * 1.5 AS hours, n::money AS fee,
                timestamptz '2026-01-01 12:00+00' + n * interval '1 day' AS opened_at,
                CASE WHEN n = 1 THEN 'once' ELSE 'often' END AS remark, 'v' || n % 25 AS few, 'v' || n % 26 AS many,
                repeat('x', 81) AS essay, 'a@example.com' AS reply, 'hunter2' AS password,
                jsonb_build_object('channel', 'email', 'more', jsonb_build_object('inner', 1), 'Ada Lovelace', 1, 'k' || n, 1) AS meta,
                'Zork' AS customer, 'Zork' AS "lastName", 'Zork' AS closed_by, 'Zork' AS name, 'Zork' AS assignee,
                'Zork Quux' AS champion, 'Zork' AS stylist, '张三' AS 负责人, 'alice' AS helper, 'Initech, Inc' AS source,
                'Blue Widget' AS product_name, 'North America' AS region, 'Oluwaseun' AS buddy, '12 Quux Road' AS spot,
                'Closed Won' AS verdict, '{"a": 1}' AS payload, md5('') AS seal, 'AB123456' AS policy_num, 'zork' AS inspector,
                CASE WHEN n < 9 THEN 'grace_period' ELSE 'due' END AS billing_state
            FROM generate_series(1, 100) n;
            CREATE TABLE tenants AS SELECT 'zork' AS slug FROM generate_series(1, 2);
            CREATE TABLE plans AS SELECT 'Team Plus' AS name FROM generate_series(1, 2);
            CREATE VIEW renamed AS SELECT "lastName" AS label2, status FROM tickets;

            CREATE TABLE big WITH (autovacuum_enabled = false, fillfactor = 10) AS
                SELECT n AS amount, 'k' || n % 3 AS kind, CASE WHEN n = 60000 THEN '{"iban": "x"}' ELSE '{}' END::jsonb AS extra
                FROM generate_series(1, 60000) n;
            CREATE TABLE parted (amount int, kind text) PARTITION BY RANGE (amount);
            CREATE TABLE parted_1 PARTITION OF parted FOR VALUES FROM (0) TO (10) WITH (fillfactor = 10);
            CREATE TABLE parted_2 PARTITION OF parted FOR VALUES FROM (10) TO (MAXVALUE) WITH (fillfactor = 10);
            INSERT INTO parted SELECT n, CASE WHEN n < 10 THEN 'early' WHEN n BETWEEN 9000 AND 9003 THEN 'rare' ELSE 'late' END
                FROM generate_series(1, 29000) n;
            ANALYZE parted;
            CREATE VIEW costly AS SELECT kind, count(*) AS n FROM big GROUP BY kind;
            CREATE FUNCTION slowly() RETURNS text LANGUAGE sql AS $$SELECT 'z' FROM pg_sleep(600)$$;
            CREATE VIEW slow AS SELECT slowly() AS kind;
            CREATE VIEW broken AS SELECT 1 / (id - 1) AS ratio FROM tickets;
            """);
    private static final SchemaProfileFixture SAFE_PROFILE =
            SchemaProfileFixture.of(DATABASE, DataAccessPolicy.DEFAULT);

    @Test
    void collectsLabelsRangesKeysAndRepeatedValues() {
        assertThat(SAFE_PROFILE.getStoredValues("tickets.tier"))
                .isEqualTo(new CategoricalValueProfile(List.of("SMB", "ENT")));
        assertThat(SAFE_PROFILE.getStoredValues("tickets.hours")).isEqualTo(new ValueRangeProfile("1.5", "150.0"));
        assertThat(SAFE_PROFILE.getStoredValues("tickets.fee")).isEqualTo(new ValueRangeProfile("1.00", "100.00"));
        assertThat(SAFE_PROFILE.getStoredValues("tickets.opened_at"))
                .isEqualTo(new ValueRangeProfile("2026-01-02", "2026-04-11"));
        assertThat(SAFE_PROFILE.getStoredValues("tickets.meta"))
                .isEqualTo(new JsonKeyProfile(List.of("channel", "more")));
        assertThat(SAFE_PROFILE.getStoredValues("tickets.status"))
                .isEqualTo(new CategoricalValueProfile(List.of("In Progress", "open")));
        assertThat(SAFE_PROFILE.getStoredValues("tickets.remark"))
                .isEqualTo(new CategoricalValueProfile(List.of("often")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tickets.few",
                "tickets.product_name",
                "tickets.region",
                "tickets.verdict",
                "tickets.billing_state",
                "plans.name",
                "renamed.status"
            })
    void listsCategoryValues(String column) {
        assertThat(SAFE_PROFILE.getStoredValues(column)).isInstanceOf(CategoricalValueProfile.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tickets.many",
                "tickets.essay",
                "tickets.reply",
                "tickets.password",
                "tickets.customer",
                "tickets.lastName",
                "tickets.closed_by",
                "tickets.name",
                "tickets.assignee",
                "tickets.champion",
                "tickets.stylist",
                "tickets.负责人",
                "tickets.helper",
                "tickets.buddy",
                "tickets.spot",
                "tickets.payload",
                "tickets.seal",
                "tickets.policy_num",
                "tickets.inspector",
                "tenants.slug",
                "tickets.source",
                "renamed.label2",
                "costly.n",
                "slow.kind",
                "broken.ratio"
            })
    void omitsValuesOfNamesSecretsAndExpensiveViews(String column) {
        assertThat(SAFE_PROFILE.getStoredValues(column)).isEqualTo(new UnknownValueProfile());
    }

    @Test
    void storesNoValuesWhenSamplingIsOff() {
        var profile = SchemaProfileFixture.of(
                DATABASE, new DataAccessPolicy(SamplingLevel.OFF, List.of(), List.of(), List.of(), List.of()));

        assertThat(profile.schema().getAllTables())
                .flatExtracting(Table::columns)
                .extracting(Column::values)
                .containsOnly(new UnknownValueProfile());
    }

    @Test
    void samplesNewestRowOfLargeUnanalyzedTable() {
        assertThat(SAFE_PROFILE.getStoredValues("big.amount")).isEqualTo(new ValueRangeProfile("1", "60000"));
        assertThat(SAFE_PROFILE.getStoredValues("big.kind"))
                .isEqualTo(new CategoricalValueProfile(List.of("k0", "k1", "k2")));
        assertThat(SAFE_PROFILE.getColumn("big.extra").isHidden()).isTrue();
    }

    @Test
    void samplesPartitionsTogetherAndMergesStatistics() {
        assertThat(SAFE_PROFILE.getStoredValues("parted.amount")).isEqualTo(new ValueRangeProfile("1", "29000"));
        assertThat(SAFE_PROFILE.getStoredValues("parted.kind"))
                .isEqualTo(new CategoricalValueProfile(List.of("early", "late", "rare")));
    }

    @Test
    void skipsLockedTableAndHidesItsJson() throws SQLException {
        try (Connection migration = DATABASE.connectAsOwner();
                var statement = migration.createStatement()) {
            statement.execute("BEGIN; LOCK tickets");

            var profile = SchemaProfileFixture.of(DATABASE, DataAccessPolicy.DEFAULT);

            assertThat(profile.getColumn("tickets.meta").isHidden()).isTrue();
            assertThat(profile.getStoredValues("tickets.status")).isEqualTo(new UnknownValueProfile());
            assertThat(profile.getStoredValues("plans.name")).isInstanceOf(CategoricalValueProfile.class);
        }
    }
}
