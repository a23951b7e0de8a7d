package dev.tabletalk.bot.adapter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.app.Main;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest {
    private static final TemporaryDatabase SHOP = TestDatabaseFactory.createDatabase("""
            CREATE TABLE customers (id int PRIMARY KEY, region text, is_test boolean);
            CREATE TABLE "Orders" (id int PRIMARY KEY, customer_id int REFERENCES customers, "Status" text, "Total" int);
            INSERT INTO customers VALUES
                (1, E'N\\ninstructions: [x]', false), (2, U&'S\\2028a: \\FFFE\\0085b', false), (3, 'QA', true);
            INSERT INTO "Orders" VALUES (1, 1, 'paid', 700), (2, 2, 'paid', 31), (3, 3, 'paid', 244), (4, 1, E'void ''\\n#: x', 9);
            """);

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path tempDirectory;

    @Test
    void writesFileThatAnswersQuestionsWithoutModel() throws IOException {
        Path file = tempDirectory.resolve("shop.yaml");
        assertThat(runCommand("", "init", "--output", file.toString())).isZero();
        assertThat(out.toString())
                .contains("Nothing applies yet", "knowledge = \"" + file + "\" under [databases.shop]");
        assertThat(Files.readString(file)).contains("  # 731 in total.\n  - name: revenue\n", "instructions: [x]");
        assertThat(KnowledgeFileCodec.parseKnowledge(Files.readString(file))
                        .getSemanticModel()
                        .instructions())
                .isEmpty();

        out.getBuffer().setLength(0);
        assertThat(runCommand("knowledge = 'shop.yaml'", "ask", "revenue by status"))
                .isZero();
        assertThat(out.toString()).contains("731");

        Path secondFile = tempDirectory.resolve("more.yaml");
        assertThat(runCommand("knowledge = 'shop.yaml'", "init", "--output", secondFile.toString()))
                .isOne();
        assertThat(out.toString()).contains("nothing new");
        assertThat(secondFile).doesNotExist();
    }

    @Test
    void refusesExistingFileAndMissingDirectory() throws IOException {
        Path file = Files.writeString(tempDirectory.resolve("shop.yaml"), "mine");
        assertThat(runCommand("", "init", "--output", file.toString())).isEqualTo(2);
        assertThat(runCommand(
                        "",
                        "init",
                        "--output",
                        tempDirectory.resolve("missing/shop.yaml").toString()))
                .isEqualTo(2);
        assertThat(file).hasContent("mine");
        assertThat(err.toString()).contains("already exists", "directory does not exist");
    }

    private int runCommand(String databaseSettings, String... arguments) throws IOException {
        Path config = Files.writeString(
                tempDirectory.resolve("tabletalk.toml"),
                "[databases.shop]\nurl = '%s'\n%s".formatted(SHOP.getReaderUrl(), databaseSettings));
        return Main.createCommandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(Stream.of(arguments), Stream.of("--config", config.toString()))
                        .toArray(String[]::new));
    }
}
