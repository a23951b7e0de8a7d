package dev.tabletalk.bot.service.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tabletalk.bot.service.config.SlackSettings.SlackOAuthSettings;
import dev.tabletalk.bot.service.config.TimestampZoneSetting.DatabaseTimestampZone;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.core.engine.FindingAuthorMode;
import dev.tabletalk.core.engine.ModelOutputOptions;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.llm.ModelSettings;
import dev.tabletalk.core.llm.ModelSettings.ModelProvider;
import dev.tabletalk.core.planning.ModelReplyFormat;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.secrets.Secret;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Month;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/// Binds each settings key to its record component and defines its default value.
final class SettingsBinder {
    private static final Pattern SLACK_TEAM_ID = Pattern.compile("T[A-Z0-9]{2,}");
    private static final Pattern TEAMS_TENANT_ID =
            Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private SettingsBinder() {}

    /// Binds all sections. A relative `knowledge` or `dbt_target` path is resolved against
    /// `baseDirectory`.
    static ApplicationSettings bindSettings(SettingsSectionRegistry sectionRegistry, Path baseDirectory) {
        SettingsSection model = sectionRegistry.openSection("model");
        SettingsSection limits = sectionRegistry.openSection("limits");
        var modelOutputOptions = new ModelOutputOptions(
                model.getEnum("reply", ModelReplyFormat.class).orElse(ModelOutputOptions.DEFAULT.replyFormat()),
                model.getEnum("answer", FindingAuthorMode.class).orElse(ModelOutputOptions.DEFAULT.findingSource()));
        var settings = new ApplicationSettings(
                readServerSettings(sectionRegistry.openSection("server")),
                readModelSettings(model),
                readModelSettings(sectionRegistry.openSection("fallback_model")),
                modelOutputOptions,
                readQueryLimits(limits),
                readRateLimits(limits),
                readStateSettings(sectionRegistry.openSection("state")),
                sectionRegistry.openDatabaseSections().entrySet().stream()
                        .map(entry -> readDatabaseSettings(entry.getKey(), entry.getValue(), baseDirectory))
                        .toList(),
                readWorkspaceSettings(sectionRegistry.openSection("workspaces")),
                Optional.of(sectionRegistry.openSection("slack"))
                        .filter(SettingsSection::isPresent)
                        .map(SettingsBinder::readSlackSettings),
                Optional.of(sectionRegistry.openSection("teams"))
                        .filter(SettingsSection::isPresent)
                        .map(SettingsBinder::readTeamsSettings));
        sectionRegistry.rejectUnknownSettings();
        if (settings.model().isEmpty() && settings.fallbackModel().isPresent()) {
            throw model.createMissingKeyError("name");
        }
        settings.server().apiWorkspace().ifPresent(workspace -> requirePlatformSection(workspace, settings));
        return settings;
    }

    private static void requirePlatformSection(WorkspaceId apiWorkspace, ApplicationSettings settings) {
        if (apiWorkspace.kind() == PlatformKind.SLACK && settings.slack().isEmpty()) {
            throw new OperatorConfigurationException(
                    "server.api_workspace is a Slack team id, but there is no [slack] section.");
        }
        if (apiWorkspace.kind() == PlatformKind.TEAMS && settings.teams().isEmpty()) {
            throw new OperatorConfigurationException(
                    "server.api_workspace is a Teams tenant id, but there is no [teams] section.");
        }
    }

    private static ServerSettings readServerSettings(SettingsSection section) {
        return new ServerSettings(
                section.getString("host").orElse("127.0.0.1"),
                section.getInteger("port", 0, 65_535).orElse(8080),
                section.getSecret("api_token"),
                section.parseValue(
                        "api_workspace",
                        "a Slack team id such as T0123456789, or a Teams tenant id, which is a GUID",
                        SettingsBinder::parseWorkspaceId));
    }

