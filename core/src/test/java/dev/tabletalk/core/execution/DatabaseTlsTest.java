package dev.tabletalk.core.execution;

import static dev.tabletalk.core.execution.QueryExecutorFixture.getFirstCell;
import static dev.tabletalk.core.execution.ReadOnlyDatabaseTest.captureOutageProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseTlsTest {
    private static final String STORE_PASSWORD = "store-password";
    private static final TemporaryDatabase SCRATCH = TestDatabaseFactory.createDatabase("");

    @TempDir
    static Path directory;

    @BeforeAll
    static void generateCertificates() throws Exception {
        generateKeyPair("ca", "-ext bc:c");
        generateKeyPair("other-ca", "-ext bc:c");
        generateKeyPair("valid", "-signer ca -ext san=ip:127.0.0.1");
        generateKeyPair("other-host", "-signer ca -ext san=dns:db.invalid");
        generateKeyPair("expired", "-signer ca -ext san=ip:127.0.0.1 -startdate -30d -validity 1");
        for (String alias : List.of("ca", "other-ca")) {
            Files.writeString(
                    directory.resolve(alias + ".crt"),
                    "-----BEGIN CERTIFICATE-----\n"
                            + Base64.getMimeEncoder()
                                    .encodeToString(
                                            loadKeyStore().getCertificate(alias).getEncoded())
                            + "\n-----END CERTIFICATE-----\n");
        }
        Files.writeString(directory.resolve("invalid.crt"), "<html>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            valid      | sslmode=verify-full&sslrootcert=$dir/ca.crt
            other-host | sslmode=require&sslrootcert=$dir/ca.crt
            expired    | sslmode=require
            valid      | sslmode=require&sslrootcert=$dir/missing.crt
            """)
    void connectsWhereLibpqConnects(String certificate, String query) throws Exception {
        try (var proxy = startProxy(certificate, false);
                var fixture = new QueryExecutorFixture(buildUrl(proxy, query))) {
            assertThat(getFirstCell(fixture.executeSql("SELECT 1"))).isEqualTo("1");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            valid      | false | sslmode=require&sslrootcert=$dir/other-ca.crt     | not signed by a trusted authority
            valid      | false | sslmode=verify-full&sslrootcert=$dir/other-ca.crt | not signed by a trusted authority
            valid      | false | sslrootcert=system                                | not signed by a trusted authority
            other-host | false | sslmode=verify-full&sslrootcert=$dir/ca.crt       | not issued for the host name 127.0.0.1
            expired    | false | sslmode=require&sslrootcert=$dir/ca.crt           | has expired
            valid      | false | sslmode=verify-ca&sslrootcert=$dir/missing.crt    | does not exist
            valid      | false | sslmode=require&sslrootcert=$dir/invalid.crt      | contains no valid certificate
            valid      | true  | sslmode=require                                   | requires a client certificate
            valid      | true  | sslmode=require&sslcert=$dir/missing.crt&sslkey=$dir/missing.key | sslkey file cannot be read
            """)
    void reportsCauseOfEachTlsFailure(
            String certificate, boolean clientCertificateRequired, String query, String expectedCause)
            throws Exception {
        try (var proxy = startProxy(certificate, clientCertificateRequired)) {
            Problem problem = captureOutageProblem(buildUrl(proxy, query));

            assertThat(problem.message()).contains("TLS", expectedCause);
            assertThat(problem.code()).isEqualTo(ProblemCode.LOGIN_REJECTED);
        }
    }

    private static String buildUrl(TlsTerminatingProxy proxy, String query) {
        return SCRATCH.getReaderUrl() + "?host=127.0.0.1&port=" + proxy.getPort() + "&"
                + query.replace(
                        "$dir", URLEncoder.encode(directory.toString(), UTF_8).replace("+", "%20"));
    }

    private static TlsTerminatingProxy startProxy(String alias, boolean clientCertificateRequired)
            throws IOException, GeneralSecurityException {
        var protection = new KeyStore.PasswordProtection(STORE_PASSWORD.toCharArray());
        KeyStore serverStore = KeyStore.getInstance("PKCS12");
        serverStore.load(null, null);
        serverStore.setEntry(alias, loadKeyStore().getEntry(alias, protection), protection);
        KeyManagerFactory keyManagers = KeyManagerFactory.getInstance("SunX509");
        keyManagers.init(serverStore, STORE_PASSWORD.toCharArray());
        TrustManagerFactory trustManagers = TrustManagerFactory.getInstance("PKIX");
        trustManagers.init(serverStore);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keyManagers.getKeyManagers(), trustManagers.getTrustManagers(), null);
        return new TlsTerminatingProxy(context, SCRATCH.getServer(), clientCertificateRequired);
    }

    private static KeyStore loadKeyStore() throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(directory.resolve("keys.p12").toFile(), STORE_PASSWORD.toCharArray());
    }

    private static void generateKeyPair(String alias, String extraArguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair -keyalg EC -keystore keys.p12 -storepass %s -alias %s -dname CN=%s %s"
                .formatted(STORE_PASSWORD, alias, alias, extraArguments)
                .split(" ")));
        Process keytool = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();
    }
}
