package dev.tabletalk.core.execution;

import static dev.tabletalk.core.execution.QueryExecutorFixture.getFirstCell;
import static dev.tabletalk.core.execution.QueryExecutorFixture.getProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TemporaryPostgresServer;
import dev.tabletalk.testkit.TestDatabaseFactory;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadOnlyDatabaseTest {
    private static final AtomicInteger LOGIN_COUNTER = new AtomicInteger();
    private static final TemporaryDatabase SCRATCH = TestDatabaseFactory.createDatabase("""
            CREATE TABLE orders (id serial, total int);
            CREATE VIEW totals AS SELECT total FROM orders;
            """);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER ROLE $me SUPERUSER | is a superuser
            ALTER ROLE $me CREATEROLE | can create roles
            ALTER ROLE $me CREATEDB | can create databases
            GRANT pg_write_all_data TO $me | belongs to pg_write_all_data
            GRANT TRUNCATE ON orders TO $me | can change public.orders
            GRANT UPDATE (total) ON orders TO $me | can change public.orders
            GRANT DELETE ON totals TO $me | can change public.totals
            GRANT USAGE ON orders_id_seq TO $me | can change public.orders_id_seq
            CREATE TABLE $me (); ALTER TABLE $me OWNER TO $me; REVOKE ALL ON $me FROM $me | can change
            CREATE ROLE $me_a NOINHERIT ROLE $me; CREATE ROLE $me_b ROLE $me_a; GRANT INSERT ON orders TO $me_b | can change
            GRANT CREATE ON SCHEMA public TO $me | can create objects in the schema public
            GRANT CREATE ON DATABASE $database TO $me | can create schemas
            CREATE FUNCTION $me() RETURNS int RETURN 1; ALTER FUNCTION $me OWNER TO $me | owns the function
            """)
    void rejectsLoginWithWritePrivilege(String grant, String expectedReason) {
        String login = SCRATCH.getName() + "_writer_" + LOGIN_COUNTER.incrementAndGet();
        SCRATCH.executeSql(("CREATE ROLE $me LOGIN PASSWORD 'p';" + grant)
                .replace("$me", login)
                .replace("$database", SCRATCH.getName()));

        Problem problem = captureOutageProblem(SCRATCH.buildUrl(login, "p"));

        assertThat(problem.code()).isEqualTo(ProblemCode.LOGIN_CAN_WRITE);
        assertThat(problem.message()).contains(expectedReason);
    }

    @Test
    void includesSqlForReadOnlyLoginInRejection() {
        TemporaryDatabase writableDatabase = TestDatabaseFactory.createDatabase(
                "CREATE SCHEMA \"Sales\"; CREATE TABLE \"Sales\".t AS SELECT 7; GRANT CREATE ON SCHEMA public TO PUBLIC");
        String message = captureOutageProblem(writableDatabase.getOwnerUrl()).message();

        try (var readOnlyFixture = new QueryExecutorFixture(createSuggestedLogin(writableDatabase, message))) {
            assertThat(getFirstCell(readOnlyFixture.executeSql("SELECT * FROM \"Sales\".t")))
                    .isEqualTo("7");
        }
    }

    @Test
    void acceptsLoginDespitePublicPrivilegesOfPgCronAndPgNet() {
        TemporaryDatabase database = TestDatabaseFactory.createDatabase("""
                CREATE TABLE orders AS SELECT 7 AS total;
                CREATE SCHEMA cron;
                CREATE TABLE cron.job_run_details (runid bigserial);
                GRANT SELECT, DELETE ON cron.job_run_details TO PUBLIC;
                CREATE SCHEMA net;
                CREATE TABLE net.http_request_queue (id bigserial, headers jsonb);
                CREATE TABLE net._http_response (id bigint, content text);
                GRANT USAGE ON SCHEMA net TO PUBLIC;
                GRANT ALL ON ALL TABLES IN SCHEMA net TO PUBLIC;
                GRANT ALL ON ALL SEQUENCES IN SCHEMA net TO PUBLIC;
                CREATE VIEW responses AS SELECT content FROM net._http_response;
                """);
        // The reader has USAGE on every schema through pg_read_all_data.
        String message = captureOutageProblem(database.getReaderUrl()).message();
        assertThat(message).contains("can change cron.job_run_details", "must not have USAGE on cron,");

        try (var pool = new ReadOnlyDatabase(DatabaseLogin.parse(createSuggestedLogin(database, message)), 1);
                var profiler = new SchemaProfiler(pool, DataAccessPolicy.DEFAULT)) {
            Schema schema = profiler.getCurrentSchema();
            assertThat(schema.getVisibleTables()).map(Table::name).containsExactly(new TableName("public", "orders"));
            assertThat(schema.getAllTables())
                    .map(table -> table.name().schema())
                    .doesNotContain("net");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE SCHEMA net; CREATE TABLE net.routers (); GRANT USAGE ON SCHEMA net TO PUBLIC; GRANT ALL ON net.routers TO PUBLIC | net.routers
            CREATE TABLE http_request_queue (); GRANT ALL ON http_request_queue TO PUBLIC | public.http_request_queue
            CREATE SCHEMA private; CREATE SEQUENCE private.ids; GRANT UPDATE ON private.ids TO PUBLIC | private.ids
            """)
    void rejectsOtherPublicWritePrivilegesAndSuggestsRevocation(String script, String expectedRelation) {
        TemporaryDatabase database = TestDatabaseFactory.createDatabase(script);
        String login = database.getName() + "_plain";
        database.executeSql("CREATE ROLE " + login + " LOGIN PASSWORD 'p'");

        String message = captureOutageProblem(database.buildUrl(login, "p")).message();

        assertThat(message).contains("can change " + expectedRelation);
        try (var fixture = new QueryExecutorFixture(createSuggestedLogin(database, message))) {
            assertThat(getFirstCell(fixture.executeSql("SELECT 1"))).isEqualTo("1");
        }
    }

    @Test
    void keepsTransactionSettingsDespiteStartupOptions() {
        String options =
                "-c default_transaction_read_only=off -c statement_timeout=0 -c standard_conforming_strings=off"
                        + " -c search_path=public,pg_catalog -c app.tenant=a\\ b";
        try (var fixture = new QueryExecutorFixture(SCRATCH.getReaderUrl() + "?options=" + options)) {
            assertThat(getFirstCell(fixture.executeSql("""
                    SELECT concat_ws('|', current_setting('transaction_read_only'), current_setting('statement_timeout') <> '0',
                        current_setting('standard_conforming_strings'), current_schemas(false), current_setting('app.tenant'))"""))).isEqualTo("on|t|on|{pg_catalog,public}|a b");
        }
    }

    @Test
    void selectsServerByTargetSessionAttrs(@TempDir Path dataDirectory) throws IOException {
        String createLoginSql =
                "CREATE ROLE selector LOGIN PASSWORD 'p'; ALTER ROLE selector SET default_transaction_read_only = on";
        SCRATCH.executeSql(createLoginSql);
        EmbeddedPostgres.Builder standbyBuilder = EmbeddedPostgres.builder()
                .setDataDirectory(dataDirectory)
                .setCleanDataDirectory(false)
                .setPGStartupWait(Duration.ofMinutes(1));
        try (EmbeddedPostgres server = standbyBuilder.start()) {
            TemporaryDatabase.createDatabase(
                    new TemporaryPostgresServer("127.0.0.1", server.getPort(), "postgres", "postgres"), createLoginSql);
        }
        Files.createFile(dataDirectory.resolve("standby.signal"));
        String primary = SCRATCH.getServer().host() + ":" + SCRATCH.getServer().port();
        String standby;
        try (EmbeddedPostgres server = standbyBuilder.start()) {
            standby = "127.0.0.1:" + server.getPort();
            assertThat(isConnectedToStandby(standby + "," + primary, "any")).isTrue();
            assertThat(isConnectedToStandby(standby + "," + primary, "read-write"))
                    .isFalse();
            assertThat(isConnectedToStandby(primary + "," + standby, "standby")).isTrue();
            assertThat(isConnectedToStandby(primary + "," + standby, "prefer-standby"))
                    .isTrue();
        }
        assertThat(isConnectedToStandby(standby + "," + primary, "prefer-standby"))
                .isFalse();
        assertThat(captureOutageProblem(buildSelectorUrl(standby + "," + primary, "standby"))
                        .message())
                .contains("is a standby");
    }

    @Test
    void reportsCauseOfEachOutage() throws IOException {
        assertThat(captureOutageProblem(SCRATCH.buildUrl("nobody", "hunter2")).message())
                .contains("rejected the login \"nobody\"");
        assertThat(captureOutageProblem(SCRATCH.getReaderUrl() + "_typo").message())
                .contains("has no database named");
        assertThat(captureOutageProblem(SCRATCH.getReaderUrl() + "?sslmode=require")
                        .message())
                .contains("does not offer TLS");
        assertThat(captureOutageProblem(SCRATCH.getReaderUrl() + "?options=-c work_mem=lots")
                        .message())
                .contains("rejected a setting in the URL's options");
        String url;
        try (var unresponsiveServer = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            url = "postgresql://ann:hunter2@127.0.0.1:" + unresponsiveServer.getLocalPort() + "/shop?connect_timeout=1";
            assertThat(captureOutageProblem(url).message()).contains("did not answer in time");
        }
        assertThat(captureOutageProblem(url).message()).contains("that the server is running");
    }

    @Test
    void replacesTerminatedConnectionsTransparently() {
        try (var fixture = new QueryExecutorFixture(SCRATCH.getReaderUrl())) {
            SCRATCH.queryRows("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '"
                    + SCRATCH.getReaderRole() + "'");

            assertThat(getFirstCell(fixture.executeSql("SELECT 1"))).isEqualTo("1");
        }
    }

    @Test
    void reconnectsAfterServerRestart(@TempDir Path dataDirectory) throws IOException {
        EmbeddedPostgres.Builder server = EmbeddedPostgres.builder()
                .setDataDirectory(dataDirectory)
                .setCleanDataDirectory(false)
                .setPGStartupWait(Duration.ofMinutes(1));
        EmbeddedPostgres originalServer = server.start();
        var scratch = TemporaryDatabase.createDatabase(
                new TemporaryPostgresServer("127.0.0.1", originalServer.getPort(), "postgres", "postgres"), "");
        try (var fixture = new QueryExecutorFixture(scratch.getReaderUrl())) {
            originalServer.close();
            assertThat(getProblem(fixture.executeSql("SELECT 1")).code()).isEqualTo(ProblemCode.DATABASE_UNAVAILABLE);

            try (EmbeddedPostgres restartedServer =
                    server.setPort(originalServer.getPort()).start()) {
                assertThat(getFirstCell(fixture.executeSql("SELECT inet_server_port()")))
                        .isEqualTo(String.valueOf(restartedServer.getPort()));
            }
        }
    }

    /// Runs the SQL in `rejectionMessage` and returns the URL of the login that it creates.
    private static String createSuggestedLogin(TemporaryDatabase database, String rejectionMessage) {
        String login = database.getName() + "_safe";
        database.executeSql(rejectionMessage
                .substring(rejectionMessage.indexOf("CREATE ROLE"))
                .replace("tabletalk_reader", login));
        return database.buildUrl(login, "choose-a-password");
    }

    private static String buildSelectorUrl(String servers, String targetSessionAttrs) {
        return "postgresql://selector:p@" + servers + "/postgres?target_session_attrs=" + targetSessionAttrs;
    }

    private static boolean isConnectedToStandby(String servers, String targetSessionAttrs) {
        try (var fixture = new QueryExecutorFixture(buildSelectorUrl(servers, targetSessionAttrs))) {
            return "1".equals(getFirstCell(fixture.executeSql("SELECT pg_is_in_recovery()::int")));
        }
    }

    static Problem captureOutageProblem(String url) {
        try (var database = new ReadOnlyDatabase(DatabaseLogin.parse(url), 1)) {
            Problem problem = catchThrowableOfType(OutageException.class, database::verifyReadOnlyAccess)
                    .toProblem();
            assertThat(problem.message()).doesNotContain("hunter2", "\n");
            return problem;
        }
    }
}
