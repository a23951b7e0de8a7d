package dev.tabletalk.bot.service.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.service.audit.AuditEntry.AuditEventKind;
import dev.tabletalk.bot.service.audit.AuditEntry.AuditEventResult;
import dev.tabletalk.bot.service.config.StateDatabaseSettings;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceStore;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class AuditStoreTest {
    private static final Instant NOW = Instant.parse("2027-01-02T09:00:00Z");
    private static final StateDatabase STATE = StateDatabase.openDatabase(new StateDatabaseSettings(
            Optional.of(
                    DatabaseLogin.parse(TestDatabaseFactory.createDatabase("").getOwnerUrl())),
            Path.of("unused"),
            Optional.empty(),
            Duration.ofDays(1)));

    private final WorkspaceId workspace =
            new WorkspaceId(PlatformKind.TEAMS, UUID.randomUUID().toString());
    private final WorkspaceStore workspaces = new WorkspaceStore(STATE, List.of());
    private final AuditStore audit = new AuditStore(STATE);

    @AfterAll
    static void closeStateDatabase() {
        STATE.close();
    }

    @Test
    void deletesExpiredEntriesButRetainsChangeEvents() {
        Instant expiredTime = NOW.minus(Duration.ofDays(100));
        workspaces.updateConfig(
                workspace, config -> config, createAuditEntry(expiredTime, AuditEventKind.CHANGE, "old change"));
        audit.appendEntry(workspace, createAuditEntry(expiredTime, AuditEventKind.QUESTION, "old question"));
        audit.appendEntry(workspace, createAuditEntry(expiredTime, AuditEventKind.USE, "old export"));
        audit.appendEntry(workspace, createAuditEntry(NOW, AuditEventKind.QUESTION, "new\0question"));

        audit.deleteExpiredEntries(NOW.minus(Duration.ofDays(90)));
        assertThat(readAuditTexts()).containsExactly("old change", "new\uFFFDquestion");
    }

    @Test
    void ignoresEntriesForDeletedWorkspace() {
        workspaces.updateConfig(workspace, config -> config, createAuditEntry(NOW, AuditEventKind.CHANGE, "change"));
        workspaces.deleteWorkspace(workspace);
        audit.appendEntry(workspace, createAuditEntry(NOW, AuditEventKind.QUESTION, "late"));

        assertThat(readAuditTexts()).isEmpty();
    }

    @Test
    void persistsAndAuditsAllConcurrentChanges() {
        IntStream.range(0, 20)
                .mapToObj(index -> CompletableFuture.runAsync(
                        () -> workspaces.updateConfig(
                                workspace,
                                config -> config.withChannels("db" + index, List.of("C" + index)),
                                createAuditEntry(NOW, AuditEventKind.CHANGE, "change")),
                        Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(workspaces.loadConfig(workspace).config().channelDatabases()).hasSize(20);
        assertThat(readAuditTexts()).hasSize(20);
    }

    private List<String> readAuditTexts() {
        List<String> texts = new ArrayList<>();
        audit.streamEntries(workspace, Instant.EPOCH, entry -> texts.add(entry.text()));
        return texts;
    }

    private static AuditEntry createAuditEntry(Instant timestamp, AuditEventKind kind, String text) {
        return new AuditEntry(timestamp, kind, "U1", "Member", "C1", "shop", text, AuditEventResult.of("done"));
    }
}
