package dev.tabletalk.bot.adapter.teams.incoming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.core.secrets.Secret;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TeamsOriginSignerTest {
    private static final WorkspaceId TENANT = new WorkspaceId(PlatformKind.TEAMS, "tenant");
    private static final ConversationAddress CHAT =
            new ConversationAddress(TENANT, ConversationKind.DIRECT, "a:1", Optional.empty(), "https://new.invalid");

    private final TeamsFormOriginSigner originSigner = new TeamsFormOriginSigner(new Secret("secret"));
    private final String signedOrigin =
            originSigner.signOrigin(new MessageSender("ana", createThreadAddress("https://old.invalid")));

    @Test
    void resolvesDirectChatClickToOriginThread() {
        assertThat(originSigner.verifyOrigin(new MessageSender("ana", CHAT), signedOrigin))
                .contains(new MessageSender("ana", createThreadAddress(CHAT.route())));
    }

    @Test
    void rejectsSignatureForOtherUserOrChannel() {
        assertThat(originSigner.verifyOrigin(new MessageSender("ben", CHAT), signedOrigin))
                .isEmpty();
        assertThat(originSigner.verifyOrigin(
                        new MessageSender("ana", CHAT), signedOrigin.replace("19:sales", "19:board")))
                .isEmpty();
        assertThat(originSigner.verifyOrigin(new MessageSender("ana", CHAT), "19:board"))
                .isEmpty();
    }

    private static ConversationAddress createThreadAddress(String route) {
        return new ConversationAddress(
                TENANT, ConversationKind.SHARED, "19:sales@thread.tacv2", Optional.of("17"), route);
    }
}
