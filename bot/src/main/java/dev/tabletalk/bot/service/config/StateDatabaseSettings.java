package dev.tabletalk.bot.service.config;

import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.secrets.Secret;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/// The `[state]` section.
///
/// @param login the login of an external server; if empty, the embedded server runs in `directory`
/// @param encryptionKey encrypts stored passwords and tokens
/// @param retention how long questions and results are retained
public record StateDatabaseSettings(
        Optional<DatabaseLogin> login, Path directory, Optional<Secret> encryptionKey, Duration retention) {}
