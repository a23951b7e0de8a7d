package dev.tabletalk.bot.service.demo;

import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/// Loads Our World in Data's CO2 file into the demo tables.
///
/// @param localFile a file to load instead of downloading the release
record Co2DataLoader(Optional<Path> localFile, CachedFileDownloader downloader, PrintWriter progress)
        implements DemoDataLoader {
    private static final URI RELEASE_URL = URI.create(
            "https://raw.githubusercontent.com/owid/co2-data/382ee6c662b0ece26e111f263b44c029afad7787/owid-co2-data.csv");
    private static final String RELEASE_SHA_256 = "7f78e2b218ce4bb8c538bbec04fdc9a7982e8d40bff972e650df603899edd5f6";

    static CachedFileDownloader createReleaseDownloader(Path directory) {
        return new CachedFileDownloader(RELEASE_URL, RELEASE_SHA_256, directory.resolve("owid-co2-data.csv"));
    }

    @Override
    public String getFingerprintSource() {
        return localFile.map(Sha256Hasher::hashFile).orElse(downloader.sha256())
                + DemoSqlScriptLoader.readScript("co2/source.sql")
                + DemoSqlScriptLoader.readScript("co2/tables.sql");
    }

    @Override
    public void loadDemoData(Connection connection) throws SQLException {
        Path file = localFile.orElseGet(() -> downloader.downloadFileUnlessCached(progress));
        progress.println("Loading CO2 and greenhouse gas emissions, by Our World in Data (CC BY 4.0)...");
        progress.flush();
        DemoSqlScriptLoader.executeSql(connection, DemoSqlScriptLoader.readScript("co2/source.sql"));
        new OwidCsvImporter(file).importRows(connection);
        DemoSqlScriptLoader.executeSql(connection, DemoSqlScriptLoader.readScript("co2/tables.sql"));
    }
}
