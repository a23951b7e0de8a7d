package dev.tabletalk.bot.service.config;

import dev.tabletalk.bot.service.config.TimestampZoneSetting.DatabaseTimestampZone;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.schema.DataAccessPolicy;
import java.nio.file.Path;
import java.time.Month;
import java.time.ZoneId;
import java.util.Optional;

/// One read-only database login and its policy.
///
/// @param timeZone the fallback when the user's time zone is unknown
/// @param knowledgeFile the path of the operator's knowledge file
/// @param dbtTargetDirectory the directory that holds a dbt project's `manifest.json`
public record DatabaseSettings(
        String id,
        DatabaseLogin login,
        DataAccessPolicy policy,
        ZoneId timeZone,
        Month fiscalYearStart,
        DatabaseAccessSettings access,
        Optional<Path> knowledgeFile,
        Optional<Path> dbtTargetDirectory,
        TimestampZoneSetting timestampZone) {
    /// Creates settings with no dbt project and the default `timestampZone`.
    public DatabaseSettings(
            String id,
            DatabaseLogin login,
            DataAccessPolicy policy,
            ZoneId timeZone,
            Month fiscalYearStart,
            DatabaseAccessSettings access,
            Optional<Path> knowledgeFile) {
        this(
                id,
                login,
                policy,
                timeZone,
                fiscalYearStart,
                access,
                knowledgeFile,
                Optional.empty(),
                new DatabaseTimestampZone());
    }
}
