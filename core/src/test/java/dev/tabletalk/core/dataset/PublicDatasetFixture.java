package dev.tabletalk.core.dataset;

import dev.tabletalk.testkit.PublicDatasetLocator;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.sql.Connection;
import java.sql.SQLException;

/// Opens the public data sets and loads their databases into the test server.
public final class PublicDatasetFixture {
    private PublicDatasetFixture() {}

    public static EvaluationDataset openDataset(String name) {
        return new EvaluationDataset(PublicDatasetLocator.getDatasetDirectory(name));
    }

    public static TemporaryDatabase loadDatabase(EvaluationDataset dataset, String databaseName) {
        TemporaryDatabase database = TestDatabaseFactory.createDatabase("");
        try (Connection connection = database.connectAsOwner()) {
            dataset.restoreDatabase(databaseName, connection);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return database;
    }
}
