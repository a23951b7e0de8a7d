package dev.tabletalk.core.execution;

import static dev.tabletalk.core.execution.DatabaseOutageFactory.hasCause;

import java.io.FileNotFoundException;
import java.net.SocketTimeoutException;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.postgresql.util.GT;

/// Names the cause of a connection failure that is due to TLS, and the corrective action.
public final class TlsFailureDescriber {
    private TlsFailureDescriber() {}

    /// Returns a one-line message that contains the word "TLS", or empty if `failure` has another cause.
    public static Optional<String> describeTlsFailure(DatabaseLogin login, SQLException failure) {
        if (hasCause(failure, SocketTimeoutException.class)) {
            return Optional.empty();
        }
        String message = Objects.toString(failure.getMessage(), "");
        Optional<String> cause = QueryErrorTranslator.findServerError(failure).isPresent()
                ? describeServerError(message.toLowerCase(Locale.ROOT))
                : describeRootCertificateError(login, message)
                        .or(() -> describeHandshakeError(login, failure, message));
        return cause.map(text -> "A TLS connection to " + login.formatAddress() + " could not be made: " + text);
    }

    private static Optional<String> describeServerError(String message) {
        if (containsAny(message, "valid client certificate", "certificate authentication failed")) {
            return Optional.of(describeRejectedClientCertificate());
        }
        if (containsAny(message, "ssl required", "ssl connection is required", "ssl/tls required", "is insecure")) {
            return Optional.of("the server accepts only encrypted connections. Set sslmode to require or verify-full.");
        }
        return Optional.empty();
    }

    /// Compares `message` with the driver's own messages, which [GT] translates to the JVM's locale.
    private static Optional<String> describeRootCertificateError(DatabaseLogin login, String message) {
        String path = login.options().get("sslrootcert");
        if (path == null) {
            return message.contains("root.crt")
                    ? Optional.of("sslmode verifies the server, but sslrootcert is not set and ~/.postgresql/root.crt"
                            + " is unusable. Set sslrootcert to the provider's CA file, or to system.")
                    : Optional.empty();
        }
        if (message.equals(GT.tr("Could not open SSL root certificate file {0}.", path))) {
            return Optional.of(
                    "the sslrootcert file does not exist or cannot be read. Check its path and permissions.");
        }
        if (message.equals(GT.tr("Loading the SSL root certificate {0} into a TrustManager failed.", path))) {
            return Optional.of("the sslrootcert file contains no valid certificate. Download the CA file again.");
        }
        return Optional.empty();
    }

    private static Optional<String> describeHandshakeError(DatabaseLogin login, SQLException failure, String message) {
        String lowerCaseMessage = message.toLowerCase(Locale.ROOT);
        if (message.equals(GT.tr("The server does not support SSL."))) {
            return Optional.of("the server does not offer TLS. Enable it there, or set sslmode to prefer.");
        }
        if (lowerCaseMessage.contains("pgjdbchostnameverifier")) {
            return Optional.of("the server's certificate is not issued for the host name " + login.formatHosts()
                    + ". Connect by the name in the certificate.");
        }
        if (hasCause(failure, CertificateExpiredException.class)
                || hasCause(failure, CertificateNotYetValidException.class)) {
            return Optional.of(
                    "the server's certificate has expired or is not valid yet. Renew it, or check this machine's clock.");
        }
        if (hasCause(failure, CertPathBuilderException.class) || hasCause(failure, CertPathValidatorException.class)) {
            return Optional.of("the server's certificate is not signed by a trusted authority."
                    + " Set sslrootcert to the CA file of the server's provider.");
        }
        if (!hasCause(failure, SSLException.class) && isClientKeyError(failure, lowerCaseMessage)) {
            return Optional.of("the sslcert or sslkey file cannot be read. Check their paths, and that the key is"
                    + " unencrypted PKCS #8 and readable only by its owner.");
        }
        if (Stream.iterate((Throwable) failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof SSLException
                        && containsAny(
                                String.valueOf(cause.getMessage()),
                                "certificate_required",
                                "bad_certificate",
                                "unknown_ca"))) {
            return Optional.of(describeRejectedClientCertificate());
        }
        if (lowerCaseMessage.contains("channel binding")) {
            return Optional.of("channel_binding is required, but the server does not offer it. Set it to prefer.");
        }
        if (hasCause(failure, SSLException.class) || lowerCaseMessage.matches("(?s).*\\bssl\\b.*")) {
            return Optional.of(
                    "the handshake failed. Check that the server supports TLS 1.2 or later, and sslnegotiation.");
        }
        return Optional.empty();
    }

    private static boolean isClientKeyError(SQLException failure, String lowerCaseMessage) {
        return hasCause(failure, FileNotFoundException.class)
                || hasCause(failure, GeneralSecurityException.class)
                || containsAny(
                        lowerCaseMessage,
                        "key file",
                        "ssl key",
                        "certificate file",
                        "key manager",
                        "keymanager",
                        "private key",
                        "cert chain");
    }

    private static String describeRejectedClientCertificate() {
        return "the server requires a client certificate that it trusts. Check sslcert and sslkey.";
    }

    private static boolean containsAny(String text, String... fragments) {
        return Stream.of(fragments).anyMatch(text::contains);
    }
}
