package dev.tabletalk.bot.service.demo;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;

/// Generates the shop dataset with dates up to `today`.
record ShopDataLoader(LocalDate today, PrintWriter progress) implements DemoDataLoader {
    @Override
    public String getFingerprintSource() {
        return "SET tabletalk.today = '%s';\n".formatted(today)
                + DemoSqlScriptLoader.readScript("shop/schema.sql")
                + DemoSqlScriptLoader.readScript("shop/rows.sql");
    }

    @Override
    public void loadDemoData(Connection connection) throws SQLException {
        progress.println("Making the demo shop, up to " + today + "...");
        progress.flush();
        DemoSqlScriptLoader.executeSql(connection, getFingerprintSource());
    }
}
