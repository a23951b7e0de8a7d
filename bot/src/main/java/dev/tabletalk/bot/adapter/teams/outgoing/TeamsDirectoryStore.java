package dev.tabletalk.bot.adapter.teams.outgoing;

import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.state.WorkspaceRowStore;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.PreparedBatch;

/// Stores the Teams users and channels that the bot has seen. An empty string means unknown, and never overwrites a
/// known value.
public final class TeamsDirectoryStore {
    private static final RowMapper<TeamsDirectoryUser> USER_MAPPER = (row, _) -> new TeamsDirectoryUser(
            row.getString("person"),
            row.getString("teams_id"),
            row.getString("name"),
            row.getString("email"),
            row.getString("time_zone"));

    private final Jdbi jdbi;

    public record TeamsDirectoryUser(String id, String teamsId, String name, String email, String timeZone) {}

    /// A Teams channel.
    ///
    /// @param hasUnlistedReaders whether users who are not on its roster can read it; once stored as true, it
    ///     stays true
    public record TeamsDirectoryChannel(String id, String name, boolean hasUnlistedReaders) {}

    public TeamsDirectoryStore(StateDatabase state) {
        this.jdbi = state.getJdbi();
    }

    public void saveUsers(WorkspaceId workspace, List<TeamsDirectoryUser> users) {
        jdbi.useHandle(handle -> {
            WorkspaceRowStore.ensureWorkspaceRowExists(handle, workspace);
            PreparedBatch batch = handle.prepareBatch("""
                    INSERT INTO teams_people AS old (workspace, person, teams_id, name, email, time_zone)
                    VALUES (?, ?, ?, ?, ?, ?)
                    ON CONFLICT (workspace, person) DO UPDATE
                    SET teams_id = excluded.teams_id,
                        name = coalesce(nullif(excluded.name, ''), old.name),
                        email = coalesce(nullif(excluded.email, ''), old.email),
                        time_zone = coalesce(nullif(excluded.time_zone, ''), old.time_zone)
                    """);
            // Rows are written in id order, so that two concurrent roster saves cannot deadlock.
            users.stream()
                    .sorted(Comparator.comparing(TeamsDirectoryUser::id))
                    .forEach(user -> batch.add(
                            workspace.toStorageKey(),
                            user.id(),
                            user.teamsId(),
                            user.name(),
                            user.email(),
                            user.timeZone()));
            batch.execute();
        });
    }

    public Optional<TeamsDirectoryUser> findUser(WorkspaceId workspace, String id) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT * FROM teams_people WHERE workspace = ? AND person = ?", workspace.toStorageKey(), id)
                .map(USER_MAPPER)
                .findOne());
    }

    public List<TeamsDirectoryUser> findUsersByEmail(WorkspaceId workspace, String email) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT * FROM teams_people WHERE workspace = ? AND email = ?", workspace.toStorageKey(), email)
                .map(USER_MAPPER)
                .list());
    }

    /// Returns up to `limit` users: those in `priorityIds` first, then those who have used the bot.
    public List<TeamsDirectoryUser> listUsers(WorkspaceId workspace, List<String> priorityIds, int limit) {
        return jdbi.withHandle(handle -> handle.createQuery("""
                        SELECT * FROM teams_people WHERE workspace = :workspace
                        ORDER BY person = ANY (:first) DESC, time_zone = '', name LIMIT :limit
                        """)
                .bind("workspace", workspace.toStorageKey())
                .bindArray("first", String.class, priorityIds)
                .bind("limit", limit)
                .map(USER_MAPPER)
                .list());
    }

    public void saveChannels(WorkspaceId workspace, List<TeamsDirectoryChannel> channels) {
        jdbi.useHandle(handle -> {
            WorkspaceRowStore.ensureWorkspaceRowExists(handle, workspace);
            PreparedBatch batch = handle.prepareBatch("""
                    INSERT INTO teams_channels AS old (workspace, channel, name, porous) VALUES (?, ?, ?, ?)
                    ON CONFLICT (workspace, channel) DO UPDATE
                    SET name = coalesce(nullif(excluded.name, ''), old.name), porous = old.porous OR excluded.porous
                    """);
            channels.stream()
                    .sorted(Comparator.comparing(TeamsDirectoryChannel::id))
                    .forEach(channel -> batch.add(
                            workspace.toStorageKey(), channel.id(), channel.name(), channel.hasUnlistedReaders()));
            batch.execute();
        });
    }

    public boolean hasReadersOutsideRoster(WorkspaceId workspace, String channel) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT EXISTS (SELECT FROM teams_channels WHERE workspace = ? AND channel = ? AND porous)",
                        workspace.toStorageKey(),
                        channel)
                .mapTo(Boolean.class)
                .one());
    }

    /// Returns up to `limit` named channels, those in `priorityIds` first.
    public List<TeamsDirectoryChannel> listChannels(WorkspaceId workspace, List<String> priorityIds, int limit) {
        return jdbi.withHandle(handle -> handle.createQuery("""
                        SELECT * FROM teams_channels WHERE workspace = :workspace AND name <> ''
                        ORDER BY channel = ANY (:first) DESC, name LIMIT :limit
                        """)
                .bind("workspace", workspace.toStorageKey())
                .bindArray("first", String.class, priorityIds)
                .bind("limit", limit)
                .map((row, _) -> new TeamsDirectoryChannel(
                        row.getString("channel"), row.getString("name"), row.getBoolean("porous")))
                .list());
    }
}
