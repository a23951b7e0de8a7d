package dev.tabletalk.bot.service.knowledge.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadingKnowledgeFileTest {
    @TempDir
    Path tempDirectory;

    @Test
    void retriesFailedReadWhenAttributesAreUnchanged() throws IOException {
        Path path = Files.writeString(tempDirectory.resolve("shop.yaml"), "definitions: []");
        var file = new ReloadingKnowledgeFile(new OperatorKnowledgeSource(Optional.of(path), Optional.empty()));
        Files.writeString(path, "definitions: [{term: revenue, meening: paid orders}]");
        FileTime modifiedAt = Files.getLastModifiedTime(path);
        assertThat(file.loadCurrentVersion().knowledge().getDefinitions()).isEmpty();

        Files.writeString(path, "definitions: [{term: revenue, meaning: paid orders}]");
        Files.setLastModifiedTime(path, modifiedAt);

        assertThat(file.loadCurrentVersion().knowledge().getDefinitions())
                .containsExactly(new TermDefinition("revenue", "paid orders"));
    }

    @Test
    void readsFileWithByteOrderMarkAndCrlf() throws IOException {
        Path path = Files.writeString(
                tempDirectory.resolve("shop.yaml"),
                "\uFEFFverified:\r\n  - question: Total\r\n    sql: |-\r\n      SELECT 1\r\n      FROM orders\r\n");

        assertThat(new ReloadingKnowledgeFile(new OperatorKnowledgeSource(Optional.of(path), Optional.empty()))
                        .loadCurrentVersion()
                        .knowledge()
                        .getVerifiedQuestions())
                .map(VerifiedQuestion::sql)
                .containsExactly("SELECT 1\nFROM orders");
    }
}
