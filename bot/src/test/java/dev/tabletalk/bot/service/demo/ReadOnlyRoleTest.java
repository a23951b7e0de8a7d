package dev.tabletalk.bot.service.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadOnlyRoleTest {
    @Test
    void grantsNoUsageOnSchemaWithPublicWritePrivileges() {
        TemporaryDatabase database = TestDatabaseFactory.createDatabase("""
                CREATE SCHEMA cron;
                CREATE TABLE cron.job_run_details ();
                GRANT SELECT, DELETE ON cron.job_run_details TO PUBLIC;
                CREATE SCHEMA sales;
                """);
        database.executeSql("SET tabletalk.reader = 'cron_reader';"
                + DemoSqlScriptLoader.readScript("read-only-role.sql") + "ALTER ROLE cron_reader PASSWORD 'secret'");

        try (var pool = new ReadOnlyDatabase(DatabaseLogin.parse(database.buildUrl("cron_reader", "secret")), 1)) {
            pool.verifyReadOnlyAccess();
        }
        assertThat(database.queryRows("SELECT has_schema_privilege('cron_reader', 'sales', 'USAGE')"))
                .containsExactly(List.of("t"));
    }

    @Test
    void readsAllSchemasAndNewTablesButCannotWrite() throws SQLException {
        String script = "SET tabletalk.reader = 'Odd Reader';" + DemoSqlScriptLoader.readScript("read-only-role.sql");
        TemporaryDatabase database =
                TestDatabaseFactory.createDatabase("CREATE SCHEMA \"Sales\"; CREATE TABLE \"Sales\".deals (id serial)");
        database.executeSql(script);
        database.executeSql(script + "ALTER ROLE \"Odd Reader\" PASSWORD 'secret'; CREATE TABLE later (id integer)");
        DatabaseLogin login = DatabaseLogin.parse(database.buildUrl("Odd%20Reader", "secret"));

        try (Connection connection = DriverManager.getConnection(login.toJdbcUrl(), login.user(), "secret");
                var pool = new ReadOnlyDatabase(login, 1)) {
            pool.verifyReadOnlyAccess();
            DemoSqlScriptLoader.executeSql(connection, "SELECT * FROM \"Sales\".deals, later");
            DemoSqlScriptLoader.executeSql(connection, "SET default_transaction_read_only = off");
            for (String writeStatement :
                    List.of("DELETE FROM later", "CREATE TABLE mine ()", "SELECT nextval('\"Sales\".deals_id_seq')")) {
                assertThatThrownBy(() -> DemoSqlScriptLoader.executeSql(connection, writeStatement))
                        .hasMessageContaining("permission denied");
            }
        }
    }
}
