package dev.tabletalk.bot.service.demo;

import java.sql.Connection;
import java.sql.SQLException;

/// Loads the tables and rows of one demo dataset.
interface DemoDataLoader {
    /// Returns text that changes whenever the loaded rows would change. Its hash is the dataset version.
    String getFingerprintSource();

    /// Loads the data into an empty database, within the caller's transaction on `connection`.
    void loadDemoData(Connection connection) throws SQLException;
}
