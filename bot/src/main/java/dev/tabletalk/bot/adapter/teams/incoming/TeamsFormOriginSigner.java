package dev.tabletalk.bot.adapter.teams.incoming;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.core.secrets.Secret;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/// Signs and verifies the origin of a form: the thread in which its button was clicked. The form opens in the
/// one-to-one chat, but a schedule that it creates posts to that thread. The form's buttons therefore carry the
/// thread, signed so that a user cannot substitute a channel that they are not a member of.
public final class TeamsFormOriginSigner {
    private static final String ALGORITHM = "HmacSHA256";

    private final Secret key;

    public TeamsFormOriginSigner(Secret key) {
        this.key = key;
    }

    /// Returns the channel and thread of `sender` with a signature, or an empty string for a one-to-one chat.
    String signOrigin(MessageSender sender) {
        ConversationAddress conversationAddress = sender.address();
        if (conversationAddress.kind() == ConversationKind.DIRECT) {
            return "";
        }
        String conversationKey = conversationAddress.channel() + "\n"
                + conversationAddress.thread().orElse("");
        return conversationKey + "\n"
                + computeSignature(
                        sender.getWorkspaceId().toStorageKey() + "\n" + sender.userId() + "\n" + conversationKey);
    }

    /// Returns `clicker` located in the conversation of `signedOrigin`, or empty if the signature is invalid. The
    /// route is always taken from `clicker`.
    Optional<MessageSender> verifyOrigin(MessageSender clicker, String signedOrigin) {
        if (signedOrigin.isEmpty()) {
            return Optional.of(clicker);
        }
        String[] lines = signedOrigin.split("\n", 3);
        if (lines.length < 3) {
            return Optional.empty();
        }
        var origin = new ConversationAddress(
                clicker.getWorkspaceId(),
                ConversationKind.SHARED,
                lines[0],
                Optional.of(lines[1]).filter(rootMessageId -> !rootMessageId.isEmpty()),
                clicker.address().route());
        return Optional.of(new MessageSender(clicker.userId(), origin))
                .filter(sender ->
                        MessageDigest.isEqual(signOrigin(sender).getBytes(UTF_8), signedOrigin.getBytes(UTF_8)));
    }

    private String computeSignature(String text) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(("origin " + key.plaintext()).getBytes(UTF_8), ALGORITHM));
            return Base64.getEncoder().encodeToString(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("The required MAC algorithm " + ALGORITHM + " is unavailable", e);
        }
    }
}
