package dev.tabletalk.bot.adapter.teams;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.app.Main;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TeamsAppPackageBuilderTest {
    private static final String APP_ID = "5f3a9c1e-7b42-4d86-a0e5-c19d2b7f6a34";

    private final StringWriter output = new StringWriter();
    private final Path zip;

    TeamsAppPackageBuilderTest(@TempDir Path tempDirectory) {
        zip = tempDirectory.resolve("app.zip");
    }

    @Test
    void writesZipWithManifestAndIcons() throws IOException {
        assertThat(runCommand(
                        "--app-id",
                        " " + APP_ID.toUpperCase(Locale.ROOT),
                        "--website",
                        "https://intranet.example.org/bot"))
                .isZero();

        try (var zipFile = new ZipFile(zip.toFile())) {
            assertThat(zipFile.stream().map(ZipEntry::getName))
                    .containsExactly("manifest.json", "color.png", "outline.png");
            JsonNode manifest = readManifest(zipFile);
            assertThat(List.of(
                            manifest.at("/id").asText(),
                            manifest.at("/bots/0/botId").asText()))
                    .containsOnly(APP_ID);
            assertThat(manifest.at("/developer/privacyUrl").asText()).isEqualTo("https://intranet.example.org/bot");
            Map<String, Integer> expectedIconSizes = Map.of("color.png", 192, "outline.png", 32);
            for (String name : expectedIconSizes.keySet()) {
                BufferedImage icon = ImageIO.read(zipFile.getInputStream(zipFile.getEntry(name)));
                assertThat(List.of(icon.getWidth(), icon.getHeight())).containsOnly(expectedIconSizes.get(name));
            }
        }
    }

    @Test
    void rejectsInvalidAppIdWithoutWritingZip() {
        assertThat(runCommand("--app-id", "tabletalk")).isEqualTo(2);

        assertThat(output.toString()).contains("Microsoft App ID");
        assertThat(zip).doesNotExist();
    }

    @Test
    @Tag("shared")
    void writesManifestThatMatchesMicrosoftSchema() throws IOException {
        runCommand("--app-id", APP_ID);
        var schema = new MicrosoftJsonSchemaValidator("MicrosoftTeams-1.29.schema.json");

        try (var zipFile = new ZipFile(zip.toFile())) {
            assertThat(schema.listViolations(readManifest(zipFile))).isEmpty();
            assertThat(schema.listViolations(readManifest(zipFile).without("icons")))
                    .isNotEmpty();
        }
    }

    private int runCommand(String... options) {
        List<String> arguments = new ArrayList<>(List.of("teams-package", "--output", zip.toString()));
        arguments.addAll(List.of(options));
        return Main.createCommandLine()
                .setOut(new PrintWriter(output))
                .setErr(new PrintWriter(output))
                .execute(arguments.toArray(String[]::new));
    }

    private static ObjectNode readManifest(ZipFile zipFile) throws IOException {
        return (ObjectNode) new ObjectMapper().readTree(zipFile.getInputStream(zipFile.getEntry("manifest.json")));
    }
}
