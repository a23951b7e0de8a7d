package dev.tabletalk.bot.adapter.slack.web;

import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.state.SecretCipher;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.state.WorkspaceRowStore;
import java.time.Instant;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;

/// Stores, encrypted, the bot tokens that workspaces have granted through OAuth.
public final class SlackInstallationStore {
    private final Jdbi jdbi;
    private final SecretCipher cipher;

    public SlackInstallationStore(StateDatabase state) {
        this.jdbi = state.getJdbi();
        this.cipher = state.getCipher();
    }

    public void saveInstallation(SlackInstallation installation) {
        jdbi.useHandle(handle -> handle.createUpdate("""
                        WITH known AS (%s)
                        INSERT INTO slack_installations (workspace, bot_user, organisation, sealed_token)
                        VALUES (:workspace, :botUser, :organisation, :token)
                        ON CONFLICT (workspace) DO UPDATE
                        SET bot_user = :botUser, organisation = :organisation, sealed_token = :token, installed_at = now()
                        """.formatted(WorkspaceRowStore.ENSURE_ROW_SQL))
                .bind("workspace", installation.workspace().toStorageKey())
                .bind("botUser", installation.botUser())
                .bind("organisation", installation.enterpriseId())
                .bind("token", cipher.encryptSecret(installation.workspace(), installation.token()))
                .execute());
    }

    public Optional<SlackInstallation> findInstallation(WorkspaceId workspace) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT bot_user, organisation, sealed_token FROM slack_installations WHERE workspace = ?",
                        workspace.toStorageKey())
                .map((row, _) -> new SlackInstallation(
                        workspace,
                        row.getString("bot_user"),
                        row.getString("organisation"),
                        cipher.decryptSecret(workspace, row.getString("sealed_token"))))
                .findOne());
    }

    public boolean hasNewerInstallation(WorkspaceId workspace, Instant instant) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT EXISTS (SELECT FROM slack_installations WHERE workspace = ? AND installed_at > ?)",
                        workspace.toStorageKey(),
                        instant)
                .mapTo(Boolean.class)
                .one());
    }

    public void deleteInstallation(WorkspaceId workspace) {
        jdbi.useHandle(handle ->
                handle.execute("DELETE FROM slack_installations WHERE workspace = ?", workspace.toStorageKey()));
    }
}