    private static WorkspaceId parseWorkspaceId(String text) {
        if (SLACK_TEAM_ID.matcher(text).matches()) {
            return new WorkspaceId(PlatformKind.SLACK, text);
        }
        if (TEAMS_TENANT_ID.matcher(text).matches()) {
            return new WorkspaceId(PlatformKind.TEAMS, text.toLowerCase(Locale.ROOT));
        }
        throw new IllegalArgumentException("text must be a Slack team id or a Teams tenant id");
    }

    private static Optional<ModelSettings> readModelSettings(SettingsSection section) {
        if (!section.isPresent()) {
            return Optional.empty();
        }
        ModelProvider provider =
                section.getEnum("provider", ModelProvider.class).orElse(ModelProvider.OPENAI);
        Optional<URI> baseUrl = section.getHttpUrl("base_url")
                .map(url -> provider == ModelProvider.ANTHROPIC && url.getPath().length() <= 1
                        ? url.resolve(url.getRawQuery() == null ? "/v1" : "/v1?" + url.getRawQuery())
                        : url);
        Optional<Secret> apiKey = section.getSecret("api_key");
        if (baseUrl.isEmpty() && apiKey.isEmpty()) {
            // Without this check, omitting `base_url` for a local model would send the schema to a hosted provider.
            throw section.createMissingKeyError(provider == ModelProvider.OPENAI ? "base_url" : "api_key");
        }
        return Optional.of(new ModelSettings(
                provider,
                baseUrl.orElse(URI.create(
                        provider == ModelProvider.OPENAI
                                ? "https://api.openai.com/v1"
                                : "https://api.anthropic.com/v1")),
                section.requireString("name"),
                apiKey,
                section.getPositiveInteger("max_output_tokens")
                        .orElse(provider == ModelProvider.ANTHROPIC ? 16_000 : 4096),
                section.getString("reasoning_effort"),
                section.getDurationFromSeconds("timeout_seconds").orElse(Duration.ofSeconds(60)),
                section.getPositiveInteger("requests_per_minute")
                        .map(OptionalInt::of)
                        .orElse(OptionalInt.empty()),
                section.getPositiveInteger("tokens_per_minute")
                        .map(OptionalInt::of)
                        .orElse(OptionalInt.empty())));
    }

    private static QueryLimits readQueryLimits(SettingsSection section) {
        QueryLimits defaults = QueryLimits.DEFAULT;
        return new QueryLimits(
                section.getInteger("max_rows", 1, 1_000_000).orElse(defaults.maxRows()),
                section.getPositiveInteger("max_tables").orElse(defaults.maxTables()),
                section.getInteger("max_repairs", 0, 10).orElse(defaults.maxRepairs()),
                section.getInteger("candidates", 1, 9).orElse(defaults.candidates()),
                section.getInteger("concurrent_queries", 1, 1000).orElse(defaults.concurrentQueries()),
                section.getDurationFromSeconds("query_timeout_seconds").orElse(defaults.queryTimeout()),
                section.getDurationFromSeconds("question_timeout_seconds").orElse(defaults.questionTimeout()));
    }

    private static RateLimits readRateLimits(SettingsSection section) {
        RateLimits defaults = RateLimits.DEFAULT;
        return new RateLimits(
                section.getPositiveInteger("user_per_minute").orElse(defaults.userPerMinute()),
                section.getPositiveInteger("workspace_per_minute").orElse(defaults.workspacePerMinute()),
                section.getPositiveInteger("workspace_per_day").orElse(defaults.workspacePerDay()));
    }

    private static StateDatabaseSettings readStateSettings(SettingsSection section) {
        String homeDirectory = System.getProperty("user.home");
        return new StateDatabaseSettings(
                section.getLogin("url"),
                section.parseValue("directory", "a path", SettingsBinder::parsePath)
                        .orElse(Path.of(homeDirectory, ".local", "share", "tabletalk")),
                section.getSecret("encryption_key"),
                Duration.ofDays(section.getInteger("retention_days", 1, 36_500).orElse(90)));
    }

