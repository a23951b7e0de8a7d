package dev.tabletalk.core.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("shared")
class EvaluationDatasetTest {
    @Test
    void readsPlainAndGzippedQuestionsAndQueries() {
        assertThat(PublicDatasetFixture.openDataset("sparc").readQuestions())
                .anyMatch(question -> !question.history().isEmpty());
        assertThat(PublicDatasetFixture.openDataset("tpch").readQueries()).hasSize(22);
        assertThat(PublicDatasetFixture.openDataset("tpch").readQuestions()).isEmpty();
    }

    @Test
    void loadsRowsAndComments() throws SQLException {
        EvaluationDataset dataset = PublicDatasetFixture.openDataset("bird");
        var database = PublicDatasetFixture.loadDatabase(dataset, "superhero");
        try (Connection connection = database.connectAsOwner()) {
            dataset.restoreComments("superhero", connection);
        }

        assertThat(database.queryRows(
                        "SELECT count(*), col_description('superhero'::regclass, 2) IS NOT NULL FROM superhero"))
                .containsExactly(List.of("750", "t"));
    }

    @Test
    void loadsDumpThatClearsSearchPath() {
        var database = PublicDatasetFixture.loadDatabase(PublicDatasetFixture.openDataset("pagila"), "pagila");

        assertThat(database.queryRows("SELECT count(*) FROM film")).containsExactly(List.of("1000"));
    }
}
