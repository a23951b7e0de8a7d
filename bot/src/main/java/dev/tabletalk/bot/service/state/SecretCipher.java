package dev.tabletalk.bot.service.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.AccessesPartialKey;
import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.aead.AesGcmKey;
import com.google.crypto.tink.aead.AesGcmParameters;
import com.google.crypto.tink.subtle.AesGcmJce;
import com.google.crypto.tink.subtle.Hkdf;
import com.google.crypto.tink.util.SecretBytes;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.core.secrets.Secret;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Optional;

/// Encrypts passwords and tokens for storage. A value that is encrypted for one workspace cannot be decrypted for
/// another.
public final class SecretCipher {
    public static final String MISSING_KEY_MESSAGE =
            "Passwords and tokens cannot be stored or read until the operator sets state.encryption_key.";

    private static final int MIN_KEY_LENGTH = 32;
    private static final int AES_KEY_BYTES = 32;

    private final Optional<Secret> key;

    SecretCipher(Optional<Secret> key) {
        if (key.isPresent() && key.get().plaintext().length() < MIN_KEY_LENGTH) {
            throw new OperatorConfigurationException("state.encryption_key needs at least " + MIN_KEY_LENGTH
                    + " characters. Generate one with: openssl rand -base64 32");
        }
        this.key = key;
    }

    public boolean hasKey() {
        return key.isPresent();
    }

    /// Encrypts `secret` for `workspace` and returns Base64 text. Throws [OperatorConfigurationException] if no
    /// key is configured.
    public String encryptSecret(WorkspaceId workspace, Secret secret) {
        try {
            byte[] ciphertext = createAead()
                    .encrypt(
                            secret.plaintext().getBytes(UTF_8),
                            workspace.toStorageKey().getBytes(UTF_8));
            return Base64.getEncoder().encodeToString(ciphertext);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM is not available", e);
        }
    }

    /// Decrypts `ciphertext` for `workspace`. Throws [OperatorConfigurationException] if no key is configured
    /// or the key differs
    /// from the one that encrypted it.
    public Secret decryptSecret(WorkspaceId workspace, String ciphertext) {
        try {
            byte[] plaintext = createAead()
                    .decrypt(
                            Base64.getDecoder().decode(ciphertext),
                            workspace.toStorageKey().getBytes(UTF_8));
            return new Secret(new String(plaintext, UTF_8));
        } catch (GeneralSecurityException _) {
            throw new OperatorConfigurationException(
                    "A stored password or token cannot be decrypted. Restore the earlier state.encryption_key, or enter it again.");
        }
    }

    /// Creates the AEAD primitive on each use, which is rare, so that startup does not wait for Tink to load.
    @AccessesPartialKey
    private Aead createAead() throws GeneralSecurityException {
        Secret configuredKey = key.orElseThrow(() -> new OperatorConfigurationException(MISSING_KEY_MESSAGE));
        byte[] derivedKey = Hkdf.computeHkdf(
                "HMACSHA256",
                configuredKey.plaintext().getBytes(UTF_8),
                new byte[0],
                "tabletalk state".getBytes(UTF_8),
                AES_KEY_BYTES);
        return AesGcmJce.create(AesGcmKey.builder()
                .setParameters(AesGcmParameters.builder()
                        .setKeySizeBytes(AES_KEY_BYTES)
                        .setIvSizeBytes(12)
                        .setTagSizeBytes(16)
                        .setVariant(AesGcmParameters.Variant.NO_PREFIX)
                        .build())
                .setKeyBytes(SecretBytes.copyFrom(derivedKey, InsecureSecretKeyAccess.get()))
                .build());
    }
}
