package dev.tabletalk.bot.service.workspace;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tabletalk.bot.service.config.RateLimits;
import dev.tabletalk.bot.service.state.StoredJsonCodec;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabaseAccessConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabaseConnectionConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabasePolicyConfig;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import java.time.Month;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// The stored JSON format of a [WorkspaceConfig].
@JsonInclude(JsonInclude.Include.ALWAYS)
record StoredWorkspaceConfig(
        List<String> admins,
        Optional<StoredRateLimits> limits,
        Optional<String> defaultDatabase,
        Map<String, String> channelDatabases,
        Map<String, StoredDatabaseConfig> databases) {
    record StoredRateLimits(int userPerMinute, int workspacePerMinute, int workspacePerDay) {
        static StoredRateLimits of(RateLimits limits) {
            return new StoredRateLimits(limits.userPerMinute(), limits.workspacePerMinute(), limits.workspacePerDay());
        }

        RateLimits toRateLimits() {
            return new RateLimits(userPerMinute, workspacePerMinute, workspacePerDay);
        }
    }

    @JsonInclude(JsonInclude.Include.ALWAYS)
    record StoredDatabaseConfig(
            Optional<StoredConnectionConfig> address,
            Optional<StoredPolicyConfig> rules,
            Optional<StoredAccessConfig> grants) {
        static StoredDatabaseConfig of(WorkspaceDatabaseConfig config) {
            return new StoredDatabaseConfig(
                    config.address().map(StoredConnectionConfig::of),
                    config.rules().map(StoredPolicyConfig::of),
                    config.grants().map(StoredAccessConfig::of));
        }

        WorkspaceDatabaseConfig toDatabaseConfig() {
            return new WorkspaceDatabaseConfig(
                    address.map(StoredConnectionConfig::toConnectionConfig),
                    rules.map(StoredPolicyConfig::toPolicyConfig),
                    grants.map(StoredAccessConfig::toAccessConfig));
        }
    }

    record StoredConnectionConfig(
            String name, String host, int port, String database, String user, String sealedPassword, String sslMode) {
        static StoredConnectionConfig of(DatabaseConnectionConfig config) {
            return new StoredConnectionConfig(
                    config.name(),
                    config.host(),
                    config.port(),
                    config.database(),
                    config.user(),
                    config.sealedPassword(),
                    config.sslMode());
        }

        DatabaseConnectionConfig toConnectionConfig() {
            return new DatabaseConnectionConfig(name, host, port, database, user, sealedPassword, sslMode);
        }
    }

    record StoredPolicyConfig(StoredDataAccessPolicy policy, String timeZone, Month fiscalYearStart) {
        static StoredPolicyConfig of(DatabasePolicyConfig config) {
            return new StoredPolicyConfig(
                    StoredDataAccessPolicy.of(config.policy()),
                    config.timeZone().getId(),
                    config.fiscalYearStart());
        }

        DatabasePolicyConfig toPolicyConfig() {
            return new DatabasePolicyConfig(policy.toPolicy(), ZoneId.of(timeZone), fiscalYearStart);
        }
    }

    record StoredDataAccessPolicy(
            String sampling,
            List<String> hideTables,
            List<String> hideColumns,
            List<String> allowColumns,
            List<String> allowFunctions) {
        static StoredDataAccessPolicy of(DataAccessPolicy policy) {
            return new StoredDataAccessPolicy(
                    policy.sampling().name(),
                    policy.hideTables(),
                    policy.hideColumns(),
                    policy.allowColumns(),
                    policy.allowFunctions());
        }

        DataAccessPolicy toPolicy() {
            return new DataAccessPolicy(
                    SamplingLevel.valueOf(sampling), hideTables, hideColumns, allowColumns, allowFunctions);
        }
    }

    record StoredAccessConfig(boolean restricted, List<String> people, List<String> channels) {
        static StoredAccessConfig of(DatabaseAccessConfig config) {
            return new StoredAccessConfig(config.restricted(), config.people(), config.channels());
        }

        DatabaseAccessConfig toAccessConfig() {
            return new DatabaseAccessConfig(restricted, people, channels);
        }
    }

    static String serializeConfig(WorkspaceConfig config) {
        Map<String, StoredDatabaseConfig> storedDatabases = new TreeMap<>();
        config.databases().forEach((id, database) -> storedDatabases.put(id, StoredDatabaseConfig.of(database)));
        return StoredJsonCodec.serializeRecord(new StoredWorkspaceConfig(
                config.admins(),
                config.limits().map(StoredRateLimits::of),
                config.defaultDatabase(),
                config.channelDatabases(),
                storedDatabases));
    }

    static WorkspaceConfig deserializeConfig(String json) {
        StoredWorkspaceConfig stored = StoredJsonCodec.deserializeRecord(json, StoredWorkspaceConfig.class);
        Map<String, WorkspaceDatabaseConfig> databaseConfigs = new LinkedHashMap<>();
        stored.databases.forEach((id, database) -> databaseConfigs.put(id, database.toDatabaseConfig()));
        return new WorkspaceConfig(
                stored.admins,
                stored.limits.map(StoredRateLimits::toRateLimits),
                stored.defaultDatabase,
                stored.channelDatabases,
                databaseConfigs);
    }
}
