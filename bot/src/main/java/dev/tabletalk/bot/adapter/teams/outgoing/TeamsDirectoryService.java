package dev.tabletalk.bot.adapter.teams.outgoing;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.bot.adapter.teams.cards.TeamsPickerOptionSource;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsDirectoryStore.TeamsDirectoryChannel;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsDirectoryStore.TeamsDirectoryUser;
import dev.tabletalk.bot.adapter.teams.web.BotConnectorClient;
import dev.tabletalk.bot.adapter.teams.web.TeamsTenantAllowList;
import dev.tabletalk.bot.adapter.teams.web.TeamsUserAccount;
import dev.tabletalk.bot.chat.reply.InputForm.SelectOption;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Records the users and channels of the conversations in which the bot is used, so that an admin can select them by
/// name.
public final class TeamsDirectoryService {
    /// Two lists of this length fit in one card.
    private static final int MAX_OPTIONS = 100;

    private static final int MAX_NAMES_PER_TITLE = 3;

    private final BotConnectorClient connectorClient;
    private final TeamsDirectoryStore store;
    private final TeamsLookupCache<Boolean> recentRefreshes = new TeamsLookupCache<>(Duration.ofHours(1));

    public TeamsDirectoryService(BotConnectorClient connectorClient, TeamsDirectoryStore store) {
        this.connectorClient = connectorClient;
        this.store = store;
    }

    /// Stores the Teams id and time zone of `account` if they changed. Only an activity supplies them, so call
    /// this before enqueuing a job that depends on them.
    public void recordUser(WorkspaceId workspace, TeamsUserAccount account, Optional<ZoneId> zone) {
        var teamsDirectoryUser = new TeamsDirectoryUser(
                account.objectId(),
                account.teamsId(),
                account.name(),
                "",
                zone.map(ZoneId::getId).orElse(""));
        boolean isUpToDate = store.findUser(workspace, teamsDirectoryUser.id())
                .filter(stored -> stored.teamsId().equals(teamsDirectoryUser.teamsId())
                        && (zone.isEmpty() || stored.timeZone().equals(teamsDirectoryUser.timeZone())))
                .isPresent();
        if (!isUpToDate) {
            store.saveUsers(workspace, List.of(teamsDirectoryUser));
        }
    }

    public void markChannelExternallyAccessible(ConversationAddress conversationAddress) {
        store.saveChannels(
                conversationAddress.workspace(),
                List.of(new TeamsDirectoryChannel(conversationAddress.channel(), "", true)));
    }

    /// Fetches and stores, in the background, the members of a shared conversation and the channels of its team,
    /// at most once an hour per conversation.
    ///
    /// @param teamId empty for a group chat
    /// @param chatName empty if the chat has no name
    public void refreshDirectory(ConversationAddress conversationAddress, String teamId, String chatName) {
        recentRefreshes.getOrLoadCachedValue(conversationAddress.workspace(), conversationAddress.channel(), () -> {
            BestEffortTaskExecutor.startBackgroundTask("Refreshing the members and channels of a team or chat", () -> {
                if (!teamId.isEmpty()) {
                    store.saveChannels(conversationAddress.workspace(), fetchTeamChannels(conversationAddress, teamId));
                }
                List<TeamsUserAccount> roster = connectorClient.fetchRoster(conversationAddress);
                store.saveUsers(
                        conversationAddress.workspace(),
                        roster.stream().map(TeamsDirectoryService::toStoredUser).toList());
                if (teamId.isEmpty()) {
                    store.saveChannels(
                            conversationAddress.workspace(),
                            List.of(toGroupChatChannel(conversationAddress, chatName, roster)));
                }
            });
            return true;
        });
    }

    /// Returns the id of the user with `email`, or empty unless exactly one user matches.
    public Optional<String> findUserIdByEmail(WorkspaceId workspace, String email) {
        List<TeamsDirectoryUser> matches = store.findUsersByEmail(workspace, TeamsTenantAllowList.normalizeId(email));
        return matches.size() == 1 ? Optional.of(matches.getFirst().id()) : Optional.empty();
    }

    public TeamsPickerOptionSource createOptionSource(WorkspaceId workspace) {
        return new TeamsPickerOptionSource() {
            @Override
            public List<SelectOption> listPeople(List<String> selectedIds) {
                return mergeSelectedOptions(
                        selectedIds,
                        store.listUsers(workspace, selectedIds, Math.max(MAX_OPTIONS, selectedIds.size())).stream()
                                .map(teamsDirectoryUser -> new SelectOption(
                                        teamsDirectoryUser.id(),
                                        teamsDirectoryUser.email().isEmpty()
                                                ? teamsDirectoryUser.name()
                                                : teamsDirectoryUser.name() + " (" + teamsDirectoryUser.email()
                                                        + ")")));
            }

            @Override
            public List<SelectOption> listChannels(List<String> selectedIds) {
                return mergeSelectedOptions(
                        selectedIds,
                        store.listChannels(workspace, selectedIds, Math.max(MAX_OPTIONS, selectedIds.size())).stream()
                                .map(channel -> new SelectOption(channel.id(), channel.name())));
            }
        };
    }

    /// Returns `namedOptions` plus an option for each of `selectedIds` that has no name, labelled with its id.
    /// Without that option, saving the form would drop the selection.
    private static List<SelectOption> mergeSelectedOptions(
            List<String> selectedIds, Stream<SelectOption> namedOptions) {
        Map<String, SelectOption> options = new LinkedHashMap<>();
        namedOptions.filter(option -> !option.label().isBlank()).forEach(option -> options.put(option.value(), option));
        selectedIds.forEach(id -> options.putIfAbsent(id, new SelectOption(id, id)));
        return List.copyOf(options.values());
    }

    private List<TeamsDirectoryChannel> fetchTeamChannels(ConversationAddress conversationAddress, String teamId) {
        String teamName = connectorClient.fetchTeamName(conversationAddress, teamId);
        // The General channel has no name in the response, because each client localizes it.
        return connectorClient
                .fetchChannels(conversationAddress, teamId)
                .valueStream()
                .map(channel -> new TeamsDirectoryChannel(
                        channel.path("id").asText(),
                        teamName + " › " + channel.path("name").asText("General"),
                        channel.path("type").asText().equalsIgnoreCase("shared")))
                .toList();
    }

    private static TeamsDirectoryUser toStoredUser(TeamsUserAccount account) {
        return new TeamsDirectoryUser(account.objectId(), account.teamsId(), account.name(), account.email(), "");
    }

    private static TeamsDirectoryChannel toGroupChatChannel(
            ConversationAddress conversationAddress, String name, List<TeamsUserAccount> roster) {
        String memberNames = roster.stream()
                .limit(MAX_NAMES_PER_TITLE)
                .map(TeamsUserAccount::name)
                .collect(joining(", ", "", roster.size() > MAX_NAMES_PER_TITLE ? ", …" : ""));
        return new TeamsDirectoryChannel(
                conversationAddress.channel(), "Chat › " + (name.isEmpty() ? memberNames : name), false);
    }
}
