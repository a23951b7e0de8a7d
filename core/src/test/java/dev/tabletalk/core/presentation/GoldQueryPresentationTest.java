package dev.tabletalk.core.presentation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.dataset.EvaluationDataset;
import dev.tabletalk.core.dataset.PublicDatasetFixture;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Checks that the gold queries of the Defog and Spider suites produce findings and receipts of bounded length.
@Tag("shared")
class GoldQueryPresentationTest {
    @Test
    void presentsGoldQueriesWithinLengthLimits() {
        List<ResultPresentation> presentations = Stream.of("defog", "spider")
                .map(PublicDatasetFixture::openDataset)
                .flatMap(suite -> suite.listDatabaseNames().stream()
                        .flatMap(databaseName -> presentGoldQueries(suite, databaseName).stream()))
                .toList();

        assertThat(presentations).hasSizeGreaterThan(400).allSatisfy(presentation -> {
            assertThat(presentation.finding()).isNotBlank().hasSizeLessThan(600);
            assertThat(presentation.receipt()).endsWith(".").hasSizeLessThan(900);
        });
    }

    private static List<ResultPresentation> presentGoldQueries(EvaluationDataset suite, String databaseName) {
        try (PresentationFixture fixture =
                new PresentationFixture(PublicDatasetFixture.loadDatabase(suite, databaseName))) {
            return suite.readQuestions().stream()
                    .filter(question -> question.database().equals(databaseName) && question.executable())
                    .map(question -> question.goldSql().getFirst())
                    .distinct()
                    .flatMap(sql -> fixture.presentQuery(sql, ResultLabels.NONE, 1000).stream())
                    .toList();
        }
    }
}
