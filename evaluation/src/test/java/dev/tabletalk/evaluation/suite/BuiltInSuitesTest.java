package dev.tabletalk.evaluation.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.demo.DemoDatabaseServer;
import dev.tabletalk.bot.service.demo.DemoDataset;
import dev.tabletalk.core.dataset.EvaluationDataset;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.testkit.PublicDatasetLocator;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuiltInSuitesTest {
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2027-01-02T12:00:00Z"), ZoneOffset.UTC);

    @TempDir
    static Path directory;

    @Test
    void returnsValidAnswerForEveryShopStatement() {
        runGoldStatements(DemoDataset.SHOP, Optional.empty(), BuiltInSuitesTest::assertValidAnswer);
    }

    @Test
    void executesEveryCo2Statement() {
        runGoldStatements(
                DemoDataset.CO2,
                Optional.of(Path.of("../bot/src/test/resources/demo/invented-co2.csv")),
                (evaluationCase, outcome) ->
                        assertThat(outcome).as(evaluationCase.id()).isInstanceOf(Outcome.Answered.class));
    }

    @Test
    @Tag("shared")
    void returnsValidAnswerForEveryCo2StatementOnRealData() {
        runGoldStatements(
                DemoDataset.CO2,
                new EvaluationDataset(PublicDatasetLocator.getDatasetDirectory("owid")).findFile("owid-co2-data.csv"),
                BuiltInSuitesTest::assertValidAnswer);
    }

    private static void assertValidAnswer(EvaluationCase evaluationCase, Outcome outcome) {
        assertThat(outcome).as(evaluationCase.id()).isInstanceOfSatisfying(Outcome.Answered.class, answered -> {
            assertThat(answered.result().rows().isEmpty())
                    .as(evaluationCase.id())
                    .isEqualTo(evaluationCase.category().equals("empty"));
            assertThat(answered.result().rows())
                    .as(evaluationCase.id())
                    .allSatisfy(row -> assertThat(row).doesNotContainNull());
            assertThat(answered.caveats())
                    .as(evaluationCase.id())
                    .allMatch(caveat -> caveat.repair().isEmpty());
        });
    }

    private static void runGoldStatements(
            DemoDataset dataset, Optional<Path> file, BiConsumer<EvaluationCase, Outcome> assertion) {
        try (EvaluationSuite suite = EvaluationSuiteLoader.loadBuiltInSuite(
                dataset,
                Optional.empty(),
                () -> DemoDatabaseServer.startServer(
                        dataset, file, directory, CLOCK, new PrintWriter(Writer.nullWriter())))) {
            DatabaseSettings database =
                    suite.getDatabase(suite.cases().getFirst()).settings();
            try (var queryEngine =
                    new QueryEngine(database.login(), database.policy(), QueryLimits.DEFAULT, Optional.empty())) {
                for (EvaluationCase evaluationCase : suite.cases()) {
                    evaluationCase
                            .goldSql()
                            .forEach(sql -> assertion.accept(
                                    evaluationCase,
                                    queryEngine.runQuery(
                                            new ReplayableQuery(sql), Asker.ANONYMOUS, ZonedDateTime.now(CLOCK))));
                }
            }
        }
    }
}
