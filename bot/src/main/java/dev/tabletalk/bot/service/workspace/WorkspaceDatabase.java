package dev.tabletalk.bot.service.workspace;

import dev.tabletalk.bot.service.config.DatabaseAccessSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.identity.ChannelAudience;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabaseAccessConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabaseConnectionConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabasePolicyConfig;
import dev.tabletalk.core.schema.DataAccessPolicy;
import java.time.Month;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// A database as configured for one workspace.
///
/// @param id the key in stored rows; unlike `name`, it is never reused for another database
/// @param rules the effective rules: the admins' settings, bounded by the operator's
/// @param grants the admins' access settings, or the operator's if the admins have set none
public record WorkspaceDatabase(
        String id, String name, DatabaseOrigin origin, DatabasePolicyConfig rules, DatabaseAccessConfig grants) {
    private static final DatabasePolicyConfig DEFAULT_RULES =
            new DatabasePolicyConfig(DataAccessPolicy.DEFAULT, ZoneId.of("UTC"), Month.JANUARY);
    private static final DatabaseAccessConfig NO_ACCESS = new DatabaseAccessConfig(true, List.of(), List.of());

    public sealed interface DatabaseOrigin {}

    /// The database is defined in the operator's settings file.
    public record OperatorDatabaseOrigin(DatabaseSettings settings) implements DatabaseOrigin {
        public DatabaseAccessConfig getOperatorGrants() {
            DatabaseAccessSettings databaseAccessSettings = settings.access();
            return new DatabaseAccessConfig(
                    databaseAccessSettings.restricted(),
                    databaseAccessSettings.people(),
                    databaseAccessSettings.channels());
        }
    }

    public record AdminDatabaseOrigin(DatabaseConnectionConfig address) implements DatabaseOrigin {}

    static WorkspaceDatabase fromOperatorSettings(DatabaseSettings settings, WorkspaceDatabaseConfig setup) {
        var origin = new OperatorDatabaseOrigin(settings);
        DatabasePolicyConfig databasePolicyConfig = setup.rules()
                .map(adminRules -> new DatabasePolicyConfig(
                        mergeStrictestPolicy(settings.policy(), adminRules.policy()),
                        adminRules.timeZone(),
                        adminRules.fiscalYearStart()))
                .orElseGet(() ->
                        new DatabasePolicyConfig(settings.policy(), settings.timeZone(), settings.fiscalYearStart()));
        return new WorkspaceDatabase(
                settings.id(),
                settings.id(),
                origin,
                databasePolicyConfig,
                setup.grants().orElseGet(origin::getOperatorGrants));
    }

    public static WorkspaceDatabase fromAdminConnection(
            String id, DatabaseConnectionConfig databaseConnectionConfig, WorkspaceDatabaseConfig setup) {
        return new WorkspaceDatabase(
                id,
                databaseConnectionConfig.name(),
                new AdminDatabaseOrigin(databaseConnectionConfig),
                setup.rules().orElse(DEFAULT_RULES),
                setup.grants().orElse(NO_ACCESS));
    }

    /// Returns the zone of stored timestamps that have none, or empty if they are not converted.
    public Optional<ZoneId> findTimestampZone() {
        return origin instanceof OperatorDatabaseOrigin(DatabaseSettings settings)
                ? settings.timestampZone().resolveZone(rules.timeZone())
                : Optional.of(rules.timeZone());
    }

    public boolean isRestricted() {
        return streamAccessConfigs().anyMatch(DatabaseAccessConfig::restricted);
    }

    /// Returns whether the HTTP API may use this database. The token is the operator's, so it opens no database
    /// that an admin added, and a restricted one only if the operator set `api`.
    public boolean isApiAllowed() {
        return origin instanceof OperatorDatabaseOrigin(DatabaseSettings settings)
                && (!isRestricted() || settings.access().apiAllowed());
    }

    public boolean isUserAllowed(String userId, MemberRole role) {
        return streamAccessConfigs()
                .allMatch(layer -> layer.people().contains(userId) || (!layer.restricted() && isFullMember(role)));
    }

    /// Returns whether answers may be posted at `address`. Calls `audience` only if the channel lists do not
    /// decide it.
    public boolean canPostAnswersInConversation(ConversationAddress address, Supplier<ChannelAudience> audience) {
        if (address.kind() == ConversationKind.DIRECT) {
            return true;
        }
        List<DatabaseAccessConfig> layersWithoutChannel = streamAccessConfigs()
                .filter(layer -> !layer.channels().contains(address.channel()))
                .toList();
        return layersWithoutChannel.isEmpty()
                || (layersWithoutChannel.stream().noneMatch(DatabaseAccessConfig::restricted)
                        && audience.get() == ChannelAudience.FULL_MEMBERS_ONLY);
    }

    /// Returns the access settings that must all allow a request. Admins can therefore only narrow what the
    /// operator allows, even after the settings file changes.
    private Stream<DatabaseAccessConfig> streamAccessConfigs() {
        return switch (origin) {
            case OperatorDatabaseOrigin operatorOrigin -> Stream.of(operatorOrigin.getOperatorGrants(), grants);
            case AdminDatabaseOrigin _ -> Stream.of(grants);
        };
    }

    private static boolean isFullMember(MemberRole role) {
        return role == MemberRole.ADMIN || role == MemberRole.MEMBER;
    }

    private static DataAccessPolicy mergeStrictestPolicy(
            DataAccessPolicy operatorPolicy, DataAccessPolicy adminPolicy) {
        return new DataAccessPolicy(
                Collections.min(List.of(operatorPolicy.sampling(), adminPolicy.sampling())),
                mergeDistinctNames(operatorPolicy.hideTables(), adminPolicy.hideTables()),
                mergeDistinctNames(operatorPolicy.hideColumns(), adminPolicy.hideColumns()),
                operatorPolicy.allowColumns(),
                operatorPolicy.allowFunctions());
    }

    private static List<String> mergeDistinctNames(List<String> first, List<String> second) {
        return second.isEmpty()
                ? first
                : Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
