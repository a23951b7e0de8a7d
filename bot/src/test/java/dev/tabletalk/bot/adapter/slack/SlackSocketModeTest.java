package dev.tabletalk.bot.adapter.slack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlackSocketModeTest {
    private final SlackAdapterFixture fixture = new SlackAdapterFixture(LoopbackSlack.createWithSocketMode());

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void processesEnvelopesConcurrently() {
        var slowMessageReceived = new CompletableFuture<Boolean>();
        var fastMessageAcknowledged = new CompletableFuture<Boolean>();
        fixture.chat.messageListener = message -> {
            if (message.text().equals("slow")) {
                slowMessageReceived.complete(true);
                fastMessageAcknowledged.join();
            }
        };
        var slowDelivery = CompletableFuture.runAsync(
                () -> fixture.slack.sendDirectMessage(fixture.userId, "slow"), Thread::startVirtualThread);
        slowMessageReceived.join();
        fixture.slack.sendDirectMessage(fixture.userId, "quick");
        fastMessageAcknowledged.complete(true);
        slowDelivery.join();

        assertThat(fixture.chat.messages).extracting(IncomingMessage::text).containsExactly("quick", "slow");
    }

    @Test
    void reconnectsAfterRefreshOrDisconnect() {
        fixture.slack.sendDirectMessage(fixture.userId, "one");
        fixture.slack.requestSocketReconnection();
        fixture.slack.sendDirectMessage(fixture.userId, "two");
        fixture.slack.dropSocketConnections();
        fixture.slack.sendDirectMessage(fixture.userId, "three");

        assertThat(fixture.chat.messages).extracting(IncomingMessage::text).containsExactly("one", "two", "three");
        assertThat(fixture.getCallCount("apps.connections.open"))
                .as("apps.connections.open call count")
                .isLessThan(6);
    }
}
