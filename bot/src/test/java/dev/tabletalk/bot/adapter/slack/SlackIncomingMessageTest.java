package dev.tabletalk.bot.adapter.slack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.slack.api.app_backend.SlackSignature;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAttachment;
import dev.tabletalk.bot.service.identity.ChannelAudience;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlackIncomingMessageTest {
    private final SlackAdapterFixture fixture = new SlackAdapterFixture();
    private final LoopbackSlack slack = fixture.slack;
    private final List<IncomingMessage> receivedMessages = fixture.chat.messages;

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void assignsSameIdAndThreadToRedeliveredMention() {
        ChatThreadAddress thread = slack.mentionBot(fixture.userId, fixture.channelId, "orders > 5 & <b>");
        slack.redeliverLastMessage();
        assertThat(receivedMessages).hasSize(4).containsOnly(receivedMessages.getFirst());
        assertThat(receivedMessages.getFirst().text()).isEqualTo("orders > 5 & <b>");
        assertThat(SlackAdapterFixture.toThreadAddress(fixture.getLastSender().address()))
                .isEqualTo(thread);

        slack.editLastMessage("<@" + slack.getBotUserId() + "> orders > 6");
        assertThat(receivedMessages).extracting(IncomingMessage::id).hasSize(5).containsOnly(thread.thread());
    }

    @Test
    void classifiesThreadRepliesByAddressee() {
        ChatThreadAddress thread =
                slack.sendMessage(fixture.userId, new ChatThreadAddress(fixture.channelId, ""), "lunch?");
        slack.sendMessage(fixture.userId, thread, "and by region?");
        slack.sendMessage(fixture.userId, thread, "<@U0SOMEONE1> look");
        slack.sendMessage(fixture.userId, thread, "<!here> look");
        slack.sendThreadBroadcast(fixture.userId, thread, "and by month?");
        slack.sendMentionFromOtherBot(thread, "revenue?");

        assertThat(receivedMessages)
                .extracting(IncomingMessage::addressing)
                .containsExactly(
                        MessageAddressingMode.TO_NOBODY,
                        MessageAddressingMode.TO_OTHERS,
                        MessageAddressingMode.TO_OTHERS,
                        MessageAddressingMode.TO_NOBODY);
    }

    @Test
    void setsDirectChatThreadOnlyForThreadReplies() {
        ChatThreadAddress chat = slack.sendDirectMessage(fixture.userId, "revenue?");
        slack.sendMessage(
                fixture.userId,
                new ChatThreadAddress(
                        chat.channel(), receivedMessages.getFirst().id()),
                "and last year?");

        assertThat(receivedMessages).extracting(IncomingMessage::addressing).containsOnly(MessageAddressingMode.TO_BOT);
        assertThat(receivedMessages)
                .extracting(message -> message.sender().address().kind())
                .containsOnly(ConversationKind.DIRECT);
        assertThat(receivedMessages)
                .extracting(message -> message.sender().address().thread())
                .containsExactly(
                        Optional.empty(),
                        Optional.of(receivedMessages.getFirst().id()));
    }

    @Test
    void downloadsAttachmentWithinSizeLimit() {
        slack.sendAttachment(
                fixture.userId,
                slack.getDirectChatAddress(fixture.userId),
                "import",
                "terms.yaml",
                "a: b".getBytes(UTF_8));
        MessageAttachment file = receivedMessages.getLast().attachments().getFirst();

        assertThat(file.name()).isEqualTo("terms.yaml");
        assertThat(fixture.platform.downloadAttachment(fixture.getLastSender().address(), file, 4))
                .asString(UTF_8)
                .isEqualTo("a: b");
        assertThatThrownBy(() -> fixture.platform.downloadAttachment(
                        fixture.getLastSender().address(), file, 3))
                .hasMessage("file_too_large");
    }

    @Test
    void assignsExternalUserMessageToInstalledWorkspace() {
        String externalUserId = slack.addUser("Partner", ChatUserRole.OUTSIDER, ZoneOffset.UTC);
        slack.mentionBot(externalUserId, slack.addChannel("connect", externalUserId), "revenue?");

        assertThat(fixture.getLastSender().getWorkspaceId().id()).isEqualTo(slack.getTeamId());
    }

    @Test
    void retriesEventAndReportsCommandErrorWhenStorageFails() {
        var remainingFailures = new AtomicInteger(2);
        fixture.chat.messageListener = _ -> {
            if (remainingFailures.getAndDecrement() > 0) {
                throw new IllegalStateException("the state database is down");
            }
        };
        slack.sendSlashCommand(fixture.userId, fixture.channelId, "/ask", "revenue?");
        slack.sendDirectMessage(fixture.userId, "orders?");

        assertThat(slack.awaitPrivateReply(fixture.userId).getText()).contains("try again");
        assertThat(receivedMessages).extracting(IncomingMessage::text).containsExactly("orders?");
    }

    @Test
    void usesConfiguredCommandName() {
        var otherSlack = new LoopbackSlack();
        try (var customCommandFixture =
                new SlackAdapterFixture(otherSlack, otherSlack.getSettingsToml() + "command = \"data\"", List.of())) {
            otherSlack.sendSlashCommand(customCommandFixture.userId, customCommandFixture.channelId, "/data", "a < b");

            assertThat(customCommandFixture.chat.messages)
                    .singleElement()
                    .returns("a < b", IncomingMessage::text)
                    .returns(MessageAddressingMode.COMMAND, IncomingMessage::addressing);
        }
    }

    @Test
    void rejectsInvalidOrExpiredSignature() throws Exception {
        String secret = SlackAdapterFixture.parseSlackSettings(slack.getSettingsToml())
                .signingSecret()
                .orElseThrow()
                .plaintext();
        String now = Long.toString(Instant.now().getEpochSecond());
        String expiredTimestamp = Long.toString(Instant.now().minusSeconds(600).getEpochSecond());

        assertThat(sendUrlVerification(secret, now).body()).isEqualTo("abc");
        assertThat(sendUrlVerification("another secret", now).statusCode()).isEqualTo(401);
        assertThat(sendUrlVerification(secret, expiredTimestamp).statusCode()).isEqualTo(401);
        assertThat(sendUrlVerification(secret, "soon").statusCode()).isEqualTo(401);
    }

    @Test
    void classifiesCommandInUserToUserChatAsShared() {
        slack.sendSlashCommand(
                fixture.userId, slack.getDirectChatAddress(fixture.userId).channel(), "/ask", "revenue?");
        slack.sendSlashCommand(
                fixture.userId,
                slack.addDirectChatWithoutBot(fixture.userId, slack.addUser("Bo", ChatUserRole.MEMBER, ZoneOffset.UTC)),
                "/ask",
                "revenue?");

        assertThat(receivedMessages)
                .extracting(message -> message.sender().address().kind())
                .containsExactly(ConversationKind.DIRECT, ConversationKind.SHARED);
        assertThat(fixture.platform.getAudience(fixture.getLastSender().address()))
                .isEqualTo(ChannelAudience.UNKNOWN);
    }

    private HttpResponse<String> sendUrlVerification(String secret, String timestamp) throws Exception {
        String body = "{\"type\":\"url_verification\",\"challenge\":\"abc\"}";
        try (var client = HttpClient.newHttpClient()) {
            return client.send(
                    HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + fixture.getPort() + "/slack/events"))
                            .header("X-Slack-Request-Timestamp", timestamp)
                            .header("X-Slack-Signature", new SlackSignature.Generator(secret).generate(timestamp, body))
                            .POST(HttpRequest.BodyPublishers.ofString(body))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
        }
    }
}
