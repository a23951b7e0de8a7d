package dev.tabletalk.core.query.checks;

import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/// Runs the checks on a schema whose names, codes and comments differ from the words of its questions.
class AbbreviatedNamesTest {
    private static final ResultCheckFixture FREIGHT = ResultCheckFixture.createFixture("freight-schema.sql");

    @AfterAll
    static void closeDatabase() {
        FREIGHT.close();
    }

    @TestFactory
    Stream<DynamicTest> createFixtureTests() {
        return FREIGHT.createDynamicTests("abbreviated-names.sql");
    }
}
