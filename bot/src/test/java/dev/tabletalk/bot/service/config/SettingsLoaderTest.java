package dev.tabletalk.bot.service.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.core.schema.SamplingLevel;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Month;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsLoaderTest {
    private static final String URL = "postgresql://reader:planted-secret@127.0.0.1:5432/shop";
    private static final String SETTINGS_TOML = """
            [limits]
            max_rows = 50

            [databases.shop]
            url = "%1$s"
            hide_columns = ["hr.reviews.private_note"]
            fiscal_year_start = "February"

            [databases.shop_eu]
            url = "%1$s"
            """.formatted(URL);

    @TempDir
    Path tempDirectory;

    @Test
    void appliesEnvironmentOverridesAndDatabaseDeclarations() throws IOException {
        ApplicationSettings settings = writeAndLoadSettings(
                SETTINGS_TOML,
                Map.of(
                        "TABLETALK_LIMITS_MAX_ROWS",
                        "7",
                        "TABLETALK_DATABASES_SHOP_EU_HIDE_TABLES",
                        "[\"a\", \"b\"]",
                        "TABLETALK_DATABASE_URL",
                        URL,
                        "TABLETALK_DATABASE_SAMPLING",
                        "Off",
                        "TABLETALK_MODEL_NAME",
                        "",
                        "OPENAI_API_KEY",
                        "not ours"));
        assertThat(settings.limits().maxRows()).isEqualTo(7);
        assertThat(settings.databases()).extracting(DatabaseSettings::id).containsExactly("shop", "shop_eu", "default");
        assertThat(settings.databases().get(0).fiscalYearStart()).isEqualTo(Month.FEBRUARY);
        assertThat(settings.databases().get(1).policy().hideTables()).containsExactly("a", "b");
        assertThat(settings.databases().get(2).policy().sampling()).isEqualTo(SamplingLevel.OFF);
        assertThat(settings.model()).isEmpty();
        assertThat(settings.toString()).doesNotContain("planted-secret");
    }

    @Test
    void appliesAnthropicDefaultsAndPreservesBaseUrlQueryString() throws IOException {
        ApplicationSettings settings = writeAndLoadSettings("""
                [model]
                provider = "anthropic"
                base_url = "http://127.0.0.1:1?team=data"
                name = "claude"
                """, Map.of());
        assertThat(settings.model().orElseThrow().baseUrl()).hasToString("http://127.0.0.1:1/v1?team=data");
        assertThat(settings.model().orElseThrow().maxOutputTokens()).isEqualTo(16_000);
    }

    @Test
    void acceptsByteOrderMarkAndCrlf() throws IOException {
        assertThat(writeAndLoadSettings("\uFEFF" + SETTINGS_TOML.replace("\n", "\r\n"), Map.of()))
                .isEqualTo(writeAndLoadSettings(SETTINGS_TOML, Map.of()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "[databases.shop]\\nurl = 'URL'\\nhide_colums = ['a.b'] | databases.shop.hide_colums is not a setting",
                "[database]\\nurl = 'URL' | database is not a section",
                "[databases]\\nurl = 'URL' | such as [databases.shop]",
                "[databases.shop]\\nsampling = 'off' | databases.shop.url is missing",
                "[databases.shop]\\nurl = 'URL'\\ntimestamp_zone = 'Mars' | an IANA time zone",
                "[databases.shop]\\nurl = 'URL'\\naccess = 'private' | must be one of: open, restricted",
                "[databases.shop]\\nurl = 'URL'\\ntime_zone = 'Mars' | IANA time zone",
                "[databases.shop]\\nurl = URL | line 2",
                "[server]\\napi_workspace = 'acme' | server.api_workspace must be a Slack team id",
                "[server]\\napi_workspace = 'T0123456789' | there is no [slack] section",
                "[server]\\napi_workspace = '0f8fad5b-d9cb-469f-a165-70867728950e' | there is no [teams] section",
                "[limits]\\nmax_rows = 0 | limits.max_rows must be a whole number",
                "[model]\\nname = 'local' | model.base_url is missing",
                "[model]\\nname = 'local'\\nbase_url = 'localhost:8080' | begins with http",
                "[slack]\\nbot_token = 'planted-secret' | Set slack.app_token"
            })
    void reportsInvalidSettingInOneLineWithoutSecrets(String toml, String expectedMessage) {
        assertThatThrownBy(() -> SettingsLoader.parse(toml.replace("\\n", "\n").replace("URL", URL)))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageContaining(expectedMessage)
                .hasMessageNotContainingAny("planted-secret", "\n");
    }

    @Test
    void rejectsUnknownEnvironmentVariable() {
        assertThatThrownBy(() ->
                        writeAndLoadSettings(SETTINGS_TOML, Map.of("TABLETALK_DATABASES_SHOP_HIDE_COLUMN", "a.b")))
                .hasMessageContaining("TABLETALK_DATABASES_SHOP_HIDE_COLUMN is not a setting");
        assertThatThrownBy(
                        () -> writeAndLoadSettings(SETTINGS_TOML, Map.of("TABLETALK_DATABASES_SHIP_SAMPLING", "off")))
                .hasMessageContaining("belongs to no database");
    }

    @ParameterizedTest
    @CsvSource({
        "TABLETALK_DATABSES_SHOP_HIDE_COLUMNS, TABLETALK_DATABASES_",
        "TABLETALK_DATABASESSHOP_HIDE_COLUMNS, TABLETALK_DATABASES_",
        "TABLETALK_databases_shop_hide_columns, TABLETALK_DATABASES_",
        "TABLETALK_DATABSE_HIDE_COLUMNS, TABLETALK_DATABASE_",
        "TABLETALK_LIMIT_MAX_ROWS, TABLETALK_LIMITS_",
        "TABLETALK_MODLE_NAME, TABLETALK_MODEL_",
        "TABLETALK_SEVER_PORT, TABLETALK_SERVER_",
        "TABLETALK_FALLBACKMODEL_NAME, TABLETALK_FALLBACK_MODEL_"
    })
    void rejectsVariableWithMisspelledSection(String variable, String expectedPrefix) {
        assertThatThrownBy(() -> writeAndLoadSettings(SETTINGS_TOML, Map.of(variable, "1")))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageContainingAll(variable, "prefix to " + expectedPrefix + ",");
    }

    @ParameterizedTest
    @CsvSource({
        "TABLETALK_PORT, tcp://10.0.0.1:80",
        "TABLETALK_SERVICE_HOST, 10.0.0.1",
        "TABLETALK_SERVICE_PORT_HTTP, 80",
        "TABLETALK_PORT_80_TCP_ADDR, 10.0.0.1",
        "TABLETALK_STATS_SERVICE_HOST, 10.0.0.1",
        "TABLETALK_STATS_PORT, tcp://10.0.0.1:80",
        "TABLETALK_CONFIG, other.toml",
        "TABLETALK_VERSION, 1",
        "TABLETALK_SERVICE_NAME, bot",
        "TABLETALK_MODE, test",
        "TABLETALK_MODEL, large",
        "TABLETALK_DATABASE, shop",
        "TABLETALK_WORKSPACE, acme"
    })
    void ignoresUnrelatedVariable(String variable, String value) throws IOException {
        assertThat(writeAndLoadSettings(SETTINGS_TOML, Map.of(variable, value)))
                .isEqualTo(writeAndLoadSettings(SETTINGS_TOML, Map.of()));
    }

    @Test
    void resolvesKnowledgePathAgainstSettingsDirectory() throws IOException {
        assertThat(writeAndLoadSettings(SETTINGS_TOML, Map.of("TABLETALK_DATABASES_SHOP_KNOWLEDGE", "shop.yaml"))
                        .databases())
                .map(DatabaseSettings::knowledgeFile)
                .containsExactly(Optional.of(tempDirectory.resolve("shop.yaml")), Optional.empty());
    }

    @Test
    void resolvesDbtTargetAgainstSettingsDirectory() throws IOException {
        assertThat(writeAndLoadSettings(SETTINGS_TOML, Map.of("TABLETALK_DATABASES_SHOP_DBT_TARGET", "dbt/target"))
                        .databases())
                .map(DatabaseSettings::dbtTargetDirectory)
                .containsExactly(Optional.of(tempDirectory.resolve("dbt/target")), Optional.empty());
    }

    @Test
    void mapsTenantIdToTeamsWorkspace() {
        String tenantId = "0F8FAD5B-D9CB-469F-A165-70867728950E";

        assertThat(SettingsLoader.parse(
                                "[server]\napi_workspace = '%1$s'\n[teams]\ntenant_id = '%1$s'\napp_id = 'a'\napp_secret = 'b'"
                                        .formatted(tenantId))
                        .server()
                        .apiWorkspace())
                .contains(new WorkspaceId(PlatformKind.TEAMS, tenantId.toLowerCase(Locale.ROOT)));
    }

    private ApplicationSettings writeAndLoadSettings(String toml, Map<String, String> environment) throws IOException {
        return SettingsLoader.loadSettings(
                Optional.of(Files.writeString(tempDirectory.resolve("tabletalk.toml"), toml)), environment);
    }
}