    private static DatabaseSettings readDatabaseSettings(String id, SettingsSection section, Path baseDirectory) {
        var policy = new DataAccessPolicy(
                section.getEnum("sampling", SamplingLevel.class).orElse(SamplingLevel.SAFE),
                section.getStringList("hide_tables"),
                section.getStringList("hide_columns"),
                section.getStringList("allow_columns"),
                section.getStringList("allow_functions"));
        var access = new DatabaseAccessSettings(
                section.getEnumeratedString("access", "open", "restricted")
                        .orElse("open")
                        .equals("restricted"),
                section.getStringList("people"),
                section.getStringList("channels"),
                section.getStringList("workspaces"),
                section.getBoolean("api"));
        return new DatabaseSettings(
                id,
                section.getLogin("url").orElseThrow(() -> section.createMissingKeyError("url")),
                policy,
                section.parseValue("time_zone", "an IANA time zone such as Europe/Berlin", ZoneId::of)
                        .orElse(ZoneId.of("UTC")),
                section.parseValue("fiscal_year_start", "a month, by name or from 1 to 12", SettingsBinder::parseMonth)
                        .orElse(Month.JANUARY),
                access,
                section.parseValue("knowledge", "a path", SettingsBinder::parsePath)
                        .map(baseDirectory::resolve),
                section.parseValue("dbt_target", "a path", SettingsBinder::parsePath)
                        .map(baseDirectory::resolve),
                section.parseValue(
                                "timestamp_zone",
                                "an IANA time zone such as Europe/Berlin, or \"none\"",
                                TimestampZoneSetting::parse)
                        .orElse(new DatabaseTimestampZone()));
    }

    private static Path parsePath(String text) {
        return text.startsWith("~/") ? Path.of(System.getProperty("user.home"), text.substring(2)) : Path.of(text);
    }

    private static Month parseMonth(String text) {
        return Character.isDigit(text.charAt(0))
                ? Month.of(Integer.parseInt(text))
                : Month.valueOf(text.toUpperCase(Locale.ROOT));
    }

    private static WorkspaceSettings readWorkspaceSettings(SettingsSection section) {
        return new WorkspaceSettings(section.getStringList("allowed"), section.getStringList("database_hosts"));
    }

    private static SlackSettings readSlackSettings(SettingsSection section) {
        Optional<Secret> clientSecret = section.getSecret("client_secret");
        Optional<URI> redirectUrl = section.getHttpUrl("redirect_url");
        var slack = new SlackSettings(
                section.getSecret("bot_token"),
                section.getSecret("app_token"),
                section.getSecret("signing_secret"),
                section.getHttpUrl("api_url")
                        .map(url -> url.getPath().endsWith("/") ? url : URI.create(url + "/"))
                        .orElse(URI.create("https://slack.com/api/")),
                section.getString("command")
                        .map(name -> name.startsWith("/") ? name : "/" + name)
                        .orElse("/ask"),
                section.getString("client_id")
                        .map(id -> new SlackOAuthSettings(
                                id,
                                clientSecret.orElseThrow(() -> section.createMissingKeyError("client_secret")),
                                redirectUrl)));
        section.rejectUnknownKeys();
        if (slack.botToken().isEmpty() && slack.oauth().isEmpty()) {
            throw section.createMissingKeyError("bot_token");
        }
        if (slack.appToken().isEmpty() && slack.signingSecret().isEmpty()) {
            throw new OperatorConfigurationException(
                    "No Slack event transport is configured. Set slack.app_token for Socket Mode, or slack.signing_secret for HTTP.");
        }
        return slack;
    }

    private static TeamsSettings readTeamsSettings(SettingsSection section) {
        String tenantId = section.requireString("tenant_id");
        return new TeamsSettings(
                section.requireString("app_id"),
                new Secret(section.requireString("app_secret")),
                tenantId,
                section.getStringList("admins"),
                section.getHttpUrl("openid_url")
                        .orElse(URI.create("https://login.botframework.com/v1/.well-known/openidconfiguration")),
                section.getHttpUrl("token_url")
                        .orElseGet(() -> URI.create("https://login.microsoftonline.com/"
                                + URLEncoder.encode(tenantId, UTF_8) + "/oauth2/v2.0/token")),
                false);
    }
}
