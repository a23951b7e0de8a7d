package dev.tabletalk.bot.adapter.teams.outgoing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.bot.adapter.teams.cards.TeamsFileCardFactory;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsPendingUploadStore.UploadClaimResult.UploadClaimAcquired;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsPendingUploadStore.UploadClaimResult.UploadFileNotFound;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsPendingUploadStore.UploadClaimResult.UploadInProgress;
import dev.tabletalk.bot.adapter.teams.web.BotConnectorClient;
import dev.tabletalk.bot.adapter.teams.web.OneDriveClient;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Sends a file to one user: Teams asks for the user's consent and then supplies an upload URL in their OneDrive.
public final class TeamsFileConsentService {
    private static final Logger LOG = LoggerFactory.getLogger(TeamsFileConsentService.class);

    /// Short, because the file contains result rows and the user's access was checked only when it was created.
    private static final Duration FILE_TTL = Duration.ofHours(1);

    private static final Duration UPLOAD_LEASE_DURATION = Duration.ofMinutes(10);

    private final BotConnectorClient connectorClient;
    private final OneDriveClient oneDriveClient;
    private final TeamsCardSender cardSender;
    private final TeamsPendingUploadStore store;
    private final Clock clock;

    public TeamsFileConsentService(
            BotConnectorClient connectorClient,
            OneDriveClient oneDriveClient,
            TeamsCardSender cardSender,
            TeamsPendingUploadStore store,
            Clock clock) {
        this.connectorClient = connectorClient;
        this.oneDriveClient = oneDriveClient;
        this.cardSender = cardSender;
        this.store = store;
        this.clock = clock;
    }

    void requestConsent(ConversationAddress chat, String name, Path content) {
        try {
            UUID fileId = store.addFile(chat, content, clock.instant().plus(FILE_TTL));
            connectorClient.sendMessage(
                    chat,
                    TeamsFileCardFactory.createConsentMessage(
                            fileId, name, Files.size(content), "Allow within an hour to save it in your OneDrive."));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Uploads the file if `consent` accepts it, and deletes it otherwise.
    ///
    /// @param cardMessageId the id of the message with the consent card
    public void handleConsentResponse(ConversationAddress chat, String cardMessageId, JsonNode consent) {
        UUID fileId = UUID.fromString(
                consent.path("context").path(TeamsFileCardFactory.FILE_ID_FIELD).asText());
        if (!consent.path("action").asText().equals("accept")) {
            deleteFileAndCard(chat, cardMessageId, fileId);
            return;
        }
        switch (store.claimUpload(chat, fileId, clock.instant(), clock.instant().plus(UPLOAD_LEASE_DURATION))) {
            case UploadClaimAcquired(long sizeBytes) ->
                uploadFile(chat, cardMessageId, fileId, sizeBytes, consent.path("uploadInfo"));
            case UploadInProgress() -> LOG.debug("A file was accepted again during its upload");
            case UploadFileNotFound() -> {
                cardSender.deleteMessage(chat, cardMessageId);
                cardSender.postReply(chat, Reply.ofText("I no longer have that file. Please export it again."));
            }
        }
    }

    public void deleteExpiredFiles() {
        store.deleteExpiredFiles(clock.instant());
    }

    private void uploadFile(
            ConversationAddress chat, String cardMessageId, UUID fileId, long sizeBytes, JsonNode uploadInfo) {
        try {
            for (long offset = 0; offset < sizeBytes; ) {
                byte[] chunk = store.readFilePart(fileId, offset);
                oneDriveClient.uploadChunk(chat, uploadInfo.path("uploadUrl").asText(), chunk, offset, sizeBytes);
                offset += chunk.length;
            }
        } catch (MessageDeliveryException e) {
            LOG.warn("A file could not be uploaded", e);
            store.releaseClaim(fileId);
            cardSender.postReply(
                    chat, Reply.ofText("I couldn't save that file in your OneDrive. Please press Allow again."));
            return;
        }
        connectorClient.sendMessage(chat, TeamsFileCardFactory.createFileInfoMessage(uploadInfo));
        deleteFileAndCard(chat, cardMessageId, fileId);
    }

    private void deleteFileAndCard(ConversationAddress chat, String cardMessageId, UUID fileId) {
        store.deleteFile(chat, fileId);
        cardSender.deleteMessage(chat, cardMessageId);
    }
}
