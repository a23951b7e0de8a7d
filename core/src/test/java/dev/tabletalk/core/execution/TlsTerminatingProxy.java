package dev.tabletalk.core.execution;

import dev.tabletalk.testkit.TemporaryPostgresServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/// A loopback server that accepts PostgreSQL's TLS negotiation and forwards the plaintext to a real server.
final class TlsTerminatingProxy implements AutoCloseable {
    private static final int SSL_REQUEST_LENGTH = 8;

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final SSLContext context;
    private final TemporaryPostgresServer target;
    private final boolean clientCertificateRequired;

    TlsTerminatingProxy(SSLContext context, TemporaryPostgresServer target, boolean clientCertificateRequired)
            throws IOException {
        this.context = context;
        this.target = target;
        this.clientCertificateRequired = clientCertificateRequired;
        Thread.startVirtualThread(this::acceptConnections);
    }

    int getPort() {
        return listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void acceptConnections() {
        try {
            while (true) {
                Socket client = listener.accept();
                Thread.startVirtualThread(() -> forwardConnection(client));
            }
        } catch (IOException _) {
            // The listener was closed.
        }
    }

    private void forwardConnection(Socket client) {
        try (client) {
            client.getInputStream().skipNBytes(SSL_REQUEST_LENGTH);
            client.getOutputStream().write('S');
            var tlsClient = (SSLSocket) context.getSocketFactory().createSocket(client, null, false);
            tlsClient.setNeedClientAuth(clientCertificateRequired);
            try {
                tlsClient.startHandshake();
            } catch (IOException _) {
                // Closing with unread input would reset the connection before the client reads the alert.
                client.getInputStream().readAllBytes();
                return;
            }
            try (var server = new Socket(target.host(), target.port())) {
                Thread.startVirtualThread(() -> copyBytes(server, tlsClient));
                copyBytes(tlsClient, server);
            }
        } catch (IOException _) {
            // The client disconnected.
        }
    }

    private static void copyBytes(Socket source, Socket destination) {
        try {
            source.getInputStream().transferTo(destination.getOutputStream());
        } catch (IOException _) {
            // One side disconnected.
        }
    }
}
