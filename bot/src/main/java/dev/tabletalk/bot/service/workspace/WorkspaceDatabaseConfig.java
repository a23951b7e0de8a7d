package dev.tabletalk.bot.service.workspace;

import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.secrets.Secret;
import java.time.Month;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The configuration that workspace admins have set for one database.
///
/// @param address present only for a database that was added in the workspace
public record WorkspaceDatabaseConfig(
        Optional<DatabaseConnectionConfig> address,
        Optional<DatabasePolicyConfig> rules,
        Optional<DatabaseAccessConfig> grants) {
    public static final WorkspaceDatabaseConfig NONE =
            new WorkspaceDatabaseConfig(Optional.empty(), Optional.empty(), Optional.empty());

    /// The display name and connection parameters of a database.
    ///
    /// @param sealedPassword the password as encrypted by [SecretCipher]
    public record DatabaseConnectionConfig(
            String name, String host, int port, String database, String user, String sealedPassword, String sslMode) {
        public DatabaseLogin toLogin(Secret password) {
            return new DatabaseLogin(host, port, database, user, password, buildDriverOptions());
        }

        public DatabaseConnectionConfig withEncryptedPassword(String encryptedPassword) {
            return new DatabaseConnectionConfig(name, host, port, database, user, encryptedPassword, sslMode);
        }

        private Map<String, String> buildDriverOptions() {
            // By default the driver trusts only ~/.postgresql/root.crt, which a workspace admin cannot supply.
            return sslMode.equals("verify-full")
                    ? Map.of("sslmode", sslMode, "sslrootcert", "system")
                    : Map.of("sslmode", sslMode);
        }
    }

    /// The data visibility policy and the calendar settings of a database.
    public record DatabasePolicyConfig(DataAccessPolicy policy, ZoneId timeZone, Month fiscalYearStart) {}

    /// Specifies who may query the database and where answers may appear.
    public record DatabaseAccessConfig(boolean restricted, List<String> people, List<String> channels) {}

    public WorkspaceDatabaseConfig withConnection(DatabaseConnectionConfig connectionConfig) {
        return new WorkspaceDatabaseConfig(Optional.of(connectionConfig), rules, grants);
    }

    public WorkspaceDatabaseConfig withPolicy(DatabasePolicyConfig policyConfig) {
        return new WorkspaceDatabaseConfig(address, Optional.of(policyConfig), grants);
    }

    public WorkspaceDatabaseConfig withAccess(DatabaseAccessConfig accessConfig) {
        return new WorkspaceDatabaseConfig(address, rules, Optional.of(accessConfig));
    }
}
