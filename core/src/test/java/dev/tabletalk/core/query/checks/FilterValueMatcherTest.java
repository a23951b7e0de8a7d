package dev.tabletalk.core.query.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.values.FilterValueMatchResult.AmbiguousValueMatch;
import dev.tabletalk.core.query.values.FilterValueMatchResult.ResolvedValueMatch;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class FilterValueMatcherTest {
    private static final ResultCheckFixture SAMPLED = ResultCheckFixture.createShopFixture(SamplingLevel.SAFE);
    private static final ResultCheckFixture UNSAMPLED = ResultCheckFixture.createShopFixture(SamplingLevel.OFF);

    @AfterAll
    static void closeDatabases() {
        SAMPLED.close();
        UNSAMPLED.close();
    }

    @TestFactory
    Stream<DynamicTest> createFixtureTests() {
        return Stream.of(SAMPLED, UNSAMPLED)
                .flatMap(shop -> SqlFixtureCase.createDynamicTests("values.sql", sqlFixtureCase -> {
                    switch (shop.createValueMatcher().matchLiterals(shop.validateSql(sqlFixtureCase.sql()))) {
                        case ResolvedValueMatch resolved -> {
                            assertThat(sqlFixtureCase.expected()).doesNotContainKey("asks");
                            sqlFixtureCase.assertExpectedCaveats(resolved.caveats());
                            sqlFixtureCase.assertExpectedValue("rows", shop.queryCellsAsText(resolved.query()));
                        }
                        case AmbiguousValueMatch ambiguousValueMatch -> {
                            assertThat(sqlFixtureCase.expected()).containsKey("asks");
                            sqlFixtureCase.assertMessageContainsExpectedText(ambiguousValueMatch.question());
                            sqlFixtureCase.assertExpectedValue(
                                    "asks",
                                    ambiguousValueMatch.candidates().stream()
                                            .map(candidate -> candidate.value() + " = "
                                                    + shop.queryCellsAsText(
                                                            resolveQueryLiterals(shop, candidate.sql())))
                                            .collect(Collectors.joining(", ")));
                        }
                    }
                }));
    }

    @Test
    void findsValueBeyondScannedRowLimit() {
        TemporaryDatabase scratch = TestDatabaseFactory.createDatabase("""
                CREATE TABLE firms AS SELECT 'Firm ' || n % 100 AS name FROM generate_series(1, 220000) AS n;
                INSERT INTO firms VALUES ('ACME Corp.');
                ANALYZE firms""");
        try (var largeDatabase = new ResultCheckFixture(scratch, DataAccessPolicy.DEFAULT)) {
            assertThat(largeDatabase.queryCellsAsText(
                            resolveQueryLiterals(largeDatabase, "SELECT name FROM firms WHERE name = 'acme'")))
                    .isEqualTo("ACME Corp.");
        }
    }

    @Test
    void listsMentionedValuesExceptHiddenOnes() {
        assertThat(SAMPLED.createValueMatcher()
                        .findMentionedValues(
                                "What did acme in australia pay for swordfish?", SAMPLED.schema.getVisibleTables()))
                .containsExactly("customers.country: 'Australia'", "customers.name: 'ACME Corp.'");
    }

    @Test
    void ignoresValuesInHiddenColumns() {
        assertThat(SAMPLED.createValueMatcher()
                        .matchLiterals(SAMPLED.validateSql("SELECT id FROM customers WHERE name = 'swordfish'")))
                .isInstanceOfSatisfying(
                        ResolvedValueMatch.class,
                        resolved -> assertThat(resolved.caveats())
                                .extracting(Caveat::code)
                                .containsExactly(CaveatCode.VALUE_NOT_FOUND));
    }

    private static ValidatedQuery resolveQueryLiterals(ResultCheckFixture shop, String sql) {
        return ((ResolvedValueMatch) shop.createValueMatcher().matchLiterals(shop.validateSql(sql))).query();
    }
}
